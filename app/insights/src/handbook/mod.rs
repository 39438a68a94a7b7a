//! How the company works, for all its people to read.

mod contents;
mod flow;
mod reading;
mod steps;

use baton_engine::ids::FlowKey;
use baton_kit::prelude::*;
pub use contents::Handbook;
pub use flow::HandbookFlow;

/// `via` are the flows that the reader came down through, the topmost first.
fn flow_path(key: &FlowKey, via: &[FlowKey]) -> String {
    let via: Vec<_> = via.iter().map(FlowKey::as_str).collect();
    format!("/handbook/{}{}", http::encode(key.as_str()), http::query(&[("via", &via.join(","))]))
}
