//! The admin screens and their menu. A new screen is a line in [`sections`] and one in [`draw`].

use baton_kit::browser::{element, go_instead};
use baton_kit::prelude::*;
use leptos_router::hooks::use_location;

use crate::{access, audit, automation, import, operations, people, reference, trees};

#[derive(Clone)]
struct Section {
    /// The screen is at `/admin/{key}`, and below it.
    key: &'static str,
    /// Any one of them opens it.
    functions: &'static [Function],
    icon: IconData,
    label: String,
}

fn section(key: &'static str, functions: &'static [Function], icon: IconData, label: String) -> Section {
    Section { key, functions, icon, label }
}

/// Under their headings.
#[rustfmt::skip]
fn sections() -> Vec<(String, Vec<Section>)> {
    use Function as F;
    vec![
        (t!("Directory", "组织"), vec![
            section("people", &[F::People], icons::LuUsers, t!("People", "人员")),
            section("departments", &[F::Departments], icons::LuNetwork, t!("Departments", "部门")),
            section("roles", &[F::Roles, F::Grants], icons::LuIdCard, t!("Roles", "角色")),
            section("import", &[F::Import], icons::LuFileSpreadsheet, t!("Import and export", "导入导出")),
        ]),
        (t!("Reference data", "基础数据"), vec![
            section("tables", &[F::LookupTables], icons::LuTable2, t!("Lookup tables", "对照表")),
            section("calendars", &[F::Calendars], icons::LuCalendarDays, t!("Calendars", "工作日历")),
        ]),
        (t!("Access", "权限与安全"), vec![
            section("functions", &[F::Grants], icons::LuListTree, t!("Functions", "功能")),
            section("tokens", &[F::Tokens], icons::LuKeyRound, t!("Service accounts", "服务账号")),
            section("providers", &[F::SignInSettings], icons::LuLogIn, t!("Single sign-on", "单点登录")),
            section("online", &[F::SignIns], icons::LuRadio, t!("Online", "在线人员")),
            section("audit", &[F::Audit], icons::LuScrollText, t!("Audit log", "审计日志")),
        ]),
        (t!("Automation", "自动化"), vec![
            section("incidents", &[F::ResolveIncidents], icons::LuTriangleAlert, t!("Incidents", "故障")),
            section("queues", &[F::Operations], icons::LuListOrdered, t!("Queues and workers", "队列与执行器")),
            section("connections", &[F::Connections], icons::LuPlug, t!("Connections", "连接")),
            section("webhooks", &[F::Webhooks], icons::LuWebhook, t!("Webhooks", "Webhook")),
        ]),
        (t!("System", "系统"), vec![
            section("operations", &[F::Operations], icons::LuServer, t!("Operations", "运维")),
        ]),
    ]
}

/// Apart from [`sections`], which the everyday build asks too and which must not bring the screens along.
fn draw(key: &str) -> AnyView {
    match key {
        "people" => people::screen(),
        "departments" => trees::departments(),
        "roles" => trees::roles(),
        "import" => import::screen(),
        "tables" => reference::tables(),
        "calendars" => reference::calendars(),
        "functions" => trees::functions(),
        "tokens" => access::tokens(),
        "providers" => access::providers(),
        "online" => access::online(),
        "audit" => audit::screen(),
        "incidents" => automation::incidents(),
        "queues" => automation::queues(),
        "connections" => automation::connections(),
        "webhooks" => automation::webhooks(),
        "operations" => operations::screen(),
        _ => ().into_any(),
    }
}

fn offered() -> Vec<(String, Vec<Section>)> {
    let mut groups = sections();
    groups.iter_mut().for_each(|(_, sections)| sections.retain(|section| me().may_any(section.functions)));
    groups.retain(|(_, sections)| !sections.is_empty());
    groups
}

/// Whether any admin screen is open to me.
pub fn is_offered() -> bool {
    !offered().is_empty()
}

#[component]
pub fn Admin() -> AnyView {
    let current = segment(2);
    // On a phone the menu is one line that scrolls.
    Effect::new(|| _ = element(".admin-menu [aria-current]").inspect(|link| link.scroll_into_view_with_bool(false)));
    let link = move |Section { key, icon, label, .. }| {
        let here = move || (current.read().as_deref() == Some(key)).then_some("page");
        view! { <a class="nav-link" href=format!("/admin/{key}") aria-current=here><Icon icon />{label}</a> }
    };
    let group = move |(heading, sections): (String, Vec<Section>)| {
        view! { <h2>{heading}</h2>{sections.into_iter().map(link).collect_view()} }
    };
    view! {
        <div class="admin">
            <nav class="admin-menu" aria-label=t!("Admin", "管理")>{offered().into_iter().map(group).collect_view()}</nav>
            {anew(move || current.get(), screen)}
        </div>
    }
    .into_any()
}

fn screen(key: Option<String>) -> AnyView {
    let mut sections = offered().into_iter().flat_map(|(_, sections)| sections);
    match (sections.find(|section| key.as_ref().is_none_or(|key| key == section.key)), key) {
        (Some(section), Some(_)) => draw(section.key),
        (Some(first), None) => {
            // Leaving for another part of Baton also passes through here.
            if use_location().pathname.get_untracked().starts_with("/admin") {
                request_animation_frame(move || go_instead(&format!("/admin/{}", first.key)));
            }
            ().into_any()
        }
        (None, _) => {
            let hint = t!("An admin can give you the permission.", "可请管理员授予相应权限。");
            view! { <Empty icon=icons::LuLock title=t!("This is not open to you", "你无权查看此内容") hint /> }
                .into_any()
        }
    }
}

/// A part of an admin screen's address: 2 is the section, and 3 what is chosen in it.
pub(crate) fn segment(index: usize) -> Memo<Option<String>> {
    let path = use_location().pathname;
    Memo::new(move |_| {
        let part = path.read().split('/').nth(index).filter(|part| !part.is_empty()).map(String::from)?;
        js_sys::decode_uri_component(&part).ok().map(String::from)
    })
}
