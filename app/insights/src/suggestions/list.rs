use std::sync::Arc;

use baton_api::handbook::{Suggestion, SuggestionState};
use baton_canvas::words;
use baton_engine::flow::Flow;
use baton_engine::ids::NodeId;
use baton_kit::prelude::*;

use super::Pins;
use super::dialogs::AnswerDialog;

/// All of a flow's suggestions, with their answers.
#[component]
pub fn SuggestionList(pins: Pins, flow: Signal<Arc<Flow>>) -> AnyView {
    pins.0.view(move |all| {
        if all.items.is_empty() {
            let text = t!(
                "None yet. If something here could be simpler, tell the owner.",
                "还没有建议。如果哪里可以更简单，请告诉负责人。"
            );
            return view! { <p class="muted">{text}</p> }.into_any();
        }
        cards(pins, flow, all.items)
    })
}

/// Those that wait for an answer or a version: on `step`, or all of them. Nothing, if there are none.
#[component]
pub fn PinnedSuggestions(pins: Pins, flow: Signal<Arc<Flow>>, #[prop(optional)] step: Option<NodeId>) -> AnyView {
    let pinned = move || {
        let own: Vec<_> = pins.pending().into_iter().filter(|it| step.is_none() || it.step == step).collect();
        (!own.is_empty()).then(|| {
            view! {
                <section class="stack tight pinned-suggestions">
                    <h3 class="section-title">{t!("Suggestions", "建议")}</h3>
                    {untrack(|| cards(pins, flow, own))}
                </section>
            }
        })
    };
    pinned.into_any()
}

fn cards(pins: Pins, flow: Signal<Arc<Flow>>, suggestions: Vec<Suggestion>) -> AnyView {
    let cards = suggestions.into_iter().map(|suggestion| view! { <Card pins flow suggestion /> });
    view! { <ul class="suggestions" aria-label=t!("Suggestions", "建议")>{cards.collect_view()}</ul> }.into_any()
}

#[component]
fn Card(pins: Pins, flow: Signal<Arc<Flow>>, suggestion: Suggestion) -> AnyView {
    let Suggestion { id, step, author, at, text, state, answer, answered_by, .. } = suggestion.clone();
    let (answering, removing) = (RwSignal::new(false), Call::new());
    let may_answer = pins.0.with(|all| all.may_answer) == Some(true);
    let may_remove = may_answer || author == me().username;
    let about = move || {
        let (flow, step) = (flow.read(), step.as_ref()?);
        let title = flow.node(step).map(|node| words(&flow).title(node));
        Some(title.map_or_else(
            || t!("on a step that is gone", "针对已删除的步骤"),
            |title| t!("on “{title}”", "针对“{title}”"),
        ))
    };
    let path = StoredValue::new(format!("/suggestions/{id}"));
    let remove = move || {
        let detail = t!("Its answer goes with it. This cannot be undone.", "答复也会一并删除，且无法恢复。");
        confirm(t!("Remove this suggestion?", "删除这条建议？"), detail, t!("Remove", "删除"), move || {
            removing.run_or_toast(http::delete::<()>(&path.read_value()), move |()| pins.reload());
        });
    };
    let answer = answer.zip(answered_by).map(|(answer, user)| {
        view! {
            <div class="suggestion-answer"><Person user /><p class="as-written">{answer}</p></div>
        }
    });
    view! {
        <li class="card stack tight">
            <div class="row wrap"><Person user=author /><span class="muted">{about}" "<Ago at /></span></div>
            <p class="as-written">{text}</p>
            {answer}
            <div class="row">
                {standing(&suggestion)}
                <span class="grow"></span>
                {(may_answer && state != SuggestionState::Resolved).then(|| view! {
                    <Button small=true on_click=move || answering.set(true)>{t!("Answer", "答复")}</Button>
                })}
                {may_remove.then(|| view! { <IconButton small=true icon=icons::LuTrash2 label=t!("Remove the suggestion", "删除建议") on_click=remove /> })}
            </div>
            <Show when=move || answering.get()>
                <AnswerDialog pins suggestion=suggestion.clone() on_close=move || answering.set(false) />
            </Show>
        </li>
    }
    .into_any()
}

fn standing(suggestion: &Suggestion) -> AnyView {
    let (tone, icon, text) = match suggestion.state {
        SuggestionState::Open => (Tone::Warning, icons::LuCircleDot, t!("Open", "待处理")),
        SuggestionState::Accepted => (Tone::Accent, icons::LuCheck, t!("For the next version", "将在下一版本解决")),
        SuggestionState::Declined => (Tone::Neutral, icons::LuX, t!("Declined", "未采纳")),
        SuggestionState::Resolved => {
            let version = suggestion.version.unwrap_or_default();
            (Tone::Success, icons::LuCircleCheck, t!("Resolved in version {version}", "已在版本 {version} 解决"))
        }
    };
    view! { <Badge tone icon>{text}</Badge> }.into_any()
}
