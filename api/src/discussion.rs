//! What people say on a case without deciding it.

use baton_engine::ids::Username;
use baton_engine::is_default;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::attachment::Attachment;

/// The answer of `GET /cases/{id}/comments`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Discussion {
    /// Oldest first.
    pub comments: Vec<Comment>,
    /// The case's people, to suggest for a mention.
    pub people: Vec<Username>,
    pub may_ask: bool,
    pub may_nudge: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Comment {
    pub id: String,
    pub kind: CommentKind,
    pub author: Username,
    pub at: Timestamp,
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mentions: Vec<Username>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: Vec<Attachment>,
    /// A question after which the initiator has not yet written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unanswered: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum CommentKind {
    #[default]
    Remark,
    /// To the initiator. The case stays where it is.
    Question,
    /// From the initiator, to those who have the case. It needs no text.
    Nudge,
}

/// The body of `POST /cases/{id}/comments`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewComment {
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: CommentKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: String,
    /// People to notify. Each must be able to open the case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mentions: Vec<Username>,
    /// The ids of files that I have uploaded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: Vec<String>,
}
