//! Plays a copy of a case to its end, with every step finishing in the ordinary way.

use std::collections::BTreeSet;

use crate::case::model::*;
use crate::case::run::Run;
use crate::flow::Kind;

impl Run<'_> {
    /// Stops at a condition that cannot be read, and where the route comes round to a node again.
    pub fn rehearse(&self) -> Self {
        let mut run = Run::new(self.flow, self.case.clone(), self.cx);
        let mut passed = BTreeSet::new();
        // With no actor to pick, settling cannot be refused.
        while run.settle().is_ok() {
            let can_pass = |&(at, visit): &(VisitIx, &Visit)| {
                let blocked = run.node(at).kind.is_gateway()
                    || matches!(visit.incident, Some(Incident::Failed(_))) && run.node(at).when.is_some();
                !blocked && !passed.contains(&visit.node)
            };
            let Some((at, node)) = run.read().open().find(can_pass).map(|(at, visit)| (at, visit.node)) else { break };
            passed.insert(node);
            if matches!(run.node(at).kind, Kind::Task(_)) && run.case.visits[at].job.take().is_some() {
                run.work(at).unwrap_or_else(|incident| run.raise(at, incident));
            }
            // As if approved, so that later rules find a handler and repeats are skipped.
            let revision = run.case.data_revision();
            for item in
                run.case.visits[at].panel.iter_mut().flat_map(Panel::items_mut).filter(|item| item.holder.is_some())
            {
                item.decided.get_or_insert(Decided {
                    verdict: Verdict::Approved,
                    revision,
                    by: Decider::Holder,
                    deputy: None,
                });
            }
            if run.case.visits[at].is_open() {
                run.finish(at, Exit::Done);
            }
        }
        run
    }
}
