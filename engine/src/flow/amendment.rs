//! Changes that a case manager makes to one running case, which then migrates to a version of its own.

use serde::{Deserialize, Serialize};

use super::{Edge, Flow, Kind, Node, Rule, Task};
use crate::ids::NodeId;
use crate::text::Text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Amendment {
    /// A new task, on every way into a step or an end. It shows the fields that the step shows.
    Insert { before: NodeId, name: Text, assignees: Vec<Rule> },
    /// Other people for a task that has not opened yet.
    Assign { step: NodeId, assignees: Vec<Rule> },
}

impl Amendment {
    /// Gives nothing if the flow has no node of the right kind by that id.
    pub fn apply(&self, flow: &Flow) -> Option<Flow> {
        let mut flow = flow.clone();
        match self {
            Self::Assign { step, assignees } => {
                let Kind::Task(task) = &mut flow.nodes.iter_mut().find(|node| node.id == *step)?.kind else {
                    return None;
                };
                task.assignees = assignees.clone();
            }
            Self::Insert { before, name, assignees } => {
                let next = flow.node(before).filter(|node| node.kind.is_step() || matches!(node.kind, Kind::End(_)))?;
                let mut fields = next.task().map(|task| task.fields.clone()).unwrap_or_default();
                fields.values_mut().for_each(|right| *right = (*right).min(super::Right::Read));
                let id = (1..).map(|n| NodeId::from(format!("inserted_{n}"))).find(|id| flow.node(id).is_none())?;
                let task = Task { assignees: assignees.clone(), fields, ..Task::default() };
                flow.nodes.push(Node { name: name.clone(), ..Node::new(id.clone(), Kind::Task(task)) });
                flow.edges.iter_mut().filter(|edge| edge.to == *before).for_each(|edge| edge.to = id.clone());
                flow.edges.push(Edge { from: id, to: before.clone(), ..Edge::default() });
                // There is no room for it in an arrangement made by hand.
                flow.nodes.iter_mut().for_each(|node| node.position = None);
                flow.edges.iter_mut().for_each(|edge| edge.bends.clear());
            }
        }
        Some(flow)
    }
}
