//! One change for many people.

use baton_api::directory::Assignment;
use baton_engine::ids::Username;
use baton_kit::prelude::*;

use super::Among;
use crate::parts::{Finish, bind};

#[component]
pub fn AssignDialog(
    usernames: Vec<Username>,
    on_changed: Callback<()>,
    #[prop(into)] on_close: Callback<()>,
) -> AnyView {
    let title = t!("Change {} people", "批量修改 {} 人", usernames.len());
    let (draft, call) = (RwSignal::new(Assignment { usernames, ..Assignment::default() }), Call::new());
    let same = t!("As it is", "保持不变");
    view! {
        <Dialog title on_close on_submit=move || send(draft, call, on_changed, on_close)>
            <Field label=t!("Give roles", "添加角色")><RolesPicker value=bind!(draft.add_roles) /></Field>
            <Field label=t!("Take roles away", "移除角色")><RolesPicker value=bind!(draft.remove_roles) /></Field>
            <Field label=t!("Move to department", "调入部门")>
                <DepartmentPicker value=bind!(draft.department) placeholder=t!("As it is", "保持不变") />
            </Field>
            <Field label=t!("Manager", "上级")><PersonPicker value=bind!(draft.manager) placeholder=same /></Field>
            <Finish call label=t!("Apply", "应用") />
        </Dialog>
    }
    .into_any()
}

/// Brings people into a role or a department.
#[component]
pub fn AddPeople(among: Among, on_changed: Callback<()>) -> AnyView {
    let blank = match among {
        Among::Role(key) => Assignment { add_roles: vec![key], ..Assignment::default() },
        Among::Department(key) => Assignment { department: Some(key), ..Assignment::default() },
        Among::Everyone => Assignment::default(),
    };
    let (draft, open, call) = (RwSignal::new(blank), RwSignal::new(false), Call::new());
    let close = Callback::new(move |()| {
        open.set(false);
        draft.write().usernames.clear();
        call.clear();
    });
    view! {
        <Button icon=icons::LuUserPlus on_click=move || open.set(true)>{t!("Add people", "添加人员")}</Button>
        <Show when=move || open.get()>
            <Dialog title=t!("Add people", "添加人员") on_close=close on_submit=move || send(draft, call, on_changed, close)>
                <Field label=t!("People", "人员")><PeoplePicker value=bind!(draft.usernames) /></Field>
                <Finish call label=t!("Add", "添加") />
            </Dialog>
        </Show>
    }
    .into_any()
}

fn send(draft: RwSignal<Assignment>, call: Call, on_changed: Callback<()>, on_close: Callback<()>) {
    call.run(http::post("/assignments", &draft.get_untracked()), move |()| {
        on_close.run(());
        on_changed.run(());
        toast(t!("Saved", "已保存"));
    });
}
