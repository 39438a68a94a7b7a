//! Designing flows: drafts, saved runs, and what must hold before a flow is published.

mod drafts;
mod guard;
mod release;
mod runs;
mod schema;
mod standing;
mod tables;
mod trial;

use baton_api::access::Function;
use utoipa_axum::routes;

pub use release::publish;
pub use standing::designs_any;

use crate::http::{Access, Routes};

/// A flow names designers of its own, who need hold no function. So each handler asks about its flow.
pub fn routes() -> Routes {
    Routes::new()
        .add(Access::SignedIn, routes!(drafts::list))
        .add(Access::Function(Function::DesignFlows), routes!(drafts::create))
        .add(Access::SignedIn, routes!(drafts::open, drafts::save, drafts::discard))
        .add(Access::Function(Function::PublishFlows), routes!(release::post))
        .add(Access::Function(Function::PublishFlows), routes!(release::publish_draft))
        .add(Access::SignedIn, routes!(trial::trial))
        .add(Access::SignedIn, routes!(runs::list, runs::put, runs::delete))
        .add(Access::SignedIn, routes!(standing::company))
        .add(Access::Public, routes!(schema::schema))
}
