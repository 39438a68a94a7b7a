//! The handbook: how the company works, open to all its people, who can suggest how it might work better.

mod contents;
mod parts;
mod suggestions;

use utoipa_axum::routes;

pub use suggestions::resolve;

use crate::http::{Access, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .add(Access::SignedIn, routes!(contents::read_handbook))
        .add(Access::SignedIn, routes!(suggestions::list_suggestions, suggestions::suggest))
        .add(Access::SignedIn, routes!(suggestions::answer_suggestion))
        .add(Access::SignedIn, routes!(suggestions::remove_suggestion))
}
