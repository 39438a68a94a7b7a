//! Flows as their designers see them. Each flow has one draft, which all its designers share.
//!
//! | Request | Body | Answer |
//! |---|---|---|
//! | `GET /designs` | | `Vec<`[`DesignCard`]`>`: the flows that I may design or publish |
//! | `POST /designs` | `Flow` | 201 [`Design`] |
//! | `GET /designs/{key}` | | [`Design`] |
//! | `PUT /designs/{key}` | [`SaveDraft`] | [`Revision`]; 409 `draft-changed` |
//! | `DELETE /designs/{key}?revision=` | | 204: the draft is discarded |
//! | `POST /designs/{key}/publication` | [`PublishDraft`] | 201 `Published` |
//! | `GET /designs/{key}/trial` | | [`Trial`] |
//! | `GET /designs/{key}/runs` | | `Vec<`[`SavedRun`]`>` |
//! | `PUT /designs/{key}/runs` | [`SavedRun`] | 204; replaces the run of that name |
//! | `DELETE /designs/{key}/runs?name=` | | 204 |
//! | `GET /company` | | `Company`, to check and simulate against |
//! | `GET /flow.schema.json` | | the JSON Schema of a flow file |

use baton_engine::case::{Picks, Status};
use baton_engine::flow::Flow;
use baton_engine::form::Data;
use baton_engine::ids::{CaseId, FlowKey, NodeId, Username};
use baton_engine::is_default;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// In the caller's language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DesignCard {
    pub key: FlowKey,
    pub name: String,
    pub goal: String,
    pub category: String,
    pub icon: Option<String>,
    pub owner: Option<Username>,
    /// The latest version, if it has been published.
    pub version: Option<u32>,
    pub retired: bool,
    /// The last change, if there is one that has not been published.
    pub edited: Option<Edited>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Edited {
    pub by: Username,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Design {
    /// The draft, or else the latest version.
    pub flow: Flow,
    pub revision: u32,
    /// The version that the draft began from.
    pub base: Option<u32>,
    pub version: Option<u32>,
    pub retired: bool,
    pub edited: Option<Edited>,
    /// I may change locked steps, and who designs the flow.
    pub is_owner: bool,
    pub may_publish: bool,
}

/// A draft need not be sound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct SaveDraft {
    pub flow: Flow,
    /// As in the [`Design`] that was edited, or in the answer to the last save.
    pub revision: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub base: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct Revision {
    pub revision: u32,
}

/// It is refused if the draft or the latest version is no longer the one that the publisher saw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct PublishDraft {
    pub revision: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
}

/// A run through the flow, which is played again before each publish.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct SavedRun {
    pub name: String,
    /// It is always played as at this time.
    pub began: Timestamp,
    pub moves: Vec<Move>,
}

/// What happened, and how the case must stand after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub act: Act,
    pub status: Status,
    /// The open steps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub open: Vec<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "action", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Act {
    Start {
        by: Username,
        input: Input,
    },
    Approve {
        by: Username,
        step: NodeId,
        input: Input,
    },
    Resubmit {
        by: Username,
        step: NodeId,
        input: Input,
    },
    Reject {
        by: Username,
        step: NodeId,
    },
    Return {
        by: Username,
        step: NodeId,
        to: NodeId,
    },
    Withdraw {
        by: Username,
        step: NodeId,
    },
    /// A worker finishes the step's job.
    Job {
        step: NodeId,
        #[cfg_attr(feature = "openapi", schema(value_type = Object))]
        data: Data,
    },
    Message {
        channel: String,
    },
    /// The next timer is due.
    Time {},
    /// A sub-flow's case ends.
    Child {
        flow: FlowKey,
        status: Status,
    },
}

/// What a person fills in and picks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Input {
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Data,
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    #[serde(default, skip_serializing_if = "is_default")]
    pub picks: Picks,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct RunName {
    pub name: String,
}

/// How the draft would have routed the flow's last cases, beside the latest version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Trial {
    pub tried: u32,
    pub differing: Vec<Differing>,
    /// Cases that I may not read. They are not tried, since a trial would tell what is in them.
    pub closed: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Differing {
    pub case: CaseId,
    pub title: String,
    /// Steps, each with who is asked, that only the latest version has for this case.
    pub loses: Vec<String>,
    /// Those that only the draft has.
    pub gains: Vec<String>,
    /// Why the draft cannot take the case to an end.
    pub stopped: Option<String>,
}
