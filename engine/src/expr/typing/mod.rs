//! Checks a tree against a form, and resolves its names.

mod call;
mod name;

use super::op::{Member, Op};
use super::value::Value;
use super::{ExprError, Operator, Syntax, Term, Type, Uses};
use crate::form::{Field, FieldKind, typed};
use crate::ids::FieldKey;
use crate::phrase;
use crate::phrase::quoted;

pub fn check(term: &Term, form: &[Field], table: Option<&Field>) -> Result<(Op, Type, Uses), ExprError> {
    let mut checker = Checker { form, table, rows_of: None, uses: Uses::default() };
    let typed = checker.over_rows(term)?;
    Ok((typed.op, typed.kind, checker.uses))
}

struct Checker<'a> {
    form: &'a [Field],
    /// The table whose column the expression belongs to.
    table: Option<&'a Field>,
    /// The table whose columns the part being checked has named, as in `lines.price`.
    rows_of: Option<FieldKey>,
    uses: Uses,
}

struct Typed<'a> {
    op: Op,
    kind: Type,
    /// The field, if this is nothing but one.
    field: Option<&'a Field>,
}

type Checked<'a> = Result<Typed<'a>, ExprError>;

impl Typed<'_> {
    fn new(op: Op, kind: Type) -> Self {
        Self { op, kind, field: None }
    }

    /// As a part of a sentence, where people and departments go by name.
    fn in_words(self) -> Op {
        match self.kind {
            Type::User => Op::Member(Box::new(self.op), Member::PersonName),
            Type::Department => Op::Member(Box::new(self.op), Member::DepartmentName),
            _ => self.op,
        }
    }
}

impl<'a> Checker<'a> {
    /// Checks a term that, if it names a table's columns, stands for its values in every row.
    fn over_rows(&mut self, term: &Term) -> Checked<'a> {
        let outer = self.rows_of.take();
        let typed = self.term(term)?;
        Ok(match std::mem::replace(&mut self.rows_of, outer) {
            Some(table) => Typed { op: Op::EachRow(table, Box::new(typed.op)), kind: typed.kind.list(), ..typed },
            None => typed,
        })
    }

    fn term(&mut self, term: &Term) -> Checked<'a> {
        let constant = |value, kind| Ok(Typed::new(Op::Constant(value), kind));
        match &term.syntax {
            Syntax::Number(number) => constant(Value::Number(*number), Type::Number),
            Syntax::Text(text) => constant(Value::text(text), Type::Text),
            Syntax::Boolean(value) => constant(Value::Boolean(*value), Type::Boolean),
            Syntax::Name(path) => self.name(path, term),
            Syntax::List(terms) => self.alike(terms).map(|(ops, kind)| Typed::new(Op::List(ops), kind.list())),
            Syntax::Not(inner) => {
                Ok(Typed::new(Op::Not(Box::new(self.wanted(inner, &Type::Boolean)?.op)), Type::Boolean))
            }
            Syntax::Negate(inner) => {
                let Typed { op, kind, .. } = self.wanted(inner, &Type::Number)?;
                let zero = Op::Constant(Value::Number(0.into()));
                Ok(Typed::new(Op::Binary(Operator::Subtract, Box::new(zero), Box::new(op)), kind))
            }
            Syntax::Binary(operator, left, right) => self.binary(*operator, left, right, term),
            Syntax::Call(function, arguments) => self.call(function, arguments, term),
        }
    }

    fn wanted(&mut self, term: &Term, wanted: &Type) -> Checked<'a> {
        let typed = self.term(term)?;
        wanted.require(&typed.kind, term.span.clone()).map(|()| typed)
    }

    /// Checks terms that must all be of one type.
    fn alike(&mut self, terms: &[Term]) -> Result<(Vec<Op>, Type), ExprError> {
        let (mut ops, mut kind) = (Vec::new(), Type::Any);
        for term in terms {
            let typed = self.term(term)?;
            kind = kind.common(&typed.kind).ok_or_else(|| kind.clash(&typed.kind, term.span.clone()))?;
            ops.push(typed.op);
        }
        Ok((ops, kind))
    }

    fn binary(&mut self, operator: Operator, left: &Term, right: &Term, whole: &Term) -> Checked<'a> {
        let first = self.term(left)?;
        let is_membership = matches!(operator, Operator::In | Operator::NotIn);
        let second = if is_membership { self.over_rows(right)? } else { self.term(right)? };
        combine(operator, (first, left), (second, right), whole)
    }
}

fn combine<'a>(operator: Operator, left: (Typed, &Term), right: (Typed, &Term), whole: &Term) -> Checked<'a> {
    use Operator::*;
    let ((mut first, left), (mut second, right)) = (left, right);
    if operator.binding() == super::term::binds::COMPARISON {
        fit_literal(&mut second, right, &first)?;
        fit_literal(&mut first, left, &second)?;
    }
    let (a, b) = (&first.kind, &second.kind);
    let kind = match (operator, a, b) {
        (And | Or, ..) => {
            Type::Boolean.require(a, left.span.clone())?;
            Type::Boolean.require(b, right.span.clone())?;
            Some(Type::Boolean)
        }
        (Equal | NotEqual, ..) => a.common(b).map(|_| Type::Boolean),
        (Less | AtMost | Greater | AtLeast, ..) => a.common(b).filter(Type::is_ordered).map(|_| Type::Boolean),
        (In | NotIn, Type::Date, Type::DateRange) => Some(Type::Boolean),
        (In | NotIn, _, Type::List(entry)) => a.common(entry).map(|_| Type::Boolean),
        (Add, Type::Text, other) | (Add, other, Type::Text) if !matches!(other, Type::List(_)) => {
            return Ok(Typed::new(
                Op::Concatenate(Box::new(first.in_words()), Box::new(second.in_words())),
                Type::Text,
            ));
        }
        (Subtract, Type::Date, Type::Date) => Some(Type::Number),
        (Add | Subtract, Type::Date, Type::Number) => Some(Type::Date),
        (Add, Type::Date, Type::Any) => Some(Type::Date),
        (Subtract, Type::Date, Type::Any) => Some(Type::Any),
        (Multiply, Type::Money(_), Type::Money(_)) | (In | NotIn, ..) => None,
        (Divide, _, Type::Money(_)) => a.common(b).map(|_| Type::Number),
        (Add | Subtract | Multiply | Divide, ..) => a.common(b).filter(Type::is_numeric),
    };
    let kind = kind.ok_or_else(|| a.clash(b, whole.span.clone()))?;
    Ok(Typed::new(Op::Binary(operator, Box::new(first.op), Box::new(second.op)), kind))
}

/// Reads quoted text as what it is compared with: a date, or one of a field's options.
fn fit_literal(literal: &mut Typed, term: &Term, other: &Typed) -> Result<(), ExprError> {
    let refuse = |message| ExprError::new(term.span.clone(), message);
    match (&term.syntax, &other.kind) {
        (Syntax::Text(text), Type::Date | Type::DateRange) => {
            *literal = Typed::new(Op::Constant(Value::Date(typed::date(text).map_err(refuse)?)), Type::Date);
        }
        (Syntax::Text(text), Type::DateTime) => {
            let instant = typed::instant(text, None).map_err(refuse)?;
            *literal = Typed::new(Op::Constant(Value::Instant(instant)), Type::DateTime);
        }
        (Syntax::List(terms), _) => terms.iter().try_for_each(|term| known_option(term, other.field))?,
        _ => known_option(term, other.field)?,
    }
    Ok(())
}

fn known_option(term: &Term, field: Option<&Field>) -> Result<(), ExprError> {
    if let (Syntax::Text(text), Some(field)) = (&term.syntax, field)
        && let FieldKind::Choice(options) | FieldKind::Choices(options) = &field.kind
        && options.table.is_none()
        && !text.is_empty()
        && !options.options.iter().any(|option| option.value == *text)
    {
        let message = phrase!(
            "“{name}” has no option “{text}”. It has {known}.",
            "“{name}”没有选项“{text}”，可选：{known}。",
            name = field.title(),
            known = quoted(options.options.iter().map(|option| option.value.as_str().into()))
        );
        return Err(ExprError::new(term.span.clone(), message));
    }
    Ok(())
}
