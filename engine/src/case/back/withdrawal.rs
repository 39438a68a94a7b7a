//! Withdrawal: a person takes back their own decision, or the initiator their submission.

use crate::case::model::*;
use crate::case::reading::Reading;
use crate::case::run::Run;
use crate::flow::{Kind, NodeIx, Switch, Withdrawal};
use crate::ids::{NodeId, Username};

/// A decision to take back. A submission has no place.
#[derive(Clone, Copy)]
pub(in crate::case) struct Own {
    pub visit: VisitIx,
    place: Option<Place>,
}

impl Reading<'_> {
    /// A person's decisions that are part of the run, the latest first.
    pub fn decisions_of(self, person: &Username) -> impl Iterator<Item = Own> {
        self.live().rev().filter_map(move |(at, visit)| {
            if at == 0 {
                return (self.is_initiator(person) && visit.is_approved()).then_some(Own { visit: 0, place: None });
            }
            let theirs = |item: &Item| {
                let by_hand = item.decided.as_ref().is_some_and(|decided| decided.by == Decider::Holder);
                by_hand && item.holder.iter().chain(item.deputy()).any(|decider| decider == person)
            };
            let (place, _) = visit.panel.as_ref()?.items().find(|(_, item)| theirs(item))?;
            Some(Own { visit: at, place: Some(place) })
        })
    }

    pub fn may_withdraw(self, own: Own) -> Result<(), Refusal> {
        self.running()?;
        let (visit, policy) = (&self.case.visits[own.visit], self.flow.flow.withdrawal);
        if policy == Withdrawal::Off {
            return Err(Refusal::WithdrawalOff);
        }
        self.offers(own.visit, Switch::Withdraw)?;
        if let Some((panel, place)) = visit.panel.as_ref().zip(own.place) {
            panel.may_give_up(place, !visit.is_open())?;
        }
        let Some((how, finished)) = visit.exit else { return Ok(()) };
        // A visit that a migration left off the run has no tokens to take back; a child's start is its parent's.
        let detached = if own.visit == 0 { self.case.parent.is_some() } else { visit.took.is_empty() };
        if detached || !matches!(how, Exit::Done | Exit::Rejected) {
            return Err(Refusal::NotDecisive);
        }
        let caused = self.caused_by(own.visit);
        if let Some(&blocking) = caused.iter().find(|&&at| !self.is_untouched(at)) {
            return Err(Refusal::MovedOn { step: self.title(blocking) });
        }
        let opened_a_task = caused.iter().any(|&at| self.case.visits[at].is_open() && self.node(at).task().is_some());
        let in_one_action = caused.iter().all(|&at| self.case.visits[at].began == finished);
        if policy == Withdrawal::Strict && !(opened_a_task && in_one_action) {
            return Err(Refusal::NotLastToArrive);
        }
        Ok(())
    }

    fn is_untouched(self, at: VisitIx) -> bool {
        let (visit, kind) = (&self.case.visits[at], &self.node(at).kind);
        let taken_up = visit.panel.iter().flat_map(Panel::items).any(|(_, item)| item.is_taken_up());
        let overdue = visit.deadline.as_ref().is_some_and(|due| due.passed);
        let ran = visit.job.as_ref().is_some_and(|job| job.started && !job.asks) || !visit.children.is_empty();
        let quiet = kind.is_gateway()
            || matches!(kind, Kind::End(_) | Kind::Notice(_) | Kind::Task(_))
            || visit.is_passed_over();
        quiet && !taken_up && !overdue && !ran
    }
}

impl Panel {
    fn may_give_up(&self, (seat, position): Place, finished: bool) -> Result<(), Refusal> {
        let stage = self.seats[seat].items[position].stage;
        let follows = |(other, _): Place, item: &Item| {
            if other == seat { item.stage > stage } else { self.in_turn && other > seat }
        };
        if self.items().any(|(place, item)| follows(place, item) && item.is_taken_up()) {
            return Err(Refusal::FollowerTookUp);
        }
        let mut without = self.clone();
        without.seats[seat].items[position].decided = None;
        if finished && without.outcome().is_some() { Err(Refusal::NotDecisive) } else { Ok(()) }
    }
}

impl Run<'_> {
    pub fn withdraw(&mut self, person: &Username, step: &NodeId, commented: bool) -> Result<(), Refusal> {
        let (read, node): (_, NodeIx) = (self.read(), self.read().find(step)?);
        read.running()?;
        let own = read.decisions_of(person).find(|own| read.case.visits[own.visit].node == node);
        let own = own.ok_or_else(|| Refusal::NoDecision { step: self.flow.flow.nodes[node].title() })?;
        read.may_withdraw(own)?;
        read.is_commented(own.visit, Switch::Withdraw, commented)?;
        self.events.push(Event::Withdrawn { step: step.clone() });
        let Some(place) = own.place else {
            self.go_back(own.visit);
            return Ok(());
        };
        self.case.remembered.clear();
        self.item(own.visit, place).reset();
        if !self.case.visits[own.visit].is_open() {
            let undone = self.rewind(own.visit);
            self.case.visits[own.visit].exit = None;
            self.events.push(Event::Opened { step: step.clone() });
            self.reopen_unneeded(own.visit);
            self.compensate(undone, Sequel::Continue);
        }
        Ok(())
    }

    /// The items that the step's outcome had closed come back untouched. Their holders had no part in
    /// the step meanwhile, so one of them may since have taken on a duty that rules them out.
    fn reopen_unneeded(&mut self, visit: VisitIx) {
        let (bars, due) =
            (self.read().bars(visit).unseated(), self.case.visits[visit].panel.iter().flat_map(Panel::due));
        let undecided =
            self.case.visits[visit].panel.iter().flat_map(Panel::items).filter(|(_, item)| item.decided.is_none());
        let ruled_out =
            |item: &Item| item.holder.iter().chain(&item.advisers).any(|person| bars.on_named(person).is_some());
        let (freed, due): (Vec<_>, Vec<_>) =
            (undecided.filter(|(_, item)| ruled_out(item)).map(|(place, _)| place).collect(), due.collect());
        due.into_iter().for_each(|place| self.item(visit, place).reset());
        for place in freed {
            let item = self.item(visit, place);
            (item.holder, item.advisers) = (None, Vec::new());
        }
    }
}
