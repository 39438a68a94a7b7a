//! Suggestions on a flow: left in the handbook, and pinned in the designer.

mod dialogs;
mod list;

use baton_api::handbook::{Suggestion, SuggestionState, Suggestions};
use baton_canvas::{Marks, State};
use baton_engine::ids::FlowKey;
use baton_kit::prelude::*;
pub use dialogs::SuggestDialog;
pub use list::{PinnedSuggestions, SuggestionList};

/// One flow's suggestions.
#[derive(Clone, Copy)]
pub struct Pins(Remote<Suggestions>);

impl Pins {
    pub fn of(flow: &FlowKey) -> Self {
        let path = path(flow);
        Self(load(move || http::get(&path)))
    }

    pub fn reload(self) {
        self.0.reload();
    }

    /// Pins the pending ones to their steps. A step that is marked already keeps its state.
    pub fn mark(self, marks: &mut Marks) {
        let steps: Vec<_> = self.pending().into_iter().filter_map(|it| it.step).collect();
        for step in &steps {
            let caption = match steps.iter().filter(|other| *other == step).count() {
                1 => t!("1 suggestion", "1 条建议"),
                count => t!("{count} suggestions", "{count} 条建议"),
            };
            let state = marks.nodes.get(step).map_or(State::Pinned, |mark| mark.state);
            marks.set(step, state, caption);
        }
    }

    /// What publishing the next version will do to them, if anything.
    pub fn on_publishing(self) -> Option<String> {
        match self.pending().iter().filter(|it| it.state == SuggestionState::Accepted).count() {
            0 => None,
            1 => Some(t!(
                "This version resolves 1 accepted suggestion, and tells its author.",
                "此版本将解决 1 条已采纳的建议，并通知提出者。"
            )),
            count => Some(t!(
                "This version resolves {count} accepted suggestions, and tells their authors.",
                "此版本将解决 {count} 条已采纳的建议，并通知提出者。"
            )),
        }
    }

    fn pending(self) -> Vec<Suggestion> {
        self.0.with(|all| all.items.iter().filter(|it| it.state.is_pending()).cloned().collect()).unwrap_or_default()
    }
}

fn path(flow: &FlowKey) -> String {
    format!("/flows/{}/suggestions", http::encode(flow.as_str()))
}
