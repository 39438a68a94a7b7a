//! The audit log: sign-ins, and changes to people, permissions, flows and settings.

mod search;

use std::sync::atomic::{AtomicU32, Ordering};

use baton_engine::ids::Username;
use jiff::Timestamp;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};
use serde::Serialize;

pub use search::routes;

use crate::http::Result;
use crate::sessions::Caller;
use crate::table::{self, table};

table! {
    /// Ids sort by time. `before` and `after` are JSON.
    audit_log "audit_log" {
        id,
        pub at: i64,
        pub actor: Option<String>,
        pub address: Option<String>,
        pub action: String,
        pub subject: String,
        pub before: String,
        pub after: String,
    }
}

/// Who did something. The default is the server itself.
#[derive(Clone, Default)]
pub struct Actor {
    pub username: Option<Username>,
    pub address: Option<String>,
}

impl From<&Caller> for Actor {
    fn from(caller: &Caller) -> Self {
        Self { username: Some(caller.username.clone()), address: None }
    }
}

/// Records a change, best in the transaction that makes it. `&()` stands for nothing. Leave secrets out.
pub async fn record(
    db: &impl ConnectionTrait,
    by: impl Into<Actor>,
    action: &str,
    subject: &str,
    before: &impl Serialize,
    after: &impl Serialize,
) -> Result<()> {
    let mut batch = Batch::new(by.into());
    batch.add(action, subject, before, after)?;
    batch.write(db).await
}

/// Whether this has been recorded.
pub async fn has(db: &impl ConnectionTrait, action: &str, subject: &str) -> Result<bool> {
    let such = audit_log::Entity::find().filter(audit_log::Column::Subject.eq(subject));
    Ok(such.filter(audit_log::Column::Action.eq(action)).one(db).await?.is_some())
}

/// Many entries by one actor, written together.
pub struct Batch {
    by: Actor,
    rows: Vec<audit_log::Model>,
}

impl Batch {
    pub fn new(by: Actor) -> Self {
        Self { by, rows: Vec::new() }
    }

    pub fn add(&mut self, action: &str, subject: &str, before: &impl Serialize, after: &impl Serialize) -> Result<()> {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let (at, serial) = (Timestamp::now().as_millisecond(), SERIAL.fetch_add(1, Ordering::Relaxed));
        self.rows.push(audit_log::Model {
            id: format!("{at:013}{serial:010}{:010}", rand::random::<u32>()),
            at,
            actor: self.by.username.as_ref().map(Username::to_string),
            address: self.by.address.clone(),
            action: action.into(),
            subject: subject.into(),
            before: serde_json::to_string(before)?,
            after: serde_json::to_string(after)?,
        });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub async fn write(self, db: &impl ConnectionTrait) -> Result<()> {
        Ok(table::put::<audit_log::Entity>(db, audit_log::Column::Id, self.rows).await?)
    }
}
