//! The input for each kind of field. It holds what was typed, and leaves reading it to the engine.

use baton_engine::form::{Field as FormField, FieldKind};
use baton_kit::prelude::*;
use serde_json::Value;

use super::{choice, dates, link, text_of};
use crate::files::FileInput;
use crate::state::FormState;

/// For use inside a [`Field`].
pub fn control(form: FormState, field: &FormField, value: Bind<Value>) -> AnyView {
    let label = tr(&field.title());
    match &field.kind {
        FieldKind::Text {} => view! { <TextInput value=as_text(value) /> }.into_any(),
        FieldKind::LongText {} => view! { <TextArea value=as_text(value) /> }.into_any(),
        FieldKind::Number {} => number(value, None),
        FieldKind::Money { currency } => number(value, currency.clone()),
        FieldKind::Boolean {} => choice::yes_or_no(label, value),
        FieldKind::Choice(options) => choice::control(form, label, options, false, value),
        FieldKind::Choices(options) => choice::control(form, label, options, true, value),
        FieldKind::Date {} => dates::date(as_text(value), None),
        FieldKind::DateTime {} => dates::date_time(as_text(value)),
        FieldKind::DateRange {} => dates::range(form, label, value),
        FieldKind::User {} => view! { <PersonPicker value=as_key(value) /> }.into_any(),
        FieldKind::Department {} => view! { <DepartmentPicker value=as_key(value) /> }.into_any(),
        FieldKind::Case {} => link::picker(value),
        FieldKind::Files {} => {
            let value =
                value.map(|files| serde_json::from_value(files).unwrap_or_default(), |files| serde_json::json!(files));
            view! { <FileInput value case=form.case() uploads=form.uploads() /> }.into_any()
        }
        FieldKind::Section {} | FieldKind::Table { .. } => ().into_any(),
    }
}

fn as_text(value: Bind<Value>) -> Bind<String> {
    value.map(|value| text_of(&value), Value::String)
}

fn as_key<K>(value: Bind<Value>) -> Bind<Option<K>>
where
    K: From<String> + ToString + Clone + Send + Sync + 'static,
{
    let read = |value| Some(text_of(&value)).filter(|key| !key.is_empty()).map(K::from);
    value.map(read, |key| key.map(|key| key.to_string()).into())
}

/// Not `type="number"`, which would drop `1,234.50` and full-width digits before the engine saw them.
fn number(value: Bind<Value>, currency: Option<String>) -> AnyView {
    view! {
        <div class="form-amount">
            <TextInput value=as_text(value) attr:inputmode="decimal" />
            {currency.map(|currency| view! { <span class="muted currency">{currency}</span> })}
        </div>
    }
    .into_any()
}
