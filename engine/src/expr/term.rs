//! The tree of an expression as it was written. Printing it gives source that parses to the same tree.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use rust_decimal::Decimal;

use super::lex;

#[derive(Clone, Debug)]
pub struct Term {
    pub syntax: Syntax,
    /// Where it stood in the source, in bytes. Equality ignores it.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Syntax {
    Number(Decimal),
    Text(String),
    Boolean(bool),
    /// `amount`, `lines.price` or `initiator.department.head`.
    Name(Vec<String>),
    List(Vec<Term>),
    Not(Box<Term>),
    Negate(Box<Term>),
    Binary(Operator, Box<Term>, Box<Term>),
    Call(String, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// How tightly each construct binds.
pub(super) mod binds {
    pub const NOT: u8 = 3;
    pub const COMPARISON: u8 = 4;
    pub const SIGN: u8 = 7;
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::In => "in",
            Self::NotIn => "not in",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
        }
    }

    pub(super) fn binding(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide => 6,
            _ => binds::COMPARISON,
        }
    }
}

impl Term {
    pub fn name<S: Into<String>>(path: impl IntoIterator<Item = S>) -> Self {
        Syntax::Name(path.into_iter().map(Into::into).collect()).into()
    }

    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Syntax::Binary(operator, Box::new(left), Box::new(right)).into()
    }

    pub fn call(function: &str, arguments: Vec<Self>) -> Self {
        Syntax::Call(function.into(), arguments).into()
    }

    fn write(&self, out: &mut Formatter, at_least: u8) -> fmt::Result {
        let binding = match &self.syntax {
            Syntax::Binary(operator, ..) => operator.binding(),
            Syntax::Not(_) => binds::NOT,
            _ => binds::SIGN,
        };
        if binding < at_least { write!(out, "({self})") } else { self.fmt(out) }
    }
}

impl From<Syntax> for Term {
    fn from(syntax: Syntax) -> Self {
        Self { syntax, span: 0..0 }
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.syntax == other.syntax
    }
}

impl Display for Term {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let list = |terms: &[Self]| terms.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        match &self.syntax {
            Syntax::Number(number) => write!(out, "{number}"),
            Syntax::Text(text) => {
                write!(out, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
            }
            Syntax::Boolean(value) => write!(out, "{value}"),
            Syntax::Name(path) => {
                out.write_str(&path.iter().map(|name| lex::spell(name)).collect::<Vec<_>>().join("."))
            }
            Syntax::List(terms) => write!(out, "[{}]", list(terms)),
            Syntax::Call(function, arguments) => write!(out, "{}({})", lex::spell(function), list(arguments)),
            Syntax::Not(term) => out.write_str("not ").and_then(|()| term.write(out, binds::SIGN)),
            Syntax::Negate(term) => out.write_str("-").and_then(|()| term.write(out, binds::SIGN)),
            Syntax::Binary(operator, left, right) => {
                let binding = operator.binding();
                left.write(out, binding + u8::from(binding == binds::COMPARISON))?;
                write!(out, " {} ", operator.symbol())?;
                right.write(out, binding + 1)
            }
        }
    }
}
