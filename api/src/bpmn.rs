//! BPMN to and from a flow. Neither request saves anything.
//!
//! | Request | Body | Answer |
//! |---|---|---|
//! | `POST /bpmn/import?pool=` | a BPMN file | [`BpmnImport`] |
//! | `POST /bpmn/export` | `Flow` | [`BpmnExport`] |

use baton_engine::flow::Flow;
use baton_engine::ids::{RoleKey, Username};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct PoolQuery {
    /// A pool's name or process id. Without it, the largest.
    pub pool: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BpmnImport {
    /// What cannot run is in its nodes' `todo`.
    pub flow: Flow,
    /// What was changed or left out.
    pub notes: Vec<String>,
    pub pools: Vec<BpmnPool>,
    /// The id of the pool that was read.
    pub pool: String,
    /// Roles that the flow asks and the company lacks.
    pub unknown_roles: Vec<UnknownRole>,
    pub unknown_users: Vec<Username>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BpmnPool {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct UnknownRole {
    pub key: RoleKey,
    /// A role of the company whose key or name differs only in spelling.
    pub likely: Option<RoleKey>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BpmnExport {
    pub xml: String,
    /// What only Baton will act on.
    pub notes: Vec<String>,
}
