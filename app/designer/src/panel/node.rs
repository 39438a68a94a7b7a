//! The settings of a node: those of its kind, and those that all kinds share.

use baton_canvas::words;
use baton_engine::flow::{End, Kind, Node, Notice, Outcome, Right, Rights, Start};
use baton_engine::form::{Field as FormField, FieldKind};
use baton_engine::text::Text;
use baton_kit::prelude::*;

use super::assignees::Assignees;
use super::{Section, branches, data, task};
use crate::automation::{self, library};
use crate::condition::ConditionInput;
use crate::lens::{part, setting, update, variant, within};
use crate::studio::studio;
use crate::text_field::TextField;

pub fn settings(node: Bind<Node>) -> AnyView {
    let (kind, first) = (part!(node.kind), node.get());
    let is_own = first.library.is_none();
    let own = match first.kind {
        _ if !is_own => library::settings(node),
        Kind::Start(_) => start(variant!(kind, Kind::Start)),
        Kind::Task(_) => task::settings(node, variant!(kind, Kind::Task)),
        Kind::Notice(_) => notice(variant!(kind, Kind::Notice)),
        Kind::Choice {} | Kind::Parallel {} | Kind::Inclusive {} | Kind::Race {} => branches::settings(node),
        Kind::Subflow(_) => data::subflow(first.id.clone(), variant!(kind, Kind::Subflow)),
        Kind::Set(_) => data::assign(variant!(kind, Kind::Set)),
        Kind::End(_) => end(variant!(kind, Kind::End)),
        Kind::Service(_) => automation::service(node, variant!(kind, Kind::Service)),
        Kind::Wait(_) => automation::wait(variant!(kind, Kind::Wait)),
    };
    let stand_in = Text::from_fn(|language| first.kind.name(language));
    let instructions = view! {
        <Section title=t!("Instructions", "处理说明") open=!first.instructions.is_empty()>
            <TextField value=part!(node.instructions) long=true label=t!("Shown to whoever does it, and in the handbook", "向处理人展示，并写入手册") />
        </Section>
    };
    view! {
        {is_own.then(|| todo(part!(node.todo)))}
        <TextField value=part!(node.name) label=t!("Name", "名称") stand_in />
        {own}
        {first.kind.is_step().then(|| automation::deadline(node))}
        {(first.kind.is_step() && is_own).then(|| view! { {entry_rule(node)}{automation::undoing(node)} })}
        {(!first.kind.is_gateway() && is_own).then_some(instructions)}
        {(first.kind.is_step() && studio().is_owner).then(|| lock(part!(node.locked)))}
    }
    .into_any()
}

fn start(start: Bind<Start>) -> AnyView {
    let studio = studio();
    view! {
        <Field label=t!("Who may start it", "谁可以发起")>
            <GroupsPicker value=setting!(studio.starters) placeholder=t!("Anyone", "所有人") />
        </Field>
        {field_rights(part!(start.fields), Right::Edit, Right::Edit)}
        {automation::triggers(start)}
    }
    .into_any()
}

fn notice(notice: Bind<Notice>) -> AnyView {
    view! {
        <Assignees rules=part!(notice.assignees) title=t!("Who is told", "抄送给谁") />
        {field_rights(part!(notice.fields), Right::Read, Right::Read)}
    }
    .into_any()
}

fn end(end: Bind<End>) -> AnyView {
    let flow = studio().flow.get_untracked();
    let outcomes = [Outcome::Completed, Outcome::Rejected, Outcome::Cancelled, Outcome::Failed];
    view! {
        <Field label=t!("Outcome", "结果")>{select_of(part!(end.outcome), outcomes.map(|it| (it, words(&flow).outcome(it))).into())}</Field>
        <Checkbox value=part!(end.terminate) label=t!("Stop all other branches too", "同时终止其他分支") />
    }
    .into_any()
}

/// `usual` is what a field that is not listed has, and `most` what the step can be given.
pub fn field_rights(rights: Bind<Rights>, usual: Right, most: Right) -> AnyView {
    let form = studio().flow.read_untracked().form.clone();
    let row = move |field: FormField| {
        let (key, same) = (field.key.clone(), field.key.clone());
        let put = move |rights: &mut Rights, right| {
            rights.insert(same.clone(), right);
            rights.retain(|_, right| *right != usual);
        };
        let right = within(rights, move |rights| Some(rights.get(&key).copied().unwrap_or(usual)), put);
        let all = [
            (Right::Edit, t!("Can edit", "可编辑")),
            (Right::Read, t!("Can read", "只读")),
            (Right::Hidden, t!("Hidden", "隐藏")),
        ];
        view! { <Field label=tr(&field.title())>{select_of(right, all.into_iter().filter(|it| it.0 <= most).collect())}</Field> }
    };
    let rows: Vec<_> = form.into_iter().filter(|field| field.kind != FieldKind::Section {}).collect();
    (!rows.is_empty())
        .then(|| view! { <Section title=t!("Form fields", "字段权限") open=!rights.get().is_empty()><div class="side-by-side">{rows.into_iter().map(row).collect_view()}</div></Section> })
        .into_any()
}

fn entry_rule(node: Bind<Node>) -> AnyView {
    let (when, ask) = (part!(node.when), part!(node.ask));
    let source = when.map(Option::unwrap_or_default, |source| Some(source).filter(|it| !it.trim().is_empty()));
    view! {
        <Section title=t!("Only if…", "进入条件") open=when.get().is_some() || ask.get().is_some()>
            <p class="muted small">{t!("The step is passed over when this does not hold.", "条件不满足时，将跳过此步骤。")}</p>
            <ConditionInput value=source />
            {automation::question(ask)}
        </Section>
    }
    .into_any()
}

fn lock(locked: Bind<bool>) -> AnyView {
    view! {
        <Section title=t!("Lock", "锁定") open=locked.get()>
            <Checkbox value=locked label=t!("Only the owner may change, remove or bypass it", "只有负责人可以修改、删除或绕过此步骤") />
        </Section>
    }
    .into_any()
}

/// What an import left for a person to settle.
fn todo(notes: Bind<Vec<Text>>) -> AnyView {
    let note = move |note: Text| {
        let said = tr(&note);
        let settle = move |_| update(notes, |notes| notes.retain(|other| *other != note));
        view! { <Note tone=Tone::Warning>{said}" "<button class="link-button" on:click=settle>{t!("Mark as settled", "标为已处理")}</button></Note> }
    };
    (move || notes.get().into_iter().map(note).collect_view()).into_any()
}
