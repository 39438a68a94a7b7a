//! Cases over HTTP.

mod act;
pub(super) mod migrate;
mod read;
mod redact;

use utoipa_axum::routes;

use crate::http::{Access, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .add(Access::Presumed, routes!(act::start))
        .add(Access::Presumed, routes!(act::act))
        .add(Access::Presumed, routes!(read::case))
        .add(Access::SignedIn, routes!(act::forecast))
        .add(Access::SignedIn, routes!(act::preview))
        .add(Access::SignedIn, routes!(read::flow))
        .add(Access::SignedIn, routes!(read::history))
        .add(Access::SignedIn, routes!(migrate::one))
        .add(Access::SignedIn, routes!(migrate::all))
}
