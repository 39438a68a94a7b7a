//! The sidebar, which is a bottom bar on a phone.

use baton_kit::prelude::*;
use leptos_router::hooks::use_location;

use crate::account_menu::AccountMenu;

#[derive(Clone)]
pub struct Destination {
    pub path: &'static str,
    pub icon: IconData,
    pub label: String,
}

fn to(path: &'static str, icon: IconData, label: String) -> Destination {
    Destination { path, icon, label }
}

/// For everyone.
fn daily() -> Vec<Destination> {
    vec![
        to("/inbox", icons::LuInbox, t!("Inbox", "收件箱")),
        to("/new", icons::LuSquarePen, t!("New request", "发起申请")),
        to("/notifications", icons::LuBell, t!("Notifications", "通知")),
        to("/handbook", icons::LuBookOpen, t!("Handbook", "流程手册")),
    ]
}

/// For those who may. On a phone these are in the account menu.
fn managing() -> Vec<Destination> {
    let offered = [
        (me().designs || can(Function::StepLibrary), to("/design", icons::LuWorkflow, t!("Design", "流程设计"))),
        (can(Function::ReadCases), to("/cases", icons::LuLayers, t!("Cases", "流程实例"))),
        (can(Function::Analytics), to("/insights", icons::LuChartColumn, t!("Insights", "统计分析"))),
        (baton_admin::is_offered(), to("/admin", icons::LuSettings, t!("Admin", "管理"))),
    ];
    offered.into_iter().filter_map(|(allowed, destination)| allowed.then_some(destination)).collect()
}

#[component]
pub fn Sidebar() -> AnyView {
    // Just after a move to another screen, nothing typed is lost by drawing anew.
    let here = use_location().pathname;
    Effect::watch(move || here.track(), |_, _, _| baton_admin::follow_permissions(), false);
    let links = |destinations: Vec<_>, class| destinations.into_iter().map(|it| link(it, class)).collect_view();
    view! {
        <nav class="sidebar" aria-label=t!("Main", "主导航")>
            <a class="brand" href="/"><img src="/favicon.svg" alt="" />"Baton"</a>
            {links(daily(), "nav-link")}
            <div class="nav-gap"></div>
            {links(managing(), "nav-link desktop-only")}
            <AccountMenu on_phone=managing() />
        </nav>
    }
    .into_any()
}

fn link(Destination { path, icon, label }: Destination, class: &'static str) -> AnyView {
    let here = use_location().pathname;
    view! {
        <a class=class href=path aria-current=move || here.read().starts_with(path).then_some("page")>
            <Icon icon />
            {label}
            {(path == "/inbox").then(baton_cases::InboxCount)}
            {(path == "/notifications").then(baton_cases::UnreadCount)}
        </a>
    }
    .into_any()
}
