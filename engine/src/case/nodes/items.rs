//! Keeps an open visit's items in step with its seats and with the directory.

use std::collections::BTreeSet;

use crate::case::model::*;
use crate::case::run::Run;
use crate::ids::Username;

impl Run<'_> {
    /// Opens the items whose turn it is, closes the others, and finds someone for each.
    pub(super) fn tend_items(&mut self, visit: VisitIx) {
        let Some(panel) = &self.case.visits[visit].panel else { return };
        if !self.read().is_active(visit) {
            return;
        }
        let due: BTreeSet<_> = panel.due().into_iter().collect();
        let places: Vec<_> = panel
            .items()
            .filter(|(place, item)| item.open.is_some() || due.contains(place))
            .map(|(place, _)| place)
            .collect();
        for place in places {
            if !due.contains(&place) {
                self.close_item(visit, place);
                continue;
            }
            self.replace_leavers(visit, place);
            if self.item(visit, place).open.is_none() {
                self.item(visit, place).open = Some(Opening(ItemId(self.ticket().0), self.cx.stored_now()));
                self.announce(visit, place);
            }
        }
        if self.has_vacancy(visit) {
            self.raise(visit, Incident::Nobody);
        } else if self.case.visits[visit].incident == Some(Incident::Nobody) {
            self.case.visits[visit].incident = None;
            self.events.push(Event::Retried { step: self.step(visit) });
        }
    }

    pub fn close_item(&mut self, visit: VisitIx, place: Place) {
        let item = self.item(visit, place);
        if let Some(Opening(id, _)) = item.open.take() {
            let holder = item.current().cloned();
            self.events.push(Event::Closed { step: self.step(visit), item: id, holder });
        }
    }

    /// Records who is now asked for an open item.
    pub fn announce(&mut self, visit: VisitIx, place: Place) {
        let read = self.read();
        let Some(seat) = self.case.visits[visit].panel.as_ref().map(|panel| &panel.seats[place.0]) else { return };
        let Some(Opening(item, _)) = seat.items[place.1].open else { return };
        let (people, roles) = match seat.items[place.1].current() {
            Some(person) => (vec![person.clone()], Vec::new()),
            None => {
                let bars = read.bars(visit);
                let named = seat.offer.people.iter().filter(|person| bars.on_named(person).is_none());
                (named.cloned().collect(), seat.offer.roles.clone())
            }
        };
        self.events.push(Event::Asked { step: self.step(visit), item, people, roles });
    }

    /// Gives an item to a new holder, who starts afresh with it.
    pub fn hand(&mut self, visit: VisitIx, place: Place, to: &Username, origin: Origin) {
        let item = self.item(visit, place);
        (item.holder, item.origin, item.on_hold) = (Some(to.clone()), Some(origin), false);
        item.advisers.clear();
        self.announce(visit, place);
    }

    /// The same, when it is not the holder's own doing.
    pub fn reassign(&mut self, visit: VisitIx, place: Place, to: &Username, origin: Origin) {
        let from = self.item(visit, place).holder.clone();
        self.events.push(Event::Reassigned { step: self.step(visit), from, to: to.clone() });
        self.hand(visit, place, to, origin);
    }

    fn replace_leavers(&mut self, visit: VisitIx, place: Place) {
        let directory = self.cx.directory;
        let successor = |run: &Self, leaver: &Username| run.read().bars(visit).manager_of(leaver, directory).cloned();
        while let Some(leaver) =
            self.item(visit, place).current().filter(|person| !directory.is_active(person)).cloned()
        {
            let (manager, step) = (successor(self, &leaver), self.step(visit));
            let item = self.item(visit, place);
            match (item.advisers.pop(), manager) {
                (Some(_), manager) => {
                    item.advisers.extend(manager.clone());
                    self.events.extend(manager.map(|to| Event::Reassigned { step, from: Some(leaver), to }));
                    self.announce(visit, place);
                }
                (None, Some(manager)) => self.reassign(visit, place, &manager, Origin::InsteadOf(leaver)),
                (None, None) => {
                    item.holder = None;
                    self.announce(visit, place);
                }
            }
        }
        if self.item(visit, place).holder.is_some() {
            return;
        }
        let named = &mut self.panel(visit).seats[place.0].offer.people;
        for leaver in named.extract_if(.., |person| !directory.is_active(person)).collect::<Vec<_>>() {
            let manager = successor(self, &leaver);
            let named = &mut self.panel(visit).seats[place.0].offer.people;
            named.extend(manager.filter(|manager| !named.contains(manager)).clone());
            self.announce(visit, place);
        }
    }

    fn has_vacancy(&self, visit: VisitIx) -> bool {
        let read = self.read();
        let mut unheld = read.items_of(visit).filter(|open| open.item.holder.is_none()).peekable();
        unheld.peek().is_some() && {
            let bars = read.bars(visit);
            unheld.any(|open| bars.takers(&open.seat.offer, self.cx.directory).next().is_none())
        }
    }
}
