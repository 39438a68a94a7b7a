//! A node takes the actions on one case in turn, so that a large vote is no storm of retries.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::OwnedMutexGuard;

use super::CaseKey;

pub type Turn = OwnedMutexGuard<()>;

#[derive(Default)]
pub struct Turns(Mutex<HashMap<CaseKey, Weak<tokio::sync::Mutex<()>>>>);

impl Turns {
    pub async fn take(&self, key: CaseKey) -> Turn {
        self.queue(key).lock_owned().await
    }

    fn queue(&self, key: CaseKey) -> Arc<tokio::sync::Mutex<()>> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Queues that nobody is in are cleared out whenever the map would otherwise grow.
        if queues.len() == queues.capacity() {
            queues.retain(|_, queue| queue.strong_count() > 0);
            let room = queues.len().max(64);
            queues.reserve(room);
        }
        let place = queues.entry(key).or_default();
        place.upgrade().unwrap_or_else(|| {
            let queue = Arc::default();
            *place = Arc::downgrade(&queue);
            queue
        })
    }
}
