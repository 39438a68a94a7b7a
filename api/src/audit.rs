//! The log of sign-ins and of changes.

use baton_engine::ids::Username;
use baton_engine::is_default;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::sheet::Format;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AuditEntry {
    pub id: String,
    pub at: Timestamp,
    /// None for the server itself, and for a stranger who fails to sign in.
    pub actor: Option<Username>,
    pub address: Option<String>,
    /// Such as `person.changed`.
    pub action: String,
    /// The key of what was changed.
    pub subject: String,
    pub before: Value,
    pub after: Value,
}

/// Newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AuditPage {
    pub items: Vec<AuditEntry>,
    pub next: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct AuditQuery {
    /// Part of the action, the subject, the address, or what was before or after.
    #[serde(default, skip_serializing_if = "is_default")]
    pub q: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actor: Option<Username>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<Timestamp>,
    /// The `next` of the page before.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: Option<String>,
    /// For an export.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<Format>,
}
