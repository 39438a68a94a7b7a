//! Evaluation. Arithmetic on an empty value gives an empty one; ordering or testing one fails.

mod call;

use jiff::Span;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde_json::{Map, Value as Json};

use super::op::{Member, Op, Place};
use super::scope::Failure;
use super::value::Value;
use super::{Operator, Scope};
use crate::form::Data;

/// A row of a table field.
pub type Row = Map<String, Json>;

type Outcome = Result<Value, Failure>;

/// Totals within totals multiply, so the size of the source alone does not bound the work.
const MAX_STEPS: usize = 1_000_000;
const MAX_TEXT_BYTES: usize = 200_000;

pub(super) struct Run<'a> {
    scope: &'a Scope<'a>,
    data: &'a Data,
    own_row: Option<&'a Row>,
    steps: usize,
}

impl<'a> Run<'a> {
    pub fn new(scope: &'a Scope, data: &'a Data, own_row: Option<&'a Row>) -> Self {
        Self { scope, data, own_row, steps: 0 }
    }

    pub fn value(&mut self, op: &Op, row: Option<&Row>) -> Outcome {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(Failure::TooMuchWork);
        }
        match op {
            Op::Constant(value) => Ok(value.clone()),
            Op::Read(place, key, kind) => {
                let json = match place {
                    Place::Form => self.data.get(key),
                    Place::OwnRow => self.own_row.and_then(|row| row.get(key.as_str())),
                    Place::EachRow => row.and_then(|row| row.get(key.as_str())),
                };
                self.steps += json.and_then(Json::as_array).map_or(0, Vec::len);
                Value::read(json, kind)
            }
            Op::Initiator => Ok(Value::text(self.scope.initiator.as_str())),
            Op::Member(of, member) => self.value(of, row).map(|of| self.member(&of, member).unwrap_or(Value::Empty)),
            Op::List(ops) => self.values(ops, row).map(Value::List),
            Op::EachRow(table, op) => {
                let rows = self.data.get(table).and_then(Json::as_array).into_iter().flatten();
                rows.map(|row| self.value(op, row.as_object())).collect::<Result<_, _>>().map(Value::List)
            }
            Op::Not(op) => Ok(Value::Boolean(!self.value(op, row)?.truth()?)),
            Op::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let first = self.value(left, row)?.truth()?;
                let is_settled = first == (*operator == Operator::Or);
                Ok(Value::Boolean(if is_settled { first } else { self.value(right, row)?.truth()? }))
            }
            Op::Binary(operator, left, right) => binary(*operator, &self.value(left, row)?, &self.value(right, row)?),
            Op::Concatenate(left, right) => joined(&[self.value(left, row)?, self.value(right, row)?], ""),
            Op::Call(function, arguments) => self.call(*function, arguments, row),
        }
    }

    fn values(&mut self, ops: &[Op], row: Option<&Row>) -> Result<Vec<Value>, Failure> {
        ops.iter().map(|op| self.value(op, row)).collect()
    }

    fn member(&self, of: &Value, member: &Member) -> Option<Value> {
        let key = match (of, member) {
            (Value::Range(date, _), Member::From) | (Value::Range(_, date), Member::To) => {
                return Some(Value::Date(*date));
            }
            (Value::Text(key), _) => key.as_str(),
            _ => return None,
        };
        let person = || self.scope.directory.person(&key.into());
        let department = || self.scope.directory.department(&key.into());
        Some(Value::text(match member {
            Member::PersonName => person().map_or(key, |person| &person.name),
            Member::Department => person()?.department.as_ref()?.as_str(),
            Member::Manager => person()?.manager.as_ref()?.as_str(),
            Member::Roles => {
                return Some(Value::List(person()?.roles.iter().map(|role| Value::text(role.as_str())).collect()));
            }
            Member::Attribute(name) => person()?.attributes.get(name)?,
            Member::DepartmentName => department().map_or(key, |department| &department.name),
            Member::Head => department()?.head.as_ref()?.as_str(),
            Member::Parent => department()?.parent.as_ref()?.as_str(),
            Member::From | Member::To => return None,
        }))
    }
}

fn binary(operator: Operator, left: &Value, right: &Value) -> Outcome {
    Ok(Value::Boolean(match operator {
        Operator::Equal => left.equals(right)?,
        Operator::NotEqual => !left.equals(right)?,
        Operator::Less => left.order(right)?.is_lt(),
        Operator::AtMost => left.order(right)?.is_le(),
        Operator::Greater => left.order(right)?.is_gt(),
        Operator::AtLeast => left.order(right)?.is_ge(),
        Operator::In => is_in(left, right)?,
        Operator::NotIn => !is_in(left, right)?,
        _ => return arithmetic(operator, left, right),
    }))
}

fn is_in(value: &Value, among: &Value) -> Result<bool, Failure> {
    match (value, among) {
        (_, Value::Range(from, to)) => {
            Ok(value.order(&Value::Date(*from))?.is_ge() && value.order(&Value::Date(*to))?.is_le())
        }
        _ => among.entries()?.iter().try_fold(false, |found, entry| Ok(found || value.equals(entry)?)),
    }
}

fn arithmetic(operator: Operator, left: &Value, right: &Value) -> Outcome {
    let number = match (operator, left, right) {
        (_, Value::Empty, _) | (_, _, Value::Empty) => return Ok(Value::Empty),
        (Operator::Add, Value::Number(a), Value::Number(b)) => a.checked_add(*b),
        (Operator::Subtract, Value::Number(a), Value::Number(b)) => a.checked_sub(*b),
        (Operator::Multiply, Value::Number(a), Value::Number(b)) => a.checked_mul(*b),
        (Operator::Divide, Value::Number(_), Value::Number(b)) if b.is_zero() => return Err(Failure::DivisionByZero),
        (Operator::Divide, Value::Number(a), Value::Number(b)) => {
            a.checked_div(*b).map(|quotient| quotient.normalize())
        }
        (Operator::Subtract, Value::Date(a), Value::Date(b)) => Some(days_between(*b, *a)),
        (Operator::Add, Value::Date(date), Value::Number(days)) => return days_later(*date, *days),
        (Operator::Subtract, Value::Date(date), Value::Number(days)) => return days_later(*date, -*days),
        _ => return Err(Failure::WrongType),
    };
    number.map(Value::Number).ok_or(Failure::OutOfRange)
}

fn days_between(from: Date, to: Date) -> Decimal {
    (from.duration_until(to).as_hours() / 24).into()
}

fn days_later(date: Date, days: Decimal) -> Outcome {
    let span = Span::new().try_days(whole::<i64>(days)?);
    span.and_then(|span| date.checked_add(span)).map(Value::Date).map_err(|_| Failure::OutOfRange)
}

fn whole<T: TryFrom<Decimal>>(number: Decimal) -> Result<T, Failure> {
    if number.is_integer() { number.try_into().map_err(|_| Failure::OutOfRange) } else { Err(Failure::WrongType) }
}

fn joined(parts: &[Value], separator: &str) -> Outcome {
    let mut text = String::new();
    for part in parts.iter().filter(|part| !part.is_empty()) {
        text.extend([if text.is_empty() { "" } else { separator }, &part.to_string()]);
        if text.len() > MAX_TEXT_BYTES {
            return Err(Failure::OutOfRange);
        }
    }
    Ok(Value::text(text))
}
