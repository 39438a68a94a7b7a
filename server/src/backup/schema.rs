//! What a database says about its own tables, and their values as JSON.

use anyhow::{Context, Result, bail};
use base64::prelude::*;
use sea_orm::{ConnectionTrait, QueryResult, Statement};
use serde_json::{Value, json};

use crate::db::is_postgres;

pub struct Table {
    pub name: String,
    pub columns: Vec<Column>,
}

pub struct Column {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Integer,
    Double,
    Boolean,
    Text,
    Blob,
}

const POSTGRES_COLUMNS: &str = "select table_name::text, column_name::text, data_type::text
    from information_schema.columns join information_schema.tables using (table_schema, table_name)
    where table_schema = current_schema() and table_type = 'BASE TABLE' order by table_name, ordinal_position";
const SQLITE_COLUMNS: &str = "select t.name, c.name, lower(c.type) from sqlite_schema t, pragma_table_info(t.name) c
    where t.type = 'table' and t.name not like 'sqlite%' order by t.name, c.cid";

pub async fn tables(db: &impl ConnectionTrait) -> Result<Vec<Table>> {
    let mut tables = Vec::<Table>::new();
    for [table, name, declared] in texts(db, if is_postgres(db) { POSTGRES_COLUMNS } else { SQLITE_COLUMNS }).await? {
        let column = Column { kind: Kind::of(&declared).with_context(|| format!("in {table}.{name}"))?, name };
        match tables.last_mut().filter(|last| last.name == table) {
            Some(last) => last.columns.push(column),
            None => tables.push(Table { name: table, columns: vec![column] }),
        }
    }
    Ok(tables)
}

/// The rows of a query whose `N` columns are all text.
pub async fn texts<const N: usize>(db: &impl ConnectionTrait, query: &str) -> Result<Vec<[String; N]>> {
    let mut rows = Vec::new();
    for row in db.query_all_raw(Statement::from_string(db.get_database_backend(), query)).await? {
        let mut texts = std::array::from_fn(|_| String::new());
        for (index, text) in texts.iter_mut().enumerate() {
            *text = row.try_get_by_index(index)?;
        }
        rows.push(texts);
    }
    Ok(rows)
}

impl Kind {
    fn of(declared: &str) -> Result<Self> {
        let is = |names: &[&str]| names.iter().any(|name| declared.starts_with(name));
        Ok(match () {
            () if is(&["int", "bigint", "smallint"]) => Self::Integer,
            () if is(&["double"]) => Self::Double,
            () if is(&["bool"]) => Self::Boolean,
            () if is(&["text", "varchar", "character"]) => Self::Text,
            () if is(&["blob", "bytea", "varbinary"]) => Self::Blob,
            () => bail!("a backup cannot carry a column of type {declared}"),
        })
    }

    pub fn read(self, row: &QueryResult, index: usize) -> Result<Value> {
        Ok(match self {
            Self::Integer => json!(row.try_get_by_index::<Option<i64>>(index)?),
            Self::Double => json!(row.try_get_by_index::<Option<f64>>(index)?),
            Self::Boolean => json!(row.try_get_by_index::<Option<bool>>(index)?),
            Self::Text => json!(row.try_get_by_index::<Option<String>>(index)?),
            Self::Blob => {
                json!(row.try_get_by_index::<Option<Vec<u8>>>(index)?.map(|blob| BASE64_STANDARD.encode(blob)))
            }
        })
    }

    pub fn bind(self, value: Value) -> Result<sea_orm::Value> {
        use serde_json::from_value;
        Ok(match self {
            Self::Integer => from_value::<Option<i64>>(value)?.into(),
            Self::Double => from_value::<Option<f64>>(value)?.into(),
            Self::Boolean => from_value::<Option<bool>>(value)?.into(),
            Self::Text => from_value::<Option<String>>(value)?.into(),
            Self::Blob => value.as_str().map(|text| BASE64_STANDARD.decode(text)).transpose()?.into(),
        })
    }
}
