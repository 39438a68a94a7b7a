//! People, roles and departments: their names, and pickers for them.

mod names;
mod person;
mod pickers;

pub use names::{department_name, forget_names, group_name, person_name, role_name};
pub use person::*;
pub use pickers::*;
