//! The cases themselves: those behind a figure, and the log of their events.

mod behind;
mod events;
mod found;

pub use behind::CasesBehind;
pub use events::EventLog;
