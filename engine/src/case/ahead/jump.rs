//! A forward jump: the shortest legal run to a step, whatever the conditions say.

use std::collections::{BTreeSet, HashMap};

use pathfinding::directed::dijkstra::dijkstra_all;

use super::search::{Move, Quest, search};
use crate::case::model::*;
use crate::case::nodes::Marking;
use crate::case::reading::Reading;
use crate::case::run::Run;
use crate::compiled::CompiledFlow;
use crate::flow::{EdgeIx, Kind, NodeIx};
use crate::ids::NodeId;

/// A way that takes a rejection, an error or a timeout is the last resort.
const DETOUR: u64 = 10_000;

impl Reading<'_> {
    /// The steps and ends that lie ahead of the case's open work, and that it has not passed.
    pub fn jump_targets(self) -> Vec<NodeIx> {
        let (graph, marking) = (&self.flow.graph, self.marking());
        let ahead =
            marking.open.iter().map(|&node| graph.after(node)).reduce(|all, more| &all | &more).unwrap_or_default();
        let passed: BTreeSet<_> = self.live().map(|(_, visit)| visit.node).collect();
        ahead.ones().filter(|node| !passed.contains(node) && self.can_be_jumped_to(*node)).collect()
    }

    fn can_be_jumped_to(self, node: NodeIx) -> bool {
        let (graph, nodes) = (&self.flow.graph, &self.flow.flow.nodes);
        let contends = graph.incoming(node).iter().any(|&edge| matches!(nodes[graph.source(edge)].kind, Kind::Race {}));
        !contends && (nodes[node].kind.is_step() || matches!(nodes[node].kind, Kind::End(_)))
    }
}

impl Run<'_> {
    pub fn jump(&mut self, to: &NodeId) -> Result<(), Refusal> {
        let (flow, target, from) = (self.flow, self.read().find(to)?, self.read().marking());
        let possible = self.read().can_be_jumped_to(target) && !from.open.contains(&target);
        let quest = Jump::new(flow, target);
        let run = possible.then(|| search(flow, from, &quest)).flatten();
        let run = run.ok_or_else(|| Refusal::NoRunTo { step: flow.flow.nodes[target].title() })?;
        self.events.push(Event::Jumped { to: to.clone() });
        for Move { node, took, sent } in needed(flow, run) {
            let already_open =
                self.read().live().find(|(_, visit)| visit.is_open() && visit.node == node).map(|(at, _)| at);
            let visit = already_open.filter(|_| took.is_empty()).unwrap_or_else(|| self.arrive(node, &took));
            match sent {
                Some(edges) => self.finish_along(visit, Exit::Skipped, &edges),
                // The case manager has chosen this step, so its entry rule is not asked.
                None => self.work(visit).unwrap_or_else(|incident| self.raise(visit, incident)),
            }
        }
        Ok(())
    }
}

struct Jump<'a> {
    flow: &'a CompiledFlow,
    target: NodeIx,
    /// From each node that leads to the target.
    distance: HashMap<NodeIx, u64>,
}

impl<'a> Jump<'a> {
    fn new(flow: &'a CompiledFlow, target: NodeIx) -> Self {
        let sources =
            |&node: &NodeIx| flow.graph.incoming(node).iter().map(|&edge| (flow.graph.source(edge), cost(flow, edge)));
        let reached = dijkstra_all(&target, sources).into_iter().map(|(node, (_, distance))| (node, distance));
        Self { flow, target, distance: reached.chain([(target, 0)]).collect() }
    }
}

impl Quest for Jump<'_> {
    fn is_met(&self, marking: &Marking) -> bool {
        marking.open.contains(&self.target)
    }

    fn choose(&self, _: &Marking, ready: Vec<NodeIx>) -> Option<NodeIx> {
        ready.into_iter().filter_map(|node| Some((*self.distance.get(&node)?, node))).min().map(|(_, node)| node)
    }

    fn ways(&self, _: &Marking, node: NodeIx) -> Vec<(Option<Vec<EdgeIx>>, u64)> {
        let outgoing = self.flow.graph.outgoing(node);
        match self.flow.flow.nodes[node].kind {
            _ if node == self.target => vec![(None, 0)],
            Kind::Parallel {} => vec![(Some(outgoing.to_vec()), 1)],
            _ => outgoing.iter().map(|&edge| (Some(vec![edge]), cost(self.flow, edge))).collect(),
        }
    }

    fn leaves_open_nodes(&self) -> bool {
        true
    }
}

/// Steps count for more than gateways, since the shortest run is the one that skips the fewest.
fn cost(flow: &CompiledFlow, edge: EdgeIx) -> u64 {
    match flow.flow.edges[edge].on {
        Some(_) => DETOUR,
        None if flow.flow.nodes[flow.graph.source(edge)].kind.is_step() => 10,
        None => 1,
    }
}

/// The moves that the last one depends on. The others are in branches that can be left as they are.
fn needed(flow: &CompiledFlow, run: Vec<Move>) -> Vec<Move> {
    let (mut edges, mut holding) = (BTreeSet::new(), BTreeSet::new());
    let is_needed = |made: &Move| {
        let feeds = made.sent.iter().flatten().filter(|edge| edges.remove(*edge)).count() > 0;
        let needed = feeds || made.sent.is_none() || holding.contains(&made.node);
        if needed {
            edges.extend(made.took.iter().copied());
            if matches!(flow.flow.nodes[made.node].kind, Kind::Inclusive {}) && !made.took.is_empty() {
                holding.extend(flow.graph.holding_back(made.node, |edge| made.took.contains(&edge)).ones());
            }
        }
        needed
    };
    let mut moves: Vec<_> = run.into_iter().rev().filter(is_needed).collect();
    moves.reverse();
    moves
}
