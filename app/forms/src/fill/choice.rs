//! Choosing among options: a few are laid out, and many are searched.

use baton_engine::form::Options;
use baton_kit::prelude::*;
use serde_json::Value;

use super::texts_of;
use crate::state::FormState;

const MOST_LAID_OUT: usize = 6;
const MOST_OFFERED: usize = 50;

/// Given to the inputs in a table, which have one line to stand on.
#[derive(Clone, Copy)]
pub struct InCell;

pub fn control(form: FormState, label: String, options: &Options, many: bool, value: Bind<Value>) -> AnyView {
    let few = options.table.is_none() && options.options.len() <= MOST_LAID_OUT;
    let listed = options.table.is_none();
    let options = options.clone();
    let options = Signal::derive(move || form.options(&options));
    let chosen =
        value.map(|value| texts_of(&value), move |mut keys| if many { keys.into() } else { keys.pop().into() });
    match (use_context::<InCell>(), many) {
        (None, _) if few => laid_out(label, options.get_untracked(), many, chosen),
        (_, false) if listed => drop_down(options.get_untracked(), chosen),
        _ => view! { <Picker value=chosen among=candidates(options) many /> }.into_any(),
    }
}

pub fn yes_or_no(label: String, value: Bind<Value>) -> AnyView {
    let options = vec![("true".into(), t!("Yes", "是")), ("false".into(), t!("No", "否"))];
    let chosen = value.map(|value| texts_of(&value), |mut keys| keys.pop().map(|key| key == "true").into());
    if use_context::<InCell>().is_some() { drop_down(options, chosen) } else { laid_out(label, options, false, chosen) }
}

fn laid_out(label: String, options: Vec<(String, String)>, many: bool, chosen: Bind<Vec<String>>) -> AnyView {
    let (field, group) = (Labelled::find(None), fresh_id());
    let option = |(key, text): (String, String)| {
        let own = key.clone();
        // On a click, not a change, so that a second click clears a choice.
        let toggle = move |_| {
            let mut keys = chosen.get();
            let had = keys.contains(&key);
            keys.retain(|other| many && *other != key);
            keys.extend((!had).then(|| key.clone()));
            chosen.set(keys);
        };
        let kind = if many { "checkbox" } else { "radio" };
        view! {
            <label class="form-option">
                <input type=kind name=group.clone() prop:checked=move || chosen.get().contains(&own) on:click=toggle />
                {text}
            </label>
        }
    };
    let role = if many { "group" } else { "radiogroup" };
    view! {
        <div class="form-options" role=role aria-label=label aria-describedby=field.notes()>
            {options.into_iter().map(option).collect_view()}
        </div>
    }
    .into_any()
}

fn drop_down(known: Vec<(String, String)>, chosen: Bind<Vec<String>>) -> AnyView {
    let value = chosen.map(|mut keys| keys.pop().unwrap_or_default(), |key| texts_of(&key.into()));
    // What was pasted and is no option stays in view, beside its error.
    let options = Memo::new(move |_| {
        let stray = Some(value.get()).filter(|key| !key.is_empty() && known.iter().all(|(known, _)| known != key));
        let blank = (String::new(), t!("Choose…", "请选择"));
        [blank].into_iter().chain(stray.map(|key| (key.clone(), key))).chain(known.clone()).collect::<Vec<_>>()
    });
    view! { <Select value options /> }.into_any()
}

fn candidates(options: Signal<Vec<(String, String)>>) -> Candidates {
    let search = move |text: String| -> Reply<Vec<Candidate>> {
        let text = text.trim().to_lowercase();
        let matching = options.get_untracked().into_iter();
        let matching = matching.filter(|(key, name)| format!("{key} {name}").to_lowercase().contains(&text));
        let found = matching.take(MOST_OFFERED).map(|(key, name)| Candidate { key, name, detail: String::new() });
        Box::pin(std::future::ready(Ok(found.collect())))
    };
    let name = move |key: String| name_of(&options.read(), key);
    Candidates { search: Callback::new(search), name: Callback::new(name), mark: Callback::new(|_| ().into_any()) }
}

pub fn name_of(options: &[(String, String)], key: String) -> String {
    options.iter().find(|(known, _)| *known == key).map_or(key, |(_, name)| name.clone())
}
