//! The sign-ins that this node has looked up lately.
//!
//! Ending one raises the sign-in epoch, which each request reads anyway. So a remembered sign-in costs
//! no look-up, and is never honoured after its end.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{SignIn, SignInId};
use baton_engine::ids::Username;
use jiff::Timestamp;

#[derive(Default)]
pub struct Known(Mutex<AtEpoch>);

#[derive(Default)]
struct AtEpoch {
    epoch: i64,
    holders: HashMap<SignInId, Holder>,
}

/// The part of a sign-in that each request needs.
#[derive(Clone)]
pub struct Holder {
    pub username: Username,
    pub seen: Timestamp,
    pub expires: Timestamp,
    read: Instant,
}

impl Known {
    pub fn get(&self, id: SignInId, epoch: i64, oldest: Duration) -> Option<Holder> {
        self.at(epoch).holders.get(&id).filter(|holder| holder.read.elapsed() < oldest).cloned()
    }

    /// `sign_in` must have been read after `epoch` was.
    pub fn keep(&self, sign_in: SignIn, epoch: i64) -> Holder {
        let SignIn { id, username, seen, expires, .. } = sign_in;
        let holder = Holder { username, seen, expires, read: Instant::now() };
        self.at(epoch).holders.insert(id, holder.clone());
        holder
    }

    pub fn clear(&self) {
        self.at(0).holders.clear();
    }

    fn at(&self, epoch: i64) -> MutexGuard<'_, AtEpoch> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.epoch != epoch {
            *known = AtEpoch { epoch, holders: HashMap::new() };
        }
        known
    }
}
