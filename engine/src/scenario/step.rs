//! One line of a scenario.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::case::{Request, Status};
use crate::ids::{FieldKey, NodeId, Username};
use crate::is_default;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ScenarioStep))]
pub struct Step {
    /// `admin`, unless the company has such a person, is a case manager with every permission.
    pub by: Username,
    /// An action of the API, or `start`, `view`, `find`, `set-user`, `complete` or `expire`.
    pub action: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: Option<NodeId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: Option<Then>,
    /// Acts on the first item that the person had at `step`, as a page left open would.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stale: bool,
    /// What the action takes, as in the API; `sees` for `view`, `in` for `find`, `user` and `set` for `set-user`.
    #[serde(flatten)]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub arguments: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged, expecting = "who has what pending, a status, or \"refused\"")]
pub enum Then {
    /// The case is running, and exactly these people have it pending, in order of username.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    Pending(BTreeMap<NodeId, Vec<Username>>),
    Status(Status),
    Refused(Refused),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Refused {
    Refused,
}

pub(super) type Sees = Option<Vec<FieldKey>>;

impl Step {
    /// The step that repeats a request. `step` is the node of the request's item, if it has one.
    pub fn record(by: Username, request: &Request, step: Option<NodeId>, then: Then) -> Self {
        let mut arguments = match serde_json::to_value(request) {
            Ok(Value::Object(arguments)) => arguments,
            _ => Map::new(),
        };
        let mut take = |key| arguments.remove(key).and_then(|value| value.as_str().map(str::to_owned));
        let (action, named_step) = (take("action").unwrap_or_default(), take("step").map(NodeId::from));
        arguments.retain(|key, _| key != "item" && key != "revision");
        Self { by, action, step: named_step.or(step), then: Some(then), stale: false, arguments }
    }
}

impl std::fmt::Display for Step {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.by, self.action)?;
        self.step.iter().try_for_each(|step| write!(formatter, " {step}"))
    }
}
