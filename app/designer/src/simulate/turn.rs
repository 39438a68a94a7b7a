//! A simulated case as one person sees it, with what that person can do.

use baton_api::design::{Act, Input};
use baton_editor::rehearsal::Rehearsal;
use baton_engine::case::{CaseView, Choice, ItemView, Picks, Status, Verb};
use baton_engine::ids::Username;
use baton_forms::{FormState, FormView, Setup};
use baton_kit::prelude::*;

use super::Play;
use super::begin::pickers;

#[component]
pub fn Turn(play: Play) -> AnyView {
    let state = move || serde_json::to_string(&play.rehearsal.read().moves).unwrap_or_default();
    anew(state, move |_| play.with(Rehearsal::overview).map(|case| turn(play, case)).into_any())
}

fn turn(play: Play, case: CaseView) -> AnyView {
    let mut people: Vec<(Username, String)> = Vec::new();
    let asked = play.with(Rehearsal::asked).into_iter();
    let acted = play.rehearsal.get().moves.into_iter().rev().filter_map(|made| match made.act {
        Act::Start { by, .. } | Act::Approve { by, .. } | Act::Reject { by, .. } => {
            Some((by, t!("acted before", "已处理")))
        }
        _ => None,
    });
    for (person, why) in asked.chain(acted) {
        if people.iter().all(|(listed, _)| *listed != person) {
            people.push((person.clone(), format!("{} · {why}", play.setting(|it| it.directory.name(&person)))));
        }
    }
    let actor = RwSignal::new(people.first().map(|(person, _)| person.clone()).unwrap_or_default());
    let outside = play.with(Rehearsal::awaited).into_iter().map(|act| {
        let said = play.say(&act);
        view! { <Button icon=icons::LuZap on_click=move || play.make(act.clone())>{said}</Button> }
    });
    let incidents = case.incidents.iter().map(|it| format!("{}: {}", it.step.name, it.message));
    let tone = if case.status == Status::Completed { Tone::Success } else { Tone::Warning };
    let ended = case.status.has_ended().then(|| t!("The case is {}.", "流程实例{}。", case.status.name(language())));
    let seat = ended.is_none().then(|| {
        view! {
            <Field label=t!("Act as", "扮演")>{select_of(actor, people)}</Field>
            {anew(move || actor.get(), move |by| play.with(|it, setting| it.view(setting, &by)).map(|case| desk(play, by, case)).into_any())}
        }
    });
    view! {
        {ended.map(|said| view! { <Note tone attr:role="status">{said}</Note> })}
        {incidents.map(|said| view! { <Note tone=Tone::Danger>{said}</Note> }).collect_view()}
        {outside.collect_view()}
        {seat}
    }
    .into_any()
}

fn desk(play: Play, by: Username, case: CaseView) -> AnyView {
    let item = case.items.iter().find(|item| item.mine.is_some()).cloned();
    let mine = item.as_ref().and_then(|item| item.mine.clone());
    let editable = mine.as_ref().map(|mine| mine.editable.clone()).unwrap_or_default();
    let form = play.setting(|it| FormState::new(Setup::case(&it.flow.flow, &case, &editable).unpublished()));
    let picks = RwSignal::new(Picks::new());
    let offers = item.iter().flat_map(|item| item.actions.iter().flat_map(|choice| offers(&by, Some(item), choice)));
    let offers: Vec<_> = offers.chain(case.actions.iter().flat_map(|choice| self::offers(&by, None, choice))).collect();
    let button = move |(said, act, why_not): (String, Act, Option<String>)| {
        let is_main = matches!(act, Act::Approve { .. } | Act::Resubmit { .. });
        let make = move || {
            let mut act = act.clone();
            if let Act::Approve { input, .. } | Act::Resubmit { input, .. } = &mut act {
                *input = Input { data: untrack(|| form.edits()), picks: picks.get_untracked() };
            }
            match &why_not {
                Some(cause) => play.refusal.set(Some(cause.clone())),
                None if is_main && !form.check() => {}
                None => play.make(act),
            }
        };
        view! { <Button look=if is_main { Look::Primary } else { Look::Plain } on_click=make>{said}</Button> }
    };
    view! {
        {mine.as_ref().map(|mine| view! { <p class="muted small">{mine.why.clone()}" "{mine.instructions.clone()}</p> })}
        <FormView form />
        {mine.map(|mine| pickers(mine.picks, picks.into()))}
        <div class="row wrap">{offers.into_iter().map(button).collect_view()}</div>
    }
    .into_any()
}

/// The buttons for one of the engine's choices: a label, the move, and why it is refused.
fn offers(by: &Username, item: Option<&ItemView>, choice: &Choice) -> Vec<(String, Act, Option<String>)> {
    let (by, input) = (by.clone(), Input::default());
    let step = item.map(|item| item.asked.step.clone()).unwrap_or_default();
    let is_work = item.is_some_and(|item| item.actions.iter().all(|choice| choice.action != Verb::Reject));
    let steps = choice.steps.iter();
    let offers = match choice.action {
        Verb::Approve if is_work => vec![(t!("Finish", "完成"), Act::Approve { by, step, input })],
        Verb::Approve => vec![(t!("Approve", "同意"), Act::Approve { by, step, input })],
        Verb::Resubmit => vec![(t!("Resubmit", "重新提交"), Act::Resubmit { by, step, input })],
        Verb::Reject => vec![(t!("Reject", "拒绝"), Act::Reject { by, step })],
        Verb::Return => {
            let to = |to| Act::Return { by: by.clone(), step: step.clone(), to };
            steps.map(|it| (t!("Return to {}", "退回到“{}”", it.name), to(it.id.clone()))).collect()
        }
        Verb::Withdraw => {
            let at = |step| Act::Withdraw { by: by.clone(), step };
            steps.map(|it| (t!("Withdraw at {}", "撤回“{}”", it.name), at(it.id.clone()))).collect()
        }
        _ => Vec::new(),
    };
    offers.into_iter().map(|(said, act)| (said, act, choice.unavailable.clone())).collect()
}
