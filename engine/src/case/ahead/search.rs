//! Finds the cheapest run of the token game from one marking to a goal.
//!
//! Which of several independent nodes fires first makes no difference in a sound flow, so a [`Quest`]
//! names one node at a time, and the search branches only on the edges that it leaves by.

use pathfinding::directed::dijkstra::dijkstra;

use crate::case::nodes::{Marking, firing};
use crate::compiled::CompiledFlow;
use crate::flow::{EdgeIx, NodeIx};

/// The most markings to look at.
const BUDGET: usize = 100_000;

pub(super) trait Quest {
    fn is_met(&self, marking: &Marking) -> bool;
    /// The node to fire next, among those that can.
    fn choose(&self, marking: &Marking, ready: Vec<NodeIx>) -> Option<NodeIx>;
    /// The sets of edges that a node may send tokens along, each with its cost. None at all opens it.
    fn ways(&self, marking: &Marking, node: NodeIx) -> Vec<(Option<Vec<EdgeIx>>, u64)>;
    /// Whether a node that is open may be left.
    fn leaves_open_nodes(&self) -> bool;
}

#[derive(Clone, Debug)]
pub(super) struct Move {
    pub node: NodeIx,
    /// Empty if the node was open already.
    pub took: Vec<EdgeIx>,
    /// Nothing if the node stays open.
    pub sent: Option<Vec<EdgeIx>>,
}

pub(super) fn search(flow: &CompiledFlow, from: Marking, quest: &impl Quest) -> Option<Vec<Move>> {
    let mut looked_at = 0;
    let successors = |marking: &Marking| {
        looked_at += 1;
        let moves = if looked_at > BUDGET { Vec::new() } else { moves(flow, marking, quest) };
        moves.into_iter().map(|(_, next, cost)| (next, cost))
    };
    let (markings, _) = dijkstra(&from, successors, |marking| quest.is_met(marking))?;
    let between = |pair: &[Marking]| {
        let leading_there = moves(flow, &pair[0], quest).into_iter().filter(|(_, next, _)| *next == pair[1]);
        leading_there.min_by_key(|(.., cost)| *cost).map(|(made, ..)| made)
    };
    markings.windows(2).map(between).collect()
}

fn moves(flow: &CompiledFlow, marking: &Marking, quest: &impl Quest) -> Vec<(Move, Marking, u64)> {
    let reached = marking.tokens.iter().map(|&edge| flow.graph.target(edge));
    let open = marking.open.iter().copied().filter(|_| quest.leaves_open_nodes());
    let ready = open.chain(reached.filter(|&node| firing(flow, marking, node).is_some())).collect();
    let Some(node) = quest.choose(marking, ready) else { return Vec::new() };
    let mut rest = marking.clone();
    let took = match marking.open.binary_search(&node) {
        Ok(at) if quest.leaves_open_nodes() => {
            rest.open.remove(at);
            Vec::new()
        }
        _ => firing(flow, marking, node).unwrap_or_default(),
    };
    rest.tokens.retain(|edge| !took.contains(edge));
    let make = |(sent, cost): (Option<Vec<EdgeIx>>, u64)| {
        let mut next = rest.clone();
        match &sent {
            Some(edges) => next.tokens.extend(edges),
            None => next.open.push(node),
        }
        next.tokens.sort_unstable();
        next.open.sort_unstable();
        (Move { node, took: took.clone(), sent }, next, cost)
    };
    quest.ways(marking, node).into_iter().map(make).collect()
}
