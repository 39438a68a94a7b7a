//! Adding, ordering and redirecting the links that leave a node.

use baton_engine::flow::{EdgeIx, Kind, On};
use baton_engine::ids::NodeId;

use crate::edit::Structure;
use crate::{Addition, Edit, Refusal};

/// Where a step's outcome leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Path {
    /// No edge: the engine's own answer to that outcome holds.
    None,
    /// To a new end, so that steps can be put before it.
    Own,
    To(NodeId),
}

impl Edit {
    /// Adds a branch, before the default if there is one.
    pub fn add_branch(&mut self, split: &NodeId) -> Result<EdgeIx, Refusal> {
        let structure = Structure::of(&self.flow)?;
        let meeting = structure.meeting(structure.find(split)?).map(|node| self.flow.nodes[node].id.clone());
        let target = meeting.map_or_else(|| self.add_end(split), Ok)?;
        let edge = self.branch_to(split, &target);
        self.place_beside(split);
        Ok(self.settle_condition(edge))
    }

    /// Swaps a branch with the one before or after it, and gives its new place. Conditions are tried in order.
    pub fn shift_branch(&mut self, edge: EdgeIx, by: isize) -> Result<EdgeIx, Refusal> {
        let from = self.edge(edge)?.from.clone();
        let siblings = self.edges_where(|other| other.from == from);
        let place = siblings.iter().position(|&other| other == edge).and_then(|nth| nth.checked_add_signed(by));
        let other = place.and_then(|nth| siblings.get(nth).copied()).unwrap_or(edge);
        self.flow.edges.swap(edge, other);
        Ok(other)
    }

    /// Makes a gateway, and the merge that is its own, another kind. Conditions stay where they still apply.
    pub fn change_branching(&mut self, split: &NodeId, kind: Kind) -> Result<(), Refusal> {
        let structure = Structure::of(&self.flow)?;
        let node = structure.find(split)?;
        if structure.meeting(node).is_some() {
            let (_, leaving) = self.isolate(std::slice::from_ref(split))?.ends;
            let merge = self.flow.edges[leaving].from.clone();
            self.node(&merge).into_iter().filter(|it| it.kind.is_gateway()).for_each(|it| it.kind = kind.clone());
        }
        let (edges, is_parallel) = (self.edges_where(|edge| edge.from == *split), kind == Kind::Parallel {});
        let was_parallel = std::mem::replace(&mut self.node(split)?.kind, kind) == Kind::Parallel {};
        for (nth, &edge) in edges.iter().enumerate().filter(|_| is_parallel != was_parallel) {
            self.flow.edges[edge].when = (was_parallel && nth + 1 < edges.len()).then(String::new);
        }
        Ok(())
    }

    pub fn set_path(&mut self, step: &NodeId, on: On, path: Path) -> Result<(), Refusal> {
        let before = self.flow.clone();
        let target = match path {
            Path::None => None,
            Path::Own => Some(self.add_end(step)?),
            Path::To(target) => Some(target),
        };
        self.flow.edges.retain(|edge| !(edge.from == *step && edge.on == Some(on) && edge.code.is_none()));
        if let Some(target) = target {
            let edge = self.link(step, &target);
            self.flow.edges[edge].on = Some(on);
        }
        self.place_beside(step);
        self.heal(&before);
        Ok(())
    }

    /// Draws a link. From a step that leads on already, it is the way that a rejection or an error takes.
    pub fn connect(&mut self, from: &NodeId, to: &NodeId) -> Result<EdgeIx, Refusal> {
        self.check_direction(from, to)?;
        let leads_on = !self.edges_where(|edge| edge.from == *from && edge.on.is_none()).is_empty();
        let on = match &self.node(from)?.kind {
            Kind::Task(task) if leads_on && !task.work => Some(On::Reject),
            Kind::Service(_) if leads_on => Some(On::Error),
            _ => None,
        };
        let edge = self.link(from, to);
        self.flow.edges[edge].on = on;
        Ok(if leads_on { self.settle_condition(edge) } else { edge })
    }

    /// Gives a link other ends. It keeps its condition and outcome where the new source can have them.
    pub fn reconnect(&mut self, edge: EdgeIx, from: &NodeId, to: &NodeId) -> Result<(), Refusal> {
        self.check_direction(from, to)?;
        let source = self.node(from)?.kind.clone();
        let link = self.edge(edge)?;
        link.from = from.clone();
        link.when = link.when.take().filter(|_| is_conditional(&source));
        link.on = link.on.filter(|_| source.is_step());
        self.redirect(edge, to);
        Ok(())
    }

    /// A link from `split`, by way of a new contender if it is a race.
    pub(crate) fn branch_to(&mut self, split: &NodeId, target: &NodeId) -> EdgeIx {
        if self.flow.node(split).is_some_and(|node| node.kind == Kind::Race {}) {
            let wait = self.add_named(Addition::Wait.kind());
            self.link(&wait, target);
            return self.link(split, &wait);
        }
        self.link(split, target)
    }

    /// Gives the newest edge a blank condition and a place before the default, if its source has one.
    fn settle_condition(&mut self, edge: EdgeIx) -> EdgeIx {
        let from = self.flow.edges[edge].from.clone();
        let default = self.edges_where(|other| other.from == from && other.when.is_none())[0];
        if default == edge || !self.flow.node(&from).is_some_and(|node| is_conditional(&node.kind)) {
            return edge;
        }
        self.flow.edges[edge].when = Some(String::new());
        self.flow.edges[default..=edge].rotate_right(1);
        default
    }

    fn check_direction(&mut self, from: &NodeId, to: &NodeId) -> Result<(), Refusal> {
        let is_wrong = matches!(self.node(from)?.kind, Kind::End(_)) || matches!(self.node(to)?.kind, Kind::Start(_));
        if is_wrong { Err(Refusal::Direction) } else { Ok(()) }
    }
}

pub(crate) fn is_conditional(kind: &Kind) -> bool {
    matches!(kind, Kind::Choice {} | Kind::Inclusive {})
}
