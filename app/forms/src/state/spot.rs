//! A place in a form that holds one value.

use baton_engine::form::{Data, cell_path};
use baton_engine::ids::FieldKey;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub field: FieldKey,
    /// A row and a column, in a table.
    pub cell: Option<(usize, FieldKey)>,
    /// As the engine's errors give it.
    pub path: String,
}

impl Spot {
    pub fn field(key: &FieldKey) -> Self {
        Self { field: key.clone(), cell: None, path: key.to_string() }
    }

    pub fn cell(table: &FieldKey, row: usize, column: &FieldKey) -> Self {
        Self { field: table.clone(), cell: Some((row, column.clone())), path: cell_path(table, row, column.as_str()) }
    }

    pub fn of<'a>(&self, data: &'a Data) -> Option<&'a Value> {
        let value = data.get(&self.field)?;
        self.cell.as_ref().map_or(Some(value), |(row, column)| value.get(row)?.get(column.as_str()))
    }
}
