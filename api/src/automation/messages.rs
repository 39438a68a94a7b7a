//! Messages from other systems.

use baton_engine::form::Data;
use baton_engine::ids::{CaseId, FlowKey};
use baton_engine::is_default;
use serde::{Deserialize, Serialize};

/// The body of `POST /messages`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Message {
    /// The sender's name for it. Another message with this id on the same channel is dropped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<String>,
    pub channel: String,
    /// The correlation key that a `wait` asks for: text, or a number.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: serde_json::Value,
    /// Values by field. Each flow takes those that its form has.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Data,
}

/// What a message has done so far. One with a key may still reach a case that comes to wait for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MessageReceipt {
    pub id: String,
    /// The id was seen before, so nothing was done, and the lists are empty.
    pub duplicate: bool,
    pub started: Vec<Reached>,
    pub delivered: Vec<Reached>,
    pub refused: Vec<NotReached>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Reached {
    pub flow: FlowKey,
    pub case: CaseId,
}

/// A flow that the message was for, and why it could not take it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NotReached {
    pub flow: FlowKey,
    pub detail: String,
}
