//! One finding of the checker.

use serde::{Deserialize, Serialize};

use crate::flow::Node;
use crate::ids::{FieldKey, NodeId};
use crate::phrase;
use crate::text::Text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Problem {
    pub severity: Severity,
    pub code: Code,
    /// Where it is. The first is the best place to show it.
    #[serde(default)]
    pub nodes: Vec<NodeId>,
    #[serde(default)]
    pub field: Option<FieldKey>,
    pub message: Text,
    /// The nodes that a case passes, from the start, to come to the fault.
    #[serde(default)]
    pub run: Vec<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// The flow cannot be published.
    Error,
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "openapi", schema(as = ProblemCode))]
pub enum Code {
    TooLarge,
    /// The flow's key, name, serial prefix or exceptions.
    Settings,
    Form,
    Expression,
    Start,
    NodeId,
    /// Links that a node lacks or must not have.
    Links,
    /// The default branch of a condition.
    Default,
    /// A step's own settings.
    Step,
    Assignees,
    Todo,
    Unreachable,
    /// A case can come to a state from which it cannot end.
    Stuck,
    /// A link can hold two tokens, so that what follows runs twice.
    Doubled,
    GatewayLoop,
    /// The search for faults ran out of its budget.
    TooTangled,
    EditAfterApproval,
    /// A person, role, department, attribute or table that the company does not have.
    Unknown,
    /// A rule that will find nobody to ask.
    Nobody,
}

impl Problem {
    pub fn error(code: Code, message: Text) -> Self {
        Self { severity: Severity::Error, code, nodes: Vec::new(), field: None, message, run: Vec::new() }
    }

    pub fn warning(code: Code, message: Text) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Places the problem at a node, and starts its message with the node's name.
    pub fn at(mut self, node: &Node) -> Self {
        self.message = phrase!("“{name}”: {cause}", "“{name}”：{cause}", name = node.title(), cause = self.message);
        self.nodes.insert(0, node.id.clone());
        self
    }

    pub fn with<'a>(mut self, nodes: impl IntoIterator<Item = &'a Node>) -> Self {
        self.nodes.extend(nodes.into_iter().map(|node| node.id.clone()));
        self
    }

    pub fn about(self, field: &FieldKey) -> Self {
        Self { field: Some(field.clone()), ..self }
    }
}
