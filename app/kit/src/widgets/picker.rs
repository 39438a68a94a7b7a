use leptos::ev::KeyboardEvent;
use leptos::html::{Div, Input};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::popover::place;
use super::{Bind, Icon, Labelled, fresh_id};
use crate::http::Reply;
use crate::{icons, t};

/// Something that a [`Picker`] offers.
#[derive(Clone, PartialEq)]
pub struct Candidate {
    pub key: String,
    pub name: String,
    /// Tells it from others of the same name.
    pub detail: String,
}

/// What a [`Picker`] chooses among.
#[derive(Clone, Copy)]
pub struct Candidates {
    pub search: Callback<String, Reply<Vec<Candidate>>>,
    /// The name for a key. It may read signals.
    pub name: Callback<String, String>,
    /// The avatar or icon for a key.
    pub mark: Callback<String, AnyView>,
}

/// Chooses one or several things by typing part of a name.
#[component]
pub fn Picker(
    value: Bind<Vec<String>>,
    among: Candidates,
    #[prop(optional)] many: bool,
    #[prop(optional_no_strip)] label: Option<String>,
    #[prop(optional_no_strip)] placeholder: Option<String>,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> AnyView {
    let (field, id) = (Labelled::find(label.as_ref()), StoredValue::new(fresh_id()));
    let state = State::new(value, among, many);
    let (frame, input, list) = (NodeRef::<Div>::new(), NodeRef::<Input>::new(), NodeRef::<Div>::new());
    Effect::new(move |_| {
        let (frame, list) = frame.get().zip(list.get())?;
        place(&list, &frame, true);
        list.toggle_popover_with_force(state.open.get()).ok()
    });
    let option_id = move |index: usize| format!("{}-{index}", id.read_value());
    Effect::new(move |_| {
        let options = web_sys::ScrollIntoViewOptions::new();
        options.set_block(web_sys::ScrollLogicalPosition::Nearest);
        let option = document().get_element_by_id(&option_id(state.active.get()))?;
        option.scroll_into_view_with_scroll_into_view_options(&options);
        Some(())
    });
    let chip = move |key: String| {
        let key = StoredValue::new(key);
        let name = move || among.name.run(key.get_value());
        view! {
            <span class="chip">
                {among.mark.run(key.get_value())}
                <span class="truncate">{name}</span>
                <button
                    type="button"
                    aria-label=move || t!("Remove {}", "移除 {}", name())
                    disabled=move || disabled.get()
                    on:click=move |event| {
                        event.stop_propagation();
                        state.remove(&key.get_value());
                    }
                >
                    <Icon icon=icons::LuX />
                </button>
            </span>
        }
    };
    let option = move |(index, Candidate { key, name, detail })| {
        view! {
            <div
                class="menu-item"
                role="option"
                id=option_id(index)
                aria-selected=move || (state.active.get() == index).to_string()
                on:click=move |event| {
                    event.stop_propagation();
                    state.choose(index);
                }
            >
                {among.mark.run(key)}
                <span class="grow truncate">{name}</span>
                <small class="truncate">{detail}</small>
            </div>
        }
    };
    let options = move || match state.found.get() {
        Some(Ok(found)) if !found.is_empty() => found.into_iter().enumerate().map(option).collect_view().into_any(),
        other => {
            let nothing = |found: Result<_, String>| found.err().unwrap_or_else(|| t!("Nothing matches", "没有匹配项"));
            let text = other.map_or_else(|| t!("Searching…", "搜索中…"), nothing);
            view! { <div class="menu-heading" role="option" aria-disabled="true">{text}</div> }.into_any()
        }
    };
    let start = move |_| {
        if let Some(input) = input.get_untracked().filter(|_| !disabled.get_untracked()) {
            _ = input.focus();
            state.search(state.typed.get_untracked());
        }
    };
    let placeholder = placeholder.unwrap_or_else(|| t!("Search…", "搜索…"));
    view! {
        <div class="input picker" node_ref=frame on:click=start>
            <For each=move || value.get() key=Clone::clone children=chip />
            <input
                node_ref=input
                role="combobox"
                autocomplete="off"
                id=field.id.clone()
                aria-label=label
                aria-describedby=field.notes()
                aria-invalid=field.invalid()
                aria-required=field.required()
                aria-controls=id.get_value()
                aria-expanded=move || state.open.get().to_string()
                aria-activedescendant=move || state.candidate(state.active.get()).map(|_| option_id(state.active.get()))
                placeholder=move || value.get().is_empty().then(|| placeholder.clone())
                disabled=move || disabled.get()
                prop:value=move || state.typed.get()
                on:input=move |event| state.search(event_target_value(&event))
                on:keydown=move |event| state.press(&event)
                on:blur=move |_| state.close()
            />
            <div
                class="popover"
                popover="manual"
                role="listbox"
                tabindex="-1"
                aria-label=t!("Matches", "匹配项")
                id=id.get_value()
                node_ref=list
                on:mousedown=|event| event.prevent_default()
            >
                {move || state.open.get().then(options)}
            </div>
        </div>
    }
    .into_any()
}

#[derive(Clone, Copy)]
struct State {
    value: Bind<Vec<String>>,
    among: Candidates,
    many: bool,
    typed: RwSignal<String>,
    open: RwSignal<bool>,
    found: RwSignal<Option<Result<Vec<Candidate>, String>>>,
    /// What `found` answers. Until it is what was typed, Enter chooses nobody.
    searched: StoredValue<String>,
    active: RwSignal<usize>,
}

impl State {
    fn new(value: Bind<Vec<String>>, among: Candidates, many: bool) -> Self {
        let (typed, open, found, searched, active) = Default::default();
        Self { value, among, many, typed, open, found, searched, active }
    }

    fn search(self, text: String) {
        self.typed.set(text.clone());
        self.open.set(true);
        let reply = self.among.search.run(text.trim().to_owned());
        spawn_local(async move {
            let found = reply.await.map_err(|problem| problem.detail);
            if self.typed.try_get_untracked().as_ref() == Some(&text) {
                let chosen = untrack(|| self.value.get());
                let others = |found: Vec<Candidate>| found.into_iter().filter(|it| !chosen.contains(&it.key)).collect();
                self.found.set(Some(found.map(others)));
                self.searched.set_value(text);
                self.active.set(0);
            }
        });
    }

    fn candidate(self, index: usize) -> Option<Candidate> {
        self.found.with(|found| found.as_ref()?.as_ref().ok()?.get(index).cloned()).filter(|_| self.open.get())
    }

    fn choose(self, index: usize) {
        if let Some(candidate) = self.candidate(index) {
            let mut chosen = if self.many { self.value.get() } else { Vec::new() };
            chosen.push(candidate.key);
            self.close();
            self.value.set(chosen);
        }
    }

    fn remove(self, key: &str) {
        self.value.set(self.value.get().into_iter().filter(|chosen| chosen != key).collect());
    }

    /// Also runs when the input loses the focus because it is being removed.
    fn close(self) {
        self.open.try_set(false);
        self.typed.try_set(String::new());
        self.found.try_set(None);
    }

    fn press(self, event: &KeyboardEvent) {
        let (open, active) = (self.open.get(), self.active.get());
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "ArrowDown" if !open => self.search(self.typed.get()),
            "ArrowDown" => self.active.set(self.candidate(active + 1).map_or(active, |_| active + 1)),
            "ArrowUp" => self.active.set(active.saturating_sub(1)),
            "Enter" if open && self.searched.get_value() == self.typed.get() => self.choose(active),
            "Enter" if open => {}
            "Escape" if open => self.close(),
            "Backspace" if self.typed.with(String::is_empty) => {
                self.value.get().last().into_iter().for_each(|last| self.remove(last));
            }
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    }
}
