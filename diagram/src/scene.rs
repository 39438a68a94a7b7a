//! Where every node and link of a flow goes.

use baton_engine::flow::{Edge, EdgeIx, Flow, Graph, Kind, Node, NodeIx, Point};

use crate::geometry::{Rect, Size, corners};
use crate::outline::Outline;
use crate::{by_hand, layered, nested};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scene {
    /// One for each of the flow's nodes.
    pub shapes: Vec<Rect>,
    /// One for each of the flow's edges.
    pub links: Vec<Link>,
    pub bounds: Rect,
    pub arrangement: Arrangement,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// From the border of one shape to the border of the other. None, if the edge names a missing node.
    pub points: Vec<Point>,
    /// The room kept for the condition or outcome.
    pub label: Option<Rect>,
    /// Where the button that inserts a step goes.
    pub plus: Point,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arrangement {
    #[default]
    Nested,
    Layered,
    ByHand,
}

/// How a node is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Card,
    /// A gateway that opens branches, or an end.
    Pill,
    /// A gateway that only merges.
    Dot,
}

/// A flow with the sizes of its parts, as each way of laying out takes it.
pub(crate) struct Measured<'a> {
    pub flow: &'a Flow,
    pub graph: &'a Graph,
    pub sizes: Vec<Size>,
    pub labels: Vec<Option<Size>>,
}

type Layout = fn(&Measured) -> Option<Scene>;

impl Scene {
    pub fn of(flow: &Flow) -> Self {
        Self::measured(flow, |graph, node| Figure::of(flow, graph, node).size(), layered::lay_out)
    }

    /// For a flow that is nested or has its positions. It does without the layered layout, which is large.
    pub fn of_laid_out(flow: &Flow) -> Self {
        Self::measured(flow, |graph, node| Figure::of(flow, graph, node).size(), |_| None)
    }

    /// Writes the places into the flow that this is the scene of.
    pub fn pin(&self, flow: &mut Flow) {
        flow.nodes.iter_mut().zip(&self.shapes).for_each(|(node, shape)| node.position = Some(shape.centre()));
        for (edge, link) in flow.edges.iter_mut().zip(&self.links).filter(|_| self.arrangement != Arrangement::ByHand) {
            edge.bends = link.points.get(1..link.points.len().saturating_sub(1)).unwrap_or_default().to_vec();
        }
    }

    /// The scene for another notation, whose shapes have sizes of their own.
    pub fn sized(flow: &Flow, size: impl Fn(&Node) -> Size) -> Self {
        Self::measured(flow, |_, node| size(&flow.nodes[node]), layered::lay_out)
    }

    /// The topmost node at a place.
    pub fn node_at(&self, at: Point) -> Option<NodeIx> {
        self.shapes.iter().rposition(|shape| shape.contains(at))
    }

    /// The links that may reach into a part of the scene; all of them, if no part is given.
    pub fn links_within(&self, part: Option<Rect>) -> Vec<EdgeIx> {
        let reaches =
            |link: &Link, part: Rect| link.points.windows(2).any(|run| Rect::between(run[0], run[1]).overlaps(part));
        (0..self.links.len()).filter(|&edge| part.is_none_or(|part| reaches(&self.links[edge], part))).collect()
    }

    fn measured(flow: &Flow, size: impl Fn(&Graph, NodeIx) -> Size, tangled: Layout) -> Self {
        let graph = match Graph::new(flow) {
            Ok(graph) => graph,
            Err(_) => return Self::without_loose_edges(flow, &size, tangled),
        };
        let sizes = (0..flow.nodes.len()).map(|node| size(&graph, node)).collect();
        let labels = (0..flow.edges.len()).map(|edge| label_size(flow, &graph, edge));
        let measured = Measured { flow, graph: &graph, sizes, labels: labels.collect() };
        if flow.nodes.iter().any(|node| node.position.is_some()) {
            return by_hand::lay_out(&measured);
        }
        Outline::of(flow, &graph)
            .and_then(|outline| nested::lay_out(&measured, &outline))
            .or_else(|| tangled(&measured))
            .unwrap_or_else(|| by_hand::lay_out(&measured))
    }

    fn without_loose_edges(flow: &Flow, size: &dyn Fn(&Graph, NodeIx) -> Size, tangled: Layout) -> Self {
        let is_tied = |edge: &Edge| flow.node(&edge.from).is_some() && flow.node(&edge.to).is_some();
        let edges = flow.edges.iter().filter(|edge| is_tied(edge)).cloned().collect();
        let mut scene = Self::measured(&Flow { edges, ..flow.clone() }, size, tangled);
        let mut drawn = std::mem::take(&mut scene.links).into_iter();
        scene.links =
            flow.edges.iter().map(|edge| is_tied(edge).then(|| drawn.next()).flatten().unwrap_or_default()).collect();
        scene
    }

    pub(crate) fn new(shapes: Vec<Rect>, mut links: Vec<Link>, arrangement: Arrangement) -> Self {
        links.iter_mut().for_each(|link| link.points = corners(&link.points));
        let lines = links.iter().flat_map(|link| link.points.iter().map(|&at| Rect::between(at, at)).chain(link.label));
        let bounds = shapes.iter().copied().chain(lines).reduce(Rect::union).unwrap_or_default();
        Self { shapes, links, bounds, arrangement }
    }
}

impl Figure {
    pub fn of(flow: &Flow, graph: &Graph, node: NodeIx) -> Self {
        let Node { kind, name, .. } = &flow.nodes[node];
        let only_merges = graph.outgoing(node).len() == 1 && !graph.incoming(node).is_empty() && name.is_empty();
        match kind {
            _ if kind.is_gateway() && only_merges => Self::Dot,
            Kind::Choice {} | Kind::Parallel {} | Kind::Inclusive {} | Kind::Race {} | Kind::End(_) => Self::Pill,
            _ => Self::Card,
        }
    }

    pub fn size(self) -> Size {
        match self {
            Self::Card => Size { width: 216, height: 68 },
            Self::Pill => Size { width: 168, height: 32 },
            Self::Dot => Size { width: 24, height: 24 },
        }
    }
}

fn label_size(flow: &Flow, graph: &Graph, edge: EdgeIx) -> Option<Size> {
    let (source, edge) = (graph.source(edge), &flow.edges[edge]);
    let is_conditional =
        matches!(flow.nodes[source].kind, Kind::Choice {} | Kind::Inclusive {}) && graph.outgoing(source).len() > 1;
    match edge.on {
        _ if edge.when.is_some() => Some(Size { width: 200, height: 40 }),
        Some(_) => Some(Size { width: 104, height: 24 }),
        None if is_conditional || !edge.label.is_empty() => Some(Size { width: 136, height: 40 }),
        None => None,
    }
}
