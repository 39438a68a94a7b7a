//! A tree to search, fold, choose in and drag.

use std::collections::BTreeMap;

use baton_kit::prelude::*;
use leptos::ev::DragEvent;

use super::forest::{Forest, Item, Row};
use crate::parts::path;

/// A larger tree starts folded.
const OPEN_UP_TO: usize = 80;
/// A search shows no more, so that typing stays quick.
const FOUND: usize = 300;

#[derive(Clone, Copy)]
pub struct Outline {
    /// The screen, below which each node has its address.
    pub screen: &'static str,
    pub forest: Signal<Forest>,
    pub chosen: Memo<Option<String>>,
    /// Takes a node with its new parent. Without it nothing can be dragged.
    pub on_move: Option<Callback<Item>>,
    /// Whether a node may have no parent.
    pub has_top: bool,
}

#[derive(Clone, Copy, Default)]
struct Handling {
    /// What the person has opened or folded.
    opened: RwSignal<BTreeMap<String, bool>>,
    dragged: RwSignal<Option<Item>>,
    /// The parent that a drop would give.
    over: RwSignal<Option<Option<String>>>,
}

impl Outline {
    pub fn view(self) -> AnyView {
        let (words, handling) = (RwSignal::new(String::new()), Handling::default());
        let rows = Memo::new(move |_| match words.read().trim() {
            "" => self.forest.read().rows(|key| self.is_open(handling, key)),
            words => self.forest.read().search(words).into_iter().take(FOUND).collect(),
        });
        let top = self.target(
            handling,
            None,
            "tree-top",
            t!("Drop here to move to the top level", "拖到此处移至顶层").into_any(),
        );
        view! {
            <SearchInput value=words />
            <ul class="tree">
                <For each=move || rows.get() key=Clone::clone children=move |row| self.row(handling, row) />
            </ul>
            <Show when=move || rows.read().is_empty() && !words.read().is_empty()>
                <p class="muted">{t!("Nothing matches.", "没有匹配项。")}</p>
            </Show>
            <div hidden=move || !self.has_top || handling.dragged.read().is_none()>{top}</div>
        }
        .into_any()
    }

    fn is_open(self, handling: Handling, key: &str) -> bool {
        handling.opened.read().get(key).copied().unwrap_or_else(|| {
            let forest = self.forest.read();
            let above_chosen = |chosen: &String| forest.upward(chosen).skip(1).any(|above| above.key == key);
            forest.size() <= OPEN_UP_TO
                || forest.get(key).is_some_and(|item| item.parent.is_none())
                || self.chosen.read().as_ref().is_some_and(above_chosen)
        })
    }

    fn row(self, handling: Handling, Row { item, depth, has_children }: Row) -> AnyView {
        let (key, name) = (StoredValue::new(item.key.clone()), item.name.clone());
        let open = move || self.is_open(handling, &key.read_value());
        let fold = move |_| {
            let was_open = open();
            handling.opened.write().insert(key.get_value(), !was_open);
        };
        let twisty = has_children.then(|| {
            view! {
                <button type="button" class="tree-fold" aria-label=t!("Show what is under {name}", "展开{name}") aria-expanded=move || open().to_string() on:click=fold>
                    <Icon icon=icons::LuChevronRight />
                </button>
            }
        });
        let here = move || (*self.chosen.read() == Some(key.get_value())).then_some("true");
        let line = view! {
            <span class="tree-indent" style:width=format!("{}px", depth * 16 + 24)>{twisty}</span>
            <a
                class="truncate grow"
                href=path(self.screen, &item.key)
                title=name.clone()
                aria-current=here
                draggable=self.on_move.is_some().to_string()
                on:dragstart=move |_| handling.dragged.set(Some(item.clone()))
                on:dragend=move |_| handling.dragged.set(None)
            >
                {name.clone()}
            </a>
        };
        view! { <li>{self.target(handling, Some(key.get_value()), "tree-row", line.into_any())}</li> }.into_any()
    }

    /// A place to drop a node, which gives it `parent`.
    fn target(self, handling: Handling, parent: Option<String>, class: &'static str, content: AnyView) -> AnyView {
        let parent = StoredValue::new(parent);
        let moved = move || {
            let (item, parent) = (handling.dragged.get()?, parent.get_value());
            let fits = parent.as_ref().is_none_or(|parent| self.forest.read().may_hold(parent, &item.key));
            (fits && item.parent != parent).then_some(Item { parent, ..item })
        };
        let over = move |event: DragEvent| {
            if moved().is_some() {
                event.prevent_default();
                handling.over.set(Some(parent.get_value()));
            }
        };
        let drop = move |event: DragEvent| {
            event.prevent_default();
            if let Some((on_move, item)) = self.on_move.zip(moved()) {
                on_move.run(item);
            }
            handling.dragged.set(None);
            handling.over.set(None);
        };
        let lit = move || *handling.over.read() == Some(parent.get_value());
        view! {
            <div class=class class:drop=lit on:dragenter=over on:dragover=over on:dragleave=move |_| handling.over.set(None) on:drop=drop>
                {content}
            </div>
        }
        .into_any()
    }
}
