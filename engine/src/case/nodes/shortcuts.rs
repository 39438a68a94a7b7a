//! Approvals that need not be asked for again: those carried over a straight-back return, and repeats.

use std::collections::BTreeSet;

use crate::case::model::*;
use crate::case::reading::Reading;
use crate::case::run::Run;
use crate::flow::{Repeat, Task};
use crate::ids::Username;

impl Run<'_> {
    /// Uses up what a return remembered of this task, and gives its seats if they still hold.
    pub(super) fn carry_over(&mut self, visit: VisitIx, fresh: &Panel) -> Option<Panel> {
        let node = self.case.visits[visit].node;
        let at = self.case.remembered.iter().position(|(remembered, _)| *remembered == node)?;
        let (_, mut panel) = self.case.remembered.remove(at);
        let (read, bars) = (self.read(), self.read().bars(visit));
        let stand = panel
            .items()
            .filter_map(|(_, item)| item.decided.as_ref())
            .all(|decided| read.stands(read.node(visit), decided.revision));
        let free = panel.handlers().all(|person| bars.on_named(person).is_none());
        if panel.asked != fresh.asked || !stand || !free {
            return None;
        }
        let step = self.step(visit);
        for item in panel.items_mut() {
            item.touched = false;
            if let Some(decided) = &mut item.decided {
                decided.by = Decider::CarriedOver;
                self.events.push(automatic_approval(&step, item.holder.clone(), Decider::CarriedOver));
            }
        }
        Some(panel)
    }

    pub(super) fn skip_repeats(&mut self, visit: VisitIx, task: &Task, panel: &mut Panel) {
        if task.repeat != Repeat::Skip {
            return;
        }
        let (read, step) = (Reading { flow: self.flow, case: &self.case }, self.step(visit));
        let (approvers, bars) = (read.approvers_just_before(visit), read.bars(visit));
        let mut seated: BTreeSet<Username> = panel.people().cloned().collect();
        for seat in &mut panel.seats {
            let mut takers = bars.takers(&seat.offer, self.cx.directory).filter(|person| !seated.contains(*person));
            let only = takers.next().filter(|first| takers.all(|other| other == *first));
            let Some(person) =
                seat.items[0].holder.as_ref().or(only).filter(|person| approvers.contains(person)).cloned()
            else {
                continue;
            };
            let revision = self.case.data_revision();
            seat.items[0].decided =
                Some(Decided { verdict: Verdict::Approved, revision, by: Decider::Repeat, deputy: None });
            seat.items[0].holder = Some(person.clone());
            self.events.push(automatic_approval(&step, Some(person.clone()), Decider::Repeat));
            seated.insert(person);
        }
    }
}

impl<'a> Reading<'a> {
    /// Those whose approval of a task just before this visit covers all that it shows, and still stands.
    fn approvers_just_before(self, visit: VisitIx) -> BTreeSet<&'a Username> {
        let (mut approvers, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![visit]);
        while let Some(later) = pending.pop() {
            for at in self.case.visits[later].token_causes().filter(|&cause| seen.insert(cause)) {
                let (before, node) = (&self.case.visits[at], self.node(at));
                let Some(task) = node.task().filter(|_| !before.is_passed_over()) else {
                    pending.push(at);
                    continue;
                };
                let covers = |field: &crate::form::Field| {
                    !self.shows(self.node(visit), &field.key) || self.shows(node, &field.key)
                };
                if task.work || !before.is_approved() || !self.flow.flow.form.iter().all(covers) {
                    continue;
                }
                let own = |item: &Item| {
                    let stands =
                        |decided: &Decided| decided.verdict == Verdict::Approved && self.stands(node, decided.revision);
                    item.is_holders_decision() && item.deputy().is_none() && item.decided.as_ref().is_some_and(stands)
                };
                let items = before.panel.iter().flat_map(Panel::items).filter(|(_, item)| own(item));
                approvers.extend(items.filter_map(|(_, item)| item.holder.as_ref()));
            }
        }
        approvers
    }
}

fn automatic_approval(step: &crate::ids::NodeId, holder: Option<Username>, by: Decider) -> Event {
    Event::Decided { step: step.clone(), item: None, holder, verdict: Verdict::Approved, by }
}
