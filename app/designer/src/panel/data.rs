//! The settings of steps that move data: sub-flows, and setting fields.

use std::collections::BTreeMap;

use baton_api::flows::{FlowCard, FlowVersion};
use baton_engine::expr::Type;
use baton_engine::flow::{Assign, On, Subflow};
use baton_engine::form::Field as FormField;
use baton_engine::ids::{FieldKey, FlowKey, NodeId};
use baton_kit::prelude::*;

use super::Section;
use super::outcome::OutcomePath;
use crate::condition::ExpressionInput;
use crate::lens::{Value, part, within};
use crate::studio::studio;

pub fn assign(assign: Bind<Assign>) -> AnyView {
    let form = studio().flow.read_untracked().form.clone();
    view! {
        <p class="muted small">{t!("Give a formula for each field that this step sets.", "为需要赋值的字段填写公式。")}</p>
        {formulas(part!(assign.values), &form, true)}
    }
    .into_any()
}

pub fn subflow(step: NodeId, subflow: Bind<Subflow>) -> AnyView {
    let form = StoredValue::new(studio().flow.read_untracked().form.clone());
    let flows = load(|| http::get::<Vec<FlowCard>>("/flows?all=true"));
    let key = within(
        subflow,
        |it| Some(it.flow.to_string()),
        |it, key: String| *it = Subflow { flow: FlowKey::from(key), each: it.each.take(), ..Subflow::default() },
    );
    let options = Signal::derive(move || {
        let cards = flows.get().unwrap_or_default().into_iter().map(|card| (card.key.to_string(), card.name));
        [(String::new(), t!("Choose a published flow", "请选择已发布的流程"))]
            .into_iter()
            .chain(cards)
            .collect::<Vec<_>>()
    });
    let each = part!(subflow.each);
    let tables = form.get_value().into_iter().filter(|field| !field.columns().is_empty());
    let tables =
        tables.map(|it| (Some(it.key.clone()), t!("Once for each row of {}", "“{}”每行一次", tr(&it.title()))));
    let repeats = [(None, t!("Once", "一次"))].into_iter().chain(tables).collect();
    let mapping = move |(key, each): (String, Option<FieldKey>)| {
        if key.is_empty() {
            return ().into_any();
        }
        let table = form.get_value().into_iter().find(|field| Some(&field.key) == each.as_ref());
        let own = table.map_or_else(|| form.get_value(), |table| table.columns().to_vec());
        let child = load(move || http::get::<FlowVersion>(&format!("/flows/{}", http::encode(&key))));
        child.view(move |child| mappings(subflow, own.clone(), child.flow.form, each.is_some()))
    };
    view! {
        <Field label=t!("Flow to start", "要发起的流程")><Select value=key options /></Field>
        <Field label=t!("How often", "发起次数")>{select_of(each, repeats)}</Field>
        {anew(move || (key.get(), each.get()), mapping)}
        <OutcomePath step on=On::Reject />
    }
    .into_any()
}

fn mappings(subflow: Bind<Subflow>, own: Vec<FormField>, theirs: Vec<FormField>, per_row: bool) -> AnyView {
    let (inputs, output) = (formulas(part!(subflow.input), &theirs, !per_row), part!(subflow.output));
    let result = |field: FormField| {
        let fitting =
            theirs.iter().filter(|it| Type::of(it).zip(Type::of(&field)).is_some_and(|(a, b)| a.common(&b).is_some()));
        let sources = fitting.map(|it| (it.key.clone(), tr(&it.title())));
        let sources = [(FieldKey::default(), t!("Stays as it is", "保持不变"))].into_iter().chain(sources).collect();
        view! { <Field label=tr(&field.title())>{select_of(entry(output, field.key.clone()), sources)}</Field> }
    };
    let results = own.into_iter().filter(is_writable).map(result).collect_view();
    view! {
        <Section title=t!("Its form is filled in with", "传入子流程的数据") open=true>{inputs}</Section>
        <Section title=t!("This form takes back", "从子流程取回的数据") open=!output.get().is_empty()><div class="side-by-side">{results}</div></Section>
    }
    .into_any()
}

/// An input for each field that can be given a value, and for each entry whose field is gone.
fn formulas(values: Bind<BTreeMap<FieldKey, String>>, form: &[FormField], is_typed: bool) -> AnyView {
    let known =
        form.iter().filter(|field| is_writable(field)).map(|it| (it.key.clone(), tr(&it.title()), Type::of(it)));
    let gone = values.get().into_keys().filter(|key| !form.iter().any(|field| field.key == *key && is_writable(field)));
    let row = |(key, label, kind): (FieldKey, String, Option<Type>)| {
        let wanted = Vec::from_iter(kind.filter(|_| is_typed));
        view! { <Field label><ExpressionInput value=entry(values, key) wanted /></Field> }
    };
    known.chain(gone.map(|key| (key.clone(), key.to_string(), None))).map(row).collect_view().into_any()
}

fn is_writable(field: &FormField) -> bool {
    field.formula.is_none() && Type::of(field).is_some()
}

/// One entry of a map, which is left out while it is blank.
fn entry<V: Value + Default>(map: Bind<BTreeMap<FieldKey, V>>, key: FieldKey) -> Bind<V> {
    let wanted = key.clone();
    let put = move |map: &mut BTreeMap<FieldKey, V>, value| {
        map.insert(key.clone(), value);
        map.retain(|_, value| *value != V::default());
    };
    within(map, move |map| Some(map.get(&wanted).cloned().unwrap_or_default()), put)
}
