//! Visits every state of a shrunk net, depth first, so that a fault among many branches is met early.

use std::collections::HashMap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::net::{Net, Role};
use crate::flow::{EdgeIx, Graph, NodeIx};

/// Tokens written to states, which bounds both time and memory.
const BUDGET: usize = 4_000_000;
/// Past this many conditions, not every combination of an inclusive split's branches is tried.
const MAX_FREE_BRANCHES: usize = 12;

pub enum Fault {
    Deadlock { joins: Vec<NodeIx>, run: Vec<NodeIx> },
    Endless { places: Vec<NodeIx>, run: Vec<NodeIx> },
    Doubled { place: NodeIx, run: Vec<NodeIx> },
    Unreached(Vec<NodeIx>),
    TooTangled(Vec<NodeIx>),
}

/// The links that hold a token, in order.
type Tokens = Rc<[EdgeIx]>;

struct State {
    tokens: Tokens,
    /// The place whose firing first led here, from the first of `earlier`, and the links that it filled.
    firing: (NodeIx, Vec<EdgeIx>),
    earlier: Vec<usize>,
    can_end: bool,
}

struct Search<'a> {
    net: &'a Net,
    graph: &'a Graph,
    states: Vec<State>,
    known: HashMap<Tokens, usize>,
    pending: Vec<usize>,
    holding_back: HashMap<Vec<EdgeIx>, FixedBitSet>,
    fired: FixedBitSet,
    spent: usize,
    is_partial: bool,
}

pub fn find_fault(net: &Net, graph: &Graph) -> Option<Fault> {
    let before_start =
        State { tokens: [].into(), firing: (net.start, Vec::new()), earlier: Vec::new(), can_end: false };
    let mut search = Search {
        net,
        graph,
        states: vec![before_start],
        known: HashMap::new(),
        pending: Vec::new(),
        holding_back: HashMap::new(),
        fired: FixedBitSet::with_capacity(net.places.len()),
        spent: 0,
        is_partial: false,
    };
    search.run().err()
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Fault> {
        let net = self.net;
        let places = || (0..net.places.len()).filter(|&at| !net.places[at].outgoing.is_empty());
        self.fire(0, net.start, &[])?;
        while let Some(state) = self.pending.pop().filter(|_| self.spent < BUDGET) {
            self.expand(state)?;
        }
        if self.is_partial || self.spent >= BUDGET {
            return Err(Fault::TooTangled(places().filter(|&at| net.places[at].role != Role::One).collect()));
        }
        self.all_can_end()?;
        let unreached: Vec<_> = places().filter(|&at| !self.fired.contains(at)).collect();
        if unreached.is_empty() { Ok(()) } else { Err(Fault::Unreached(unreached)) }
    }

    fn expand(&mut self, state: usize) -> Result<(), Fault> {
        let (net, tokens) = (self.net, self.states[state].tokens.clone());
        let mut is_enabled = false;
        for &token in tokens.iter() {
            let at = net.links[token].to;
            let ways_in = &net.places[at].incoming;
            let filled = || ways_in.iter().copied().filter(|link| tokens.binary_search(link).is_ok());
            let taken = match net.join(at) {
                Role::One => vec![token],
                Role::All if ways_in[0] == token && filled().count() == ways_in.len() => ways_in.clone(),
                Role::Some if filled().next() == Some(token) && !self.is_held_back(at, filled().collect(), &tokens) => {
                    filled().collect()
                }
                _ => continue,
            };
            is_enabled = true;
            self.fire(state, at, &taken)?;
        }
        let role = |&token: &EdgeIx| net.places[net.links[token].to].role;
        if tokens.iter().any(|token| role(token) == Role::Terminate)
            || tokens.iter().all(|token| role(token) == Role::End)
        {
            self.states[state].can_end = true;
        } else if !is_enabled {
            return Err(Fault::Deadlock { joins: self.waiting(state), run: self.run_to(state) });
        }
        Ok(())
    }

    fn is_held_back(&mut self, join: NodeIx, filled: Vec<EdgeIx>, tokens: &[EdgeIx]) -> bool {
        let holding = self.holding_back.entry(filled).or_insert_with_key(|filled| {
            self.spent += self.net.links.len() / 4;
            self.graph.holding_back(join, |edge| filled.contains(&edge))
        });
        tokens.iter().any(|&token| holding.contains(self.net.links[token].to))
    }

    fn fire(&mut self, state: usize, at: NodeIx, taken: &[EdgeIx]) -> Result<(), Fault> {
        self.fired.insert(at);
        self.states[state].can_end |= self.net.places[at].escapes;
        for sent in self.outcomes(at) {
            let staying = self.states[state].tokens.iter().filter(|token| !taken.contains(token));
            let mut tokens: Vec<_> = staying.chain(&sent).copied().collect();
            tokens.sort_unstable();
            if tokens.windows(2).any(|pair| pair[0] == pair[1]) {
                return Err(self.doubled(state, at));
            }
            self.spent += tokens.len() + 4;
            let tokens: Tokens = tokens.into();
            let next = *self.known.entry(tokens.clone()).or_insert_with(|| {
                self.pending.push(self.states.len());
                self.states.push(State { tokens, firing: (at, sent), earlier: Vec::new(), can_end: false });
                self.states.len() - 1
            });
            self.states[next].earlier.push(state);
        }
        Ok(())
    }

    /// The sets of links that a place may fill.
    fn outcomes(&mut self, at: NodeIx) -> Vec<Vec<EdgeIx>> {
        let links = &self.net.places[at].outgoing;
        let mut outcomes: Vec<_> = links.iter().map(|&link| vec![link]).collect();
        let free: Vec<_> = links.iter().copied().filter(|&link| !self.net.links[link].is_default).collect();
        match self.net.split(at) {
            Role::All => outcomes = vec![free],
            Role::Some if free.len() > MAX_FREE_BRANCHES => {
                self.is_partial = true;
                outcomes.insert(0, free);
            }
            Role::Some => {
                let subset =
                    |mask: u32| (0..free.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| free[bit]).collect();
                outcomes.extend((1..1 << free.len()).filter(|mask: &u32| mask.count_ones() > 1).map(subset));
            }
            _ => {}
        }
        outcomes
    }

    fn all_can_end(&mut self) -> Result<(), Fault> {
        let mut pending: Vec<_> = (0..self.states.len()).filter(|&state| self.states[state].can_end).collect();
        while let Some(state) = pending.pop() {
            for at in 0..self.states[state].earlier.len() {
                let earlier = self.states[state].earlier[at];
                if !std::mem::replace(&mut self.states[earlier].can_end, true) {
                    pending.push(earlier);
                }
            }
        }
        match self.states.iter().rposition(|state| !state.can_end) {
            Some(state) => Err(Fault::Endless { places: self.waiting(state), run: self.run_to(state) }),
            None => Ok(()),
        }
    }

    /// Names the node at which the second token came onto the way that the first had gone, and stops there.
    fn doubled(&self, state: usize, at: NodeIx) -> Fault {
        let mut run = self.run_to(state);
        run.push(at);
        let repeats = (0..run.len()).rev().take_while(|&step| run[..step].contains(&run[step]));
        let first = repeats.last().unwrap_or(run.len() - 1);
        run.truncate(first + 1);
        Fault::Doubled { place: run[first], run }
    }

    /// The places at which a state has tokens, ends aside.
    fn waiting(&self, state: usize) -> Vec<NodeIx> {
        let places = self.states[state].tokens.iter().map(|&token| self.net.links[token].to);
        let mut places: Vec<_> = places.filter(|&at| self.net.places[at].role != Role::End).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    /// In nodes of the flow.
    fn run_to(&self, state: usize) -> Vec<NodeIx> {
        let path = std::iter::successors(Some(state), |&state| self.states[state].earlier.first().copied());
        let path: Vec<_> = path.take_while(|&state| state != 0).collect();
        let firings = path.into_iter().rev().map(|state| &self.states[state].firing);
        firings
            .flat_map(|(at, sent)| [*at].into_iter().chain(sent.iter().flat_map(|&link| self.net.nodes_on(link))))
            .collect()
    }
}
