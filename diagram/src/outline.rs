//! A flow read as steps in a row and branches side by side, where it can be read that way.

use baton_engine::flow::{EdgeIx, Flow, Graph, Kind, NodeIx};

/// Deeper nesting is left to the layered layout, which needs no stack for it.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug)]
pub struct Outline {
    pub items: Vec<Item>,
    /// Edges that go round the side: loops, and outcomes that lead to a node which has its place already.
    pub detours: Vec<EdgeIx>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub node: NodeIx,
    pub next: Next,
}

#[derive(Clone, Debug)]
pub enum Next {
    Nothing,
    Edge(EdgeIx),
    Branches(Vec<Branch>),
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub edge: EdgeIx,
    pub items: Vec<Item>,
    /// Where it meets the other branches. Nowhere, if it ends by itself.
    pub meets: Option<NodeIx>,
}

/// So many of a node's incoming edges have been followed.
type Arrival = Option<(NodeIx, usize)>;

struct Reader<'a> {
    flow: &'a Flow,
    graph: &'a Graph,
    is_detour: Vec<bool>,
    placed: usize,
}

impl Outline {
    pub fn of(flow: &Flow, graph: &Graph) -> Option<Self> {
        let start = flow.nodes.iter().position(|node| matches!(node.kind, Kind::Start(_)))?;
        let mut reader = Reader { flow, graph, is_detour: detours(flow, graph, start), placed: 0 };
        let (items, left_over) = reader.row(Some((start, 0)), 0)?;
        let detours = (0..flow.edges.len()).filter(|&edge| reader.is_detour[edge]).collect();
        (left_over.is_none() && reader.placed == flow.nodes.len()).then_some(Self { items, detours })
    }

    /// The branches that open at a node.
    pub fn branches(&self, node: NodeIx) -> &[Branch] {
        let mut pending: Vec<&Item> = self.items.iter().collect();
        while let Some(item) = pending.pop() {
            if item.node == node {
                return item.branches();
            }
            pending.extend(item.branches().iter().flat_map(|branch| &branch.items));
        }
        &[]
    }
}

impl Item {
    pub fn branches(&self) -> &[Branch] {
        match &self.next {
            Next::Branches(branches) => branches,
            _ => &[],
        }
    }
}

impl Branch {
    /// Its nodes, at any depth.
    pub fn nodes(&self) -> Vec<NodeIx> {
        let within = |item: &Item| item.branches().iter().flat_map(Self::nodes).chain([item.node]).collect::<Vec<_>>();
        self.items.iter().flat_map(within).collect()
    }
}

impl Reader<'_> {
    /// Reads on until a node that waits for edges from elsewhere.
    fn row(&mut self, mut arrival: Arrival, depth: usize) -> Option<(Vec<Item>, Arrival)> {
        let mut items = Vec::new();
        while let Some((node, arrived)) = arrival
            && arrived == self.forward(self.graph.incoming(node)).len()
        {
            self.placed += 1;
            let next;
            (next, arrival) = match self.forward(self.graph.outgoing(node))[..] {
                [] => (Next::Nothing, None),
                [edge] => (Next::Edge(edge), Some((self.graph.target(edge), 1))),
                ref edges if depth < MAX_DEPTH => self.branches(edges, depth + 1)?,
                _ => return None,
            };
            items.push(Item { node, next });
        }
        Some((items, arrival))
    }

    fn branches(&mut self, edges: &[EdgeIx], depth: usize) -> Option<(Next, Arrival)> {
        let (mut branches, mut together) = (Vec::new(), None);
        for &edge in edges {
            let (items, arrival) = self.row(Some((self.graph.target(edge), 1)), depth)?;
            together = match (together, arrival) {
                (Some((node, so_far)), Some((same, more))) if node == same => Some((node, so_far + more)),
                (Some(_), Some(_)) => return None,
                _ => together.or(arrival),
            };
            branches.push(Branch { edge, items, meets: arrival.map(|(node, _)| node) });
        }
        branches.sort_by_key(|branch| self.flow.edges[branch.edge].on.is_some());
        Some((Next::Branches(branches), together))
    }

    fn forward(&self, edges: &[EdgeIx]) -> Vec<EdgeIx> {
        edges.iter().copied().filter(|&edge| !self.is_detour[edge]).collect()
    }
}

/// Walks the plain edges depth first, and then each path that an outcome opens. An edge is a detour if it
/// closes a loop, or leads into what an earlier walk has placed.
fn detours(flow: &Flow, graph: &Graph, start: NodeIx) -> Vec<bool> {
    let mut is_detour = vec![false; flow.edges.len()];
    let (mut walk_of, mut on_path) = (vec![None; flow.nodes.len()], vec![false; flow.nodes.len()]);
    let mut walks: Vec<(Option<EdgeIx>, NodeIx)> = vec![(None, start)];
    while let Some((opened_by, first)) = walks.pop() {
        if let Some(edge) = opened_by.filter(|_| walk_of[first].is_some()) {
            is_detour[edge] = true;
            continue;
        }
        let mut path = vec![(first, graph.outgoing(first).iter())];
        (walk_of[first], on_path[first]) = (Some(first), true);
        while let Some((node, edges)) = path.last_mut() {
            let Some(&edge) = edges.next() else {
                on_path[*node] = false;
                path.pop();
                continue;
            };
            let target = graph.target(edge);
            match walk_of[target] {
                _ if flow.edges[edge].on.is_some() => walks.push((Some(edge), target)),
                Some(walk) => is_detour[edge] = on_path[target] || walk != first,
                None => {
                    (walk_of[target], on_path[target]) = (Some(first), true);
                    path.push((target, graph.outgoing(target).iter()));
                }
            }
        }
    }
    is_detour
}
