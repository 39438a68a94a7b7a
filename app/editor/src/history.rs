//! A flow being edited, with undo and redo.

use std::collections::VecDeque;
use std::sync::Arc;

use baton_engine::flow::Flow;
use fastrand::Rng;

use crate::{Edit, Refusal, locks};

const UNDO_STEPS: usize = 200;

#[derive(Clone, Debug)]
pub struct Editor {
    flow: Arc<Flow>,
    past: VecDeque<Arc<Flow>>,
    future: Vec<Arc<Flow>>,
    /// The gesture that made the last step, while it may still go on.
    gesture: Option<u64>,
    is_owner: bool,
    rng: Rng,
}

impl Editor {
    /// `seed` makes the ids of new nodes. Versions match their nodes by id, so an id must never come back.
    pub fn new(flow: Flow, is_owner: bool, seed: u64) -> Self {
        let (past, future) = Default::default();
        Self { flow: Arc::new(flow), past, future, gesture: None, is_owner, rng: Rng::with_seed(seed) }
    }

    pub fn flow(&self) -> &Arc<Flow> {
        &self.flow
    }

    /// Makes an edit as one undo step.
    pub fn apply<T>(&mut self, make: impl FnOnce(&mut Edit) -> Result<T, Refusal>) -> Result<T, Refusal> {
        self.apply_within(None, make)
    }

    /// Makes an edit. Edits in a row with the same `gesture`, such as the typing of a name, are one undo step.
    pub fn apply_within<T>(
        &mut self,
        gesture: Option<u64>,
        make: impl FnOnce(&mut Edit) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut edit = Edit { flow: Flow::clone(&self.flow), rng: self.rng.fork() };
        let made = make(&mut edit)?;
        if edit.flow == *self.flow {
            return Ok(made);
        }
        if !self.is_owner {
            locks::check(&self.flow, &edit.flow).map_err(Refusal::Locked)?;
        }
        let before = std::mem::replace(&mut self.flow, Arc::new(edit.flow));
        if gesture.is_none() || gesture != self.gesture {
            self.past.push_back(before);
        }
        if self.past.len() > UNDO_STEPS {
            self.past.pop_front();
        }
        self.gesture = gesture;
        self.future.clear();
        Ok(made)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(before) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.flow, before));
            self.gesture = None;
        }
    }

    pub fn redo(&mut self) {
        if let Some(after) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.flow, after));
        }
    }
}
