//! Claims, holds, and every way in which an item changes hands.

use std::collections::BTreeSet;

use super::guards::Turn;
use crate::case::MAX_SEATS;
use crate::case::model::*;
use crate::case::run::Run;
use crate::ids::Username;

impl Run<'_> {
    pub(super) fn claim(&mut self, turn: &Turn) {
        self.take_up(turn);
        self.events.push(Event::Claimed { step: self.step(turn.visit) });
    }

    pub(super) fn release(&mut self, turn: &Turn) {
        self.events.push(Event::Released { step: self.step(turn.visit) });
        let seat = &mut self.panel(turn.visit).seats[turn.place.0];
        let (offered, item) = (turn.place.1 == 0 && seat.offer != Offer::default(), &mut seat.items[turn.place.1]);
        item.reset();
        if offered {
            (item.holder, item.origin) = (None, None);
            self.announce(turn.visit, turn.place);
        }
    }

    pub(super) fn hold(&mut self, turn: &Turn, on_hold: bool) {
        self.take_up(turn).on_hold = on_hold;
        self.events.push(Event::Held { step: self.step(turn.visit), on_hold });
    }

    pub(super) fn transfer(&mut self, turn: &Turn, to: &Username) -> Result<(), Refusal> {
        self.prepare_for(turn, [to])?;
        self.events.push(Event::Transferred { step: self.step(turn.visit), to: to.clone() });
        self.hand(turn.visit, turn.place, to, Origin::Transferred(turn.principal.clone()));
        Ok(())
    }

    pub(super) fn delegate(&mut self, turn: &Turn, to: &Username) -> Result<(), Refusal> {
        self.prepare_for(turn, [to])?;
        self.item(turn.visit, turn.place).advisers.push(to.clone());
        self.events.push(Event::Delegated { step: self.step(turn.visit), to: to.clone() });
        self.announce(turn.visit, turn.place);
        Ok(())
    }

    pub(super) fn add_signers(&mut self, turn: &Turn, users: &[Username], position: Position) -> Result<(), Refusal> {
        let mut seen = BTreeSet::new();
        let users: Vec<_> = users.iter().filter(|&user| seen.insert(user)).cloned().collect();
        if users.is_empty() {
            return Err(Refusal::NobodyNamed);
        }
        if self.panel(turn.visit).items().count() + users.len() > MAX_SEATS {
            return Err(Refusal::TooManyPeople { limit: MAX_SEATS });
        }
        self.prepare_for(turn, &users)?;
        let items = &mut self.panel(turn.visit).seats[turn.place.0].items;
        let own = items[turn.place.1].stage;
        let stage = if position == Position::After { own + 1 } else { own };
        // Make room, so that those beside the holder keep their turn.
        for (at, item) in items.iter_mut().enumerate() {
            let makes_way = item.stage > own || position == Position::Before && at == turn.place.1;
            item.stage += i32::from(makes_way && position != Position::Beside);
        }
        let origin = Some(Origin::Added(turn.principal.clone()));
        items.extend(users.iter().map(|user| Item {
            holder: Some(user.clone()),
            stage,
            origin: origin.clone(),
            ..Item::default()
        }));
        self.events.push(Event::SignersAdded { step: self.step(turn.visit), users, position });
        Ok(())
    }

    pub(super) fn remove_signers(&mut self, turn: &Turn, users: &[Username]) -> Result<(), Refusal> {
        let seat = &self.panel(turn.visit).seats[turn.place.0];
        let position = |user: &Username| {
            seat.removable(turn.place.1).find(|(_, signer)| *signer == user).map(|(at, _)| at).ok_or(user.clone())
        };
        let positions: Result<BTreeSet<_>, _> = users.iter().map(position).collect();
        let positions = positions.map_err(|user| Refusal::NotASigner { person: self.cx.directory.name(&user) })?;
        if positions.is_empty() {
            return Err(Refusal::NobodyNamed);
        }
        self.note_turn(turn);
        self.events.push(Event::SignersRemoved { step: self.step(turn.visit), users: users.to_vec() });
        for at in positions.into_iter().rev() {
            self.close_item(turn.visit, (turn.place.0, at));
            self.panel(turn.visit).seats[turn.place.0].items.remove(at);
        }
        Ok(())
    }

    pub(super) fn reassign_to(&mut self, (visit, place): (VisitIx, Place), to: &Username) -> Result<(), Refusal> {
        self.read().bars(visit).check(to, self.cx.directory)?;
        self.reassign(visit, place, to, Origin::Reassigned);
        self.item(visit, place).touched = true;
        Ok(())
    }

    /// Acting on an offer claims it.
    fn take_up(&mut self, turn: &Turn) -> &mut Item {
        let item = self.item(turn.visit, turn.place);
        item.holder.get_or_insert_with(|| turn.principal.clone());
        item.touched = true;
        item
    }

    fn prepare_for<'u>(
        &mut self,
        turn: &Turn,
        newcomers: impl IntoIterator<Item = &'u Username>,
    ) -> Result<(), Refusal> {
        self.take_up(turn);
        self.note_turn(turn);
        let bars = self.read().bars(turn.visit);
        newcomers.into_iter().try_for_each(|person| bars.check(person, self.cx.directory))
    }
}

impl Seat {
    /// The added signers who have not decided, other than the one at `own`.
    pub(in crate::case) fn removable(&self, own: usize) -> impl Iterator<Item = (usize, &Username)> {
        let may_remove = move |item: &Item| {
            let added_by_them =
                matches!(&item.origin, Some(Origin::Added(adder)) if self.items[own].holder.as_ref() == Some(adder));
            item.decided.is_none() && (own == 0 || added_by_them)
        };
        let added = self.items.iter().enumerate().skip(1).filter(move |&(at, item)| at != own && may_remove(item));
        added.filter_map(|(at, item)| Some((at, item.holder.as_ref()?)))
    }
}
