//! Every state of a flow, by brute force. It shares no code with the engine's own token game.

use std::collections::{BTreeSet, HashSet};

use crate::compiled::CompiledFlow;
use crate::flow::{EdgeIx, Kind, NodeIx};

const MOST_STATES: usize = 4_000;

/// The edges with a token, and the open nodes.
type State = (BTreeSet<EdgeIx>, BTreeSet<NodeIx>);

pub struct Reachable(HashSet<State>);

impl Reachable {
    /// Gives up on a flow with too many states.
    pub fn explore(flow: &CompiledFlow) -> Option<Self> {
        let (mut seen, mut pending) = (HashSet::new(), vec![(BTreeSet::new(), BTreeSet::from([flow.start]))]);
        while let Some(state) = pending.pop().filter(|_| seen.len() <= MOST_STATES) {
            if !seen.contains(&state) {
                pending.extend(successors(flow, &state));
                seen.insert(state);
            }
        }
        (seen.len() <= MOST_STATES).then_some(Self(seen))
    }

    pub fn contains(&self, tokens: &[EdgeIx], open: &[NodeIx]) -> bool {
        let state: State = (tokens.iter().copied().collect(), open.iter().copied().collect());
        state.0.len() == tokens.len() && state.1.len() == open.len() && self.0.contains(&state)
    }
}

fn successors(flow: &CompiledFlow, (tokens, open): &State) -> Vec<State> {
    let mut next = Vec::new();
    for &node in open {
        for edges in exits(flow, node) {
            next.push((tokens.iter().copied().chain(edges).collect(), open - &BTreeSet::from([node])));
        }
    }
    for &edge in tokens {
        let node = flow.graph.target(edge);
        let incoming: BTreeSet<_> = flow.graph.incoming(node).iter().copied().collect();
        let work = || tokens.iter().map(|&edge| flow.graph.target(edge)).chain(open.iter().copied());
        let holds_back = |at: NodeIx| {
            let reached = edges_reached(flow, at, node);
            at != node && !reached.is_empty() && reached.is_disjoint(tokens)
        };
        let taken = match flow.flow.nodes[node].kind {
            Kind::Parallel {} if !incoming.is_subset(tokens) => continue,
            Kind::Inclusive {} if work().any(holds_back) => continue,
            Kind::Parallel {} | Kind::Inclusive {} => incoming,
            _ => BTreeSet::from([edge]),
        };
        next.push((tokens - &taken, open | &BTreeSet::from([node])));
    }
    next
}

fn exits(flow: &CompiledFlow, node: NodeIx) -> Vec<Vec<EdgeIx>> {
    let outgoing = flow.graph.outgoing(node);
    let (conditional, plain): (Vec<_>, Vec<_>) =
        outgoing.iter().partition(|&&edge| flow.flow.edges[edge].when.is_some());
    let subset =
        |bits: usize| (0..conditional.len()).filter(|at| bits >> at & 1 == 1).map(|at| conditional[at]).collect();
    match &flow.flow.nodes[node].kind {
        Kind::End(end) if end.terminate => Vec::new(),
        Kind::Parallel {} | Kind::End(_) => vec![plain],
        Kind::Inclusive {} => (1..1 << conditional.len()).map(subset).chain([plain]).collect(),
        _ => outgoing.iter().map(|&edge| vec![edge]).collect(),
    }
}

/// The edges into `join` that work at `from` can reach without passing it.
fn edges_reached(flow: &CompiledFlow, from: NodeIx, join: NodeIx) -> BTreeSet<EdgeIx> {
    let (mut reached, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![from]);
    while let Some(node) = pending.pop() {
        for &edge in flow.graph.outgoing(node) {
            match flow.graph.target(edge) {
                target if target == join => reached.extend([edge]),
                target => pending.extend(seen.insert(target).then_some(target)),
            }
        }
    }
    reached
}
