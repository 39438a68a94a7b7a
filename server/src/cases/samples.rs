//! Stores sample cases, which were played in memory at times that have passed.

use baton_engine::case::Entry;
use sea_orm::ConnectionTrait;
use sea_orm::sea_query::{Expr, ExprTrait, Query};

use super::{Stored, rows};
use crate::http::Result;
use crate::node::Node;

/// Whether the installation has any.
pub async fn exist(db: &impl ConnectionTrait) -> Result<bool> {
    let first = Query::select().column("id").from("cases").and_where(Expr::col("origin").eq(origin(0))).take();
    Ok(db.query_one(&first).await?.is_some())
}

/// Stores a sample case with all its history, unless another node has stored one of that number.
pub async fn add(node: &Node, number: u32, stored: Stored, entries: Vec<Entry>) -> Result<()> {
    node.store.commit(rows::write_whole(&stored, &entries, &origin(number))?).await.map(drop)
}

fn origin(number: u32) -> String {
    format!("sample {number}")
}
