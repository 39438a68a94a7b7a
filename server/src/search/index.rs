//! For each term, the cases that have had it.
//!
//! Cases are counted as they are indexed, and a term has one row for each bucket of them. So a batch writes a
//! common word once or twice, and even the commonest has only four thousand rows in a million cases. A case
//! that is edited is indexed again, whole, in the bucket of that time.

use std::collections::BTreeMap;

use async_trait::async_trait;
use baton_engine::case::Event;
use sea_orm::sea_query::{Expr, ExprTrait, Query};
use sea_orm::{ConnectionTrait, DatabaseConnection, DatabaseTransaction, Statement};

use super::terms::Wanted;
use super::text;
use crate::cases::CaseKey;
use crate::cases::feed::{Batch, Followed, Follower};
use crate::db;
use crate::http::Result;
use crate::node::Node;

const BUCKET: i64 = 256;
/// Reading this many cases costs less than reading the rows of another term.
pub const FEW_ENOUGH: usize = 50;

const POSTGRES: &str = "insert into search_terms
    select entry ->> 0, (entry ->> 1)::bigint, entry ->> 2 from jsonb_array_elements($1::jsonb) as entry";
const SQLITE: &str =
    "insert into search_terms select value ->> 0, value ->> 1, value ->> 2 from json_each(?) where true";
const OR_APPEND: &str = "on conflict (term, bucket) do update set cases = search_terms.cases || excluded.cases";

pub struct Indexer;

#[async_trait]
impl Follower for Indexer {
    fn name(&self) -> &'static str {
        "search"
    }

    async fn follow(&self, _: &Node, txn: &DatabaseTransaction, batch: &Batch) -> Result<()> {
        let changes_words =
            |event: &Event| matches!(event, Event::Started { .. } | Event::Edited { .. } | Event::Migrated {});
        let changed = batch.entries.iter().filter(|Followed { entry, .. }| entry.events.iter().any(changes_words));
        let mut cases: Vec<_> = changed.map(|followed| &followed.stored).collect();
        cases.dedup_by_key(|stored| stored.key);
        if cases.is_empty() {
            return Ok(());
        }
        let mut count = Query::update();
        count
            .table("search_progress")
            .value("indexed", Expr::col("indexed").add(cases.len() as i64))
            .returning_col("indexed");
        let indexed: i64 = txn.query_all(&count).await?[0].try_get_by_index(0)?;

        let mut rows = BTreeMap::<(String, i64), String>::new();
        for (number, stored) in (indexed - cases.len() as i64..).zip(cases) {
            let title = stored.case.title.as_deref().unwrap_or_default();
            for term in text::terms(&batch.snapshot, stored, title, |_| true) {
                rows.entry((term, number / BUCKET)).or_default().extend([stored.case.id.as_str(), " "]);
            }
        }
        let rows: Vec<_> = rows.iter().map(|((term, bucket), cases)| (term, bucket, cases)).collect();
        let insert = format!("{} {OR_APPEND}", if db::is_postgres(txn) { POSTGRES } else { SQLITE });
        let rows = [serde_json::to_string(&rows)?.into()];
        txn.execute_raw(Statement::from_sql_and_values(txn.get_database_backend(), insert, rows)).await?;
        Ok(())
    }
}

/// In rising order: every case that has all the terms, and maybe others.
pub async fn candidates(db: &DatabaseConnection, wanted: &[Wanted]) -> Result<Vec<CaseKey>> {
    let mut wanted: Vec<_> = wanted.iter().collect();
    // Longer terms tend to be rarer, and numbers more so.
    wanted.sort_by_key(|wanted| std::cmp::Reverse((wanted.term.contains(char::is_numeric), wanted.term.len())));
    let mut found = Vec::new();
    for (read, wanted) in wanted.into_iter().enumerate() {
        let having = having(db, wanted).await?;
        if read == 0 {
            found = having;
        } else {
            found.retain(|key| having.binary_search(key).is_ok());
        }
        if found.len() <= FEW_ENOUGH {
            break;
        }
    }
    Ok(found)
}

async fn having(db: &DatabaseConnection, Wanted { term, prefix }: &Wanted) -> Result<Vec<CaseKey>> {
    let last = if *prefix { format!("{term}{}", char::MAX) } else { term.clone() };
    let mut select = Query::select();
    select.column("cases").from("search_terms").and_where(Expr::col("term").between(term, last));
    let mut keys = Vec::new();
    for row in db.query_all(&select).await? {
        keys.extend(row.try_get_by_index::<String>(0)?.split_ascii_whitespace().filter_map(CaseKey::read));
    }
    keys.sort();
    keys.dedup();
    Ok(keys)
}
