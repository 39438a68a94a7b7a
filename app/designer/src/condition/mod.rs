//! Conditions: built from field, test and value, or typed as a formula.

mod text;
mod value;

use baton_canvas::words;
use baton_editor::condition::{Clause, Condition, Subject, subjects};
use baton_engine::expr::Type;
use baton_kit::prelude::*;

pub use self::text::ExpressionInput;
use crate::lens::{part, rows, update, within};
use crate::studio::{Tab, studio};

#[component]
pub fn ConditionInput(value: Bind<String>) -> AnyView {
    let studio = studio();
    let subjects = Memo::new(move |_| {
        let attributes = studio.world.get().map(|world| world.attributes.clone()).unwrap_or_default();
        subjects(&studio.flow.read_untracked().form, &attributes)
    });
    // Kept here, because a clause that is half filled in cannot be read back from its source.
    let built = RwSignal::new(Condition::read(&value.get(), &subjects.read()));
    let wants_text = RwSignal::new(false);
    Effect::new(move || {
        let source = value.get();
        if built.read_untracked().as_ref().is_none_or(|built| built.source() != source) {
            built.set(Condition::read(&source, &subjects.read()));
        }
    });
    let groups = Bind::new(
        move || built.get().unwrap_or_default().0,
        move |mut groups: Vec<Vec<Clause>>| {
            groups.retain(|clauses| !clauses.is_empty());
            let before = built.get_untracked();
            let (source, condition) = (Condition(groups.clone()).source(), Condition(groups));
            built.set(Some(condition));
            value.set(source.clone());
            if untrack(|| value.get()) != source {
                built.set(before);
            }
        },
    );
    let is_text = Memo::new(move |_| wants_text.get() || built.read().is_none());
    let body = move |is_text| {
        match is_text {
        true => view! { <div on:focusin=move |_| wants_text.set(true)><ExpressionInput value wanted=vec![Type::Boolean] label=t!("Condition", "条件") /></div> }.into_any(),
        false => builder(groups, subjects),
    }
    };
    let switch = move || match (is_text.get(), built.read().is_some()) {
        (false, _) => t!("Write as a formula", "改用公式"),
        (true, true) => t!("Back to the builder", "返回条件编辑器"),
        (true, false) => t!("Clear and use the builder", "清空并使用条件编辑器"),
    };
    let toggle = move |_| {
        wants_text.set(!is_text.get_untracked());
        if built.read_untracked().is_none() {
            value.set(String::new());
        }
    };
    view! {
        <div class="condition stack">
            {anew(move || is_text.get(), body)}
            <button type="button" class="link-button small" on:click=toggle>{switch}</button>
        </div>
    }
    .into_any()
}

fn builder(groups: Bind<Vec<Vec<Clause>>>, subjects: Memo<Vec<Subject>>) -> AnyView {
    let studio = studio();
    let fresh = move || Vec::from_iter(subjects.read_untracked().first().cloned().map(Clause::on));
    let group = move |nth: usize, clauses: Bind<Vec<Clause>>| {
        let row = move |nth: usize, own| clause(own, subjects, move || update(clauses, |all| drop(all.remove(nth))));
        view! {
            {(nth > 0).then(|| view! { <span class="joiner">{t!("or", "或")}</span> })}
            <div class="clauses stack">
                {rows(clauses, row)}
                <Button small=true look=Look::Ghost icon=icons::LuPlus on_click=move || update(clauses, |all| all.extend(fresh()))>{t!("And", "且")}</Button>
            </div>
        }
        .into_any()
    };
    let add = move || if groups.get().is_empty() { t!("Add a condition", "添加条件") } else { t!("Or", "或") };
    view! {
        {rows(groups, group)}
        <Button small=true icon=icons::LuPlus on_click=move || update(groups, |all| all.push(fresh()))>{add}</Button>
        {studio.flow.read_untracked().form.is_empty().then(|| view! {
            <p class="muted small">
                {t!("The form has no fields to test yet. ", "表单中还没有可用的字段。")}
                <button type="button" class="link-button" on:click=move |_| studio.tab.set(Tab::Form)>{t!("Add fields", "添加字段")}</button>
            </p>
        })}
    }
    .into_any()
}

fn clause(clause: Bind<Clause>, subjects: Memo<Vec<Subject>>, remove: impl Fn() + Send + Sync + 'static) -> AnyView {
    let studio = studio();
    let options = Signal::derive(move || {
        let flow = studio.flow.read_untracked();
        subjects.read().iter().map(|it| (it.source.clone(), words(&flow).expression(&it.source))).collect::<Vec<_>>()
    });
    let choose = move |clause: &mut Clause, source: String| {
        subjects
            .read_untracked()
            .iter()
            .filter(|it| it.source == source)
            .for_each(|it| *clause = Clause::on(it.clone()));
    };
    let (source, test) = (within(clause, |it| Some(it.subject.source.clone()), choose), part!(clause.test));
    let tests = move |_| {
        let subject = clause.get().subject;
        let names = subject.tests().into_iter().map(|test| (test, test.name(&subject.kind, language()))).collect();
        view! { <div class="unlabelled"><Field label=t!("Test", "比较方式")>{select_of(test, names)}</Field></div> }
            .into_any()
    };
    let shape = Memo::new(move |_| (source.get(), test.get().takes_value(), test.get().takes_many()));
    let input = move |(_, takes_value, many): (_, bool, _)| {
        takes_value.then(|| value::input(clause.get().subject, part!(clause.values), many)).into_any()
    };
    view! {
        <div class="clause">
            <Select value=source options label=t!("Field", "字段") />
            <IconButton icon=icons::LuX label=t!("Remove this condition", "删除此条件") on_click=remove />
            <div class="clause-test">{anew(move || source.get(), tests)}{anew(move || shape.get(), input)}</div>
        </div>
    }
    .into_any()
}
