//! The designer's screen: a header, and one tab of the flow at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use baton_api::design::Design;
use baton_engine::directory::Company;
use baton_engine::flow::Flow;
use baton_engine::reference::Reference;
use baton_forms::{FormBuilder, RightsGrid};
use baton_kit::prelude::*;
use leptos::ev::{KeyboardEvent, keydown};
use leptos::web_sys::Element;
use leptos_router::hooks::use_params_map;

use crate::automation::library::Library;
use crate::board::Board;
use crate::board::drag::Drag;
use crate::files::FileMenu;
use crate::panel::{FlowSettings, Panel};
use crate::problems::ProblemCount;
use crate::release::{PublishDialog, Standing, Versions};
use crate::saving::{SaveStatus, SaveTrouble, Saver};
use crate::simulate::Simulation;
use crate::studio::{Studio, TYPED, Tab, World, studio};

#[component]
pub fn Designer() -> AnyView {
    let params = use_params_map();
    let key = Memo::new(move |_| params.read().get("key").unwrap_or_default());
    let design = load(move || http::get::<Design>(&format!("/designs/{}", http::encode(&key.get()))));
    let world = load(|| {
        Box::pin(async {
            let company: Company = http::get("/company").await?;
            let attributes: BTreeSet<_> = company.people.iter().flat_map(|it| it.attributes.keys().cloned()).collect();
            let reference: Reference = http::get("/reference").await?;
            Ok(Arc::new(World { directory: company.into(), reference, attributes: Vec::from_iter(attributes) }))
        })
    });
    let on_reopen = Callback::new(move |again| design.set(again));
    design.view(move |design| anew(|| (), move |()| workspace(design.clone(), world, on_reopen)))
}

fn workspace(design: Design, world: Remote<Arc<World>>, on_reopen: Callback<Design>) -> AnyView {
    let studio = Studio::provide(design.flow.clone(), design.is_owner, world);
    provide_context(Saver::watching(&design, studio.flow));
    Drag::provide(studio);
    Library::provide();
    provide_context(Standing::of(&design, on_reopen));
    Effect::new(move || set_title(&tr(&studio.flow.read().name)));
    let keys = window_event_listener(keydown, move |event| history_keys(studio, &event));
    on_cleanup(move || keys.remove());
    let body = move |tab| match tab {
        Tab::Steps => view! { <div class="studio-body"><Board /><Panel /></div> }.into_any(),
        Tab::Form => view! { <FormTab /> }.into_any(),
        Tab::Settings => view! { <div class="studio-page"><FlowSettings /></div> }.into_any(),
        Tab::Try => view! { <Simulation /> }.into_any(),
        Tab::Versions => view! { <div class="studio-page"><Versions /></div> }.into_any(),
    };
    view! {
        <div class="studio" on:focusin=move |_| studio.end_gesture()>
            <Header may_publish=design.may_publish />
            <SaveTrouble on_reopen />
            {anew(move || studio.tab.get(), body)}
        </div>
    }
    .into_any()
}

#[component]
fn Header(may_publish: bool) -> AnyView {
    let (studio, publishing) = (studio(), RwSignal::new(false));
    let tabs = [
        (Tab::Steps, "steps", t!("Steps", "流程")),
        (Tab::Form, "form", t!("Form", "表单")),
        (Tab::Settings, "settings", t!("Settings", "设置")),
        (Tab::Try, "try", t!("Try it", "模拟")),
        (Tab::Versions, "versions", t!("Versions", "版本")),
    ];
    let keys = tabs.clone().map(|(tab, key, _)| (tab, key));
    let tab = Bind::from(studio.tab).map(
        move |tab| keys.iter().filter(|it| it.0 == tab).map(|it| it.1).collect(),
        move |key: String| keys.iter().find(|it| it.1 == key).map_or(Tab::Steps, |it| it.0),
    );
    let (no_undo, no_redo) = (Signal::derive(move || !studio.can_undo()), Signal::derive(move || !studio.can_redo()));
    view! {
        <header class="studio-header">
            <div class="row studio-name">
                <BackLink href="/design".to_owned() />
                <h1 class="truncate">{move || tr(&studio.flow.read().name)}</h1>
                <SaveStatus />
            </div>
            <Tabs value=tab tabs=tabs.into_iter().map(|(_, key, label)| (key, label)).collect() />
            <div class="row studio-actions">
                <IconButton icon=icons::LuUndo2 label=t!("Undo", "撤销") disabled=no_undo on_click=move || studio.undo() />
                <IconButton icon=icons::LuRedo2 label=t!("Redo", "重做") disabled=no_redo on_click=move || studio.redo() />
                <ProblemCount />
                <FileMenu />
                <Show when=move || may_publish>
                    <Button look=Look::Primary on_click=move || publishing.set(true)>{t!("Publish", "发布")}</Button>
                </Show>
            </div>
        </header>
        <Show when=move || publishing.get()><PublishDialog on_close=Callback::new(move |()| publishing.set(false)) /></Show>
    }
    .into_any()
}

#[component]
fn FormTab() -> AnyView {
    let studio = studio();
    let flow = Signal::derive(move || Flow::clone(&studio.flow.read()));
    let on_change = Callback::new(move |flow| _ = studio.change(|edit| edit.flow = flow));
    let part = RwSignal::new("fields".to_owned());
    let tabs = vec![("fields", t!("Fields", "字段")), ("rights", t!("Who sees and edits what", "字段权限"))];
    let body = move |part: String| match part.as_str() {
        "fields" => view! { <FormBuilder flow on_change /> }.into_any(),
        _ => view! { <div class="studio-page"><RightsGrid flow on_change /></div> }.into_any(),
    };
    view! { <div class="studio-subtabs"><Tabs value=part tabs /></div>{anew(move || part.get(), body)} }.into_any()
}

/// An input keeps the browser's own undo, and a dialog keeps its keys.
fn history_keys(studio: Studio, event: &KeyboardEvent) {
    let is_taken = event_target::<Element>(event).closest(&format!("dialog, {TYPED}")).is_ok_and(|it| it.is_some());
    match (event.key().to_lowercase().as_str(), event.shift_key()) {
        _ if is_taken || !(event.ctrl_key() || event.meta_key()) => return,
        ("z", false) => studio.undo(),
        ("z", true) | ("y", _) => studio.redo(),
        _ => return,
    }
    event.prevent_default();
}
