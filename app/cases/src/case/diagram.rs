use baton_canvas::{Diagram, Marks, Scene, State};
use baton_engine::case::{CaseView, EntryView, Event};
use baton_engine::ids::NodeId;
use baton_kit::prelude::*;

use crate::open_case::OpenCase;
use crate::status::some_of;

/// The case's flow, with the path that it has taken.
#[component]
pub fn PathTaken(case: OpenCase) -> AnyView {
    let history = move || case.sources.history.get().unwrap_or_default();
    let marks = Memo::new(move |_| case.with(|case| marks(case, &history())));
    view! { <Diagram layout=Scene::of_laid_out flow=case.flow marks /> }.into_any()
}

fn marks(case: &CaseView, history: &[EntryView]) -> Marks {
    let mut marks = Marks::from(case);
    for (node, mark) in marks.nodes.iter_mut().filter(|(_, mark)| matches!(mark.state, State::Taken | State::Rejected))
    {
        mark.caption = deciders(node, history);
    }
    marks
}

/// Those who decided at the node's latest visit.
fn deciders(node: &NodeId, history: &[EntryView]) -> String {
    let mut names = Vec::new();
    for line in history.iter().flat_map(|entry| &entry.lines) {
        match &line.event {
            Event::Opened { step } if step == node => names.clear(),
            Event::Decided { step, holder: Some(holder), .. } if step == node && !names.contains(&holder) => {
                names.push(holder)
            }
            _ => {}
        }
    }
    some_of(names.into_iter().map(person_name).collect())
}
