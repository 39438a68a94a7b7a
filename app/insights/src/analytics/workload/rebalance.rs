//! A group's oldest open items, and moving some of them to someone else.

use baton_api::insights::BACKLOG_PAGE;
use baton_api::worklists::ListRow;
use baton_engine::case::{Action, ItemId, Request};
use baton_engine::ids::{CaseId, Username};
use baton_kit::prelude::*;
use leptos::task::spawn_local;

use super::{By, Group};
use crate::analytics::scope::Scope;

type Ticked = RwSignal<Vec<(CaseId, ItemId, String)>>;

#[component]
pub(super) fn Rebalance(group: Group, scope: Scope, #[prop(into)] on_close: Callback<()>) -> AnyView {
    let by = match group.by {
        By::Role => "of_role",
        By::Department => "of_department",
        By::Person => "of_person",
    };
    // The key is empty for "no role", and must be sent even so.
    let path = untrack(|| scope.at("/insights/backlog", &[]));
    let path = format!("{path}{}{by}={}", if path.contains('?') { '&' } else { '?' }, http::encode(&group.load.key));
    let (items, ticked) = (load(move || http::get::<Vec<ListRow>>(&path)), Ticked::default());
    view! {
        <Dialog title=t!("Open items: {}", "待办：{}", group.name()) on_close wide=true>
            {items.view(move |rows| list(rows, ticked))}
            <Show when=|| can(Function::ReassignItems)><Mover ticked on_moved=move || items.reload() /></Show>
        </Dialog>
    }
    .into_any()
}

fn list(rows: Vec<ListRow>, ticked: Ticked) -> AnyView {
    if rows.is_empty() {
        return view! { <p class="muted">{t!("None is open in the cases that you may read.", "在你可以查看的流程实例中没有待办。")}</p> }.into_any();
    }
    let cut = (rows.len() == BACKLOG_PAGE)
        .then(|| t!("These are the oldest {BACKLOG_PAGE}.", "仅显示最早的 {BACKLOG_PAGE} 项。"));
    let rows = rows.into_iter().filter_map(|row| item(row, ticked)).collect_view();
    view! { <ul class="backlog">{rows}</ul>{cut.map(|text| view! { <p class="muted small">{text}</p> })} }.into_any()
}

fn item(
    ListRow { case, item, step_name, at, due, flow, serial, summary, .. }: ListRow,
    ticked: Ticked,
) -> Option<AnyView> {
    let name = serial.unwrap_or_else(|| summary.title.clone());
    let (own, href) = (StoredValue::new((case.clone(), item?, name.clone())), format!("/cases/{case}"));
    let tick = move |on: bool| {
        ticked.write().retain(|other| *other != *own.read_value());
        ticked.write().extend(on.then(|| own.get_value()));
    };
    let value = Bind::new(move || ticked.read().contains(&own.read_value()), tick);
    let row = view! {
        <li>
            {can(Function::ReassignItems).then(|| view! { <Checkbox value bare=true label=t!("Choose {name}", "选择 {name}") /> })}
            <div class="grow">
                <a href=href>{summary.title}</a>
                <p class="muted small">{flow.name}" · "{step_name}" · "<Ago at /></p>
            </div>
            {due.map(|at| view! { <Due at /> })}
        </li>
    };
    Some(row.into_any())
}

/// Each item is an action of its own, so the engine can refuse one and allow the rest.
#[component]
fn Mover(ticked: Ticked, #[prop(into)] on_moved: Callback<()>) -> AnyView {
    let (to, busy, refusals) = (RwSignal::new(None::<Username>), RwSignal::new(false), RwSignal::new(Vec::new()));
    let move_all = move || {
        let (Some(to), items) = (to.get(), ticked.get()) else { return };
        busy.set(true);
        spawn_local(async move {
            let (mut moved, mut refused) = (0, Vec::new());
            for (case, item, name) in items {
                let request = Request { action: Action::Reassign { item, to: to.clone() }, comment: None };
                match http::post::<Ignored>(&format!("/cases/{case}/actions"), &request).await {
                    Ok(_) => moved += 1,
                    Err(problem) => refused.push(t!("{name}: {}", "{name}：{}", problem.detail)),
                }
            }
            if moved > 0 {
                toast(t!("Items reassigned: {moved}", "已改派 {moved} 项"));
            }
            (_, _, _) = (refusals.try_set(refused), ticked.try_set(Vec::new()), busy.try_set(false));
            on_moved.try_run(());
        });
    };
    let idle = Signal::derive(move || ticked.read().is_empty() || to.read().is_none());
    view! {
        {move || refusals.get().into_iter().map(|why| view! { <Note tone=Tone::Danger attr:role="alert">{why}</Note> }).collect_view()}
        <DialogActions>
            <div class="grow"><PersonPicker value=to label=t!("Give the chosen items to", "将所选工作项交给") placeholder=t!("Give the chosen items to…", "将所选工作项交给…") /></div>
            <Button look=Look::Primary busy disabled=idle on_click=move_all>{t!("Reassign", "改派")}</Button>
        </DialogActions>
    }
    .into_any()
}
