//! Each step of a flow: who does it, when, and how.

use baton_api::insights::words::duration;
use baton_canvas::{KindLook, words};
use baton_engine::flow::{Deadline, Kind};
use baton_engine::ids::{FlowKey, NodeId};
use baton_kit::browser::element;
use baton_kit::prelude::*;

use super::flow::Chapter;
use super::flow_path;
use super::reading::{Passage, passages};

#[component]
pub fn Steps(chapter: Chapter) -> AnyView {
    let steps = move || passages(&chapter.flow.read()).iter().map(|passage| step(chapter, passage)).collect_view();
    view! { <ol class="handbook-steps">{steps}</ol> }.into_any()
}

/// Scrolls to a step's description.
pub fn show_step(step: &NodeId) {
    _ = element(&format!("[data-step=\"{}\"]", http::encode(step.as_str()))).map(|it| it.focus());
}

fn step(chapter: Chapter, passage: &Passage) -> AnyView {
    let flow = chapter.flow.get();
    let (node, words) = (&flow.nodes[passage.node], words(&flow));
    let (id, title, look) = (node.id.clone(), words.title(node), KindLook::of(&node.kind));
    let mine = chapter.my_steps().contains(&id);
    let subflow = if let Kind::Subflow(subflow) = &node.kind { subflow_link(chapter, &subflow.flow) } else { None };
    let summary = words.summary(node).into_iter().skip(usize::from(subflow.is_some()));
    let facts: Vec<_> = summary.chain(node.deadline.as_ref().map(deadline)).collect();
    let branches: Vec<_> = passage.branches.iter().map(|&edge| words.branch(&flow.edges[edge])).collect();
    let instructions = Some(tr(&node.instructions)).filter(|text| !text.is_empty());
    view! {
        <li class=look.hue class:mine=mine data-step=http::encode(node.id.as_str()) tabindex="-1">
            <span class="step-mark"><Icon icon=look.glyph.icon() /></span>
            <div class="grow">
                <div class="row wrap">
                    <h3>{title.clone()}</h3>
                    {mine.then(|| view! { <Badge tone=Tone::Accent icon=icons::LuUser>{t!("Your part", "与你有关")}</Badge> })}
                    {(!branches.is_empty()).then(|| view! { <span class="step-branch"><Icon icon=icons::LuSplit />{branches.join(" › ")}</span> })}
                </div>
                <p class="muted">{facts.join(" · ")}</p>
                {subflow}
                {instructions.map(|text| view! { <p class="as-written">{text}</p> })}
            </div>
            <IconButton
                icon=icons::LuLightbulb
                label=t!("Suggest a change to “{title}”", "对“{title}”提出建议")
                on_click=move || chapter.suggesting.set(Some(Some(id.clone())))
            />
        </li>
    }
    .into_any()
}

fn subflow_link(chapter: Chapter, key: &FlowKey) -> Option<AnyView> {
    let name = chapter.entry(key)?.name;
    let href = flow_path(key, &[chapter.via(), vec![chapter.flow.read().key.clone()]].concat());
    Some(view! { <a class="subflow-link" href=href><Icon icon=icons::LuCornerDownRight />{name}</a> }.into_any())
}

fn deadline(deadline: &Deadline) -> String {
    let (seconds, hours) = (deadline.after.as_secs_f64(), (deadline.after.as_mins() as f64 / 6.0).round() / 10.0);
    if deadline.round_the_clock {
        t!("Due within {}", "{}内完成", duration(seconds, language()))
    } else {
        t!("Due within {hours} h of working time", "{hours} 个工作小时内完成")
    }
}
