//! The side panel: the settings of whatever is selected.

mod assignees;
mod branches;
mod data;
mod flow;
mod node;
mod outcome;
mod overview;
mod task;

use baton_canvas::{KindLook, words};
use baton_engine::flow::{EdgeIx, Kind};
use baton_engine::ids::NodeId;
use baton_insights::PinnedSuggestions;
use baton_kit::prelude::*;
use leptos::ev::KeyboardEvent;

pub use self::assignees::{Assignees, count_input};
pub use self::flow::{FlowSettings, IconChoice};
pub use self::node::settings as node_settings;
pub use self::outcome::OutcomePath;
use self::overview::Overview;
use crate::board::commands;
use crate::lens::{of_edge, of_node};
use crate::problems::ProblemList;
use crate::studio::{Errand, Selection, studio};

#[component]
pub fn Panel() -> AnyView {
    let studio = studio();
    let body = move |selection| {
        match selection {
        Selection::Nothing => view! { <Overview /> }.into_any(),
        Selection::Link(edge) => view! { <LinkPanel edge /> }.into_any(),
        Selection::Nodes(ids) => match &ids[..] {
            [id] => view! { <NodePanel id=id.clone() /> }.into_any(),
            _ => view! { <Heading><h2 class="grow">{t!("{} selected", "已选 {} 个", ids.len())}</h2><NodeMenu /></Heading> }.into_any(),
        },
    }
    };
    let escape = |event: KeyboardEvent| {
        let has_popover = baton_kit::browser::element(":popover-open:not(.toasts)").is_some();
        if event.key() == "Escape" && !event.default_prevented() && !has_popover {
            commands::focus_canvas();
        }
    };
    let selection = Memo::new(move |_| studio.selection.get());
    view! {
        <aside class="side-panel" class:idle=move || selection.get() == Selection::Nothing tabindex="-1" aria-label=t!("Settings of the selection", "所选内容的设置") on:keydown=escape>
            {anew(move || selection.get(), body)}
        </aside>
    }
    .into_any()
}

#[component]
fn NodePanel(id: NodeId) -> AnyView {
    let studio = studio();
    if studio.flow.read_untracked().node(&id).is_none() {
        return ().into_any();
    }
    let node = of_node(studio, id.clone());
    let problems = Memo::new(move |_| {
        studio.problems.read().iter().filter(|it| it.nodes.first() == Some(&id)).cloned().collect::<Vec<_>>()
    });
    let is_shut = Memo::new(move |_| node.get().locked && !studio.is_owner);
    let look = Memo::new(move |_| KindLook::of(&node.get().kind));
    view! {
        <Heading>
            {move || view! { <span class=format!("kind-tile {}", look.get().hue)><Icon icon=look.get().glyph.icon() /></span> }}
            <h2 class="grow truncate">{move || node.get().kind.name(language())}</h2>
            {(!matches!(node.get().kind, Kind::Start(_))).then(|| view! { <NodeMenu /> })}
        </Heading>
        <div class="panel-body">
            <Show when=move || is_shut.get()>
                <Note icon=icons::LuLock>{t!("The flow's owner has locked this step.", "流程负责人已锁定此步骤。")}</Note>
            </Show>
            <PinnedSuggestions pins=studio.pins flow=studio.flow step=untrack(|| node.get().id) />
            <fieldset class="stack" disabled=is_shut>{node::settings(node)}</fieldset>
        </div>
        <div class="panel-foot"><ProblemList problems in_place=true /></div>
    }
    .into_any()
}

#[component]
fn NodeMenu() -> AnyView {
    let studio = studio();
    let begin = move |errand: Option<Errand>| errand.into_iter().for_each(|errand| commands::begin(studio, errand));
    view! {
        <IconButton icon=icons::LuTrash2 label=t!("Delete", "删除") on_click=move || commands::delete(studio) />
        <Menu label=t!("More for this step", "更多操作")>
            <MenuItem icon=icons::LuMove on_click=move || begin(Some(Errand::Move(studio.selected_nodes())))>{t!("Move to another link…", "移到其他位置…")}</MenuItem>
            <MenuItem icon=icons::LuCopy on_click=move || _ = commands::copy(studio)>{t!("Copy", "复制")}</MenuItem>
            <MenuItem icon=icons::LuSpline on_click=move || begin(studio.selected_nodes().pop().map(Errand::Connect))>{t!("Draw a link from here…", "从这里连线…")}</MenuItem>
        </Menu>
    }
    .into_any()
}

#[component]
fn LinkPanel(edge: EdgeIx) -> AnyView {
    let studio = studio();
    if edge >= studio.flow.read_untracked().edges.len() {
        return ().into_any();
    }
    let link = of_edge(studio, edge);
    let ends = move || {
        let flow = studio.flow.read();
        let title = |id| flow.node(&id).map(|node| words(&flow).title(node)).unwrap_or_default();
        format!("{} → {}", title(link.get().from), title(link.get().to))
    };
    view! {
        <Heading>
            <h2 class="grow truncate">{ends}</h2>
            <IconButton icon=icons::LuTrash2 label=t!("Delete", "删除") on_click=move || commands::delete(studio) />
            <Menu label=t!("More for this link", "更多操作")>
                <MenuItem icon=icons::LuPlus on_click=move || studio.adding.set(Some(edge))>{t!("Add a step here…", "在此添加步骤…")}</MenuItem>
                <MenuItem icon=icons::LuSpline on_click=move || commands::begin(studio, Errand::To(edge))>{t!("Lead it elsewhere…", "更改终点…")}</MenuItem>
                <MenuItem icon=icons::LuSpline on_click=move || commands::begin(studio, Errand::From(edge))>{t!("Start it elsewhere…", "更改起点…")}</MenuItem>
            </Menu>
        </Heading>
        <div class="panel-body"><fieldset class="stack">{branches::link_settings(link)}</fieldset></div>
    }
    .into_any()
}

#[component]
fn Heading(children: Children) -> AnyView {
    let studio = studio();
    let close = move || {
        studio.selection.set(Selection::Nothing);
        commands::focus_canvas();
    };
    view! { <header class="panel-heading row">{children()}<IconButton icon=icons::LuX label=t!("Close", "关闭") on_click=close /></header> }.into_any()
}

/// Settings that most steps do not need. It starts open if one of them is set.
#[component]
pub fn Section(#[prop(into)] title: String, #[prop(optional)] open: bool, children: Children) -> AnyView {
    view! { <details class="panel-section" open=open><summary>{title}</summary><div class="stack">{children()}</div></details> }.into_any()
}

/// A fixed list, for a picker.
pub fn among(all: Vec<Candidate>) -> Candidates {
    let all = StoredValue::new(all);
    let search = move |typed: String| -> Reply<Vec<Candidate>> {
        let matches = |it: &&Candidate| it.name.to_lowercase().contains(&typed.to_lowercase());
        Box::pin(std::future::ready(Ok(all.read_value().iter().filter(matches).take(50).cloned().collect())))
    };
    let name = move |key: String| all.read_value().iter().find(|it| it.key == key).map_or(key, |it| it.name.clone());
    Candidates { search: Callback::new(search), name: Callback::new(name), mark: Callback::new(|_| ().into_any()) }
}
