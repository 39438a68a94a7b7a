//! What an expression can give.

use std::ops::Range;

use super::ExprError;
use crate::form::{Field, FieldKind};
use crate::phrase;
use crate::text::Text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Boolean,
    Number,
    /// With its currency.
    Money(Option<String>),
    Text,
    Date,
    DateTime,
    DateRange,
    User,
    Department,
    Role,
    File,
    Row,
    List(Box<Type>),
    /// Known only when it is evaluated, as a look-up's is.
    Any,
}

impl Type {
    /// None for a section, which has no value.
    pub fn of(field: &Field) -> Option<Self> {
        Some(match &field.kind {
            FieldKind::Text {} | FieldKind::LongText {} | FieldKind::Choice(_) | FieldKind::Case {} => Self::Text,
            FieldKind::Number {} => Self::Number,
            FieldKind::Money { currency } => Self::Money(currency.clone()),
            FieldKind::Boolean {} => Self::Boolean,
            FieldKind::Choices(_) => Self::Text.list(),
            FieldKind::Date {} => Self::Date,
            FieldKind::DateTime {} => Self::DateTime,
            FieldKind::DateRange {} => Self::DateRange,
            FieldKind::User {} => Self::User,
            FieldKind::Department {} => Self::Department,
            FieldKind::Files {} => Self::File.list(),
            FieldKind::Table { .. } => Self::Row.list(),
            FieldKind::Section {} => return None,
        })
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// The type that values of both can be compared as, if there is one.
    pub fn common(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::List(left), Self::List(right)) => left.common(right).map(Self::list),
            _ if self == other => Some(self.clone()),
            (Self::Any, known) | (known, Self::Any) => Some(known.clone()),
            (Self::Number, money @ Self::Money(_)) | (money @ Self::Money(_), Self::Number) => Some(money.clone()),
            (Self::Text, key) | (key, Self::Text) if matches!(key, Self::User | Self::Department | Self::Role) => {
                Some(key.clone())
            }
            _ => None,
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Number | Self::Money(_) | Self::Any)
    }

    pub fn is_ordered(&self) -> bool {
        self.is_numeric() || matches!(self, Self::Date | Self::DateTime)
    }

    pub(super) fn require(&self, found: &Self, span: Range<usize>) -> Result<(), ExprError> {
        match (self.common(found), self, found) {
            (Some(_), ..) => Ok(()),
            (None, Self::Money(_), Self::Money(_)) => Err(self.clash(found, span)),
            (None, ..) => {
                let message = phrase!(
                    "This gives {found}, where {wanted} is needed.",
                    "此处需要{wanted}，得到的却是{found}。",
                    found = found.name(),
                    wanted = self.name()
                );
                Err(ExprError::new(span, message))
            }
        }
    }

    pub(super) fn clash(&self, other: &Self, span: Range<usize>) -> ExprError {
        let message = match (self, other) {
            (Self::Money(left), Self::Money(right)) if left != right => phrase!(
                "This mixes {left} with {right}. Convert one first, as in `number(price) * rate`.",
                "{left}与{right}不能混用。请先换算，如 `number(price) * rate`。",
                left = self.name(),
                right = other.name()
            ),
            _ => phrase!(
                "This cannot be done with {left} and {right}.",
                "{left}与{right}不能这样运算。",
                left = self.name(),
                right = other.name()
            ),
        };
        ExprError::new(span, message)
    }

    /// The type in a manager's words.
    pub fn name(&self) -> Text {
        match self {
            Self::Boolean => phrase!("a yes or no", "是/否"),
            Self::Number => phrase!("a number", "数字"),
            Self::Money(None) => phrase!("an amount", "金额"),
            Self::Money(Some(currency)) => phrase!("an amount in {currency}", "金额（{currency}）"),
            Self::Text => phrase!("a text", "文本"),
            Self::Date => phrase!("a date", "日期"),
            Self::DateTime => phrase!("a date and time", "日期时间"),
            Self::DateRange => phrase!("a date range", "日期区间"),
            Self::User => phrase!("a person", "人员"),
            Self::Department => phrase!("a department", "部门"),
            Self::Role => phrase!("a role", "角色"),
            Self::File => phrase!("a file", "附件"),
            Self::Row => phrase!("a row", "明细行"),
            Self::List(entry) => phrase!("a list (each entry {entry})", "{entry}列表", entry = entry.name()),
            Self::Any => phrase!("a looked-up value", "查表结果"),
        }
    }
}
