//! A part of a flow with one way in and one way out, which can be moved, copied and pasted.

use std::collections::{HashMap, HashSet};

use baton_engine::flow::{Edge, EdgeIx, Flow, Kind, Node, Who};
use baton_engine::form::Field;
use baton_engine::ids::NodeId;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::edit::Structure;
use crate::reads::{fields_read, with_sources};
use crate::{Edit, Refusal, takes_steps};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    first: NodeId,
    last: NodeId,
    /// The fields that it reads, for a flow that lacks them.
    fields: Vec<Field>,
}

pub(crate) struct Isolated {
    nodes: HashSet<NodeId>,
    /// The one edge into it, and the one out.
    pub ends: (EdgeIx, EdgeIx),
}

impl Piece {
    pub fn copy(flow: &Flow, ids: &[NodeId]) -> Result<Self, Refusal> {
        let mut edit = Edit { flow: flow.clone(), rng: Rng::with_seed(0) };
        let Isolated { nodes: inside, ends: (entering, leaving) } = edit.isolate(ids)?;
        let Flow { mut nodes, mut edges, .. } = edit.flow;
        let (first, last) = (edges[entering].to.clone(), edges[leaving].from.clone());
        // The way out is drawn anew where the piece is pasted, and can carry no condition there.
        if edges[leaving].when.is_some() {
            return Err(Refusal::NotABlock);
        }
        nodes.retain(|node| inside.contains(&node.id));
        edges.retain(|edge| inside.contains(&edge.from) && inside.contains(&edge.to));
        let read = with_sources(flow, fields_read(&nodes, &edges));
        let fields = flow.form.iter().filter(|field| read.contains(&field.key)).cloned().collect();
        Ok(Self { nodes, edges, first, last, fields })
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }
}

impl From<Node> for Piece {
    fn from(node: Node) -> Self {
        Self { first: node.id.clone(), last: node.id.clone(), nodes: vec![node], edges: vec![], fields: vec![] }
    }
}

impl Edit {
    /// Puts a copy on a link, and gives its first node.
    pub fn paste(&mut self, edge: EdgeIx, piece: &Piece) -> Result<NodeId, Refusal> {
        if !takes_steps(&self.flow, edge) {
            return Err(Refusal::NotHere);
        }
        let has_siblings = self.has_siblings_after(&self.flow.edges[edge].from)?;
        let missing = piece.fields.iter().filter(|field| !self.flow.form.iter().any(|own| own.key == field.key));
        self.flow.form.extend(missing.cloned().collect::<Vec<_>>());
        let ids: HashMap<_, _> = piece.nodes.iter().map(|node| (node.id.clone(), self.new_id(&node.kind))).collect();
        let renamed = |id: &NodeId| ids.get(id).unwrap_or(id).clone();
        self.making_room(edge, |edit| {
            for node in &piece.nodes {
                let mut node = Node { id: renamed(&node.id), position: None, locked: false, ..node.clone() };
                end_siblings_too(&mut node, has_siblings);
                let (rules, rights) = match &mut node.kind {
                    Kind::Task(task) => {
                        task.not.retain(|other| ids.contains_key(other) || edit.flow.node(other).is_some());
                        task.not = task.not.iter().map(renamed).collect();
                        (&mut task.assignees, &mut task.fields)
                    }
                    Kind::Notice(notice) => (&mut notice.assignees, &mut notice.fields),
                    _ => (&mut Vec::new(), &mut Default::default()),
                };
                rights.retain(|key, _| edit.flow.form.iter().any(|field| field.key == *key));
                for rule in rules {
                    if let Who::Handler(step) = &mut rule.who {
                        *step = renamed(step);
                    }
                }
                edit.flow.nodes.push(node);
            }
            let copied = |it: &Edge| Edge { from: renamed(&it.from), to: renamed(&it.to), bends: vec![], ..it.clone() };
            edit.flow.edges.extend(piece.edges.iter().map(copied));
            let next = edit.redirect(edge, &renamed(&piece.first));
            edit.link(&renamed(&piece.last), &next);
            Ok(renamed(&piece.first))
        })
    }

    /// Moves steps or a block onto another link, and closes the gap.
    pub fn move_to(&mut self, ids: &[NodeId], edge: EdgeIx) -> Result<(), Refusal> {
        let before = self.flow.clone();
        let Isolated { nodes, ends: (entering, leaving) } = self.isolate(ids)?;
        if edge == entering || edge == leaving {
            self.flow = before;
            return Ok(());
        }
        if nodes.contains(&self.edge(edge)?.from) {
            return Err(Refusal::IntoItself);
        }
        if !takes_steps(&self.flow, edge) || !takes_steps(&self.flow, entering) {
            return Err(Refusal::NotHere);
        }
        let has_siblings = self.has_siblings_after(&self.flow.edges[edge].from)?;
        let moved = self.flow.nodes.iter_mut().filter(|node| nodes.contains(&node.id));
        moved.for_each(|node| end_siblings_too(node, has_siblings));
        self.making_room(edge, |edit| {
            edit.flow.nodes.iter_mut().filter(|node| nodes.contains(&node.id)).for_each(|node| node.position = None);
            edit.flow.edges.iter_mut().filter(|link| nodes.contains(&link.from)).for_each(|link| link.bends.clear());
            let first = edit.redirect(entering, &edit.flow.edges[leaving].to.clone());
            let next = edit.redirect(edge, &first);
            edit.redirect(leaving, &next);
            Ok(())
        })
    }

    /// Widens a selection to whole blocks, and adds the merges that give it one edge in and one out.
    pub(crate) fn isolate(&mut self, ids: &[NodeId]) -> Result<Isolated, Refusal> {
        let mut nodes = blocks(&self.flow, ids)?;
        let is_entering = |edge: &Edge| !nodes.contains(&edge.from) && nodes.contains(&edge.to);
        let mut entering = self.edges_where(|edge| is_entering(edge) && edge.on.is_none());
        if entering.is_empty() {
            entering = self.edges_where(is_entering);
        }
        let leaving = self.edges_where(|it| nodes.contains(&it.from) && !nodes.contains(&it.to) && it.on.is_none());
        let agree =
            |edges: &[EdgeIx]| edges.windows(2).all(|two| self.flow.edges[two[0]].to == self.flow.edges[two[1]].to);
        if !agree(&entering) || !agree(&leaving) {
            return Err(Refusal::NotABlock);
        }
        let ends = self.gather(&entering).zip(self.gather(&leaving)).ok_or(Refusal::NotABlock)?;
        nodes.insert(self.flow.edges[ends.1].from.clone());
        Ok(Isolated { nodes, ends })
    }
}

fn end_siblings_too(node: &mut Node, has_siblings: bool) {
    if let Kind::End(end) = &mut node.kind {
        end.terminate |= has_siblings;
    }
}

/// The nodes, with each gateway's branches and own merge, and each step's own paths for its outcomes.
fn blocks(flow: &Flow, ids: &[NodeId]) -> Result<HashSet<NodeId>, Refusal> {
    let structure = Structure::of(flow)?;
    let graph = &structure.graph;
    let chosen = ids.iter().map(|id| structure.find(id)).collect::<Result<Vec<_>, _>>()?;
    let mut nodes: HashSet<_> = chosen.iter().copied().collect();
    for &node in &chosen {
        let branches = structure.outline.as_ref().map_or(&[][..], |outline| outline.branches(node));
        let is_step = flow.nodes[node].kind.is_step();
        let own = branches.iter().filter(|branch| !is_step || flow.edges[branch.edge].on.is_some());
        nodes.extend(own.flat_map(|branch| branch.nodes()));
        let is_own = |&merge: &usize| {
            let from_inside = graph.incoming(merge).iter().all(|&edge| nodes.contains(&graph.source(edge)));
            !is_step && flow.nodes[merge].kind.is_gateway() && graph.outgoing(merge).len() == 1 && from_inside
        };
        nodes.extend(structure.meeting(node).filter(is_own));
    }
    let is_lone_merge = |&node: &usize| {
        let from_outside = graph.incoming(node).iter().filter(|&&edge| !nodes.contains(&graph.source(edge))).count();
        flow.nodes[node].kind.is_gateway() && graph.outgoing(node).len() == 1 && from_outside > 1
    };
    if chosen.iter().any(is_lone_merge) {
        return Err(Refusal::NotABlock);
    }
    Ok(nodes.into_iter().map(|node| flow.nodes[node].id.clone()).collect())
}
