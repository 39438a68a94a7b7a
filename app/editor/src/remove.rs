//! Deleting, and healing the gap.

use std::collections::{HashMap, HashSet};

use baton_engine::flow::{EdgeIx, Flow, Graph, Kind};
use baton_engine::ids::NodeId;

use crate::branches::is_conditional;
use crate::edit::Structure;
use crate::{Edit, Refusal};

impl Edit {
    /// Deletes nodes. A gateway takes its branches and its merge with it.
    pub fn delete(&mut self, ids: &[NodeId]) -> Result<(), Refusal> {
        let mut refusal = None;
        let count = self.flow.nodes.len();
        for id in ids {
            if self.flow.node(id).is_some() {
                refusal = self.delete_one(id).err().or(refusal);
            }
        }
        // A box drawn round many nodes catches the start and merges too, which is no reason to refuse.
        refusal.filter(|_| self.flow.nodes.len() == count).map_or(Ok(()), Err)
    }

    /// Deletes a branch with its steps. In a flow that is arranged by hand, any link can go by itself.
    pub fn delete_link(&mut self, edge: EdgeIx) -> Result<(), Refusal> {
        let (link, before) = (self.edge(edge)?.clone(), self.flow.clone());
        let structure = Structure::of(&before)?;
        let others = structure.graph.outgoing(structure.graph.source(edge)).iter().filter(|&&other| other != edge);
        let mut ways_on = others.filter(|&&other| before.edges[other].on.is_none() && !structure.is_detour(other));
        if !self.is_by_hand() && link.on.is_none() && ways_on.next().is_none() {
            return Err(Refusal::OnlyWayOn);
        }
        self.flow.edges.remove(edge);
        if !self.is_by_hand() {
            self.heal(&before);
        }
        Ok(())
    }

    fn delete_one(&mut self, id: &NodeId) -> Result<(), Refusal> {
        let before = self.flow.clone();
        let structure = Structure::of(&before)?;
        let node = structure.find(id)?;
        let (incoming, outgoing) = (structure.graph.incoming(node), structure.graph.outgoing(node));
        let kind = &before.nodes[node].kind;
        let is_nested = structure.outline.is_some();
        match kind {
            Kind::Start(_) if before.nodes.iter().filter(|it| matches!(it.kind, Kind::Start(_))).count() == 1 => {
                return Err(Refusal::Start);
            }
            Kind::End(_) if is_nested => self.reopen_branch(&structure, incoming)?,
            _ if !kind.is_step() && is_nested && outgoing.len() > 1 => {
                // What is left is one empty branch, or the way on where there is no merge.
                let last = outgoing.iter().rfind(|&&edge| !structure.is_detour(edge));
                let onward = structure.meeting(node).or(last.map(|&edge| structure.graph.target(edge)));
                self.flow.edges.retain(|edge| edge.from != *id);
                self.link(id, &before.nodes[onward.ok_or(Refusal::OnlyWayOn)?].id);
                self.node(id).into_iter().filter(|it| !it.kind.is_gateway()).for_each(|it| it.kind = Kind::Choice {});
            }
            _ if kind.is_gateway() && is_nested && incoming.len() > 1 => return Err(Refusal::Merge),
            Kind::Wait(_)
                if incoming.iter().any(|&it| before.nodes[structure.graph.source(it)].kind == Kind::Race {}) =>
            {
                return self.delete_link(incoming[0]).map(|()| self.remove(&[id.clone()].into()));
            }
            _ => match self.isolate(std::slice::from_ref(id)) {
                Ok(isolated) => {
                    let onward = self.flow.edges[isolated.ends.1].to.clone();
                    self.redirect(isolated.ends.0, &onward);
                    self.remove(&[id.clone()].into());
                }
                Err(_) => {
                    self.remove(&[id.clone()].into());
                    return Ok(());
                }
            },
        }
        self.heal(&before);
        Ok(())
    }

    /// Takes the end off a path: an outcome loses its edge, and a branch joins its siblings again.
    fn reopen_branch(&mut self, structure: &Structure, incoming: &[EdgeIx]) -> Result<(), Refusal> {
        let [edge] = *incoming else { return Err(Refusal::LastEnd) };
        if self.flow.edges[edge].on.is_some() {
            self.flow.edges.remove(edge);
            return Ok(());
        }
        let mut opening = edge;
        while structure.graph.outgoing(structure.graph.source(opening)).len() == 1 {
            let [earlier] = *structure.graph.incoming(structure.graph.source(opening)) else { break };
            opening = earlier;
        }
        let split = structure.graph.source(opening);
        let meeting = structure.meeting(split).filter(|_| self.flow.nodes[split].kind == Kind::Choice {});
        let meeting =
            meeting.filter(|&node| !matches!(self.flow.nodes[node].kind, Kind::Parallel {} | Kind::Inclusive {}));
        let meeting = self.flow.nodes[meeting.ok_or(Refusal::LastEnd)?].id.clone();
        self.redirect(edge, &meeting);
        Ok(())
    }

    /// Clears up after links were removed from `before`: what can no longer be reached goes, a condition
    /// keeps a default, and a gateway with nothing left to part or merge goes too.
    pub(crate) fn heal(&mut self, before: &Flow) {
        self.remove(&reached(before).difference(&reached(&self.flow)).cloned().collect());
        let (had, has) = (degrees(before), degrees(&self.flow));
        let gateways = self.flow.nodes.iter().filter(|node| node.kind.is_gateway() || node.kind == Kind::Race {});
        let touched = gateways.filter(|node| had.get(&node.id).is_some_and(|had| has.get(&node.id) != Some(had)));
        for gateway in touched.cloned().collect::<Vec<_>>() {
            let outgoing = self.edges_where(|edge| edge.from == gateway.id);
            if let Some(&last) = outgoing.last()
                && is_conditional(&gateway.kind)
                && outgoing.iter().all(|&edge| self.flow.edges[edge].when.is_some())
            {
                self.flow.edges[last].when = None;
            }
            if let ([into], [out]) = (&self.edges_where(|edge| edge.to == gateway.id)[..], &outgoing[..]) {
                self.redirect(*into, &self.flow.edges[*out].to.clone());
                self.remove(&[gateway.id].into());
            }
        }
    }

    fn remove(&mut self, ids: &HashSet<NodeId>) {
        self.flow.nodes.retain(|node| !ids.contains(&node.id));
        self.flow.edges.retain(|edge| !ids.contains(&edge.from) && !ids.contains(&edge.to));
        for node in &mut self.flow.nodes {
            if let Kind::Task(task) = &mut node.kind {
                task.not.retain(|other| !ids.contains(other));
            }
        }
    }
}

fn reached(flow: &Flow) -> HashSet<NodeId> {
    let Ok(graph) = Graph::new(flow) else { return HashSet::new() };
    let starts = (0..flow.nodes.len()).filter(|&node| matches!(flow.nodes[node].kind, Kind::Start(_)));
    starts.flat_map(|start| graph.after(start).into_ones()).map(|node| flow.nodes[node].id.clone()).collect()
}

/// How many links lead into and out of each node.
fn degrees(flow: &Flow) -> HashMap<NodeId, (usize, usize)> {
    let mut degrees = HashMap::<_, (usize, usize)>::new();
    for edge in &flow.edges {
        degrees.entry(edge.to.clone()).or_default().0 += 1;
        degrees.entry(edge.from.clone()).or_default().1 += 1;
    }
    degrees
}
