//! What every list of cases shares: its filters in the address, and its pages.

mod export;
mod filters;
mod pages;

pub use export::ExportMenu;
pub use filters::{FILTERS, Filters, filter_query};
pub use pages::Pages;
