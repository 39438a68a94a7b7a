//! Values while an expression is evaluated, and their spelling in a case's data.

use std::cmp::Ordering;
use std::fmt::{self, Display, Formatter};

use jiff::Timestamp;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde_json::{Value as Json, json};
use smol_str::SmolStr;

use super::Type;
use super::scope::Failure;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Empty,
    Boolean(bool),
    Number(Decimal),
    /// Never of no length: that is `Empty`. People, departments and roles are their keys.
    Text(SmolStr),
    Date(Date),
    Instant(Timestamp),
    Range(Date, Date),
    List(Vec<Value>),
    /// A file or a row, which can only be counted and passed on.
    Whole(Json),
}

impl Value {
    pub fn read(json: Option<&Json>, kind: &Type) -> Result<Self, Failure> {
        fn parsed<T: std::str::FromStr>(json: &Json) -> Result<T, Failure> {
            json.as_str().and_then(|text| text.parse().ok()).ok_or(Failure::WrongType)
        }
        let Some(json) = json.filter(|json| !json.is_null()) else { return Ok(Self::Empty) };
        Ok(match (kind, json) {
            (Type::Boolean, Json::Bool(value)) => Self::Boolean(*value),
            (Type::Number | Type::Money(_), _) => Self::Number(parsed(json)?),
            (Type::Date, _) => Self::Date(parsed(json)?),
            (Type::DateTime, _) => Self::Instant(parsed(json)?),
            (Type::DateRange, _) => Self::Range(parsed(&json["from"])?, parsed(&json["to"])?),
            (Type::File | Type::Row, _) => Self::Whole(json.clone()),
            (Type::List(entry), Json::Array(entries)) => {
                Self::List(entries.iter().map(|json| Self::read(Some(json), entry)).collect::<Result<_, _>>()?)
            }
            (Type::Text | Type::User | Type::Department | Type::Role, Json::String(text)) => Self::text(text),
            _ => return Err(Failure::WrongType),
        })
    }

    pub fn text(text: impl AsRef<str>) -> Self {
        if text.as_ref().is_empty() { Self::Empty } else { Self::Text(text.as_ref().into()) }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::List(entries) => entries.is_empty(),
            other => *other == Self::Empty,
        }
    }

    pub fn truth(&self) -> Result<bool, Failure> {
        match self {
            Self::Boolean(value) => Ok(*value),
            Self::Empty => Err(Failure::Empty),
            _ => Err(Failure::WrongType),
        }
    }

    pub fn entries(&self) -> Result<&[Self], Failure> {
        match self {
            Self::List(entries) => Ok(entries),
            Self::Empty => Ok(&[]),
            _ => Err(Failure::WrongType),
        }
    }

    pub fn equals(&self, other: &Self) -> Result<bool, Failure> {
        match (self, other) {
            _ if self.is_empty() || other.is_empty() => Ok(self.is_empty() == other.is_empty()),
            (Self::List(left), Self::List(right)) => {
                Ok(left.iter().all(|entry| right.contains(entry)) && right.iter().all(|entry| left.contains(entry)))
            }
            _ if std::mem::discriminant(self) == std::mem::discriminant(other) => Ok(self == other),
            _ => Err(Failure::WrongType),
        }
    }

    pub fn order(&self, other: &Self) -> Result<Ordering, Failure> {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => Ok(left.cmp(right)),
            (Self::Date(left), Self::Date(right)) => Ok(left.cmp(right)),
            (Self::Instant(left), Self::Instant(right)) => Ok(left.cmp(right)),
            (Self::Empty, _) | (_, Self::Empty) => Err(Failure::Empty),
            _ => Err(Failure::WrongType),
        }
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Boolean(value) => value.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::Date(date) => date.fmt(out),
            Self::Instant(instant) => instant.fmt(out),
            Self::Range(from, to) => write!(out, "{from} – {to}"),
            Self::List(entries) => out.write_str(&entries.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Whole(json) => out.write_str(json["name"].as_str().unwrap_or_default()),
        }
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        match value {
            _ if value.is_empty() => Self::Null,
            Value::Boolean(value) => value.into(),
            Value::Range(from, to) => json!({"from": from, "to": to}),
            Value::List(entries) => entries.into_iter().map(Self::from).collect(),
            Value::Whole(json) => json,
            other => other.to_string().into(),
        }
    }
}
