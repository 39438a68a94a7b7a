//! Shows and fills in a flow's form. The engine reads, computes and checks what is typed.

mod build;
mod files;
mod fill;
mod state;
mod table;

pub use build::{FormBuilder, RightsGrid};
pub use files::{FileInput, FileList};
pub use fill::FormView;
pub use state::{FormState, Setup};
