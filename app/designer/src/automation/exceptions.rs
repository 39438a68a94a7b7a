//! A flow's exceptions: the ways in which a case can go wrong, which nobody needs to draw.

use baton_canvas::words;
use baton_engine::flow::{Exception, Kind, Outcome, Raiser, Recovery};
use baton_engine::ids::RoleKey;
use baton_engine::text::Text;
use baton_kit::prelude::*;

use crate::lens::{has, part, rows, setting, update, within};
use crate::studio::studio;
use crate::text_field::TextField;

#[component]
pub fn Exceptions() -> AnyView {
    let studio = studio();
    let exceptions = setting!(studio.exceptions);
    let add = move || {
        update(exceptions, |all| {
            let key = (1..).map(|nth| format!("exception-{nth}")).find(|key| all.iter().all(|it| it.key != *key));
            let (key, then) = (key.unwrap_or_default(), Recovery::End(Outcome::Cancelled));
            all.push(Exception { key, name: stand_in(), by: vec![Raiser::Initiator], then });
        });
    };
    let row = move |nth: usize, exception| card(exception, move || update(exceptions, |all| drop(all.remove(nth))));
    view! {
        <h2 class="section-title">{t!("Exceptions", "异常")}</h2>
        <p class="muted">{t!(
            "Name what can go wrong, such as a cancelled order. Raising it undoes the finished steps, then ends the case or takes it back.",
            "列出可能出现的异常，如撤单。触发后会先撤销已完成的步骤，再结束流程或退回到指定步骤。"
        )}</p>
        <div class="stack rules">
            {rows(exceptions, row)}
            <Button small=true icon=icons::LuPlus on_click=add>{t!("Add an exception", "添加异常")}</Button>
        </div>
    }
    .into_any()
}

fn stand_in() -> Text {
    Text::both("New exception", "新异常")
}

fn card(exception: Bind<Exception>, remove: impl Fn() + Send + Sync + 'static) -> AnyView {
    let by = part!(exception.by);
    let role = |raiser: &Raiser| if let Raiser::Role(role) = raiser { Some(role.clone()) } else { None };
    let put_roles = move |by: &mut Vec<Raiser>, roles: Vec<RoleKey>| {
        by.retain(|raiser| role(raiser).is_none());
        by.extend(roles.into_iter().map(Raiser::Role));
    };
    let (roles, by_worker) =
        (within(by, move |by| Some(by.iter().filter_map(role).collect()), put_roles), has(by, Raiser::Worker));
    view! {
        <div class="stack rule exception" role="group" aria-label=move || tr(&exception.get().name)>
            <div class="row">
                <div class="grow"><TextField value=part!(exception.name) label=t!("Exception", "异常名称") stand_in=stand_in() /></div>
                <IconButton icon=icons::LuTrash2 label=t!("Remove", "移除") on_click=remove />
            </div>
            <Field label=t!("Then", "触发后")>{select_of(part!(exception.then), recoveries())}</Field>
            <span class="field-label">{t!("Who may raise it, beside the case managers", "除实例管理员外，谁可以触发")}</span>
            <div class="row wrap">
                <Checkbox value=has(by, Raiser::Initiator) label=t!("The initiator", "发起人") />
                <Checkbox value=has(by, Raiser::Holder) label=t!("Whoever has the case", "当前处理人") />
                <Checkbox value=by_worker label=t!("A worker", "执行器") />
            </div>
            <RolesPicker value=roles label=t!("Roles", "角色") placeholder=t!("Roles", "角色") />
            <Show when=move || by_worker.get()>
                <Field label=t!("The worker's error code", "执行器的错误码")><TextInput value=part!(exception.key) /></Field>
            </Show>
        </div>
    }
    .into_any()
}

fn recoveries() -> Vec<(Recovery, String)> {
    let flow = studio().flow.get_untracked();
    let end = |outcome| (Recovery::End(outcome), words(&flow).outcome(outcome));
    let steps = flow.nodes.iter().filter(|node| node.kind.is_step() || matches!(node.kind, Kind::Start(_)));
    let back = steps
        .map(|node| (Recovery::Back(node.id.clone()), t!("Go back to {}", "退回到“{}”", words(&flow).title(node))));
    let named = (Recovery::BackToNamed, t!("Go back to a step that is named then", "退回到触发时指定的步骤"));
    [Outcome::Cancelled, Outcome::Failed, Outcome::Rejected, Outcome::Completed]
        .map(end)
        .into_iter()
        .chain([named])
        .chain(back)
        .collect()
}
