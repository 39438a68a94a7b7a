//! A list of cases that the server finds a page at a time.

use baton_api::insights::{FoundCase, FoundCases, LoggedEvent};
use baton_api::worklists::ListRow;
use baton_kit::prelude::*;

use crate::analytics::duration;

/// `path` gives the request for the page after a cursor, which is empty at first.
pub fn found(path: impl Fn(&str) -> String + Copy + Send + Sync + 'static) -> AnyView {
    let (pages, searching) = (load(move || http::get::<FoundCases>(&path(""))), Call::new());
    let more = move || {
        let Some(after) = pages.with(|pages| pages.next.clone()).flatten() else { return };
        let asked = path("");
        searching.run_or_toast(http::get(&path(after.as_str())), move |mut page: FoundCases| {
            if asked == untrack(|| path("")) {
                pages.update(|pages| {
                    page.items.splice(..0, std::mem::take(&mut pages.items));
                    *pages = page;
                });
            }
        });
    };
    pages.follow(move |pages| {
        let foot = move || match pages.with(|it| (it.searched_to, it.items.is_empty())) {
            (Some(at), _) => view! {
                <div class="row wrap">
                    <Button busy=searching.busy() on_click=more>{t!("Look further back", "继续向前查找")}</Button>
                    <span class="muted small">{t!("Searched back to {}", "已查找至 {}", time::date_time(at))}</span>
                </div>
            }
            .into_any(),
            (None, true) => {
                let hint = t!("Only the cases that you may read are listed.", "这里只列出你有权查看的流程实例。");
                view! { <Empty icon=icons::LuSearchX title=t!("Nothing matches", "没有符合条件的结果") hint /> }
                    .into_any()
            }
            (None, false) => ().into_any(),
        };
        view! { <ul class="found">{move || pages.get().items.into_iter().map(case).collect_view()}</ul>{foot} }
    })
}

fn case(FoundCase { row, took, events }: FoundCase) -> AnyView {
    let ListRow { case, flow, serial, summary, .. } = row;
    let facts = [flow.name].into_iter().chain(serial).chain([summary.initiator.name, time::date_time(summary.started)]);
    let state = took.map_or_else(|| listed(summary.steps), |took| t!("took {}", "耗时 {}", duration(took)));
    let event = |LoggedEvent { at, text }| view! { <li><Time at /><span>{text}</span></li> };
    view! {
        <li>
            <div class="found-case">
                <FlowIcon name=flow.icon seed=flow.key.to_string() />
                <div class="grow">
                    <a class="covering" href=format!("/cases/{case}")>{summary.title}</a>
                    <p class="muted small">{facts.collect::<Vec<_>>().join(" · ")}</p>
                </div>
                <span class="muted small desktop-only">{state}</span>
                <StatusBadge status=summary.status />
            </div>
            {(!events.is_empty()).then(|| view! { <ol class="found-events">{events.into_iter().map(event).collect_view()}</ol> })}
        </li>
    }
    .into_any()
}
