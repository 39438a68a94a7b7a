//! A case's history as it is stored. It holds every field: show people what the engine makes of it.

use baton_engine::case::Entry;
use sea_orm::ConnectionTrait;
use sea_orm::sea_query::{Expr, ExprTrait, Order, Query};

use super::Stored;
use crate::http::Result;
use crate::node::Node;

/// Oldest first, up to the revision that is in hand.
pub async fn entries(node: &Node, stored: &Stored) -> Result<Vec<Entry>> {
    let mut query = Query::select();
    query.column("entry").from("history").and_where(Expr::col("case_id").eq(stored.key.0));
    query.and_where(Expr::col("revision").lte(i64::from(stored.case.revision))).order_by("revision", Order::Asc);
    let mut entries = Vec::<Entry>::new();
    for row in node.db.query_all(&query).await? {
        entries.push(serde_json::from_str(&row.try_get_by_index::<String>(0)?)?);
    }
    Ok(entries)
}
