//! What holds after every command.

use std::collections::BTreeSet;

use super::world::World;
use crate::case::reading::Reading;
use crate::case::*;
use crate::flow::{Kind, Who};

macro_rules! promise {
    ($holds:expr, $($broken:tt)*) => {
        if !$holds {
            return Err(format!($($broken)*));
        }
    };
}

impl World {
    pub fn check(&self) -> Result<(), String> {
        let read = Reading { flow: &self.subject.flow, case: &self.case };
        self.is_reachable(read)?;
        self.waits_on_something(read)?;
        self.rows_match(read)?;
        read.visits().try_for_each(|(at, _)| seats_are_fair(read, at))?;
        self.nothing_is_done_twice(read)
    }

    /// By history, each service has been done, less undone, as often as the run now passes it.
    fn nothing_is_done_twice(&self, read: Reading) -> Result<(), String> {
        if self.case.unwinding.is_some() || self.case.status.has_ended() {
            return Ok(());
        }
        for node in read.flow.flow.nodes.iter().filter(|node| matches!(node.kind, Kind::Service(_)) && !node.repeatable)
        {
            let count = |wanted: Event| self.events.iter().filter(|&event| *event == wanted).count();
            let done = count(Event::Finished { step: node.id.clone(), exit: Exit::Done });
            let undone = count(Event::Compensating { step: node.id.clone() });
            let passes = read.live().filter(|&(at, visit)| read.node(at).id == node.id && visit.is_approved()).count();
            promise!(done == undone + passes, "{} was done {done} times and undone {undone} times", node.id);
        }
        Ok(())
    }

    fn is_reachable(&self, read: Reading) -> Result<(), String> {
        let mut marking = read.marking();
        match self.case.unwinding.as_ref().map(|unwinding| unwinding.then) {
            _ if self.case.status.has_ended() => return Ok(()),
            Some(Sequel::End(_)) => return Ok(()),
            Some(Sequel::Reopen(target)) => marking.open.push(self.case.visits[target].node),
            Some(Sequel::Continue) | None => {}
        }
        promise!(self.subject.reachable.contains(&marking.tokens, &marking.open), "the flow cannot reach {marking:?}");
        Ok(())
    }

    fn waits_on_something(&self, read: Reading) -> Result<(), String> {
        if self.case.status.has_ended() {
            promise!(read.open().next().is_none() && read.open_items().next().is_none(), "an ended case has open work");
        }
        if self.case.status != Status::Running {
            return Ok(());
        }
        let held = |visit: &Visit| visit.job.as_ref().is_some_and(|job| job.held);
        let mut active = read.open().filter(|&(at, visit)| read.is_active(at) || held(visit)).peekable();
        promise!(active.peek().is_some(), "a running case has nothing open");
        for (at, visit) in active {
            let asks = read.items_of(at).any(|open| self.askees(open.opening.0).next().is_some());
            let automatic =
                visit.job.as_ref().is_some_and(|job| self.index.jobs.iter().any(|row| row.ticket == job.ticket));
            promise!(
                asks || automatic || !visit.waits.is_empty() || visit.incident.is_some(),
                "{} waits on nothing",
                read.node(at).id
            );
        }
        Ok(())
    }

    /// The active people who have an item in their pending list.
    fn askees(&self, item: ItemId) -> impl Iterator<Item = &crate::ids::Username> {
        let rows: Vec<_> =
            self.index.rows.iter().filter(|row| row.list == List::Pending && row.item == Some(item)).collect();
        self.directory.people().filter(|person| !person.inactive).map(|person| &person.username).filter(move |person| {
            let audiences = pending_audiences(&self.directory, person);
            rows.iter().any(|row| audiences.contains(&row.audience) && !row.except.contains(person))
        })
    }

    fn rows_match(&self, read: Reading) -> Result<(), String> {
        let (stale, missing) = self.index.clone().differences(index(read.flow, read.case));
        promise!(
            stale == Index::default() && missing == Index::default(),
            "stale rows {stale:?}, missing rows {missing:?}"
        );
        let keys: BTreeSet<_> = self.index.rows.iter().map(|row| (row.list, &row.audience, row.item)).collect();
        promise!(keys.len() == self.index.rows.len(), "two rows have the same key");
        for open in read.open_items().filter(|open| read.is_active(open.visit)) {
            let listed: BTreeSet<_> = self.askees(open.opening.0).collect();
            let active = self.directory.people().filter(|person| !person.inactive).map(|person| &person.username);
            let able: BTreeSet<_> = active
                .filter(|&person| self.as_person(Some(person), |cx| read.principal(open, cx) == Some(person)))
                .collect();
            promise!(listed == able, "item {} is listed for {listed:?}, but {able:?} may act", open.opening.0);
            promise!(
                !listed.is_empty() || self.case.has_incident(),
                "item {} is with nobody, and there is no incident",
                open.opening.0
            );
        }
        Ok(())
    }
}

fn seats_are_fair(read: Reading, at: VisitIx) -> Result<(), String> {
    let (visit, step) = (&read.case.visits[at], &read.node(at).id);
    let (Some(panel), Some(task)) = (&visit.panel, read.node(at).task().filter(|_| visit.is_live())) else {
        return Ok(());
    };
    let people: BTreeSet<_> = panel.people().collect();
    promise!(people.len() == panel.people().count(), "someone has two seats at {step}");
    let asks_initiator = task.assignees.iter().any(|rule| matches!(rule.who, Who::Initiator(_)));
    let allowed = |person| asks_initiator && person == &read.case.initiator || !read.is_initiator(person);
    promise!(people.iter().all(|person| allowed(person)), "the initiator has a seat at {step}");
    match (visit.how(), panel.outcome()) {
        (None, outcome) => promise!(outcome.is_none(), "{step} is open though it has an outcome"),
        (Some(Exit::Done | Exit::CarriedOver), outcome) => {
            promise!(outcome == Some(Verdict::Approved), "{step} passed unapproved")
        }
        _ => {}
    }
    let apart =
        read.live().filter(|&(other, _)| task.not.contains(&read.node(other).id)).flat_map(|(_, other)| &other.panel);
    let (mut theirs, own): (_, BTreeSet<_>) = (apart.flat_map(Panel::handlers), panel.handlers().collect());
    promise!(!theirs.any(|person| own.contains(person)), "someone handled both {step} and a step kept apart from it");
    Ok(())
}
