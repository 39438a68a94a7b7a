//! Inputs that several of these panels share.

use std::collections::BTreeMap;

use baton_kit::prelude::*;
use jiff::SignedDuration;

use crate::lens::{Value, part, rows, update, variant};
use crate::panel::count_input;

/// A choice, and below it what that choice needs.
pub fn choice_of<T: Value>(
    label: String,
    chosen: Bind<T>,
    options: Vec<(T, String)>,
    details: impl Fn(T) -> AnyView + Clone + Send + Sync + 'static,
) -> AnyView {
    let known: Vec<_> = options.iter().map(|(option, _)| option.clone()).collect();
    let place = move || known.iter().position(|option| *option == chosen.get());
    view! { <Field label>{select_of(chosen, options)}</Field>{anew(place, move |_| details(chosen.get()))} }.into_any()
}

/// A tick, and the settings that it switches on.
pub fn optional<T: Value>(
    label: String,
    value: Bind<Option<T>>,
    first: impl Fn() -> T + Send + Sync + 'static,
    details: impl Fn(Bind<T>) -> AnyView + Clone + Send + Sync + 'static,
) -> AnyView {
    let is_on = value.map(|value| value.is_some(), move |on| on.then(&first));
    let details = move |on: bool| on.then(|| details(variant!(value, Some))).into_any();
    view! { <Checkbox value=is_on label />{anew(move || is_on.get(), details)} }.into_any()
}

/// A map as rows that stay in place while their names are typed. One without a name is left out.
pub fn pairs(
    title: String,
    map: Bind<BTreeMap<String, String>>,
    row: impl Fn(Bind<String>, Bind<String>) -> AnyView + Clone + Send + 'static,
) -> AnyView {
    let as_map = |rows: &[(String, String)]| -> BTreeMap<_, _> {
        rows.iter()
            .map(|(name, value)| (name.trim().to_owned(), value.clone()))
            .filter(|row| !row.0.is_empty())
            .collect()
    };
    let typed = RwSignal::new(Vec::new());
    // They differ after an undo.
    let read = move || if as_map(&typed.read()) == map.get() { typed.get() } else { map.get().into_iter().collect() };
    let list = Bind::new(read, move |rows: Vec<_>| {
        map.set(as_map(&rows));
        typed.set(rows);
    });
    let line = move |nth: usize, pair: Bind<(String, String)>| {
        let remove = move || update(list, |rows| drop(rows.remove(nth)));
        view! { <div class="pair">{row(part!(pair.0), part!(pair.1))}<IconButton icon=icons::LuX label=t!("Remove", "移除") on_click=remove /></div> }.into_any()
    };
    view! {
        <div class="stack rules" role="group" aria-label=title.clone()>
            <span class="field-label">{title.clone()}</span>
            {rows(list, line)}
            <Button small=true look=Look::Ghost icon=icons::LuPlus on_click=move || update(list, |rows| rows.push(Default::default()))>{t!("Add", "添加")}</Button>
        </div>
    }
    .into_any()
}

/// A working day has no fixed length, so a deadline is not given `in_days`.
pub fn duration_input(label: String, duration: Bind<SignedDuration>, in_days: bool) -> AnyView {
    let units = [
        (86_400, t!("days", "天")),
        (3600, t!("hours", "小时")),
        (60, t!("minutes", "分钟")),
        (1, t!("seconds", "秒")),
    ];
    let units: Vec<(i64, _)> = units.into_iter().skip(usize::from(!in_days)).collect();
    let (sizes, chosen) = (Vec::from_iter(units.iter().map(|unit| unit.0)), RwSignal::new(None));
    let size = Memo::new(move |_| {
        let fits = |size: &i64| duration.get().as_secs() % size == 0;
        chosen.get().filter(fits).or_else(|| sizes.iter().copied().find(fits)).unwrap_or(1)
    });
    let put = move |count: u32, size: i64| {
        chosen.set(Some(size));
        duration.set(SignedDuration::from_secs(i64::from(count) * size));
    };
    let count = Bind::new(
        move || (duration.get().as_secs() / size.get()) as u32,
        move |count| put(count, size.get_untracked()),
    );
    let unit = Bind::new(move || size.get(), move |size| put(untrack(|| count.get()), size));
    view! { <div class="grid-2"><Field label>{count_input(count)}</Field><Field label=t!("Unit", "单位")>{select_of(unit, units)}</Field></div> }.into_any()
}
