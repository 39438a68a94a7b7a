//! An expression in a manager's words: labels for keys, and names for people.

use baton_engine::expr::{Operator, Syntax, Term, Type, completions, parse};
use baton_engine::form::{Field, FieldKind};
use baton_engine::say;

use crate::Words;

impl Words<'_> {
    /// The source itself, if it cannot be read.
    pub fn expression(&self, source: &str) -> String {
        parse(source).map_or_else(|_| source.to_owned(), |term| self.term(&term, None))
    }

    /// `beside` is what the term is compared with, which tells a text from an option or a person.
    fn term(&self, term: &Term, beside: Option<&Term>) -> String {
        let language = self.language;
        let all = |terms: &[Term], beside| self.list(terms.iter().map(|term| self.term(term, beside)));
        match &term.syntax {
            Syntax::Number(number) => grouped(&number.to_string()),
            Syntax::Text(text) => beside.and_then(|name| self.value(name, text)).unwrap_or_else(|| format!("“{text}”")),
            Syntax::Boolean(true) => say!(language, "yes", "是"),
            Syntax::Boolean(false) => say!(language, "no", "否"),
            Syntax::Name(_) => self.known(term).map_or_else(|| term.to_string(), |(label, _)| label),
            Syntax::List(terms) => all(terms, beside),
            Syntax::Negate(inner) => format!("-{}", self.nested(inner, None, None)),
            Syntax::Not(inner) => match &inner.syntax {
                Syntax::Call(name, of) if name == "empty" => {
                    say!(language, "{} is filled in", "已填写{}", all(of, None))
                }
                _ => say!(language, "{}: no", "{}：否", self.nested(inner, None, None)),
            },
            Syntax::Binary(operator, left, right) => {
                let (a, b) =
                    (self.nested(left, Some(right), Some(*operator)), self.nested(right, Some(left), Some(*operator)));
                match (operator, &right.syntax) {
                    (Operator::And, _) => say!(language, "{a} and {b}", "{a} 且 {b}"),
                    (Operator::Or, _) => say!(language, "{a} or {b}", "{a} 或 {b}"),
                    (Operator::Equal, _) => say!(language, "{a} is {b}", "{a}为{b}"),
                    (Operator::NotEqual, _) => say!(language, "{a} is not {b}", "{a}不为{b}"),
                    (Operator::In, Syntax::List(_)) => say!(language, "{a} is one of {b}", "{a}属于{b}"),
                    (Operator::NotIn, Syntax::List(_)) => say!(language, "{a} is none of {b}", "{a}不属于{b}"),
                    (Operator::In, _) => say!(language, "{b} includes {a}", "{b}包含{a}"),
                    (Operator::NotIn, _) => say!(language, "{b} lacks {a}", "{b}不包含{a}"),
                    (Operator::AtLeast, _) => format!("{a} ≥ {b}"),
                    (Operator::AtMost, _) => format!("{a} ≤ {b}"),
                    (Operator::Multiply, _) => format!("{a} × {b}"),
                    _ => format!("{a} {} {b}", operator.symbol()),
                }
            }
            Syntax::Call(name, of) => match (name.as_str(), &of[..]) {
                ("empty", _) => say!(language, "{} is empty", "未填写{}", all(of, None)),
                ("sum", _) => say!(language, "Total of {}", "{}合计", all(of, None)),
                ("count", _) => say!(language, "Number of {}", "{}数量", all(of, None)),
                ("days", [_]) => say!(language, "Days of {}", "{}天数", all(of, None)),
                ("working_days", [_]) => say!(language, "Working days of {}", "{}工作日天数", all(of, None)),
                ("date", [Term { syntax: Syntax::Text(date), .. }]) => date.clone(),
                ("date", _) => all(of, None),
                ("contains", [a, b]) => {
                    say!(language, "{} contains {}", "{}含有{}", self.term(a, None), self.term(b, None))
                }
                ("within", [a, b]) => {
                    say!(language, "{} is within {}", "{}隶属于{}", self.term(a, None), self.term(b, Some(a)))
                }
                _ => format!("{name}({})", all(of, None)),
            },
        }
    }

    /// In brackets, unless it reads the same without them.
    fn nested(&self, term: &Term, beside: Option<&Term>, under: Option<Operator>) -> String {
        let rank = |operator| match operator {
            Operator::Or | Operator::And => 0,
            Operator::Add | Operator::Subtract => 2,
            Operator::Multiply | Operator::Divide => 3,
            _ => 1,
        };
        let is_plain =
            |own: Operator| under.is_some_and(|under| rank(own) > rank(under) || own == under && rank(own) == 0);
        match &term.syntax {
            Syntax::Binary(own, ..) if !is_plain(*own) => format!("({})", self.term(term, beside)),
            _ => self.term(term, beside),
        }
    }

    fn known(&self, name: &Term) -> Option<(String, Type)> {
        let Syntax::Name(path) = &name.syntax else { return None };
        let own = self.field_named(&path[0]).map_or(&[][..], std::slice::from_ref);
        let source = name.to_string();
        let found = completions(own, if own.is_empty() { &path[1..] } else { &[] })
            .into_iter()
            .find(|it| it.source == source)?;
        Some((found.label.get(self.language).to_owned(), found.kind))
    }

    fn value(&self, name: &Term, text: &str) -> Option<String> {
        let Syntax::Name(path) = &name.syntax else { return None };
        if let Some(FieldKind::Choice(choices) | FieldKind::Choices(choices)) =
            self.field_named(&path[0]).map(|it| &it.kind)
        {
            let option = choices.options.iter().find(|option| option.value == text && !option.label.is_empty())?;
            return Some(option.label.get(self.language).to_owned());
        }
        match self.known(name)?.1 {
            Type::User => Some(self.names.person(&text.into())),
            Type::Department => Some(self.names.department(&text.into())),
            Type::List(entry) if *entry == Type::Role => Some(self.names.role(&text.into())),
            _ => None,
        }
    }

    pub(crate) fn field_named(&self, key: &str) -> Option<&Field> {
        self.flow.form.iter().find(|field| field.key.as_str() == key)
    }
}

/// `50000.5` as `50,000.5`.
fn grouped(number: &str) -> String {
    let mut grouped = number.to_owned();
    for at in (1..number.find('.').unwrap_or(number.len()).saturating_sub(2)).rev().step_by(3) {
        grouped.insert(at, ',');
    }
    grouped
}
