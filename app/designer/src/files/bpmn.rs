//! BPMN files, which the server converts.

use std::collections::BTreeMap;

use baton_api::bpmn::{BpmnExport, BpmnImport, UnknownRole};
use baton_engine::flow::{Flow, Kind, Undo, Who};
use baton_engine::ids::{RoleKey, Username};
use baton_kit::prelude::*;
use leptos::web_sys::File;

/// The company's role or person for each one that the file names and the company lacks.
#[derive(Clone, Default)]
struct Mapping {
    roles: BTreeMap<RoleKey, Option<RoleKey>>,
    users: BTreeMap<Username, Option<Username>>,
}

pub fn export(flow: &Flow) {
    let name = format!("{}.bpmn", flow.key);
    Call::new().run_or_toast(http::post("/bpmn/export", flow), move |export: BpmnExport| {
        download(&name, "application/xml", export.xml.as_bytes());
        if !export.notes.is_empty() {
            toast(export.notes.join(" "));
        }
    });
}

#[component]
pub fn ImportDialog(file: File, on_read: Callback<Flow>, #[prop(into)] on_close: Callback<()>) -> AnyView {
    let (title, pool) = (t!("Import {}", "导入 {}", file.name()), RwSignal::new(String::new()));
    let import = load(move || {
        http::upload::<BpmnImport>(&format!("/bpmn/import{}", http::query(&[("pool", &pool.get())])), &file)
    });
    let mapping = RwSignal::new(Mapping::default());
    let is_waiting = Signal::derive(move || {
        import.with(|import| pool.read().is_empty() || *pool.read() == import.pool) != Some(true)
    });
    let accept = move || {
        let Some(BpmnImport { flow, .. }) = import.get() else { return };
        match super::drawable(mapping.read().applied_to(flow)) {
            Ok(flow) => on_read.run(flow),
            Err(cause) => return toast_error(cause),
        }
        on_close.run(());
    };
    view! {
        <Dialog title wide=true on_close on_submit=accept>
            {import.view(move |import| review(import, pool, mapping))}
            <DialogActions><CancelButton /><Button look=Look::Primary submit=true disabled=is_waiting>{t!("Import", "导入")}</Button></DialogActions>
        </Dialog>
    }
    .into_any()
}

fn review(import: BpmnImport, pool: RwSignal<String>, mapping: RwSignal<Mapping>) -> AnyView {
    let BpmnImport { flow, notes, pools, pool: chosen, unknown_roles, unknown_users } = import;
    let pools: Vec<_> = pools.into_iter().map(|pool| (pool.id, pool.name)).collect();
    let pool = Bind::new(move || chosen.clone(), move |id| pool.set(id));
    let pools = (pools.len() > 1)
        .then(|| view! { <Field label=t!("Pool", "泳池")><Select value=pool options=pools /></Field> });
    let role = move |UnknownRole { key, likely }| {
        let (label, other) = (t!("Role “{key}”", "角色“{key}”"), key.clone());
        mapping.write().roles.entry(key.clone()).or_insert(likely);
        let value = Bind::new(
            move || mapping.read().roles.get(&key).cloned().flatten(),
            move |role| _ = mapping.write().roles.insert(other.clone(), role),
        );
        view! { <Field label><RolePicker value /></Field> }.into_any()
    };
    let user = move |name: Username| {
        let (label, other) = (t!("Person “{name}”", "人员“{name}”"), name.clone());
        let value = Bind::new(
            move || mapping.read().users.get(&name).cloned().flatten(),
            move |user| _ = mapping.write().users.insert(other.clone(), user),
        );
        view! { <Field label><PersonPicker value /></Field> }.into_any()
    };
    let pickers: Vec<_> = unknown_roles.into_iter().map(role).chain(unknown_users.into_iter().map(user)).collect();
    let about = t!(
        "The file names roles or people that are not here. Choose who is meant, now or later.",
        "文件中的以下角色或人员在本系统中不存在，可现在或稍后选择对应项。"
    );
    let pickers = (!pickers.is_empty()).then(|| view! { <p>{about}</p><div class="grid-2">{pickers}</div> });
    let (steps, todos) = (
        flow.nodes.iter().filter(|node| node.kind.is_step()).count(),
        flow.nodes.iter().map(|node| node.todo.len()).sum::<usize>(),
    );
    let summary = match todos {
        0 => t!("Steps: {steps}.", "共 {steps} 个步骤。"),
        _ => t!(
            "Steps: {steps}. To-dos before it can be published: {todos}. Each is shown on its step.",
            "共 {steps} 个步骤。发布前有 {todos} 项待办，已标在相应步骤上。"
        ),
    };
    view! {
        <div class="stack">
            {pools}
            <Note tone=if todos == 0 { Tone::Success } else { Tone::Warning }>{summary}</Note>
            {pickers}
            <div class="stack tight muted">{notes.into_iter().map(|note| view! { <p>{note}</p> }).collect_view()}</div>
        </div>
    }
    .into_any()
}

impl Mapping {
    fn applied_to(&self, mut flow: Flow) -> Flow {
        for node in &mut flow.nodes {
            let own = match &mut node.kind {
                Kind::Task(task) => Some(&mut task.assignees),
                Kind::Notice(notice) => Some(&mut notice.assignees),
                _ => None,
            };
            let undoers = if let Some(Undo::Task(rules)) = &mut node.undo { Some(rules) } else { None };
            for rule in own.into_iter().chain(undoers).flatten() {
                let meant = match &rule.who {
                    Who::Role(key) => self.roles.get(key).cloned().flatten().map(Who::Role),
                    Who::User(name) => self.users.get(name).cloned().flatten().map(Who::User),
                    _ => None,
                };
                if let Some(who) = meant {
                    rule.who = who;
                }
            }
        }
        flow
    }
}
