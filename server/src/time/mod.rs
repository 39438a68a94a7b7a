//! What happens because its time has come: waits, deadlines and scheduled starts.

mod schedules;
mod timers;

use std::time::Duration;

pub use schedules::next_start;

use crate::node::Node;

pub fn background(node: &Node) {
    node.every("timers", Duration::ZERO, |node| async move { timers::round(&node).await });
    node.every("schedules", Duration::from_secs(2), |node| async move { schedules::round(&node).await });
}
