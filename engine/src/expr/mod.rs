//! Conditions and formulas: a small typed language with exact decimals, no loops and no side effects.
//!
//! Source is parsed to a [`Term`], which can be edited and printed. Checking it against a form gives an
//! [`Expr`], which is evaluated in a [`Scope`].

mod eval;
mod function;
mod lex;
mod names;
mod op;
mod parse;
mod scope;
mod term;
#[cfg(test)]
mod tests;
mod types;
mod typing;
mod value;

use std::ops::Range;

use serde_json::Value as Json;

pub(crate) use eval::Row;
pub use function::Function;
pub use names::{Completion, completions, rename};
pub use parse::parse;
pub use scope::{EvalError, LookedUp, Scope};
pub use term::{Operator, Syntax, Term};
pub use types::Type;

use crate::form::{Data, Field};
use crate::ids::FieldKey;
use crate::phrase;
use crate::text::Text;
use eval::Run;

/// An expression that has been checked against a form.
#[derive(Clone, Debug)]
pub struct Expr {
    op: op::Op,
    kind: Type,
    uses: Uses,
    length: usize,
}

/// What an expression reads.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// Top-level fields, in order of first mention.
    pub fields: Vec<FieldKey>,
    /// Columns, each with its table.
    pub columns: Vec<(FieldKey, FieldKey)>,
    /// Lookup tables, each with the column that is asked for.
    pub lookups: Vec<(String, String)>,
    /// People's attributes, such as `site`.
    pub attributes: Vec<String>,
    /// Whether it reads anybody's roles.
    pub roles: bool,
    /// What to call each of `fields`.
    titles: Vec<Text>,
}

/// A fault in an expression's source.
#[derive(Clone, Debug, PartialEq)]
pub struct ExprError {
    /// In bytes.
    pub span: Range<usize>,
    pub message: Text,
}

impl Expr {
    pub fn new(source: &str, form: &[Field]) -> Result<Self, ExprError> {
        Self::in_row(source, form, None)
    }

    /// For a column of `table`, where the other columns of the same row go by their bare names.
    pub fn in_row(source: &str, form: &[Field], table: Option<&Field>) -> Result<Self, ExprError> {
        let (op, kind, uses) = typing::check(&parse(source)?, form, table)?;
        Ok(Self { op, kind, uses, length: source.len() })
    }

    /// Refuses an expression that does not give a `wanted`.
    pub fn expect(&self, wanted: &Type) -> Result<(), ExprError> {
        wanted.require(&self.kind, 0..self.length)
    }

    /// The type of the result. An expression over a table's columns gives a list, with an entry per row.
    pub fn kind(&self) -> &Type {
        &self.kind
    }

    /// The top-level fields that it reads.
    pub fn fields(&self) -> &[FieldKey] {
        &self.uses.fields
    }

    pub fn uses(&self) -> &Uses {
        &self.uses
    }

    /// The value as a case's data spells it, with `Null` for an empty one.
    pub fn eval(&self, scope: &Scope) -> Result<Json, EvalError> {
        self.eval_on(scope, scope.data, None)
    }

    /// For a sub-flow per row, where a table has that row alone: `lines.price` is one value, not a list.
    pub fn eval_single_row(&self, scope: &Scope) -> Result<Json, EvalError> {
        Ok(match (&self.op, self.eval(scope)?) {
            (op::Op::EachRow(..), Json::Array(mut rows)) => rows.pop().unwrap_or_default(),
            (_, value) => value,
        })
    }

    pub fn holds(&self, scope: &Scope) -> Result<bool, EvalError> {
        self.holds_on(scope, scope.data, None)
    }

    pub(crate) fn eval_on(&self, scope: &Scope, data: &Data, row: Option<&Row>) -> Result<Json, EvalError> {
        let value = Run::new(scope, data, row).value(&self.op, None);
        value.map(Json::from).map_err(|failure| self.explain(failure, data))
    }

    pub(crate) fn holds_on(&self, scope: &Scope, data: &Data, row: Option<&Row>) -> Result<bool, EvalError> {
        let value = Run::new(scope, data, row).value(&self.op, None);
        value.and_then(|value| value.truth()).map_err(|failure| self.explain(failure, data))
    }

    fn explain(&self, failure: scope::Failure, data: &Data) -> EvalError {
        let fields = || self.uses.fields.iter().zip(&self.uses.titles);
        let mut named: Vec<_> = fields().filter(|(key, _)| !data.contains_key(*key)).collect();
        if failure != scope::Failure::Empty || named.is_empty() {
            named = fields().collect();
        }
        EvalError { failure, fields: named.into_iter().map(|(_, title)| title.clone()).collect() }
    }
}

impl ExprError {
    fn new(span: Range<usize>, message: Text) -> Self {
        Self { span, message }
    }

    /// The message, after the source that it is about.
    pub fn describe(&self, source: &str) -> Text {
        if source.trim().is_empty() {
            return phrase!("A condition or value is still blank.", "有条件或取值尚未填写。");
        }
        let shown: String = source.chars().take(80).collect();
        let shown = if shown.len() < source.len() { shown + "…" } else { shown };
        phrase!("`{shown}`: {message}", "`{shown}`：{message}", message = self.message)
    }
}
