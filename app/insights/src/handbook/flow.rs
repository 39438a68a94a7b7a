//! One flow's page in the handbook.

use std::sync::Arc;

use baton_api::flows::FlowVersion;
use baton_api::handbook::HandbookEntry;
use baton_canvas::{Diagram, Marks, Scene, State};
use baton_engine::flow::Flow;
use baton_engine::ids::{FlowKey, NodeId};
use baton_kit::prelude::*;
use leptos_router::hooks::use_params_map;

use super::flow_path;
use super::steps::{Steps, show_step};
use crate::suggestions::{Pins, SuggestDialog, SuggestionList};

/// What the parts of the page share.
#[derive(Clone, Copy)]
pub struct Chapter {
    pub flow: Signal<Arc<Flow>>,
    pub entries: Remote<Vec<HandbookEntry>>,
    /// What the open dialog's suggestion is about: a step, or the whole flow.
    pub suggesting: RwSignal<Option<Option<NodeId>>>,
    address: Address,
}

impl Chapter {
    pub fn entry(self, key: &FlowKey) -> Option<HandbookEntry> {
        self.entries.with(|entries| entries.iter().find(|entry| entry.key == *key).cloned())?
    }

    pub fn my_steps(self) -> Vec<NodeId> {
        self.entry(&self.flow.read().key).map(|entry| entry.my_steps).unwrap_or_default()
    }

    /// The flows that the reader came down through.
    pub fn via(self) -> Vec<FlowKey> {
        self.address.get("via").split(',').filter(|key| !key.is_empty()).map(FlowKey::from).collect()
    }
}

#[component]
pub fn HandbookFlow() -> AnyView {
    let params = use_params_map();
    let key = Memo::new(move |_| params.read().get("flow").unwrap_or_default());
    let version = load(move || http::get::<FlowVersion>(&format!("/flows/{}?laid_out=true", http::encode(&key.get()))));
    let entries = load(|| http::get::<Vec<HandbookEntry>>("/handbook"));
    version.view(move |version| anew(|| (), move |()| page(version.clone(), entries)))
}

fn page(FlowVersion { version, flow, retired }: FlowVersion, entries: Remote<Vec<HandbookEntry>>) -> AnyView {
    let (key, title, pins) = (flow.key.clone(), tr(&flow.name), Pins::of(&flow.key));
    let (flow, suggesting) = (Signal::stored(Arc::new(flow)), RwSignal::new(None));
    let chapter = Chapter { flow, entries, suggesting, address: Address::here() };
    let back = chapter.via().split_last().map_or("/handbook".into(), |(parent, via)| flow_path(parent, via));
    let start = move || {
        let href = format!("/new/{}", http::encode(key.as_str()));
        chapter
            .entry(&key)?
            .may_start
            .then(|| view! { <a class="button primary" href=href>{t!("Start a request", "发起申请")}</a> })
    };
    let actions = move || {
        view! {
            <Button icon=icons::LuLightbulb on_click=move || suggesting.set(Some(None))>{t!("Suggest a change", "提出建议")}</Button>
            {start.clone()}
        }
    };
    let marks = Signal::derive(move || {
        let mut marks = Marks::default();
        chapter.my_steps().iter().for_each(|step| marks.set(step, State::Mine, t!("Your part", "与你有关")));
        marks
    });
    view! {
        <Page title back actions>
            {retired.then(|| view! { <Note tone=Tone::Warning>{t!("This flow has been retired.", "该流程已停用。")}</Note> })}
            {about(chapter, version)}
            <Diagram layout=Scene::of_laid_out flow marks on_select=Callback::new(|step| show_step(&step)) />
            <h2>{t!("Step by step", "步骤说明")}</h2>
            <Steps chapter />
            <h2>{t!("Suggestions", "建议")}</h2>
            <SuggestionList pins flow />
        </Page>
        {move || suggesting.get().map(|step| view! { <SuggestDialog pins flow step on_close=move || suggesting.set(None) /> })}
    }
    .into_any()
}

fn about(chapter: Chapter, version: u32) -> AnyView {
    let flow = chapter.flow.get();
    let fact = |name: String, value: AnyView| view! { <div><dt>{name}</dt><dd>{value}</dd></div> };
    let written = |text| Some(tr(text)).filter(|text| !text.is_empty());
    let parents = move || {
        let key = chapter.flow.read().key.clone();
        let parents: Vec<_> = chapter.entries.get()?.into_iter().filter(|it| it.subflows.contains(&key)).collect();
        let links = parents.iter().map(|it| view! { <a href=flow_path(&it.key, &[])>{it.name.clone()}</a> });
        let links = view! { <span class="row wrap">{links.collect_view()}</span> }.into_any();
        (!parents.is_empty()).then(|| fact(t!("Part of", "所属流程"), links))
    };
    view! {
        <section class="stack handbook-about">
            {written(&flow.goal).map(|goal| view! { <p class="handbook-goal">{goal}</p> })}
            <dl class="handbook-facts">
                {flow.owner.clone().map(|user| fact(t!("Owner", "负责人"), view! { <Person user /> }.into_any()))}
                {written(&flow.category).map(|category| fact(t!("Category", "分类"), category.into_any()))}
                {fact(t!("Version", "版本"), version.into_any())}
                {parents}
            </dl>
            {written(&flow.guidelines).map(|text| view! {
                <div class="card stack tight">
                    <h2 class="section-title">{t!("Guidelines", "办理指引")}</h2>
                    <p class="as-written">{text}</p>
                </div>
            })}
        </section>
    }
    .into_any()
}
