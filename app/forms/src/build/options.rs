//! The options of a choice: a list of its own, or the rows of a lookup table.

use baton_engine::form::{Choice, FieldKind, Options};
use baton_engine::reference::Reference;
use baton_kit::prelude::*;

use super::edit::Place;
use super::inputs::{optional, own_words, part};
use super::{Builder, kinds};

pub fn editor(builder: Builder, place: Place) -> AnyView {
    let options = part(builder.field(place), |field| match &mut field.kind {
        FieldKind::Choice(options) | FieldKind::Choices(options) => Some(options),
        _ => None,
    });
    let reference = load(|| http::get::<Reference>("/reference"));
    let sources = Signal::derive(move || {
        let tables =
            reference.with(|known| known.tables.iter().map(|(key, table)| (key.clone(), table.name.clone())).collect());
        [vec![(String::new(), t!("The list below", "下面的列表"))], tables.unwrap_or_default()].concat()
    });
    let with_source = |table: Option<String>| Options {
        options: table.is_none().then(|| kinds::option(1)).into_iter().collect(),
        table,
    };
    let source = optional(options.map(|options| options.table, with_source));
    let is_listed = Memo::new(move |_| source.get().is_empty());
    let own = part(options, |options| Some(&mut options.options));
    view! {
        <Field label=t!("Options come from", "选项来源")><Select value=source options=sources /></Field>
        {move || is_listed.get().then(|| list(own))}
    }
    .into_any()
}

fn list(options: Bind<Vec<Choice>>) -> AnyView {
    let count = Memo::new(move |_| options.get().len());
    let change = move |change: &dyn Fn(&mut Vec<Choice>)| {
        let mut changed = options.get();
        change(&mut changed);
        options.set(changed);
    };
    let row = move |at: usize| {
        let label = own_words(part(options, move |options| Some(&mut options.get_mut(at)?.label)));
        let value = part(options, move |options| Some(&mut options.get_mut(at)?.value));
        let number = at + 1;
        let (raise, remove) =
            (move || change(&|all| all.swap(at.saturating_sub(1), at)), move || change(&|all| _ = all.remove(at)));
        view! {
            <div class="builder-option">
                <TextInput value=label label=t!("Label of option {number}", "选项 {number} 的名称") />
                <TextInput value label=t!("Value of option {number}", "选项 {number} 的值") />
                <IconButton small=true icon=icons::LuArrowUp label=t!("Move option {number} up", "上移选项 {number}") on_click=raise />
                <IconButton small=true icon=icons::LuX label=t!("Remove option {number}", "删除选项 {number}") on_click=remove />
            </div>
        }
    };
    let add = move || {
        change(&|all| {
            let fresh = (all.len() + 1..).map(kinds::option).find(|new| all.iter().all(|old| old.value != new.value));
            all.extend(fresh);
        });
    };
    view! {
        <div class="builder-options">
            <div class="builder-option muted small" aria-hidden="true"><span>{t!("Label", "名称")}</span><span>{t!("Value", "值")}</span></div>
            <For each=move || 0..count.get() key=|at| *at children=row />
            <div><Button small=true icon=icons::LuPlus on_click=add>{t!("Add an option", "添加选项")}</Button></div>
        </div>
    }
    .into_any()
}
