//! A new flow: empty, from a template, or from a file.

use std::sync::Arc;

use baton_api::design::{Design, DesignCard};
use baton_canvas::{Diagram, Scene};
use baton_editor::templates;
use baton_engine::flow::Flow;
use baton_engine::ids::FlowKey;
use baton_engine::text::Text;
use baton_kit::prelude::*;

use crate::files::FlowFileInput;

#[component]
pub fn Gallery() -> AnyView {
    let chosen = RwSignal::new(None::<Arc<Flow>>);
    let designs = load(|| http::get::<Vec<DesignCard>>("/designs"));
    let tile = move |flow: Flow| {
        let steps = flow.nodes.iter().filter(|node| node.kind.is_step()).count();
        let (icon, key, name, goal, category) =
            (flow.icon.clone(), flow.key.to_string(), tr(&flow.name), tr(&flow.goal), tr(&flow.category));
        let flow = Arc::new(flow);
        view! {
            <button class="card template" on:click=move |_| chosen.set(Some(flow.clone()))>
                <FlowIcon name=icon seed=key />
                <strong>{name}</strong>
                <span class="muted">{goal}</span>
                <span class="muted small">{t!("{category} · {steps} steps", "{category} · {steps} 个步骤")}</span>
            </button>
        }
    };
    let empty = move |_| chosen.set(Some(Arc::new(templates::blank(FlowKey::default(), Text::default()))));
    let taken = Signal::derive(move || designs.get().unwrap_or_default().into_iter().map(|card| card.key).collect());
    view! {
        <Page title=t!("New flow", "新建流程") back="/design">
            <div class="templates">
                <button class="card template" on:click=empty>
                    <span class="flow-icon"><Icon icon=icons::LuPlus /></span>
                    <strong>{t!("Empty canvas", "空白画布")}</strong>
                    <span class="muted">{t!("Draw it step by step.", "从头开始逐步绘制。")}</span>
                </button>
                <label class="card template">
                    <span class="flow-icon"><Icon icon=icons::LuUpload /></span>
                    <strong>{t!("From a file", "从文件导入")}</strong>
                    <span class="muted">{t!("BPMN from another tool, or a Baton flow file.", "其他工具的 BPMN 文件，或 Baton 流程文件。")}</span>
                    <FlowFileInput on_read=Callback::new(move |flow| chosen.set(Some(Arc::new(flow)))) />
                </label>
            </div>
            <h2 class="section-title">{t!("Templates", "模板")}</h2>
            <div class="templates">{templates::all().into_iter().map(tile).collect_view()}</div>
            {move || chosen.get().map(|flow| view! { <Naming flow taken on_close=Callback::new(move |()| chosen.set(None)) /> })}
        </Page>
    }
    .into_any()
}

#[component]
fn Naming(flow: Arc<Flow>, taken: Signal<Vec<FlowKey>>, on_close: Callback<()>) -> AnyView {
    let (first, first_key) = (tr(&flow.name), flow.key.clone());
    let (name, typed_key, creating) = (RwSignal::new(first.clone()), RwSignal::new(None), Call::new());
    let is_renamed = Memo::new(move |_| name.read().trim() != first);
    let suggested =
        move || free_key(&if is_renamed.get() { slug(&name.get()) } else { first_key.to_string() }, &taken.get());
    let key = Bind::new(move || typed_key.get().unwrap_or_else(&suggested), move |key| typed_key.set(Some(key)));
    let (source, has_steps) = (flow.clone(), flow.nodes.len() > 2);
    let create = move || {
        let name = if is_renamed.get_untracked() { name.read_untracked().trim().into() } else { source.name.clone() };
        let flow = Flow { key: untrack(|| key.get()).trim().into(), name, ..Flow::clone(&source) };
        creating.run(http::post("/designs", &flow), |design: Design| go(&super::address(design.flow.key.as_str())));
    };
    view! {
        <Dialog title=t!("New flow", "新建流程") wide=has_steps on_close on_submit=create>
            <div class="grid-2">
                <Field label=t!("Name", "名称") required=true><TextInput value=name required=true autofocus=true /></Field>
                <Field label=t!("Key", "标识") help=t!("Used in addresses and by other systems. It cannot be changed.", "用于网址和其他系统，创建后不能更改。")>
                    <TextInput value=key />
                </Field>
            </div>
            {has_steps.then(|| view! { <div class="short-diagram"><Diagram layout=Scene::of flow /></div> })}
            <Failure call=creating />
            <DialogActions><CancelButton /><Button look=Look::Primary submit=true busy=creating.busy()>{t!("Create", "创建")}</Button></DialogActions>
        </Dialog>
    }
    .into_any()
}

fn slug(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect()
}

fn free_key(wanted: &str, taken: &[FlowKey]) -> String {
    let mut keys = [wanted.to_owned()].into_iter().chain((2..).map(|nth| format!("{wanted}-{nth}")));
    keys.find(|key| taken.iter().all(|other| other.as_str() != key)).unwrap_or_default()
}
