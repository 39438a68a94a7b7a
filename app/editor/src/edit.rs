//! One gesture's changes to a flow, and the small operations that every gesture is made of.

use baton_diagram::Outline;
use baton_engine::flow::{Edge, EdgeIx, Flow, Graph, Kind, Node, NodeIx};
use baton_engine::ids::NodeId;
use fastrand::Rng;

use crate::Refusal;

pub struct Edit {
    pub flow: Flow,
    pub(crate) rng: Rng,
}

impl Edit {
    pub fn node(&mut self, id: &NodeId) -> Result<&mut Node, Refusal> {
        self.flow.nodes.iter_mut().find(|node| node.id == *id).ok_or(Refusal::Gone)
    }

    pub fn edge(&mut self, edge: EdgeIx) -> Result<&mut Edge, Refusal> {
        self.flow.edges.get_mut(edge).ok_or(Refusal::Gone)
    }

    pub(crate) fn new_id(&mut self, kind: &Kind) -> NodeId {
        let stem = match kind {
            Kind::End(_) => "end",
            _ if kind.is_step() => "step",
            _ => "branch",
        };
        let mut ids = std::iter::repeat_with(|| NodeId::from(format!("{stem}-{:06x}", self.rng.u32(..1 << 24))));
        ids.find(|id| self.flow.node(id).is_none()).unwrap_or_default()
    }

    pub(crate) fn add(&mut self, kind: Kind) -> NodeId {
        let id = self.new_id(&kind);
        self.flow.nodes.push(Node::new(id.clone(), kind));
        id
    }

    pub(crate) fn link(&mut self, from: &NodeId, to: &NodeId) -> EdgeIx {
        self.flow.edges.push(Edge { from: from.clone(), to: to.clone(), ..Edge::default() });
        self.flow.edges.len() - 1
    }

    /// Points an edge elsewhere, and gives where it led.
    pub(crate) fn redirect(&mut self, edge: EdgeIx, to: &NodeId) -> NodeId {
        let edge = &mut self.flow.edges[edge];
        edge.bends.clear();
        std::mem::replace(&mut edge.to, to.clone())
    }

    /// Makes one edge of several that lead to the same node, by a merge that joins them as that node did.
    pub(crate) fn gather(&mut self, edges: &[EdgeIx]) -> Option<EdgeIx> {
        let [first, _, ..] = *edges else { return edges.first().copied() };
        let target = self.flow.node(&self.flow.edges[first].to)?.clone();
        let merge = self.add(if target.kind.is_gateway() { target.kind } else { Kind::Choice {} });
        self.node(&merge).ok()?.position = target.position.map(|at| baton_engine::flow::Point { y: at.y - 64, ..at });
        edges.iter().for_each(|&edge| drop(self.redirect(edge, &merge)));
        Some(self.link(&merge, &target.id))
    }

    pub(crate) fn edges_where(&self, wanted: impl Fn(&Edge) -> bool) -> Vec<EdgeIx> {
        (0..self.flow.edges.len()).filter(|&edge| wanted(&self.flow.edges[edge])).collect()
    }

    pub(crate) fn is_by_hand(&self) -> bool {
        self.flow.nodes.iter().any(|node| node.position.is_some())
    }
}

/// A flow's graph, and its outline if it is nested.
pub(crate) struct Structure {
    pub graph: Graph,
    pub outline: Option<Outline>,
}

impl Structure {
    pub fn of(flow: &Flow) -> Result<Self, Refusal> {
        let graph = Graph::new(flow).map_err(|_| Refusal::Gone)?;
        Ok(Self { outline: Outline::of(flow, &graph), graph })
    }

    pub fn find(&self, id: &NodeId) -> Result<NodeIx, Refusal> {
        self.graph.find(id).ok_or(Refusal::Gone)
    }

    /// Where the branches that open at `split` meet again.
    pub fn meeting(&self, split: NodeIx) -> Option<NodeIx> {
        self.outline.as_ref()?.branches(split).iter().find_map(|branch| branch.meets)
    }

    pub fn is_detour(&self, edge: EdgeIx) -> bool {
        self.outline.as_ref().is_some_and(|outline| outline.detours.contains(&edge))
    }

    /// Whether an edge of the flow's main body, other than `edge`, leads to the same node.
    pub fn shares_target(&self, edge: EdgeIx) -> bool {
        self.graph.incoming(self.graph.target(edge)).iter().any(|&other| other != edge && !self.is_detour(other))
    }
}
