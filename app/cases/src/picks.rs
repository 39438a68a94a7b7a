//! Choosing who a later step will ask.

use baton_engine::case::{PickPrompt, Picks};
use baton_kit::prelude::*;

#[component]
pub fn PickInput(prompt: PickPrompt, picks: RwSignal<Picks>) -> AnyView {
    let PickPrompt { step, from: within, many, .. } = prompt;
    let id = StoredValue::new(step.id);
    let people = Bind::new(
        move || picks.read().get(&*id.read_value()).cloned().unwrap_or_default(),
        move |chosen: Vec<_>| match chosen.is_empty() {
            true => _ = picks.write().remove(&*id.read_value()),
            false => _ = picks.write().insert(id.get_value(), chosen),
        },
    );
    view! {
        <Field label=t!("Who is asked at “{}”", "“{}”的处理人", step.name) required=true>
            {match many {
                true => view! { <PeoplePicker value=people within /> }.into_any(),
                false => view! { <PersonPicker value=people.map(|mut all| all.pop(), Vec::from_iter) within /> }.into_any(),
            }}
        </Field>
    }
    .into_any()
}
