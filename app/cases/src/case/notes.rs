//! What a reader must know before the form.

use baton_engine::case::{CaseView, Event, ItemView, Purpose, Status};
use baton_engine::flow::Flow;
use baton_kit::prelude::*;

use crate::open_case::OpenCase;
use crate::server::case_path;

#[component]
pub fn Notes(case: OpenCase) -> AnyView {
    let of_case = move || case.with(|view| about_case(view, &case.flow.read()));
    let of_item = move || case.item.get().and_then(|item| about_item(case, item));
    view! { <div class="case-notes">{of_case}{of_item}</div> }.into_any()
}

fn note(tone: Tone, icon: IconData, text: String) -> AnyView {
    view! { <Note tone icon>{text}</Note> }.into_any()
}

fn about_case(case: &CaseView, flow: &Flow) -> Vec<AnyView> {
    let mut notes = Vec::new();
    for incident in &case.incidents {
        let text = t!("“{}” is stuck. {}", "“{}”出现故障：{}", incident.step.name, incident.message);
        notes.push(note(Tone::Danger, icons::LuOctagonAlert, text));
    }
    if case.status == Status::Suspended {
        let text = t!(
            "Nobody can act on this case until a case manager resumes it.",
            "流程已挂起，恢复之前任何人都无法处理。"
        );
        notes.push(note(Tone::Warning, icons::LuCirclePause, text));
    }
    if case.compensating {
        notes.push(note(Tone::Warning, icons::LuUndo2, t!("Earlier steps are being undone.", "正在撤销之前的步骤。")));
    }
    if !case.changes.is_empty() {
        let changed = flow.form.iter().filter(|field| case.changes.iter().any(|change| change.field == field.key));
        let names = listed(changed.map(|field| tr(&field.title())));
        let text =
            t!("Changed: {names}. The form shows what was there before.", "有改动：{names}。表单中标出了原来的内容。");
        notes.push(note(Tone::Warning, icons::LuPencil, text));
    }
    if !case.fallen.is_empty() {
        let names = listed(case.fallen.iter().map(|it| t!("{} ({})", "{}（{}）", it.by.name, it.step.name)));
        let text = t!("The form changed after these approvals: {names}.", "以下审批之后表单又有改动：{names}。");
        notes.push(note(Tone::Warning, icons::LuTriangleAlert, text));
    }
    notes.extend(case.parent.as_ref().map(|parent| {
        let href = case_path(parent);
        view! { <Note icon=icons::LuWorkflow><a href=href>{t!("This is part of another case", "这是另一个流程的子流程")}</a></Note> }.into_any()
    }));
    notes
}

fn about_item(case: OpenCase, item: ItemView) -> Option<AnyView> {
    let (mine, step) = (item.mine?, item.asked.name);
    let asked = match mine.purpose {
        Purpose::Approval => t!("Your decision at {step}", "请你审批：{step}"),
        Purpose::Work => t!("Your work: {step}", "请你办理：{step}"),
        Purpose::Advice => t!("Your advice at {step}", "请你给出意见：{step}"),
        Purpose::Resubmission => t!("Back with you, to change and resubmit", "申请已回到你这里，请修改后重新提交"),
        Purpose::Undo => t!("Your work: undo {step}", "请你撤销：{step}"),
    };
    let for_whom = mine.standing_in_for.map(|absent| t!(", for {}", "（代 {}）", absent.name));
    let reason = (mine.purpose == Purpose::Resubmission).then(|| reason_for_return(case)).flatten();
    let more = [reason.unwrap_or_default(), mine.instructions].into_iter().filter(|text| !text.is_empty());
    let more = more.map(|text| view! { <p class="prose">{text}</p> }).collect_view();
    let view = view! {
        <Note tone=Tone::Accent icon=icons::LuUserCheck>
            <details class="aside">
                <summary><strong>{asked}{for_whom}</strong><span>{t!("Why me?", "为什么是我？")}</span></summary>
                <p>{mine.why}</p>
            </details>
            {more}
        </Note>
    };
    Some(view.into_any())
}

/// The comment that the case last came back with.
fn reason_for_return(case: OpenCase) -> Option<String> {
    let moved_back =
        |event: &Event| matches!(event, Event::Returned { .. } | Event::Withdrawn { .. } | Event::Raised { .. });
    case.sources.history.with(|history| {
        let entry = history.iter().rfind(|entry| entry.lines.iter().any(|line| moved_back(&line.event)))?;
        Some(t!("{}: “{}”", "{}：“{}”", entry.actor.as_ref()?.name, entry.comment.as_ref()?))
    })?
}
