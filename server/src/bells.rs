//! Wakes whoever waits for a job or a message, on this node and, through PostgreSQL, on the others.
//!
//! A bell only saves time. One that is lost is made up for by a sweep over the rows.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use baton_engine::case::Index;
use sea_orm::sqlx::postgres::PgListener;
use sea_orm::{DatabaseConnection, sqlx};
use tokio::sync::Notify;

use crate::db;
use crate::http::Result;
use crate::tasks::Tasks;

const CHANNEL: &str = "baton_jobs";
/// In characters. PostgreSQL takes 8,000 bytes, and a longer topic is found by the sweep.
const LONGEST_TOPIC: usize = 1000;

pub struct Bells {
    topics: Mutex<HashMap<String, Weak<Bell>>>,
    /// Topics that the other nodes have yet to hear of. SQLite has no other nodes.
    abroad: Option<Pile<String>>,
    /// The channel and the key of waits that have just begun.
    pub waits: Pile<(String, String)>,
}

/// A topic's bell. It exists while someone waits for it.
#[derive(Default)]
pub struct Bell {
    /// Wakes one of those who take any job, who rings again if they got one. So a job costs two
    /// queries, however many workers wait.
    pub next: Notify,
    /// Wakes all those who filter.
    pub choosy: Notify,
}

/// What has come up since it was last taken, each once.
pub struct Pile<T>(Mutex<BTreeSet<T>>, Notify);

impl Bells {
    pub fn new(db: &DatabaseConnection) -> Self {
        Self { topics: Mutex::default(), abroad: db::is_postgres(db).then(Pile::new), waits: Pile::new() }
    }

    /// For the rows that a commit has added.
    pub fn announce(&self, added: &Index) {
        added.jobs.iter().for_each(|job| self.ring(&job.topic));
        added.waits.iter().for_each(|wait| self.waits.put((wait.channel.clone(), wait.key.clone())));
    }

    pub fn ring(&self, topic: &str) {
        self.ring_here(topic);
        self.abroad.iter().for_each(|abroad| abroad.put(topic.chars().take(LONGEST_TOPIC).collect()));
    }

    pub fn ring_here(&self, topic: &str) {
        if let Some(bell) = locked(&self.topics).get(topic).and_then(Weak::upgrade) {
            bell.next.notify_one();
            bell.choosy.notify_waiters();
        }
    }

    pub fn of(&self, topic: &str) -> Arc<Bell> {
        let mut topics = locked(&self.topics);
        let bell = topics.get(topic).and_then(Weak::upgrade).unwrap_or_default();
        topics.insert(topic.into(), Arc::downgrade(&bell));
        bell
    }

    /// The topics that someone waits for on this node.
    pub fn awaited(&self) -> Vec<String> {
        let mut topics = locked(&self.topics);
        topics.retain(|_, bell| bell.strong_count() > 0);
        topics.keys().cloned().collect()
    }

    /// Passes bells to and from the other nodes.
    pub fn connect(self: &Arc<Self>, db: &DatabaseConnection, tasks: &Tasks) {
        if self.abroad.is_none() {
            return;
        }
        let (bells, pool, stopper) = (self.clone(), db.get_postgres_connection_pool().clone(), tasks.clone());
        tasks.every("bells", Duration::ZERO, move || {
            let (bells, pool, stopping) = (bells.clone(), pool.clone(), stopper.stopping());
            async move {
                let me = rand::random::<u64>().to_string();
                tokio::select! {
                    failure = bells.listen(&pool, &me) => failure,
                    failure = bells.tell(&pool, &me) => failure,
                    () = stopping => Ok(()),
                }
            }
        });
    }

    async fn listen(&self, pool: &sqlx::PgPool, me: &str) -> Result<()> {
        let mut listener = PgListener::connect_with(pool).await?;
        listener.listen(CHANNEL).await?;
        loop {
            let heard = listener.recv().await?;
            if let Some((_, topic)) = heard.payload().split_once(' ').filter(|(sender, _)| *sender != me) {
                self.ring_here(topic);
            }
        }
    }

    async fn tell(&self, pool: &sqlx::PgPool, me: &str) -> Result<()> {
        const NOTIFY: &str = "select pg_notify($1, $2 || ' ' || topic) from unnest($3::text[]) as topic";
        while let Some(abroad) = &self.abroad {
            let topics = Vec::from_iter(abroad.take().await);
            sqlx::query(NOTIFY).bind(CHANNEL).bind(me).bind(topics).execute(pool).await?;
        }
        Ok(())
    }
}

impl<T: Ord> Pile<T> {
    fn new() -> Self {
        Self(Mutex::default(), Notify::new())
    }

    pub fn put(&self, item: T) {
        locked(&self.0).insert(item);
        self.1.notify_one();
    }

    /// Waits until there is something.
    pub async fn take(&self) -> BTreeSet<T> {
        loop {
            self.1.notified().await;
            let items = std::mem::take(&mut *locked(&self.0));
            if !items.is_empty() {
                return items;
            }
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
