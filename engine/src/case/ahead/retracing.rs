//! The run that a migration looks for: through the new version, to the case's open steps, by the way
//! that the case went.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use super::search::Quest;
use crate::case::model::*;
use crate::case::nodes::{Marking, chosen_edges, firing};
use crate::case::reading::Reading;
use crate::compiled::CompiledFlow;
use crate::expr::Scope;
use crate::flow::{EdgeIx, Kind, NodeIx};

/// The run keeps to the way that the case went or its conditions choose, even if that passes over new
/// steps: going round them would hide them from the confirmation.
const AGAINST_THE_CASE: u64 = 10_000_000;
const NEW_STEP: u64 = 3_000;
/// An inclusive split with no more edges than this is tried with every set of them.
const SMALL_SPLIT: usize = 5;

pub(super) struct Retracing<'a> {
    pub old: Reading<'a>,
    flow: &'a CompiledFlow,
    scope: Scope<'a>,
    /// The old case's latest live visit of each node that the new version still has.
    pub kept: BTreeMap<NodeIx, VisitIx>,
    /// The nodes that are to be open, sorted.
    goal: Vec<NodeIx>,
}

impl<'a> Retracing<'a> {
    pub fn new(old: Reading<'a>, flow: &'a CompiledFlow, scope: Scope<'a>) -> Result<Self, Refusal> {
        // Work that came in during a suspension has not moved on yet, so there is no open step to aim for.
        let marking = old.marking();
        if marking.open.is_empty() || !is_at_rest(old.flow, &marking) {
            return Err(Refusal::Suspended);
        }
        let mut quest = Self { old, flow, scope, kept: BTreeMap::new(), goal: Vec::new() };
        for (at, visit) in old.live() {
            let node = quest.counterpart(at);
            quest.kept.extend(node.map(|node| (node, at)));
            if visit.is_open() {
                let goes_on = |&node: &NodeIx| {
                    let still_asks =
                        visit.job.as_ref().is_none_or(|job| !job.asks) || flow.flow.nodes[node].ask.is_some();
                    still_asks && visit.waits.iter().all(|waiting| quest.same_edge(node, waiting.edge).is_some())
                };
                let node = node.filter(goes_on).ok_or_else(|| Refusal::OpenStepMissing { step: old.title(at) })?;
                quest.goal.push(node);
            }
        }
        quest.goal.sort_unstable();
        Ok(quest)
    }

    /// The node of the new version with the same id and kind.
    pub fn counterpart(&self, at: VisitIx) -> Option<NodeIx> {
        let was = self.old.node(at);
        let node = if at == 0 { self.flow.start } else { self.flow.graph.find(&was.id)? };
        (discriminant(&was.kind) == discriminant(&self.flow.flow.nodes[node].kind)).then_some(node)
    }

    /// A gateway's or a race's edge is known by where it leads, and a step's by its outcome.
    pub fn same_edge(&self, node: NodeIx, old: EdgeIx) -> Option<EdgeIx> {
        let (was, kind) = (&self.old.flow.flow.edges[old], &self.flow.flow.nodes[node].kind);
        let branches = kind.is_gateway() || matches!(kind, Kind::Race {});
        let alike = |&edge: &EdgeIx| {
            let is = &self.flow.flow.edges[edge];
            if branches { is.to == was.to } else { is.on == was.on && is.code == was.code }
        };
        let candidates = || self.flow.graph.outgoing(node).iter().copied().filter(alike);
        candidates().find(|&edge| self.flow.flow.edges[edge].when == was.when).or_else(|| candidates().next())
    }

    /// The edges that the case left the node by, if it has, and the new version has them all.
    pub fn way_taken(&self, node: NodeIx) -> Option<Vec<EdgeIx>> {
        let at = *self.kept.get(&node).filter(|&&at| !self.old.case.visits[at].is_open())?;
        let edges: Option<BTreeSet<_>> = self.old.sent(at).into_iter().map(|edge| self.same_edge(node, edge)).collect();
        edges
            .map(Vec::from_iter)
            .filter(|edges| !edges.is_empty() || matches!(self.flow.flow.nodes[node].kind, Kind::End(_)))
    }

    fn splits(&self, node: NodeIx) -> Vec<Vec<EdgeIx>> {
        let outgoing = self.flow.graph.outgoing(node);
        let subset = |bits: usize| {
            outgoing.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1).map(|(_, &edge)| edge).collect()
        };
        match self.flow.flow.nodes[node].kind {
            Kind::End(ref end) if end.terminate => Vec::new(),
            Kind::Parallel {} | Kind::End(_) => vec![outgoing.to_vec()],
            Kind::Inclusive {} if outgoing.len() <= SMALL_SPLIT => (1..1 << outgoing.len()).map(subset).collect(),
            _ => outgoing.iter().map(|&edge| vec![edge]).collect(),
        }
    }

    /// The default edge of an inclusive split goes alone.
    fn is_legal(&self, node: NodeIx, edges: &[EdgeIx]) -> bool {
        let conditional = |edge: &EdgeIx| self.flow.flow.edges[*edge].when.is_some();
        match self.flow.flow.nodes[node].kind {
            Kind::Parallel {} => edges.len() == self.flow.graph.outgoing(node).len(),
            _ => edges.len() <= 1 || edges.iter().all(conditional),
        }
    }
}

impl Quest for Retracing<'_> {
    fn is_met(&self, marking: &Marking) -> bool {
        marking.open == self.goal && is_at_rest(self.flow, marking)
    }

    fn choose(&self, marking: &Marking, ready: Vec<NodeIx>) -> Option<NodeIx> {
        let is_inclusive = |node: NodeIx| matches!(self.flow.flow.nodes[node].kind, Kind::Inclusive {});
        let next = ready.into_iter().min_by_key(|&node| (is_inclusive(node), node));
        next.or((*marking == Marking::default()).then_some(self.flow.start))
    }

    fn ways(&self, marking: &Marking, node: NodeIx) -> Vec<(Option<Vec<EdgeIx>>, u64)> {
        if self.goal.contains(&node) {
            return if marking.open.contains(&node) { Vec::new() } else { vec![(None, 1)] };
        }
        let (taken, is_gateway) = (self.way_taken(node), self.flow.flow.nodes[node].kind.is_gateway());
        let chosen = is_gateway.then(|| chosen_edges(self.flow, node, &self.scope).ok()).flatten();
        let cost = |edges: &Vec<EdgeIx>| match edges.first() {
            _ if taken.as_ref() == Some(edges) => 1,
            _ if chosen.as_ref() == Some(edges) => 2,
            None => 1,
            Some(&edge) if !is_gateway && taken.is_none() && self.flow.flow.edges[edge].on.is_none() => NEW_STEP,
            Some(_) => AGAINST_THE_CASE,
        };
        let ways: BTreeSet<_> = self.splits(node).into_iter().chain(taken.clone()).chain(chosen.clone()).collect();
        ways.into_iter()
            .filter(|edges| self.is_legal(node, edges))
            .map(|edges| (cost(&edges), edges))
            .map(|(cost, edges)| (Some(edges), cost))
            .collect()
    }

    fn leaves_open_nodes(&self) -> bool {
        false
    }
}

fn is_at_rest(flow: &CompiledFlow, marking: &Marking) -> bool {
    marking.tokens.iter().all(|&edge| firing(flow, marking, flow.graph.target(edge)).is_none())
}
