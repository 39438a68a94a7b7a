//! Which workers ask for which topics. Each node counts in memory, and writes its counts down now and then.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter};

use crate::db;
use crate::http::Result;
use crate::table::{self, table};

pub const PAUSE: Duration = Duration::from_secs(15);
const MINUTE: i64 = 60_000;
const REMEMBERED_FOR: i64 = 24 * 60 * MINUTE;

table! {
    /// A row for each worker, topic and node. `last_minute` counts the jobs that it finished.
    workers "workers" {
        id,
        pub name: String,
        pub topic: String,
        pub seen: i64,
        pub last_minute: i64,
    }
}

#[derive(Default)]
pub struct Roster(Mutex<HashMap<(String, String), Tally>>);

struct Tally {
    row: String,
    requests: usize,
    seen: i64,
    /// Jobs finished, by the second.
    finished: VecDeque<(i64, i64)>,
}

/// While it lasts, the worker counts as seen.
pub struct Presence<'a> {
    roster: &'a Roster,
    keys: Vec<(String, String)>,
}

impl Roster {
    pub(super) fn attend<'t>(&self, worker: &str, topics: impl Iterator<Item = &'t str>) -> Presence<'_> {
        let keys: Vec<_> = topics.map(|topic| (worker.to_owned(), topic.to_owned())).collect();
        keys.iter().for_each(|key| self.note(key.clone(), |tally| tally.requests += 1));
        Presence { roster: self, keys }
    }

    pub(super) fn count(&self, worker: &str, topic: &str) {
        self.note((worker.into(), topic.into()), |tally| match tally.finished.back_mut() {
            Some((since, count)) if tally.seen - *since < 1000 => *count += 1,
            _ => tally.finished.push_back((tally.seen, 1)),
        });
    }

    /// Whether any worker but this one has lately asked this node for the topic.
    pub fn has_other(&self, worker: &str, topic: &str) -> bool {
        self.tallies().keys().any(|(name, own)| own == topic && name != worker)
    }

    pub async fn save(&self, db: &DatabaseConnection) -> Result<()> {
        let (now, mut rows) = (db::millis(db::now()), Vec::new());
        self.tallies().retain(|(name, topic), tally| {
            tally.finished.retain(|(since, _)| now - since < MINUTE);
            rows.push(workers::Model {
                id: tally.row.clone(),
                name: name.clone(),
                topic: topic.clone(),
                seen: if tally.requests > 0 { now } else { tally.seen },
                last_minute: tally.finished.iter().map(|(_, count)| count).sum(),
            });
            tally.requests > 0 || now - tally.seen < MINUTE
        });
        if !rows.is_empty() {
            table::put::<workers::Entity>(db, workers::Column::Id, rows).await?;
            workers::Entity::delete_many().filter(workers::Column::Seen.lt(now - REMEMBERED_FOR)).exec(db).await?;
        }
        Ok(())
    }

    fn note(&self, key: (String, String), change: impl FnOnce(&mut Tally)) {
        let now = db::now();
        let new = || Tally { row: db::new_id(now).to_string(), requests: 0, seen: 0, finished: VecDeque::new() };
        let mut tallies = self.tallies();
        let tally = tallies.entry(key).or_insert_with(new);
        tally.seen = db::millis(now);
        change(tally);
    }

    fn tallies(&self) -> MutexGuard<'_, HashMap<(String, String), Tally>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Presence<'_> {
    fn drop(&mut self) {
        self.keys.drain(..).for_each(|key| self.roster.note(key, |tally| tally.requests -= 1));
    }
}
