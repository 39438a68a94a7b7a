//! A flow seen only as routing, in a form that can be shrunk. Places keep the positions of their nodes.

use crate::flow::{EdgeIx, End, Flow, Graph, Kind, NodeIx};

pub struct Net {
    pub places: Vec<Place>,
    /// A link keeps the position of the last edge on its way.
    pub links: Vec<Link>,
    pub start: NodeIx,
    trails: Vec<(Trail, Trail)>,
}

pub struct Place {
    pub role: Role,
    pub incoming: Vec<EdgeIx>,
    pub outgoing: Vec<EdgeIx>,
    /// Once it fires, the case can go on to a terminating end that has been shrunk away.
    pub escapes: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Fires for each token and sends one: a step, a choice or a race.
    One,
    All,
    Some,
    /// An end. Since it may be delayed for any time, the search leaves its tokens where they are.
    End,
    Terminate,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub from: NodeIx,
    pub to: NodeIx,
    /// It leaves an inclusive split, and is taken only alone.
    pub is_default: bool,
    pub trail: Trail,
}

/// The nodes that were shrunk into a link, in an order in which a case can pass them.
#[derive(Clone, Copy)]
pub enum Trail {
    Empty,
    Node(NodeIx),
    Pair(usize),
}

impl Net {
    pub fn new(flow: &Flow, graph: &Graph, start: NodeIx) -> Self {
        let roles: Vec<_> = (flow.nodes.iter())
            .map(|node| match node.kind {
                Kind::Parallel {} => Role::All,
                Kind::Inclusive {} => Role::Some,
                Kind::End(End { terminate: true, .. }) => Role::Terminate,
                Kind::End(_) => Role::End,
                _ => Role::One,
            })
            .collect();
        let place = |&role| Place { role, incoming: Vec::new(), outgoing: Vec::new(), escapes: false };
        let mut places: Vec<_> = roles.iter().map(place).collect();
        // Ends of one kind are all alike, so that links to them can be merged.
        let [end, terminate] = [Role::End, Role::Terminate].map(|end| roles.iter().position(|&role| role == end));
        let is_bare = |edge: EdgeIx| flow.edges[edge].when.is_none();
        let links = (0..flow.edges.len()).map(|edge| {
            let (from, to) = (graph.source(edge), graph.target(edge));
            let to = [end, terminate].into_iter().flatten().find(|&first| roles[first] == roles[to]).unwrap_or(to);
            places[from].outgoing.push(edge);
            places[to].incoming.push(edge);
            // A draft may not have its conditions yet.
            let is_only_bare = || graph.outgoing(from).iter().all(|&other| is_bare(other) == (other == edge));
            Link { from, to, is_default: roles[from] == Role::Some && is_only_bare(), trail: Trail::Empty }
        });
        let links = links.collect();
        Self { places, links, start, trails: Vec::new() }
    }

    /// How a place takes tokens. With one way in, every role takes them alike.
    pub fn join(&self, at: NodeIx) -> Role {
        match self.places[at].role {
            Role::All | Role::Some if self.places[at].incoming.len() < 2 => Role::One,
            role => role,
        }
    }

    /// How a place sends tokens.
    pub fn split(&self, at: NodeIx) -> Role {
        let Place { role, outgoing, .. } = &self.places[at];
        match (role, &outgoing[..]) {
            (Role::All | Role::Some, [_]) => Role::One,
            (Role::Some, [a, b]) if self.links[*a].is_default || self.links[*b].is_default => Role::One,
            _ => *role,
        }
    }

    pub fn chain(&mut self, trails: impl IntoIterator<Item = Trail>) -> Trail {
        trails.into_iter().fold(Trail::Empty, |first, second| match (first, second) {
            (Trail::Empty, only) | (only, Trail::Empty) => only,
            pair => {
                self.trails.push(pair);
                Trail::Pair(self.trails.len() - 1)
            }
        })
    }

    pub fn nodes_on(&self, link: EdgeIx) -> Vec<NodeIx> {
        let (mut nodes, mut pending) = (Vec::new(), vec![self.links[link].trail]);
        while let Some(trail) = pending.pop() {
            match trail {
                Trail::Empty => {}
                Trail::Node(node) => nodes.push(node),
                Trail::Pair(at) => pending.extend([self.trails[at].1, self.trails[at].0]),
            }
        }
        nodes
    }

    pub fn remove(&mut self, link: EdgeIx) {
        let Link { from, to, .. } = self.links[link];
        self.places[from].outgoing.retain(|&other| other != link);
        self.places[to].incoming.retain(|&other| other != link);
    }
}
