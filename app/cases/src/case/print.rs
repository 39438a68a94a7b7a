//! The form and every decision, laid out for paper.

use baton_engine::case::{CaseView, EntryView};
use baton_forms::{FormState, FormView, Setup};
use baton_kit::prelude::*;

use super::for_case_in_address;
use super::header::reference;
use super::timeline::standing;
use crate::linked::LinkedRequests;
use crate::open_case::OpenCase;
use crate::server::case_path;
use baton_kit::status::status_name;

/// `/cases/:id/print`.
#[component]
pub fn PrintPage() -> AnyView {
    for_case_in_address(|id| OpenCase::show(id, None, None, |case| (move || sheet(case)).into_any()))
}

fn sheet(case: OpenCase) -> AnyView {
    let (details, flow) = (case.details.get(), case.flow.get());
    let (view, back) = (details.view.clone(), case_path(&case.id()));
    let form = untrack(|| FormState::new(Setup::case(&flow, &CaseView { changes: Vec::new(), ..view.clone() }, &[])));
    let facts = [
        (t!("Status", "状态"), Some(status_name(view.status))),
        (t!("Initiator", "发起人"), Some(view.initiator.name)),
        (t!("Submitted by", "代提交人"), view.submitter.map(|submitter| submitter.name)),
        (t!("Submitted", "提交时间"), Some(time::date_time(view.started))),
        (t!("Ended", "结束时间"), view.ended.map(time::date_time)),
    ];
    let fact = |(name, value): (String, Option<String>)| Some(view! { <div><dt>{name}</dt><dd>{value?}</dd></div> });
    let print = || view! { <Button look=Look::Primary icon=icons::LuPrinter on_click=|| _ = window().print()>{t!("Print", "打印")}</Button> };
    view! {
        <Page title=view.title back actions=print>
            <div class="print-sheet stack">
                <p class="muted">{reference(&details)}</p>
                <dl class="print-facts">{facts.map(fact)}</dl>
                <LinkedRequests case />
                <FormView form />
                <h2>{t!("Decisions and history", "审批记录")}</h2>
                {case.sources.history.view(move |history| case.with(|case| decisions(case, &history)))}
                <p class="muted small">{t!("Printed by {} on {}", "由 {} 打印于 {}", me().name, time::date_time(time::now()))}</p>
            </div>
        </Page>
    }
    .into_any()
}

fn decisions(case: &CaseView, history: &[EntryView]) -> AnyView {
    let row = |(at, entry): (usize, &EntryView)| {
        let sentences: Vec<_> = entry.lines.iter().filter_map(|line| line.text.clone()).collect();
        let standing =
            standing(case, entry, &history[at + 1..]).map(|text| view! { <Badge tone=Tone::Warning>{text}</Badge> });
        (!sentences.is_empty()).then(|| {
            view! {
                <tr>
                    <td>{time::date_time(entry.at)}</td>
                    <td>{sentences.into_iter().map(|text| view! { <p>{text}</p> }).collect_view()}{standing}</td>
                    <td class="prose">{entry.comment.clone()}</td>
                </tr>
            }
        })
    };
    view! {
        <div class="table-wrap">
            <table class="table">
                <thead><tr><th>{t!("When", "时间")}</th><th>{t!("What", "事项")}</th><th>{t!("Comment", "意见")}</th></tr></thead>
                <tbody>{history.iter().enumerate().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
