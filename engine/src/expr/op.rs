//! An expression with its names resolved, ready to evaluate.

use super::value::Value;
use super::{Function, Operator, Type};
use crate::ids::FieldKey;

#[derive(Clone, Debug)]
pub enum Op {
    Constant(Value),
    Read(Place, FieldKey, Type),
    Initiator,
    Member(Box<Op>, Member),
    List(Vec<Op>),
    /// The list of an expression's values for each row of a table.
    EachRow(FieldKey, Box<Op>),
    Not(Box<Op>),
    Binary(Operator, Box<Op>, Box<Op>),
    Concatenate(Box<Op>, Box<Op>),
    Call(Function, Vec<Op>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Form,
    /// The row that a column's own expression is worked out for.
    OwnRow,
    /// The row that the nearest [`Op::EachRow`] has come to.
    EachRow,
}

#[derive(Clone, Debug)]
pub enum Member {
    PersonName,
    Department,
    Manager,
    Roles,
    Attribute(String),
    DepartmentName,
    Head,
    Parent,
    From,
    To,
}

impl Member {
    /// What can follow a dot after a value of this type. A person also has the attributes that an admin defines.
    pub fn all(of: &Type) -> Vec<(&'static str, Self, Type)> {
        match of {
            Type::User => vec![
                ("name", Self::PersonName, Type::Text),
                ("department", Self::Department, Type::Department),
                ("manager", Self::Manager, Type::User),
                ("roles", Self::Roles, Type::Role.list()),
            ],
            Type::Department => vec![
                ("name", Self::DepartmentName, Type::Text),
                ("head", Self::Head, Type::User),
                ("parent", Self::Parent, Type::Department),
            ],
            Type::DateRange => vec![("from", Self::From, Type::Date), ("to", Self::To, Type::Date)],
            _ => Vec::new(),
        }
    }
}
