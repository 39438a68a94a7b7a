//! The cases and events themselves. They are read from history, so they cost an action nothing.

pub mod behind;
pub mod events;
pub mod export;
mod filter;
mod formats;
mod scan;
