use std::sync::Arc;

use baton_api::handbook::{AnswerSuggestion, Suggest, Suggestion, SuggestionState};
use baton_canvas::words;
use baton_engine::flow::Flow;
use baton_engine::ids::NodeId;
use baton_kit::prelude::*;

use super::{Pins, path};

#[component]
pub fn SuggestDialog(
    pins: Pins,
    flow: Signal<Arc<Flow>>,
    step: Option<NodeId>,
    #[prop(into)] on_close: Callback<()>,
) -> AnyView {
    let (flow, text, sending) = (flow.get_untracked(), RwSignal::new(String::new()), Call::new());
    let subject =
        step.as_ref().and_then(|id| flow.node(id)).map_or_else(|| tr(&flow.name), |node| words(&flow).title(node));
    let send = move || {
        sending.run(
            http::post(&path(&flow.key), &Suggest { step: step.clone(), text: text.get() }),
            move |_: Ignored| {
                toast(t!("Thank you. You will be told when there is an answer.", "谢谢，有答复时会通知你。"));
                pins.reload();
                on_close.run(());
            },
        );
    };
    let help =
        t!("Everyone can read it in the handbook, with your name.", "所有人都能在流程手册中看到这条建议和你的名字。");
    view! {
        <Dialog title=t!("Suggest a change to “{subject}”", "对“{subject}”提出建议") on_close on_submit=send>
            <Field label=t!("What could be better?", "哪里可以改进？") help required=true>
                <TextArea value=text rows=5 required=true autofocus=true />
            </Field>
            <Failure call=sending />
            <DialogActions>
                <CancelButton />
                <Button look=Look::Primary submit=true busy=sending.busy()>{t!("Send", "发送")}</Button>
            </DialogActions>
        </Dialog>
    }
    .into_any()
}

#[component]
pub fn AnswerDialog(pins: Pins, suggestion: Suggestion, #[prop(into)] on_close: Callback<()>) -> AnyView {
    let Suggestion { id, text, state, answer, .. } = suggestion;
    let state = RwSignal::new(if answer.is_none() { SuggestionState::Accepted } else { state });
    let (answer, sending) = (RwSignal::new(answer.unwrap_or_default()), Call::new());
    let send = move || {
        let body = AnswerSuggestion { state: state.get(), answer: answer.get() };
        sending.run(http::put(&format!("/suggestions/{id}/answer"), &body), move |_: Ignored| {
            on_close.run(());
            pins.reload();
        });
    };
    let decisions = vec![
        (SuggestionState::Accepted, t!("Accept: the next version resolves it", "采纳：由下一个版本解决")),
        (SuggestionState::Open, t!("Keep it open", "暂不决定")),
        (SuggestionState::Declined, t!("Decline", "不采纳")),
    ];
    view! {
        <Dialog title=t!("Answer the suggestion", "答复建议") on_close on_submit=send>
            <p class="suggestion-answer as-written">{text}</p>
            <Field label=t!("Decision", "处理结果")>{select_of(state, decisions)}</Field>
            <Field label=t!("Your answer", "你的答复")><TextArea value=answer rows=4 autofocus=true /></Field>
            <Failure call=sending />
            <DialogActions>
                <CancelButton />
                <Button look=Look::Primary submit=true busy=sending.busy()>{t!("Send", "发送")}</Button>
            </DialogActions>
        </Dialog>
    }
    .into_any()
}
