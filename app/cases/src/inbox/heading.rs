//! Above the rows: which list, in what order, and its filters.

use baton_api::worklists::{COUNT_CAP, Counts, Worklist};
use baton_kit::prelude::*;

use super::mark_read;
use crate::lists::{ExportMenu, FILTERS, Filters, Pages};
use crate::live::Live;
use crate::status::STATUSES;

pub fn name(list: Worklist) -> String {
    match list {
        Worklist::Pending => t!("Pending", "待办"),
        Worklist::Submitted => t!("Submitted", "已提交"),
        Worklist::Completed => t!("Completed", "已完成"),
        Worklist::Notices => t!("Notices", "抄送"),
        Worklist::Team => t!("Team", "团队"),
    }
}

/// How many items wait for me.
#[component]
pub fn InboxCount() -> AnyView {
    count(|counts| counts.pending)
}

fn count(of: fn(&Counts) -> u32) -> AnyView {
    let counts = Live::get().counts;
    (move || badge(counts.with(of)?)).into_any()
}

pub fn badge(count: u32) -> Option<AnyView> {
    let text = if count < COUNT_CAP { count.to_string() } else { format!("{}+", COUNT_CAP - 1) };
    (count > 0).then(|| view! { <span class="count">{text}</span> }.into_any())
}

#[component]
pub fn Heading(list: Worklist, pages: Pages) -> AnyView {
    let (address, live) = (Address::here(), Live::get());
    let filtered = move || FILTERS.iter().any(|key| !address.get(key).is_empty());
    let filtering = RwSignal::new(untrack(filtered));
    let tab = move |to: Worklist| {
        let count = match to {
            Worklist::Pending => Some(count(|counts| counts.pending)),
            Worklist::Notices => Some(count(|counts| counts.notices)),
            _ => None,
        };
        let hidden =
            move || to == Worklist::Team && list != to && live.counts.with(|counts| counts.has_team) != Some(true);
        view! {
            <a class="tab" href=format!("/inbox/{}", to.key()) aria-current=(to == list).then_some("page") hidden=hidden>
                {name(to)}{count}
            </a>
        }
    };
    let statuses = STATUSES.into_iter().filter(move |status| match list {
        Worklist::Pending | Worklist::Team => false,
        Worklist::Submitted => !status.has_ended(),
        Worklist::Completed => status.has_ended(),
        Worklist::Notices => true,
    });
    let lists = [Worklist::Pending, Worklist::Submitted, Worklist::Completed, Worklist::Notices, Worklist::Team];
    view! {
        <header class="inbox-heading">
            <h1 class="grow">{t!("Inbox", "收件箱")}</h1>
            {(list == Worklist::Notices).then(|| view! {
                <IconButton icon=icons::LuMailOpen label=t!("Mark all as read", "全部标为已读") on_click=move || mark_read(pages, live, None) />
            })}
            <IconButton
                icon=icons::LuListFilter
                label=t!("Filter", "筛选")
                attr:aria-expanded=move || filtering.get().to_string()
                attr:data-active=move || filtered().then_some("")
                on_click=move || filtering.update(|shown| *shown = !*shown)
            />
            <SortMenu list address />
            <ExportMenu pages />
        </header>
        <div class="inbox-search"><SearchInput value=address.bind("q") /></div>
        <nav class="tabs" aria-label=t!("Lists", "列表")>{lists.map(tab)}</nav>
        <Show when=move || filtering.get()><Filters statuses=statuses.clone().collect() /></Show>
    }
    .into_any()
}

#[component]
fn SortMenu(list: Worklist, address: Address) -> AnyView {
    let sort = address.bind("sort");
    let item = move |key: &'static str, label: String| {
        view! { <MenuItem checked=Signal::derive(move || sort.get() == key) on_click=move || sort.set(key.into())>{label}</MenuItem> }
    };
    view! {
        <Menu label=t!("Sort", "排序") icon=icons::LuArrowDownUp>
            {item("", t!("Newest first", "最新的在前"))}
            {item("oldest", t!("Oldest first", "最早的在前"))}
            {matches!(list, Worklist::Pending | Worklist::Team).then(|| item("due", t!("Due soonest", "按截止时间")))}
            {item("priority", t!("Highest priority", "按优先级"))}
        </Menu>
    }
    .into_any()
}
