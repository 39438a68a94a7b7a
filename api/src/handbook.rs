//! The handbook, and the suggestions that people leave in it.
//!
//! | Request | Body | Answer |
//! |---|---|---|
//! | `GET /handbook` | | a [`HandbookEntry`] for each flow that is not retired |
//! | `GET /flows/{key}/suggestions` | | [`Suggestions`] |
//! | `POST /flows/{key}/suggestions` | [`Suggest`] | 201, [`Suggestion`] |
//! | `PUT /suggestions/{id}/answer` | [`AnswerSuggestion`] | [`Suggestion`] |
//! | `DELETE /suggestions/{id}` | | 204 |

use baton_engine::ids::{DepartmentKey, FlowKey, NodeId, Username};
use baton_engine::is_default;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The characters in a suggestion, or in its answer.
pub const MAX_SUGGESTION: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct HandbookEntry {
    pub key: FlowKey,
    pub name: String,
    pub goal: String,
    pub category: String,
    pub icon: Option<String>,
    pub owner: Option<Username>,
    /// The departments that own it, may start it or have a fixed step in it, and those above them.
    pub departments: Vec<DepartmentKey>,
    pub subflows: Vec<FlowKey>,
    pub may_start: bool,
    /// The steps that come to me in other people's cases.
    pub my_steps: Vec<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Suggestions {
    /// Those that wait for an answer or a version come first; then the newest.
    pub items: Vec<Suggestion>,
    pub may_answer: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Suggestion {
    pub id: String,
    /// None for one about the flow as a whole.
    pub step: Option<NodeId>,
    pub author: Username,
    pub at: Timestamp,
    pub text: String,
    pub state: SuggestionState,
    pub answer: Option<String>,
    pub answered_by: Option<Username>,
    /// The version that resolved it.
    pub version: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum SuggestionState {
    Open,
    /// The next version that is published resolves it.
    Accepted,
    Declined,
    Resolved,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Suggest {
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: Option<NodeId>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct AnswerSuggestion {
    /// Any but `resolved`, which only a version can give.
    pub state: SuggestionState,
    /// Needed unless the suggestion is accepted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub answer: String,
}

impl SuggestionState {
    pub fn is_pending(self) -> bool {
        matches!(self, Self::Open | Self::Accepted)
    }
}
