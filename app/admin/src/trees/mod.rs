//! The editors of the three trees, which share one frame.

mod departments;
mod editor;
mod forest;
mod functions;
mod outline;
mod roles;

pub use departments::departments;
pub use forest::{Forest, Item};
pub use functions::functions;
pub use roles::roles;
