//! Analytics. Every request but the last two also takes a [`Selection`], and durations are in seconds.
//!
//! | Request | Takes | Answer |
//! |---|---|---|
//! | `GET /insights/overview` | | [`Overview`] |
//! | `GET /insights/report` | a `flow` | [`FlowReport`] |
//! | `GET /insights/workload` | | [`Workload`] |
//! | `GET /insights/backlog` | [`BacklogQuery`] | the oldest open items, each a `ListRow` |
//! | `GET /insights/cases` | [`Behind`] | [`FoundCases`] |
//! | `GET /insights/events` | [`LogQuery`] | [`FoundCases`] |
//! | `GET /insights/events/export` | [`LogQuery`], [`ExportQuery`] | an XES or CSV file |
//! | `GET`, `PUT /insights/rates` | [`CostRates`] | [`CostRates`] |
//! | `GET /cases/{id}/likely-finish` | | [`LikelyFinish`], or null |

mod log;
mod report;
pub mod words;
mod workload;

use baton_engine::ids::{DepartmentKey, FlowKey};
use jiff::civil::Date;
pub use log::*;
pub use report::*;
use serde::{Deserialize, Serialize};
pub use workload::*;

/// The days that are shown unless others are asked for.
pub const USUAL_DAYS: i32 = 90;

/// Cases, by the day they started, the version they started on and their initiator's department then.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct Selection {
    pub flow: Option<FlowKey>,
    /// Only with `flow`.
    pub version: Option<u32>,
    /// With those below it.
    pub department: Option<DepartmentKey>,
    /// The first day. Unless given, it is `days` that say.
    pub from: Option<Date>,
    /// The last day; today unless given.
    pub to: Option<Date>,
    /// How many days, up to the last; 90 unless given.
    pub days: Option<u16>,
}

/// Both days are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Days {
    pub from: Date,
    pub to: Date,
}
