//! Resolves `amount`, `lines.price` and `initiator.department.head`.

use super::{Checked, Checker, Typed};
use crate::expr::op::{Member, Op, Place};
use crate::expr::value::Value;
use crate::expr::{ExprError, Function, Term, Type};
use crate::form::{Field, FieldKind};
use crate::phrase;
use crate::text::{Language, Text};

impl<'a> Checker<'a> {
    pub(super) fn name(&mut self, path: &[String], term: &Term) -> Checked<'a> {
        let Typed { op, kind, field } = self.bare_name(path, term)?;
        // A box that nobody ticked says no. A formula that gave nothing does not.
        let op = if kind == Type::Boolean && field.is_some_and(|field| field.formula.is_none()) {
            Op::Call(Function::Coalesce, vec![op, Op::Constant(Value::Boolean(false))])
        } else {
            op
        };
        Ok(Typed { op, kind, field })
    }

    pub(super) fn bare_name(&mut self, path: &[String], term: &Term) -> Checked<'a> {
        let resolved = self
            .head(path)
            .and_then(|(typed, members)| members.iter().try_fold(typed, |typed, member| self.member(typed, member)));
        resolved.map_err(|message| ExprError::new(term.span.clone(), message))
    }

    /// The value that a path starts with, and the rest of the path.
    fn head<'p>(&mut self, path: &'p [String]) -> Result<(Typed<'a>, &'p [String]), Text> {
        let [first, rest @ ..] = path else { return Err(unknown("", self.form)) };
        if first == "initiator" {
            return Ok((Typed::new(Op::Initiator, Type::User), rest));
        }
        if let Some(table) = self.table
            && let Some(column) = find(table.columns(), first)
        {
            return Ok((self.column(Place::OwnRow, table, column)?, rest));
        }
        let field = find(self.form, first).ok_or_else(|| unknown(first, self.form))?;
        let (FieldKind::Table { columns }, [name, rest @ ..]) = (&field.kind, rest) else {
            self.note(field);
            return Ok((read(Place::Form, field)?, rest));
        };
        let column = find(columns, name).ok_or_else(|| unknown(name, columns))?;
        if self.rows_of.replace(field.key.clone()).is_some_and(|other| other != field.key) {
            return Err(phrase!(
                "The rows of two tables cannot be paired. Total each of them first.",
                "两个明细表的行不能配对计算，请先分别汇总。"
            ));
        }
        Ok((self.column(Place::EachRow, field, column)?, rest))
    }

    fn column(&mut self, place: Place, table: &Field, column: &'a Field) -> Result<Typed<'a>, Text> {
        self.note(table);
        self.uses.columns.push((table.key.clone(), column.key.clone()));
        read(place, column)
    }

    fn note(&mut self, field: &Field) {
        if !self.uses.fields.contains(&field.key) {
            self.uses.fields.push(field.key.clone());
            self.uses.titles.push(field.title());
        }
    }

    fn member(&mut self, of: Typed, name: &str) -> Result<Typed<'a>, Text> {
        let (member, kind) = match Member::all(&of.kind).into_iter().find(|(known, ..)| *known == name) {
            Some((_, member, kind)) => (member, kind),
            None if of.kind == Type::User => {
                self.uses.attributes.push(name.into());
                (Member::Attribute(name.into()), Type::Text)
            }
            None => {
                return Err(phrase!("There is no `{name}` in {kind}.", "{kind}没有 `{name}`。", kind = of.kind.name()));
            }
        };
        self.uses.roles |= matches!(member, Member::Roles);
        Ok(Typed::new(Op::Member(Box::new(of.op), member), kind))
    }
}

fn find<'a>(fields: &'a [Field], key: &str) -> Option<&'a Field> {
    fields.iter().find(|field| field.key.as_str() == key)
}

fn read(place: Place, field: &Field) -> Result<Typed<'_>, Text> {
    let heading =
        || phrase!("“{name}” is a heading, and has no value.", "“{name}”是分组标题，没有值。", name = field.title());
    let kind = Type::of(field).ok_or_else(heading)?;
    Ok(Typed { op: Op::Read(place, field.key.clone(), kind.clone()), kind, field: Some(field) })
}

fn unknown(name: &str, fields: &[Field]) -> Text {
    let letters = |word: &str| {
        let mut letters: Vec<_> = word.to_lowercase().chars().collect();
        letters.sort_unstable();
        letters.dedup();
        letters
    };
    let meant = fields.iter().find(|field| {
        let labels = [Language::English, Language::Chinese].map(|language| field.label.get(language));
        letters(field.key.as_str()) == letters(name) || labels.contains(&name)
    });
    match meant.map(|field| &field.key) {
        Some(key) => {
            phrase!("The form has no field `{name}`. Is `{key}` meant?", "表单中没有字段 `{name}`，是指 `{key}` 吗？")
        }
        None => phrase!("The form has no field `{name}`.", "表单中没有字段 `{name}`。"),
    }
}
