//! The rows, and the transaction in which one is changed.

use std::collections::BTreeMap;

use baton_engine::reference::{Calendar, Reference};
use baton_engine::say;
use sea_orm::{ConnectionTrait, DatabaseTransaction, EntityTrait};

use crate::http::{Error, Result, language};
use crate::node::Node;
use crate::snapshot;
use crate::table::table;

/// Of tables, and of calendars.
const MAX_COUNT: usize = 200;

table! { lookup_tables "lookup_tables" { key, pub document: String, } }
table! { calendars "calendars" { key, pub document: String, } }

pub async fn load(db: &impl ConnectionTrait) -> Result<Reference> {
    let rows = lookup_tables::Entity::find().all(db).await?;
    let tables = rows.into_iter().map(|row| Ok((row.key, serde_json::from_str(&row.document)?)));
    Ok(Reference { tables: tables.collect::<Result<_>>()?, calendars: load_calendars(db).await? })
}

pub async fn load_calendars(db: &impl ConnectionTrait) -> Result<BTreeMap<String, Calendar>> {
    let rows = calendars::Entity::find().all(db).await?;
    rows.into_iter().map(|row| Ok((row.key, serde_json::from_str(&row.document)?))).collect()
}

/// The epoch is raised first: its row's lock makes changes take turns, so each sees the one before.
pub async fn begin(node: &Node) -> Result<DatabaseTransaction> {
    let txn = node.begin().await?;
    snapshot::bump(&txn).await?;
    Ok(txn)
}

/// Whether one more, beside `count`, may be added under this key.
pub fn admit(key: &str, count: usize) -> Result<()> {
    let is_allowed = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
    if !(1..=64).contains(&key.chars().count()) || !key.chars().all(is_allowed) {
        let detail = say!(
            language(),
            "A key has 1 to 64 letters, digits, `-` or `_`.",
            "标识须由 1 至 64 个文字、数字、`-` 或 `_` 组成。"
        );
        return Err(Error::invalid("invalid-key", detail));
    }
    if count >= MAX_COUNT {
        return Err(Error::invalid(
            "too-many",
            say!(language(), "There may be {MAX_COUNT} of these.", "最多只能有 {MAX_COUNT} 个。"),
        ));
    }
    Ok(())
}

pub fn not_found(key: &str) -> Error {
    Error::not_found("not-found", say!(language(), "There is nothing with the key `{key}`.", "标识 `{key}` 不存在。"))
}
