//! Each person's lists. A page merges one short index scan for the person and for each of their roles.

mod counts;
mod cursor;
pub mod managed;
pub mod page;
mod rows;
mod scan;
mod sources;

use baton_engine::say;
use utoipa_axum::routes;

pub use rows::of_case as row_of_case;

use crate::http::{Access, Error, Result, Routes, language};

pub const LONGEST_PAGE: u32 = 200;

pub fn routes() -> Routes {
    Routes::new()
        .add(Access::Presumed, routes!(page::get))
        .add(Access::SignedIn, routes!(counts::get))
        .add(Access::SignedIn, routes!(counts::mark_read))
        .add(Access::SignedIn, routes!(managed::list))
}

fn page_length(limit: Option<u32>) -> Result<usize> {
    match limit.unwrap_or(50) {
        length @ 1..=LONGEST_PAGE => Ok(length as usize),
        _ => {
            let detail = say!(
                language(),
                "`limit` must be from 1 to {LONGEST_PAGE}.",
                "`limit` 须在 1 到 {LONGEST_PAGE} 之间。"
            );
            Err(Error::invalid("invalid-request", detail))
        }
    }
}
