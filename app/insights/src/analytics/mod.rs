//! Charts and tables of how flows run. Each figure is a link to the cases behind it.

mod chart;
mod finish;
mod flow;
mod frame;
mod log;
mod overview;
mod rates;
mod scope;
mod tiles;
mod workload;

pub use finish::LikelyFinish;
pub use flow::FlowInsights;
pub use log::{CasesBehind, EventLog};
pub use overview::Insights;
pub use workload::WorkloadPage;

/// A length of time in words, or a dash for none.
fn duration(seconds: impl Into<Option<f64>>) -> String {
    let said = |seconds| baton_api::insights::words::duration(seconds, baton_kit::prelude::language());
    seconds.into().map_or_else(|| "–".into(), said)
}
