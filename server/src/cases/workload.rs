//! How many open items people hold, for the rule that asks the least loaded.

use std::cell::RefCell;
use std::collections::HashMap;

use baton_engine::case::{self, Context};
use baton_engine::ids::Username;
use sea_orm::ConnectionTrait;
use sea_orm::sea_query::{Expr, ExprTrait, Query};

use super::sight::Viewer;
use super::{audience, list_code};
use crate::flows::Version;
use crate::http::Result;
use crate::node::Node;

/// Lets the engine decide. If it asks how many items people hold, they are counted and it decides again.
pub async fn weigh<T>(
    node: &Node,
    viewer: Viewer<'_>,
    version: &Version,
    initiator: &Username,
    decide: impl Fn(&Context) -> T,
) -> Result<T> {
    let mut loads = HashMap::<Username, u32>::new();
    loop {
        let unknown = {
            let asked = RefCell::new(Vec::new());
            let load = |person: &Username| {
                loads.get(person).copied().unwrap_or_else(|| {
                    asked.borrow_mut().push(person.clone());
                    0
                })
            };
            let decided = viewer.within(version, initiator, |context| decide(&Context { load: &load, ..*context }));
            if asked.borrow().is_empty() {
                return Ok(decided);
            }
            asked.into_inner()
        };
        loads.extend(Box::pin(count_items(node, unknown)).await?);
    }
}

async fn count_items(node: &Node, people: Vec<Username>) -> Result<Vec<(Username, u32)>> {
    let mut query = Query::select();
    query
        .column("audience")
        .expr(Expr::col("item").count())
        .from("worklists")
        .and_where(Expr::col("list").eq(list_code(case::List::Pending)))
        .and_where(Expr::col("audience").is_in(people.iter().map(audience::person)))
        .group_by_col("audience");
    let rows = node.db.query_all(&query).await?;
    let counts: HashMap<String, i64> = rows.iter().map(|row| row.try_get_many_by_index()).collect::<Result<_, _>>()?;
    let count = |person: &Username| counts.get(&audience::person(person)).map_or(0, |&count| count as u32);
    Ok(people.iter().map(|person| (person.clone(), count(person))).collect())
}
