//! Dates, in the browser's own inputs.

use baton_kit::prelude::*;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use serde_json::{Value, json};

use super::text_of;
use crate::state::FormState;

pub fn date(text: Bind<String>, label: Option<String>) -> AnyView {
    input("date", "9999-12-31", text, label, |text| text.len() == 10 && text.parse::<Date>().is_ok())
}

/// The input shows the person's wall clock, and the value is an instant.
pub fn date_time(text: Bind<String>) -> AnyView {
    let local = |text: String| match text.parse::<Timestamp>() {
        Ok(at) => time::local(at).strftime("%Y-%m-%dT%H:%M").to_string(),
        Err(_) => text,
    };
    // While a year is being typed it is 2, then 20. Old local mean times would bend those minutes.
    let instant = |text: String| match text.parse::<DateTime>() {
        Ok(at) if at.year() >= 1970 => time::instant(at).to_string(),
        _ => text,
    };
    let fits = |text: &str| text.contains('T') && text.parse::<DateTime>().is_ok();
    input("datetime-local", "9999-12-29T00:00", text.map(local, instant), None, fits)
}

pub fn range(form: FormState, label: String, value: Bind<Value>) -> AnyView {
    let end = move |name: &'static str| {
        let write = move |text: String| {
            let mut range = Some(value.get()).filter(Value::is_object).unwrap_or_else(|| json!({"from": "", "to": ""}));
            range[name] = text.into();
            let blank = ["from", "to"].iter().all(|end| text_of(&range[end]).is_empty());
            value.set(if blank { Value::Null } else { range });
        };
        Bind::new(move || text_of(&value.get()[name]), write)
    };
    view! {
        <div class="form-range">
            {date(end("from"), Some(t!("{label}: first day", "{label}：开始日期")))}
            <span class="muted" aria-hidden="true">"–"</span>
            {date(end("to"), Some(t!("{label}: last day", "{label}：结束日期")))}
            <span class="muted" role="status">{move || length(form, &value.get())}</span>
        </div>
    }
    .into_any()
}

pub fn ends(range: &Value) -> Option<(Date, Date)> {
    let end = |name: &str| range[name].as_str()?.parse().ok();
    end("from").zip(end("to")).filter(|(from, to)| from <= to)
}

pub fn length(form: FormState, range: &Value) -> Option<String> {
    let (from, to) = ends(range)?;
    Some(match form.working_days(from, to)? {
        1 => t!("1 working day", "1 个工作日"),
        days => t!("{days} working days", "{days} 个工作日"),
    })
}

/// A pasted text that the browser's input would drop is shown as text, until it is mended.
fn input(
    kind: &'static str,
    max: &'static str,
    text: Bind<String>,
    label: Option<String>,
    fits: fn(&str) -> bool,
) -> AnyView {
    let field = Labelled::find(label.as_ref());
    let native = Memo::new(move |_| {
        let text = text.get();
        text.is_empty() || fits(&text)
    });
    let node = NodeRef::<leptos::html::Input>::new();
    // Writing back the value that the input has just given would wipe a half-typed date.
    Effect::new(move |_| {
        let (input, text) = (node.get()?, text.get());
        input.set_type(if native.get() { kind } else { "text" });
        (input.value() != text).then(|| input.set_value(&text))
    });
    view! {
        <input
            class="input"
            node_ref=node
            type=kind
            max=max
            id=field.id.clone()
            aria-label=label
            aria-describedby=field.notes()
            aria-invalid=field.invalid()
            aria-required=field.required()
            on:input=move |event| text.set(event_target_value(&event))
        />
    }
    .into_any()
}
