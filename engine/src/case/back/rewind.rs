//! The rewind. It leaves a state that the flow could have reached going forward.

use std::collections::BTreeSet;

use crate::case::model::*;
use crate::case::reading::Reading;
use crate::case::run::Run;
use crate::flow::Kind;

impl Reading<'_> {
    /// The live visits that `target` caused, directly or not, in the order they began.
    pub fn caused_by(self, target: VisitIx) -> Vec<VisitIx> {
        let mut caused = vec![false; self.case.visits.len()];
        caused[target] = true;
        let later = self.live().filter(|&(at, visit)| {
            let by_target = at > target && visit.causes().any(|cause| caused[cause]);
            caused[at] |= by_target;
            by_target
        });
        later.map(|(at, _)| at).collect()
    }

    /// The visits that led to any of `visits` through tokens.
    pub fn behind(self, visits: impl IntoIterator<Item = VisitIx>) -> BTreeSet<VisitIx> {
        let (mut behind, mut pending) = (BTreeSet::new(), Vec::from_iter(visits));
        while let Some(visit) = pending.pop() {
            pending.extend(self.case.visits[visit].token_causes().filter(|&cause| behind.insert(cause)));
        }
        behind
    }

    /// Whether running the visit's step a second time would do its work twice.
    pub fn is_irreversible(self, at: VisitIx) -> bool {
        let (visit, node) = (&self.case.visits[at], self.node(at));
        let job_started = visit.job.as_ref().is_some_and(|job| job.started && !job.asks);
        let child_did =
            visit.children.iter().filter_map(|child| child.report.as_ref()).any(|report| report.irreversible);
        (job_started || child_did) && node.undo.is_none() && !node.repeatable
    }

    /// `excused` is a step whose own worker has said that it did not do its work.
    pub fn may_rewind(self, target: VisitIx, excused: Option<VisitIx>) -> Result<(), Refusal> {
        let mut again = [target].into_iter().chain(self.caused_by(target)).filter(|&at| Some(at) != excused);
        let irreversible =
            again.find(|&at| self.case.visits[at].how() != Some(Exit::Error) && self.is_irreversible(at));
        irreversible.map_or(Ok(()), |at| Err(Refusal::Irreversible { step: self.title(at) }))
    }
}

impl Run<'_> {
    /// Undoes all that `target` caused, and gives those visits. The caller reopens the target.
    pub(super) fn rewind(&mut self, target: VisitIx) -> Vec<VisitIx> {
        let undone = self.read().caused_by(target);
        let goes = |visit: VisitIx| visit == target || undone.binary_search(&visit).is_ok();
        self.case.tokens.retain(|token| !goes(token.1));
        self.case.remembered.clear();
        for &at in &undone {
            let visit = &mut self.case.visits[at];
            visit.undone = true;
            visit.awaited.clear();
            self.case.tokens.extend(visit.took.drain(..).filter(|token| !goes(token.1)));
            self.case.mailbox.extend(visit.letter.take());
            if self.node(at).kind.is_step() {
                self.events.push(Event::Undone { step: self.step(at) });
            }
        }
        undone
    }

    /// Rewinds to a step, which begins again once everything has been undone. Gives the undone visits.
    pub(super) fn go_back(&mut self, target: VisitIx) -> Vec<VisitIx> {
        let target = self.race_won_by(target).unwrap_or(target);
        let undone = self.rewind(target);
        // An approval is simply asked for again, but work that was done is undone before it is redone.
        let redone = !matches!(&self.node(target).kind, Kind::Task(task) if !task.work);
        let visits = redone.then_some(target).into_iter().chain(undone.iter().copied()).collect();
        self.compensate(visits, Sequel::Reopen(target));
        undone
    }

    pub(super) fn reopen(&mut self, at: VisitIx) {
        let visit = &mut self.case.visits[at];
        self.case.mailbox.extend(visit.letter.take());
        (visit.exit, visit.job, visit.incident) = (None, None, None);
        // They have been cancelled or have ended, but a late report must still find its visit.
        let children = std::mem::take(&mut visit.children);
        if !children.is_empty() {
            let (node, exit) = (visit.node, Some((Exit::Stopped, self.case.revision)));
            self.case.visits.push(Visit { node, exit, undone: true, children, ..Visit::default() });
        }
        self.work(at).unwrap_or_else(|incident| self.raise(at, incident));
    }
}
