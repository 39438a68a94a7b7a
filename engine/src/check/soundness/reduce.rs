//! Rules that shrink a net without changing whether it is sound.

use fixedbitset::FixedBitSet;

use super::net::{Link, Net, Role, Trail};
use crate::flow::{EdgeIx, Graph, NodeIx};

impl Net {
    pub fn reduce(&mut self, graph: &Graph) {
        // A token that leaves lets an inclusive join fire, which on a loop can send a second token after it.
        let mut may_come_round = FixedBitSet::with_capacity(self.places.len());
        for join in (0..self.places.len()).filter(|&at| self.join(at) == Role::Some) {
            let after = graph.after(join);
            if after.contains(join) {
                may_come_round.extend(after.intersection(&graph.before(join)));
            }
        }
        let mut live: Vec<_> = (0..self.places.len()).collect();
        let mut changed = true;
        while changed {
            changed = false;
            live.retain(|&at| !self.places[at].outgoing.is_empty());
            for &at in &live {
                changed |= self.merge_links(at)
                    | self.drop_detours(at, may_come_round.contains(at))
                    | self.merge_twins(at)
                    | self.absorb(at);
            }
            // Blocks nest in either direction of the file's order.
            live.reverse();
        }
    }

    /// Two links between the same places become one, where the second place takes what the first sends.
    fn merge_links(&mut self, at: NodeIx) -> bool {
        if self.places[at].outgoing.len() < 2 {
            return false;
        }
        let mut links = self.places[at].outgoing.clone();
        links.sort_by_key(|&link| (self.links[link].to, self.links[link].is_default));
        let before = links.len();
        links.dedup_by(|&mut second, &mut kept| {
            let (to, split) = (self.links[kept].to, self.split(at));
            let fits = match self.join(to) {
                Role::One => split == Role::One || self.links[second].is_default,
                Role::All => split == Role::All,
                Role::Some | Role::End | Role::Terminate => true,
            };
            if to != self.links[second].to || !fits {
                return false;
            }
            if split == Role::All {
                self.links[kept].trail = self.chain([self.links[kept].trail, self.links[second].trail]);
            }
            self.remove(second);
            true
        });
        links.len() < before
    }

    /// A choice loses a link to itself or to a terminating end, as long as it has another way on.
    fn drop_detours(&mut self, at: NodeIx, may_come_round: bool) -> bool {
        if self.split(at) != Role::One || self.places[at].outgoing.len() < 2 {
            return false;
        }
        let target = |link: &EdgeIx| self.links[*link].to;
        let terminates = |link: &EdgeIx| !may_come_round && self.places[target(link)].role == Role::Terminate;
        let outgoing = || self.places[at].outgoing.iter().copied();
        let returns = outgoing().find(|link| target(link) == at && self.join(at) == Role::One);
        let Some(link) = returns.or_else(|| outgoing().find(terminates)) else { return false };
        self.places[at].escapes |= returns.is_none();
        self.remove(link);
        true
    }

    /// Of branches that each either reach the same inclusive join or end, two stand for all: it takes
    /// two for one to end while another goes on.
    fn merge_twins(&mut self, at: NodeIx) -> bool {
        let split = self.split(at);
        if !matches!(split, Role::All | Role::Some) {
            return false;
        }
        let branches = self.places[at].outgoing.iter().filter_map(|&link| Some((self.exits(link)?, link)));
        let mut branches: Vec<_> =
            branches.map(|((on, off), link)| ((self.links[on].to, self.links[off].to), link, on, off)).collect();
        branches.sort_unstable();
        let mut changed = false;
        for twins in branches.chunk_by(|a, b| a.0 == b.0) {
            let kept = twins[0].1;
            for &(_, link, on, off) in twins.iter().skip(2) {
                let twin = self.links[link].to;
                if split == Role::All {
                    let trails =
                        [self.links[kept].trail, self.links[link].trail, Trail::Node(twin), self.links[off].trail];
                    self.links[kept].trail = self.chain(trails);
                }
                self.places[at].escapes |= self.places[twin].escapes;
                [link, on, off].into_iter().for_each(|link| self.remove(link));
                changed = true;
            }
        }
        changed
    }

    /// The links to the join and to the end, if this link's branch is such a one.
    fn exits(&self, link: EdgeIx) -> Option<(EdgeIx, EdgeIx)> {
        let Link { to, is_default: false, .. } = self.links[link] else { return None };
        let ([_], &[a, b]) = (&self.places[to].incoming[..], &self.places[to].outgoing[..]) else { return None };
        let role = |link: EdgeIx| self.join(self.links[link].to);
        let mut orders = [(a, b), (b, a)].into_iter();
        orders.find(|&(on, off)| {
            self.split(to) == Role::One && role(on) == Role::Some && matches!(role(off), Role::End | Role::Terminate)
        })
    }

    /// A place with one way in goes into the place before it, if it has one way out or both are choices.
    fn absorb(&mut self, at: NodeIx) -> bool {
        let [way_in] = self.places[at].incoming[..] else { return false };
        let Link { from, is_default, trail, .. } = self.links[way_in];
        let is_choice = |at| self.join(at) == Role::One && self.split(at) == Role::One;
        let branches = self.places[at].outgoing.len() > 1;
        if from == at || branches && !(is_choice(at) && is_choice(from)) {
            return false;
        }
        if branches {
            self.places[from].role = Role::One;
            self.places[from].outgoing.iter().for_each(|&link| self.links[link].is_default = false);
        }
        self.remove(way_in);
        for link in std::mem::take(&mut self.places[at].outgoing) {
            let trail = self.chain([trail, Trail::Node(at), self.links[link].trail]);
            self.links[link] = Link { from, is_default: is_default && !branches, trail, ..self.links[link] };
            self.places[from].outgoing.push(link);
        }
        self.places[from].escapes |= self.places[at].escapes;
        true
    }
}
