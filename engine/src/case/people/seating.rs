//! Turns what a step's rules name into seats.

use std::collections::BTreeSet;
use std::hash::Hasher;

use super::Bars;
use crate::case::MAX_SEATS;
use crate::case::model::*;
use crate::flow::{Mode, Rule, Task, Who};
use crate::ids::Username;

pub(in crate::case) struct Seating<'a> {
    pub rules: &'a [Rule],
    /// What each rule names.
    pub named: &'a [Offer],
    pub bars: Bars<'a>,
    pub cx: &'a Context<'a>,
}

/// Someone whom a rule asks.
enum Candidate<'a> {
    Direct(&'a Username),
    /// The manager of the person whom the rule had to leave out.
    Instead(&'a Username, &'a Username),
    /// A deactivated person, whose seat goes to a manager who has no other.
    Leaver(&'a Username),
}

impl<'a> Seating<'a> {
    /// Without a task, it is one seat offered to all.
    pub fn panel(&self, task: Option<&Task>) -> Result<Panel, Incident> {
        let mode = task.map_or(Mode::Any, |task| task.mode);
        let rules = 0..self.rules.len();
        let mut seats = match mode {
            Mode::Any => self.offered_seats(vec![rules.collect()]),
            Mode::Each => self.offered_seats(rules.map(|rule| vec![rule]).collect()),
            Mode::All | Mode::Sequence | Mode::Vote => self.personal_seats(),
        };
        let vote = task.filter(|_| mode == Mode::Vote);
        let total = seats.iter().fold(0, |sum: u32, seat| sum.saturating_add(seat.weight()));
        let needed = vote.and_then(|task| task.pass).map(|pass| pass.needed(total));
        let lacking = needed.unwrap_or(1).saturating_sub(total) as usize;
        if seats.len().saturating_add(lacking) > MAX_SEATS {
            return Err(Incident::TooManyPeople);
        }
        seats.extend((0..lacking).map(|_| Seat::held_by(None, None)));
        let (veto, in_turn) = (vote.is_some_and(|task| task.veto), mode == Mode::Sequence);
        Ok(Panel { seats, needed, veto, in_turn, asked: self.fingerprint() })
    }

    /// One seat for each group of rules. A seat that names one person and no role is theirs at once.
    fn offered_seats(&self, groups: Vec<Vec<usize>>) -> Vec<Seat> {
        let mut holders = BTreeSet::new();
        let seat = |group: Vec<usize>| {
            let mut people: Vec<(&Username, Option<Origin>, usize)> = Vec::new();
            let mut roles = BTreeSet::new();
            for &rule in &group {
                let follows_members = !self.rules[rule].least_loaded && !self.named[rule].roles.is_empty();
                if follows_members {
                    roles.extend(self.named[rule].roles.iter().cloned());
                }
                for candidate in self.candidates(rule, !follows_members) {
                    let placed = self.place(candidate, &BTreeSet::new());
                    let new = placed.filter(|(person, _)| people.iter().all(|other| other.0 != *person));
                    people.extend(new.map(|(person, origin)| (person, origin, rule)));
                }
            }
            match &people[..] {
                [(person, origin, rule)] if roles.is_empty() && holders.insert(*person) => {
                    Seat { rule: *rule, ..Seat::held_by(Some((*person).clone()), origin.clone()) }
                }
                _ => {
                    let people = people.into_iter().map(|(person, ..)| person.clone()).collect();
                    let offer = Offer { people, roles: roles.into_iter().collect() };
                    Seat { offer, rule: group.first().copied().unwrap_or(0), ..Seat::held_by(None, None) }
                }
            }
        };
        groups.into_iter().map(seat).collect()
    }

    fn personal_seats(&self) -> Vec<Seat> {
        let candidates: Vec<_> = (0..self.rules.len()).map(|rule| self.candidates(rule, true)).collect();
        let mut taken: BTreeSet<_> = candidates.iter().flatten().map(Candidate::person).collect();
        let (mut seen, mut seats) = (BTreeSet::new(), Vec::new());
        for (rule, candidates) in candidates.into_iter().enumerate() {
            let mut add = |placed: Option<(&Username, Option<Origin>)>| {
                let (holder, origin) = placed.map_or((None, None), |(person, origin)| (Some(person.clone()), origin));
                seats.push(Seat { rule, weight: self.rules[rule].weight, ..Seat::held_by(holder, origin) });
            };
            if candidates.is_empty() {
                add(None);
            }
            for candidate in candidates.into_iter().filter(|candidate| seen.insert(candidate.person())) {
                let placed = self.place(candidate, &taken);
                taken.extend(placed.as_ref().map(|(person, _)| *person));
                add(placed);
            }
        }
        seats
    }

    /// Whom a rule asks. Without `list_members`, a role that has anyone to ask gives nobody by name.
    fn candidates(&self, at: usize, list_members: bool) -> Vec<Candidate<'a>> {
        let (rule, directory) = (&self.rules[at], self.cx.directory);
        let (mut asked, mut left_out) = (Vec::new(), None);
        for person in self.named[at].everyone(directory) {
            let obstacle = match self.bars.on(person, directory) {
                Some(Obstacle::Initiator) if matches!(rule.who, Who::Initiator(_)) => self.bars.on_named(person),
                obstacle => obstacle,
            };
            match obstacle {
                None if !list_members => return Vec::new(),
                None => asked.push(Candidate::Direct(person)),
                Some(Obstacle::Inactive) => asked.push(Candidate::Leaver(person)),
                Some(Obstacle::Unknown) => {}
                Some(_) => left_out = left_out.or(Some(person)),
            }
        }
        if rule.least_loaded {
            asked = asked.into_iter().min_by_key(|candidate| (self.cx.load)(candidate.person())).into_iter().collect();
        }
        if let Some(person) = left_out.filter(|_| asked.is_empty()) {
            asked.extend(self.bars.manager_of(person, directory).map(|manager| Candidate::Instead(manager, person)));
        }
        asked
    }

    fn place(&self, candidate: Candidate<'a>, taken: &BTreeSet<&Username>) -> Option<(&'a Username, Option<Origin>)> {
        let directory = self.cx.directory;
        let (person, replaced) = match candidate {
            Candidate::Direct(person) => (person, None),
            Candidate::Instead(manager, person) => (manager, Some(person)),
            Candidate::Leaver(person) => {
                let free = |manager: &&Username| !taken.contains(manager) && self.bars.on(manager, directory).is_none();
                (directory.managers(person).find(free)?, Some(person))
            }
        };
        Some((person, replaced.cloned().map(Origin::InsteadOf)))
    }

    /// The same for the same people, on any machine and in any release.
    fn fingerprint(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        for person in self.named.iter().flat_map(|named| named.everyone(self.cx.directory)) {
            hasher.write(person.as_str().as_bytes());
            hasher.write(&[u8::from(self.cx.directory.is_active(person))]);
        }
        hasher.finish()
    }
}

impl<'a> Candidate<'a> {
    fn person(&self) -> &'a Username {
        match *self {
            Self::Direct(person) | Self::Instead(person, _) | Self::Leaver(person) => person,
        }
    }
}
