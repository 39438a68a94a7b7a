//! A flow's nodes and edges by position, for walking. The checker and the case share its rules.

use std::collections::HashMap;

use fixedbitset::FixedBitSet;

use super::{Edge, Flow};
use crate::ids::NodeId;

/// A position in [`Flow::nodes`].
pub type NodeIx = usize;
/// A position in [`Flow::edges`].
pub type EdgeIx = usize;

#[derive(Clone, Debug)]
pub struct Graph {
    by_id: HashMap<NodeId, NodeIx>,
    ends: Vec<(NodeIx, NodeIx)>,
    incoming: Vec<Vec<EdgeIx>>,
    outgoing: Vec<Vec<EdgeIx>>,
}

impl Graph {
    /// Fails with the first edge that names a node which the flow lacks.
    pub fn new(flow: &Flow) -> Result<Self, &Edge> {
        let by_id: HashMap<_, _> = flow.nodes.iter().enumerate().map(|(ix, node)| (node.id.clone(), ix)).collect();
        let ends =
            flow.edges.iter().map(|edge| by_id.get(&edge.from).copied().zip(by_id.get(&edge.to).copied()).ok_or(edge));
        let ends = ends.collect::<Result<Vec<_>, _>>()?;
        let (mut incoming, mut outgoing) = (vec![Vec::new(); flow.nodes.len()], vec![Vec::new(); flow.nodes.len()]);
        for (edge, &(from, to)) in ends.iter().enumerate() {
            outgoing[from].push(edge);
            incoming[to].push(edge);
        }
        Ok(Self { by_id, ends, incoming, outgoing })
    }

    pub fn find(&self, id: &NodeId) -> Option<NodeIx> {
        self.by_id.get(id).copied()
    }

    pub fn source(&self, edge: EdgeIx) -> NodeIx {
        self.ends[edge].0
    }

    pub fn target(&self, edge: EdgeIx) -> NodeIx {
        self.ends[edge].1
    }

    /// In file order.
    pub fn incoming(&self, node: NodeIx) -> &[EdgeIx] {
        &self.incoming[node]
    }

    /// In file order.
    pub fn outgoing(&self, node: NodeIx) -> &[EdgeIx] {
        &self.outgoing[node]
    }

    /// The nodes that a path of one edge or more leads to from `node`.
    pub fn after(&self, node: NodeIx) -> FixedBitSet {
        let targets = |node| self.outgoing(node).iter().map(|&edge| self.target(edge));
        self.spread(targets(node), targets)
    }

    /// The nodes from which a path of one edge or more leads to `node`.
    pub fn before(&self, node: NodeIx) -> FixedBitSet {
        let sources = |node| self.incoming(node).iter().map(|&edge| self.source(edge));
        self.spread(sources(node), sources)
    }

    /// The nodes at which work holds back the inclusive `join`, while `filled` says which edges have a
    /// token: without passing the join, they reach one of its empty edges and none of the filled ones.
    /// A token counts as work at the node that its edge leads to.
    pub fn holding_back(&self, join: NodeIx, filled: impl Fn(EdgeIx) -> bool) -> FixedBitSet {
        let sources = |node| self.incoming(node).iter().map(|&edge| self.source(edge)).filter(|&from| from != join);
        let reaching = |wanted: bool| {
            let edges = self.incoming(join).iter().filter(|&&edge| filled(edge) == wanted);
            self.spread(edges.map(|&edge| self.source(edge)).filter(|&from| from != join), sources)
        };
        let mut holding = reaching(false);
        holding.difference_with(&reaching(true));
        holding
    }

    fn spread<Next: Iterator<Item = NodeIx>>(
        &self,
        first: impl Iterator<Item = NodeIx>,
        next: impl Fn(NodeIx) -> Next,
    ) -> FixedBitSet {
        let mut reached = FixedBitSet::with_capacity(self.incoming.len());
        let mut pending: Vec<_> = first.collect();
        while let Some(node) = pending.pop() {
            if !reached.put(node) {
                pending.extend(next(node));
            }
        }
        reached
    }
}
