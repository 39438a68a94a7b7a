//! Turns links' conditions into Baton's, with the fields that they read.

use baton_engine::expr::{Expr, Operator, Syntax, Term, Type};
use baton_engine::form::{Choice, Field, FieldKind, Options};
use baton_engine::phrase;

use super::draft::{Draft, excerpt};
use super::juel;

impl Draft<'_> {
    pub fn translate_conditions(&mut self) {
        let terms: Vec<_> =
            self.links.iter().map(|link| juel::parse(link.condition.as_ref().filter(|_| !link.is_default)?)).collect();
        terms.iter().flatten().for_each(|term| self.suggest(term, FieldKind::Boolean {}));
        self.add_mentioned_fields();
        for (at, term) in terms.into_iter().enumerate() {
            let link = &self.links[at];
            let Some(condition) = link.condition.as_deref().filter(|_| !link.is_default).map(excerpt) else { continue };
            let source = term.map(|term| self.fitted(term, true).to_string());
            let expr = source.as_ref().and_then(|source| Expr::new(source, &self.flow.form).ok());
            let expr = expr.filter(|expr| expr.expect(&Type::Boolean).is_ok());
            if expr.is_none() {
                let text = phrase!(
                    "The branch to “{name}” had the condition `{condition}`. Write it as one of Baton's.",
                    "通向“{name}”的分支原条件为 `{condition}`，请改写为 Baton 的条件。",
                    name = self.flow.nodes[link.to].title()
                );
                self.todo(link.exit.from, text);
            }
            self.links[at].when = Some(source.filter(|_| expr.is_some()).unwrap_or_default());
            self.links[at].reads = expr.map(|expr| expr.fields().to_vec()).unwrap_or_default();
        }
    }

    /// Notes the kind that each variable must have for `term` to give a `wanted`.
    fn suggest(&mut self, term: &Term, wanted: FieldKind) {
        let like = |other: &Term, operator| match (&other.syntax, operator) {
            (Syntax::Boolean(_), _) => FieldKind::Boolean {},
            (Syntax::Text(value), Operator::Equal) if !value.is_empty() => FieldKind::Choice(Options {
                options: vec![Choice { value: value.clone(), ..Choice::default() }],
                table: None,
            }),
            (
                Syntax::Text(_) | Syntax::Name(_) | Syntax::List(_),
                Operator::Equal | Operator::NotEqual | Operator::In,
            ) => FieldKind::Text {},
            _ if matches!(operator, Operator::And | Operator::Or) => FieldKind::Boolean {},
            _ => FieldKind::Number {},
        };
        match &term.syntax {
            Syntax::Name(path) => self.mention(&path[0], wanted),
            Syntax::Not(inner) => self.suggest(inner, FieldKind::Boolean {}),
            Syntax::Negate(inner) => self.suggest(inner, FieldKind::Number {}),
            Syntax::Call(_, arguments) => {
                arguments.iter().for_each(|argument| self.suggest(argument, FieldKind::Text {}))
            }
            Syntax::Binary(operator, left, right) => {
                self.suggest(left, like(right, *operator));
                self.suggest(right, like(left, *operator));
            }
            _ => {}
        }
    }

    /// Spells out what JUEL coerces: `'true'` against a yes or no, `'5'` against a number, and the reverse.
    fn fitted(&self, term: Term, is_tested: bool) -> Term {
        let syntax = match term.syntax {
            Syntax::Name(path) if self.initiators.contains(path[0].as_str()) => return Term::name(["initiator"]),
            Syntax::Name(_) if is_tested && self.field_of(&term).and_then(Type::of) == Some(Type::Text) => {
                return Term::binary(Operator::Equal, term, Syntax::Text("true".into()).into());
            }
            Syntax::Not(inner) => Syntax::Not(Box::new(self.fitted(*inner, true))),
            Syntax::Binary(operator, left, right) => {
                let is_logic = matches!(operator, Operator::And | Operator::Or);
                let (first, second) = (self.coerced(&left, &right), self.coerced(&right, &left));
                return Term::binary(operator, self.fitted(first, is_logic), self.fitted(second, is_logic));
            }
            other => other,
        };
        syntax.into()
    }

    fn coerced(&self, term: &Term, other: &Term) -> Term {
        let syntax = match (&term.syntax, self.field_of(other).and_then(Type::of)) {
            (Syntax::Text(text), Some(Type::Boolean)) => text.parse().ok().map(Syntax::Boolean),
            (Syntax::Text(text), Some(Type::Number)) => text.parse().ok().map(Syntax::Number),
            (Syntax::Boolean(_) | Syntax::Number(_), Some(Type::Text)) => Some(Syntax::Text(term.to_string())),
            _ => None,
        };
        syntax.map_or_else(|| term.clone(), Term::from)
    }

    fn field_of(&self, term: &Term) -> Option<&Field> {
        let Syntax::Name(path) = &term.syntax else { return None };
        self.flow.form.iter().find(|field| *path == [field.key.as_str()])
    }

    /// Whether one of these conditions always holds: they are opposites, or name every option of a field,
    /// which is then required.
    pub fn leave_no_gap(&mut self, conditions: &[Term]) -> bool {
        use Operator::*;
        let opposes = |a: &Term, b: &Term| match (&a.syntax, &b.syntax) {
            (Syntax::Not(inner), _) => **inner == *b,
            (Syntax::Binary(first, a, x), Syntax::Binary(second, b, y)) if a == b => match (first, second) {
                (Less | AtMost, AtLeast) | (AtMost, Greater) | (Equal, NotEqual) => x == y,
                (Equal, Equal) => (&x.syntax, &y.syntax) == (&Syntax::Boolean(true), &Syntax::Boolean(false)),
                _ => false,
            },
            _ => false,
        };
        if let Some(Term { syntax: Syntax::Binary(Equal, name, _), .. }) = conditions.first()
            && let Some(field) = self.flow.form.iter_mut().find(|field| **name == Term::name([field.key.as_str()]))
            && let FieldKind::Choice(Options { options, table: None }) = &field.kind
            && options.iter().all(|option| {
                conditions.contains(&Term::binary(Equal, (**name).clone(), Syntax::Text(option.value.clone()).into()))
            })
        {
            field.required = true;
            return true;
        }
        conditions.iter().any(|a| conditions.iter().any(|b| opposes(a, b)))
    }
}
