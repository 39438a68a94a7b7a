//! Who has a case, and what somebody other than the caller sees of it. The engine answers both.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use baton_engine::case::{self, Context, List, Row, Summary};
use baton_engine::directory::StandIn;
use baton_engine::ids::Username;

use crate::cases::sight::Viewer;
use crate::cases::{Stored, audience};
use crate::db;
use crate::snapshot::Snapshot;

pub struct Reach<'a> {
    snapshot: &'a Snapshot,
    stand_ins: OnceLock<Vec<&'a StandIn>>,
}

impl<'a> Reach<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, stand_ins: OnceLock::new() }
    }

    /// Those who can act on the wanted open items, stand-ins included.
    pub fn holders(&self, stored: &Stored, wanted: impl Fn(&Row) -> bool) -> BTreeSet<Username> {
        let (flow, directory) = (&stored.version.compiled, &self.snapshot.directory);
        let stand_ins = self.stand_ins.get_or_init(|| directory.stand_ins_at(db::now()).collect());
        let mut holders = BTreeSet::new();
        for row in case::index(flow, &stored.case).rows.iter().filter(|row| row.list == List::Pending && wanted(row)) {
            let audience = audience::of(&row.audience);
            let asked: BTreeSet<_> = audience::members(directory, &audience).collect();
            let deputies = stand_ins.iter().filter(|one| asked.contains(&one.absent)).map(|one| &one.deputy);
            let may_act = |person: &&Username| {
                row.item.is_some_and(|item| {
                    self.as_person(person, stored, |context| case::may_act_on(flow, &stored.case, item, context))
                })
            };
            holders.extend(asked.iter().copied().chain(deputies).filter(may_act).cloned());
        }
        holders
    }

    /// Nothing, if the case is not open to them.
    pub fn summary(&self, person: &Username, stored: &Stored) -> Option<Summary> {
        let summary = |context: &Context| case::summary(&stored.version.compiled, &stored.case, context);
        self.snapshot.directory.is_active(person).then(|| self.as_person(person, stored, summary))?
    }

    fn as_person<T>(&self, person: &Username, stored: &Stored, ask: impl FnOnce(&Context) -> T) -> T {
        let rights = self.snapshot.permissions.rights(&self.snapshot.directory, person);
        Viewer { snapshot: self.snapshot, rights: Some(&rights) }.on(stored, ask)
    }
}
