//! Changing how a step is decided.

use baton_engine::flow::{Mode, Pass, Task, Threshold};

/// Keeps every setting that still applies, and drops those that only a vote has.
pub fn set_mode(task: &mut Task, mode: Mode) {
    task.mode = mode;
    if mode == Mode::Vote {
        task.pass.get_or_insert(Pass(Threshold::Percent(51)));
    } else {
        (task.pass, task.veto) = (None, false);
        task.assignees.iter_mut().for_each(|rule| rule.weight = None);
    }
}
