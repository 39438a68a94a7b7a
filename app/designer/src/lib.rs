//! The designer's screens. What an edit does to a flow is in `baton-editor`; this crate shows it.

mod automation;
mod board;
mod condition;
mod files;
mod lens;
mod list;
mod panel;
mod problems;
mod release;
mod saving;
mod screen;
mod simulate;
mod studio;
mod text_field;

pub use automation::library::{StepEditor, StepList};
pub use list::{DesignList, Gallery};
pub use screen::Designer;
