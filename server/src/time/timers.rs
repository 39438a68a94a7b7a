//! Fires the timers that are due. The commit that fires one deletes its row, so it fires once in a cluster.

use std::time::Duration;

use baton_engine::case::{self, Command, Context, Refusal, Ticket};
use futures_util::{StreamExt, stream};
use sea_orm::ConnectionTrait;
use sea_orm::sea_query::{Expr, ExprTrait, Query};

use crate::cases::controller::{self, Actor};
use crate::cases::{CaseKey, Stored};
use crate::db::{self, Queue};
use crate::http::Result;
use crate::node::Node;

const TIMERS: Queue = Queue { table: "timers", key: &["case_id", "ticket"], lease_millis: 15_000 };
const IN_A_CLAIM: u64 = 500;
/// Enough to fill the store's batches, and few enough that people's actions get into each of them.
const AT_ONCE: usize = 48;
/// A timer that is set for sooner than this may be late by the difference.
const LONGEST_REST_MILLIS: i64 = 1000;
const SHORTEST_REST_MILLIS: i64 = 10;

pub async fn round(node: &Node) -> Result<()> {
    let earliest = Query::select().expr(Expr::col("due").min()).from("timers").take();
    let due = node.db.query_one(&earliest).await?.map(|row| row.try_get_by_index::<Option<i64>>(0)).transpose()?;
    let ahead = due.flatten().map_or(LONGEST_REST_MILLIS, |due| due - db::millis(db::now()));
    let claimed = if ahead <= 0 { TIMERS.claim(&node.db, [], IN_A_CLAIM, &[]).await? } else { Vec::new() };
    if claimed.is_empty() {
        let rest = Duration::from_millis(ahead.clamp(SHORTEST_REST_MILLIS, LONGEST_REST_MILLIS) as u64);
        let _ = tokio::time::timeout(rest, node.tasks.stopping()).await;
    }
    let timers = claimed.iter().map(|row| row.try_get_many_by_index()).collect::<Result<Vec<(i64, i32)>, _>>()?;
    let timers = stream::iter(timers).take_until(node.tasks.stopping());
    timers.for_each_concurrent(AT_ONCE, |(case, ticket)| fire(node, CaseKey(case), Ticket(ticket as u32))).await;
    Ok(())
}

async fn fire(node: &Node, key: CaseKey, ticket: Ticket) {
    let decide = |stored: &Stored, context: &Context| {
        let flow = &stored.version.compiled;
        // Since the claim, suspending and resuming the case may have moved its deadline on.
        let timers = case::index(flow, &stored.case).timers;
        if !timers.iter().any(|timer| timer.ticket == ticket && db::millis(timer.due) <= db::millis(context.now)) {
            return Err(Refusal::Obsolete);
        }
        Ok((case::decide(flow, &stored.case, &Command::Timer { ticket }, context)?, stored.version.clone()))
    };
    if let Err(error) = controller::change(node, key, &mut Actor::System, None, decide).await {
        tracing::warn!(case = %key.id(), %error, "a timer will be tried again");
    }
}
