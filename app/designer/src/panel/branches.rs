//! The settings of a gateway and of each link that leaves it.

use baton_engine::flow::{Edge, EdgeIx, Kind, Node, On};
use baton_kit::prelude::*;

use crate::board::commands;
use crate::condition::ConditionInput;
use crate::lens::{blank_as_none, of_edge, part};
use crate::studio::studio;
use crate::text_field::TextField;

pub fn settings(node: Bind<Node>) -> AnyView {
    let (studio, id) = (studio(), StoredValue::new(node.get().id));
    let edges = Memo::new(move |_| {
        let flow = studio.flow.read();
        (0..flow.edges.len()).filter(|&edge| flow.edges[edge].from == *id.read_value()).collect::<Vec<_>>()
    });
    let kinds = vec![
        (Kind::Choice {}, t!("The first branch whose condition holds", "走第一个满足条件的分支")),
        (Kind::Inclusive {}, t!("Every branch whose condition holds", "走所有满足条件的分支")),
        (Kind::Parallel {}, t!("All branches at the same time", "所有分支同时进行")),
    ];
    let joins = vec![
        (Kind::Choice {}, t!("As soon as one arrives", "任一分支到达即继续")),
        (Kind::Inclusive {}, t!("When all that were taken have arrived", "所有已走的分支到达后继续")),
        (Kind::Parallel {}, t!("When all have arrived", "所有分支到达后继续")),
    ];
    let kind = part!(node.kind);
    if edges.read().len() == 1 && node.get().kind.is_gateway() {
        return view! { <Field label=t!("The case goes on", "何时继续")>{select_of(kind, joins)}</Field> }.into_any();
    }
    let branching =
        Bind::new(move || kind.get(), move |kind| _ = studio.edit(|edit| edit.change_branching(&id.get_value(), kind)));
    let branches = move |edges: Vec<EdgeIx>| {
        edges.iter().enumerate().map(|(nth, &edge)| branch(edge, nth, edges.len())).collect_view().into_any()
    };
    view! {
        {node.get().kind.is_gateway().then(|| view! { <Field label=t!("A case takes", "分支方式")>{select_of(branching, kinds)}</Field> })}
        {anew(move || edges.get(), branches)}
        <Button icon=icons::LuPlus on_click=move || commands::add_branch(studio)>{t!("Add a branch", "添加分支")}</Button>
    }
    .into_any()
}

fn branch(edge: EdgeIx, nth: usize, count: usize) -> AnyView {
    let studio = studio();
    let (shift, title) =
        (move |by| _ = studio.edit(|edit| edit.shift_branch(edge, by)), t!("Branch {}", "分支 {}", nth + 1));
    view! {
        <div class="rule stack" role="group" aria-label=title.clone()>
            <div class="row">
                <strong class="grow">{title.clone()}</strong>
                <IconButton icon=icons::LuArrowUp label=t!("Move earlier", "前移") disabled={nth == 0} on_click=move || shift(-1) />
                <IconButton icon=icons::LuArrowDown label=t!("Move later", "后移") disabled={nth + 1 == count} on_click=move || shift(1) />
                <IconButton icon=icons::LuTrash2 label=t!("Delete this branch", "删除此分支") on_click=move || _ = studio.edit(|edit| edit.delete_link(edge)) />
            </div>
            {condition(of_edge(studio, edge))}
        </div>
    }
    .into_any()
}

pub fn link_settings(link: Bind<Edge>) -> AnyView {
    let studio = studio();
    let from_step = studio.flow.read_untracked().node(&link.get().from).is_some_and(|node| node.kind.is_step());
    let (on, code) = (part!(link.on), blank_as_none(part!(link.code)));
    let outcomes = vec![
        (None, t!("When the step is done", "步骤完成时")),
        (Some(On::Reject), t!("If it is rejected", "被拒绝时")),
        (Some(On::Error), t!("If it reports an error", "出错时")),
        (Some(On::Timeout), t!("If it is overdue", "超时时")),
    ];
    view! {
        {condition(link)}
        {from_step.then(|| view! { <Field label=t!("Taken", "何时走这条连线")>{select_of(on, outcomes)}</Field> })}
        <Show when=move || on.get() == Some(On::Error) || !code.get().is_empty()>
            <Field label=t!("Error code", "错误码") help=t!("Any error, if it is empty.", "留空表示任何错误。")><TextInput value=code /></Field>
        </Show>
        <TextField value=part!(link.label) label=t!("Label", "标签") help=t!("Shown on the link, in place of its condition.", "显示在连线上，代替条件。") />
    }
    .into_any()
}

fn condition(link: Bind<Edge>) -> AnyView {
    let (studio, when) = (studio(), part!(link.when));
    let shape = Memo::new(move |_| {
        let (flow, link) = (studio.flow.read(), link.get());
        let may_have = flow.node(&link.from).is_some_and(|it| matches!(it.kind, Kind::Choice {} | Kind::Inclusive {}));
        let defaults = flow.edges.iter().filter(|it| it.from == link.from && it.when.is_none()).count();
        (link.when.is_some(), may_have, defaults)
    });
    let show = move |shape| {
        match shape {
        (true, may_have, defaults) => view! {
            <ConditionInput value=when.map(Option::unwrap_or_default, Some) />
            {(!may_have || defaults == 0).then(|| view! { <Button small=true on_click=move || when.set(None)>{t!("Take it without a condition", "设为无条件")}</Button> })}
        }
        .into_any(),
        (false, true, 1) => view! { <p class="muted">{t!("Taken when no other branch is.", "其他分支都不满足时走这里。")}</p> }.into_any(),
        (false, true, _) => view! { <Button small=true on_click=move || when.set(Some(String::new()))>{t!("Give it a condition", "设置条件")}</Button> }.into_any(),
        _ => ().into_any(),
    }
    };
    anew(move || shape.get(), show)
}
