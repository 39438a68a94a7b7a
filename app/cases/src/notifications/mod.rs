//! What I have been told.

mod preferences;

use baton_api::notification::{Notification, Notifications};
use baton_api::worklists::MarkRead;
use baton_engine::ids::CaseId;
use baton_kit::prelude::*;

use crate::live::Live;
use preferences::Preferences;

/// The case of each unread notification.
#[derive(Clone, Copy)]
pub struct Unread(Remote<Vec<CaseId>>);

impl Unread {
    /// After [`Live::provide`].
    pub fn provide() {
        let cases = load(|| http::get("/notifications/unread"));
        Live::get().on_change(None, move || cases.reload());
        provide_context(Self(cases));
    }

    /// Whoever has a case on screen has read what there is about it.
    pub(crate) fn clear_while_shown(case: CaseId) {
        let (Self(cases), call) = (expect_context(), Call::new());
        Effect::new(move |_| {
            if cases.with(|cases| cases.contains(&case)) == Some(true) {
                call.run(mark_read(Some(case.clone())), move |_| cases.reload());
            }
        });
    }
}

fn mark_read(case: Option<CaseId>) -> Reply<Ignored> {
    http::post("/notifications/read", &MarkRead { case })
}

#[component]
pub fn UnreadCount() -> AnyView {
    let Unread(cases) = expect_context();
    (move || crate::inbox::badge(cases.with(Vec::len)? as u32)).into_any()
}

/// `/notifications`.
#[component]
pub fn NotificationList() -> AnyView {
    let Unread(unread) = expect_context();
    let told = load(|| http::get::<Notifications>("/notifications"));
    Live::get().on_change(None, move || told.reload());
    let (call, choosing) = (Call::new(), RwSignal::new(false));
    let reload = move || {
        told.reload();
        unread.reload();
    };
    let read_all = move || call.run_or_toast(mark_read(None), move |_| reload());
    let chosen = move || {
        choosing.set(false);
        reload();
    };
    let actions = move || {
        view! {
            <IconButton icon=icons::LuMailOpen label=t!("Mark all as read", "全部标为已读") on_click=read_all />
            <Button icon=icons::LuSlidersHorizontal on_click=move || choosing.set(true)>{t!("Preferences", "通知设置")}</Button>
        }
    };
    let more = move |after: String| {
        let append = move |page: Notifications| {
            told.update(|all| *all = Notifications { items: [all.items.clone(), page.items].concat(), next: page.next })
        };
        let fetch = move || call.run_or_toast(http::get(&format!("/notifications?after={after}")), append);
        view! { <div class="list-more"><Button busy=call.busy() on_click=fetch>{t!("Show more", "加载更多")}</Button></div> }
    };
    let list = move |Notifications { items, next }| {
        if items.is_empty() {
            let hint = t!(
                "Outcomes, comments and reminders appear here. Work for you is in the inbox.",
                "审批结果、评论和催办会出现在这里；待办在收件箱中。"
            );
            return view! { <Empty icon=icons::LuBell title=t!("Nothing new", "暂无通知") hint /> }.into_any();
        }
        view! { <ul class="notifications">{items.into_iter().map(row).collect_view()}</ul>{next.map(more)} }.into_any()
    };
    view! {
        <Page title=t!("Notifications", "通知") actions>
            {told.view(list)}
            <Show when=move || choosing.get()><Preferences on_close=chosen /></Show>
        </Page>
    }
    .into_any()
}

fn row(Notification { at, path, title, text, actor, unread, .. }: Notification) -> AnyView {
    let mark = match actor {
        Some(user) => view! { <Avatar user large=true /> }.into_any(),
        None => view! { <span class="timeline-dot" data-tone="neutral"><Icon icon=icons::LuBell /></span> }.into_any(),
    };
    view! {
        <li>
            <a href=path>
                <span class="timeline-mark">{mark}</span>
                <span class="grow notification-text"><strong class="truncate">{title}</strong><span>{text}</span><span class="muted small"><Ago at /></span></span>
                {unread.then(|| view! { <span class="unread" role="img" aria-label=t!("Unread", "未读")></span> })}
            </a>
        </li>
    }
    .into_any()
}
