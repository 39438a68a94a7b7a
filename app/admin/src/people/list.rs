//! People to search, page through and change together.

use std::collections::BTreeSet;

use baton_api::directory::{Assignment, User, UserPage};
use baton_engine::ids::{DepartmentKey, RoleKey, Username};
use baton_kit::prelude::*;

use super::assign::{AddPeople, AssignDialog};
use crate::parts::{Pages, directory_changed, path, table};

#[derive(Clone, PartialEq)]
pub enum Among {
    Everyone,
    Role(RoleKey),
    Department(DepartmentKey),
}

type Chosen = RwSignal<BTreeSet<Username>>;

#[component]
pub fn PeopleList(among: Among) -> AnyView {
    let role = RwSignal::new(if let Among::Role(key) = &among { Some(key.clone()) } else { None });
    let department = RwSignal::new(if let Among::Department(key) = &among { Some(key.clone()) } else { None });
    let (words, active, pages) = (RwSignal::new(String::new()), RwSignal::new(String::from("true")), Pages::default());
    let found = load(move || {
        let (role, department) = (role.get().unwrap_or_default(), department.get().unwrap_or_default());
        let (words, active, after) = (words.get(), active.get(), pages.after());
        let query = [
            ("q", words.as_str()),
            ("role", role.as_str()),
            ("department", department.as_str()),
            ("active", &active),
            ("after", &after),
        ];
        http::get::<UserPage>(&format!("/users{}", http::query(&query)))
    });
    let chosen = Chosen::default();
    let changed = Callback::new(move |()| {
        chosen.write().clear();
        directory_changed();
        found.reload();
    });
    let states = [("true", t!("Active", "在职")), ("false", t!("Deactivated", "已停用")), ("", t!("All", "全部"))];
    let states: Vec<_> = states.into_iter().map(|(value, label)| (value.to_string(), label)).collect();
    let filters = match &among {
        Among::Everyone => view! {
            <DepartmentPicker value=pages.resetting(department) label=t!("Department", "部门") placeholder=t!("Any department", "全部部门") />
            <RolePicker value=pages.resetting(role) label=t!("Role", "角色") placeholder=t!("Any role", "全部角色") />
            <Select value=pages.resetting(active) options=states label=t!("Status", "状态") />
        }
        .into_any(),
        among => view! { <AddPeople among=among.clone() on_changed=changed /> }.into_any(),
    };
    let full = among == Among::Everyone;
    view! {
        <div class="toolbar">
            <SearchInput value=pages.resetting(words) placeholder=t!("Name, username or mail", "姓名、用户名或邮箱") />
            {filters}
        </div>
        <BulkBar chosen among on_changed=changed />
        {found.view(move |page| results(page, chosen, pages, full))}
    }
    .into_any()
}

fn results(page: UserPage, chosen: Chosen, pages: Pages, full: bool) -> AnyView {
    if page.items.is_empty() {
        let hint = t!("Search in other words, or add someone.", "换个关键词搜索，或添加人员。");
        return view! { <Empty icon=icons::LuUsers title=t!("Nobody here", "没有人员") hint /> }.into_any();
    }
    let mut headings = vec![t!("Name", "姓名"), t!("Department", "部门")];
    headings.extend(full.then(|| [t!("Manager", "上级"), t!("Roles", "角色")]).into_iter().flatten());
    let (usernames, total) = (page.items.iter().map(|user| user.username.clone()).collect(), page.total);
    view! {
        {table(headings, page.items.into_iter().map(|user| row(user, chosen, full)).collect_view())}
        <div class="row spread wrap">
            <Checkbox value=ticked(chosen, usernames) label=t!("Choose all on this page", "选择本页全部") />
            <div class="row"><span class="muted">{t!("{total} in all", "共 {total} 人")}</span>{pages.buttons(page.next.map(|next| next.to_string()))}</div>
        </div>
    }
    .into_any()
}

fn row(user: User, chosen: Chosen, full: bool) -> AnyView {
    let User { username, name, department, manager, roles, active, .. } = user;
    let role = |key: RoleKey| view! { <Badge>{move || role_name(&key)}</Badge> };
    let more = full.then(|| {
        view! {
            <td>{manager.map(|user| view! { <PersonName user /> })}</td>
            <td><div class="row wrap">{roles.into_iter().map(role).collect_view()}</div></td>
        }
    });
    view! {
        <tr>
            <td>
                <div class="row">
                    <Checkbox value=ticked(chosen, vec![username.clone()]) label=t!("Choose {name}", "选择{name}") bare=true />
                    <Avatar user=username.clone() />
                    <a class="name-link" href=path("admin/people", &username)>{name.clone()}</a>
                    <span class="muted small">{username.to_string()}</span>
                    {(!active).then(|| view! { <Badge tone=Tone::Warning>{t!("Deactivated", "已停用")}</Badge> })}
                </div>
            </td>
            <td>{move || department.as_ref().map(department_name)}</td>
            {more}
        </tr>
    }
    .into_any()
}

fn ticked(chosen: Chosen, usernames: Vec<Username>) -> Bind<bool> {
    let all = usernames.clone();
    let write = move |on| match on {
        true => chosen.write().extend(usernames.iter().cloned()),
        false => chosen.write().retain(|username| !usernames.contains(username)),
    };
    Bind::new(move || all.iter().all(|username| chosen.read().contains(username)), write)
}

#[component]
fn BulkBar(chosen: Chosen, among: Among, on_changed: Callback<()>) -> AnyView {
    let (assigning, call) = (RwSignal::new(false), Call::new());
    let usernames = move || chosen.get_untracked().into_iter().collect::<Vec<_>>();
    let role = StoredValue::new(if let Among::Role(key) = among { vec![key] } else { Vec::new() });
    let take_out = move || {
        let removal = Assignment { usernames: usernames(), remove_roles: role.get_value(), ..Assignment::default() };
        call.run_or_toast(http::post("/assignments", &removal), move |()| on_changed.run(()));
    };
    view! {
        <Show when=move || !chosen.read().is_empty()>
            <div class="row wrap bulk-bar">
                <strong class="grow">{move || t!("{} chosen", "已选 {} 人", chosen.read().len())}</strong>
                <Show when=move || !role.read_value().is_empty()>
                    <Button small=true busy=call.busy() on_click=take_out>{t!("Take out of the role", "移出角色")}</Button>
                </Show>
                <Button small=true look=Look::Primary on_click=move || assigning.set(true)>{t!("Assign…", "批量分配…")}</Button>
                <Button small=true look=Look::Ghost on_click=move || chosen.write().clear()>{t!("Clear", "取消选择")}</Button>
            </div>
        </Show>
        <Show when=move || assigning.get()>
            <AssignDialog usernames=usernames() on_changed on_close=move || assigning.set(false) />
        </Show>
    }
    .into_any()
}
