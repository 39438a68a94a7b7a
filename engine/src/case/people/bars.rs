//! Who cannot take work on a visit. Every way of coming by an item asks here, so none gets around it.

use std::collections::BTreeSet;

use crate::case::model::*;
use crate::case::reading::{OpenItem, Reading};
use crate::directory::Directory;
use crate::flow::Node;
use crate::ids::Username;

#[derive(Clone)]
pub(in crate::case) struct Bars<'a> {
    requesters: Vec<&'a Username>,
    on_visit: BTreeSet<&'a Username>,
    separated: BTreeSet<&'a Username>,
}

impl<'a> Bars<'a> {
    /// For a person whom an offer names. An offer names the initiator only on purpose.
    pub fn on_named(&self, person: &Username) -> Option<Obstacle> {
        if self.on_visit.contains(person) {
            return Some(Obstacle::OnVisit);
        }
        self.separated.contains(person).then_some(Obstacle::Separated)
    }

    pub fn on(&self, person: &Username, directory: &Directory) -> Option<Obstacle> {
        match directory.person(person) {
            None => Some(Obstacle::Unknown),
            Some(found) if found.inactive => Some(Obstacle::Inactive),
            Some(_) if self.requesters.contains(&person) => Some(Obstacle::Initiator),
            Some(_) => self.on_named(person),
        }
    }

    pub fn check(&self, person: &Username, directory: &Directory) -> Result<(), Refusal> {
        self.on(person, directory)
            .map_or(Ok(()), |obstacle| Err(Refusal::CannotTake { person: directory.name(person), obstacle }))
    }

    /// The people whom an offer to a role leaves out.
    pub fn everyone(&self) -> Vec<Username> {
        let all: BTreeSet<_> = self.requesters.iter().chain(&self.on_visit).chain(&self.separated).copied().collect();
        all.into_iter().cloned().collect()
    }

    /// The nearest of a person's managers who may take the work.
    pub fn manager_of<'d>(&self, person: &Username, directory: &'d Directory) -> Option<&'d Username> {
        directory.managers(person).find(|manager| self.on(manager, directory).is_none())
    }

    /// As they are before anyone is on the visit.
    pub fn unseated(mut self) -> Self {
        self.on_visit.clear();
        self
    }

    /// Those who can claim an offer now.
    pub fn takers<'o>(&'o self, offer: &'o Offer, directory: &'o Directory) -> impl Iterator<Item = &'o Username> {
        let named = offer.people.iter().filter(|person| directory.is_active(person) && self.on_named(person).is_none());
        let members = offer.roles.iter().flat_map(|pool| pool.members(directory));
        named.chain(members.filter(|member| self.on(member, directory).is_none()))
    }

    pub fn may_claim(&self, offer: &Offer, person: &Username, directory: &Directory) -> bool {
        let named = offer.people.contains(person) && self.on_named(person).is_none();
        named || offer.roles.iter().any(|pool| pool.has(person, directory)) && self.on(person, directory).is_none()
    }
}

impl<'a> Reading<'a> {
    pub fn bars(self, at: VisitIx) -> Bars<'a> {
        let (visit, node) = (&self.case.visits[at], self.node(at));
        let apart = |one: &Node, other: &Node| one.task().is_some_and(|task| task.not.contains(&other.id));
        let mut separated = BTreeSet::new();
        for (other_at, other) in self.live().filter(|&(other, _)| other != at && visit.is_live()) {
            let Some(panel) = &other.panel else { continue };
            if apart(node, self.node(other_at)) || apart(self.node(other_at), node) {
                if other.is_open() {
                    separated.extend(panel.people());
                } else {
                    separated.extend(panel.handlers());
                }
            }
        }
        Bars {
            requesters: self.requesters().collect(),
            on_visit: visit.panel.iter().flat_map(Panel::people).collect(),
            separated,
        }
    }

    /// The person in whose name the actor may act on an item: the actor, or someone they stand in for.
    pub fn principal<'c>(self, open: OpenItem, cx: &Context<'c>) -> Option<&'c Username> {
        let actor = cx.actor?;
        let has_it = |person: &Username| match open.item.current() {
            Some(current) => current == person,
            None => self.bars(open.visit).may_claim(&open.seat.offer, person, cx.directory),
        };
        if has_it(actor) {
            return Some(actor);
        }
        let arrangements =
            cx.directory.standing_in(actor, cx.now).filter(|stand_in| stand_in.covers(&self.flow.flow.key));
        let absent = arrangements.map(|stand_in| &stand_in.absent).find(|absent| has_it(absent))?;
        self.bars(open.visit).on(actor, cx.directory).is_none().then_some(absent)
    }
}

impl Pool {
    pub(in crate::case) fn has(&self, person: &Username, directory: &Directory) -> bool {
        directory.person(person).is_some_and(|person| {
            let in_department = |wanted| person.departments().any(|own| own == wanted);
            person.roles.contains(&self.role) && self.department.as_ref().is_none_or(in_department)
        })
    }

    /// Active members, by username.
    pub(in crate::case) fn members<'d>(&'d self, directory: &'d Directory) -> impl Iterator<Item = &'d Username> {
        directory.members(&self.role).iter().filter(|member| self.department.is_none() || self.has(member, directory))
    }
}
