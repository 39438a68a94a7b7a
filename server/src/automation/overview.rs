//! Queues and workers.

use std::collections::BTreeMap;

use axum::extract::State;
use baton_api::automation::{JobQueue, JobsOverview, WorkerInfo};
use sea_orm::{ConnectionTrait, EntityTrait, Statement};

use crate::db;
use crate::http::{Json, Result};
use crate::jobs::workers;
use crate::node::Node;

/// A topic that no worker has asked for in this long is not served.
pub const SILENCE_MILLIS: i64 = 300_000;
const MOST_WORKERS: usize = 500;

/// How many jobs each topic has, and which workers ask for them.
#[utoipa::path(get, path = "/jobs/overview", tag = "automation", responses((status = 200, body = JobsOverview)))]
pub async fn get(State(node): State<Node>) -> Result<Json<JobsOverview>> {
    Ok(Json(read(&node).await?))
}

pub async fn read(node: &Node) -> Result<JobsOverview> {
    node.roster.save(&node.db).await?;
    let (now, rows) = (db::millis(db::now()), workers::Entity::find().all(&node.db).await?);
    let counting = format!(
        "select topic, count(case when available <= {now} then 1 end),
            count(case when available > {now} and held = 1 then 1 end),
            count(case when available > {now} and held = 0 then 1 end), min(available), max(error)
        from jobs group by topic order by topic"
    );
    let mut queues = Vec::new();
    for row in node.db.query_all_raw(Statement::from_string(node.db.get_database_backend(), counting)).await? {
        let (topic, ready, locked, retrying, since, error): (String, i64, i64, i64, i64, _) =
            row.try_get_many_by_index()?;
        let served = rows.iter().any(|worker| worker.topic == topic && now - worker.seen < SILENCE_MILLIS);
        let ([ready, locked, retrying], since) =
            ([ready, locked, retrying].map(i64::unsigned_abs), db::timestamp(since));
        queues.push(JobQueue { topic, ready, locked, retrying, since: (ready > 0).then_some(since), error, served });
    }
    Ok(JobsOverview { queues, workers: by_worker(rows, now) })
}

fn by_worker(rows: Vec<workers::Model>, now: i64) -> Vec<WorkerInfo> {
    let mut workers = BTreeMap::new();
    for workers::Model { name, topic, seen, last_minute, .. } in rows {
        let new = WorkerInfo { name: name.clone(), topics: Vec::new(), seen: db::timestamp(seen), last_minute: 0 };
        let worker = workers.entry(name).or_insert(new);
        worker.seen = worker.seen.max(db::timestamp(seen));
        worker.last_minute += if now - seen < 60_000 { last_minute.unsigned_abs() } else { 0 };
        if let Err(place) = worker.topics.binary_search(&topic) {
            worker.topics.insert(place, topic);
        }
    }
    let mut workers: Vec<_> = workers.into_values().collect();
    // By the minute, so that the list does not shuffle while someone reads it.
    workers.sort_by_key(|worker| (now - db::millis(worker.seen)) / 60_000);
    workers.truncate(MOST_WORKERS);
    workers
}
