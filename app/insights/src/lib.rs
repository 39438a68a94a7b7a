//! The handbook and analytics screens, and the parts of them that other screens show.

mod analytics;
mod handbook;
mod suggestions;

pub use analytics::{CasesBehind, EventLog, FlowInsights, Insights, LikelyFinish, WorkloadPage};
pub use handbook::{Handbook, HandbookFlow};
pub use suggestions::{PinnedSuggestions, Pins};
