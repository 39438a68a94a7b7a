//! A value, to read.

use baton_engine::form::{Field as FormField, FieldKind};
use baton_engine::ids::Username;
use baton_kit::prelude::*;
use serde_json::Value;

use super::{choice, dates, link, text_of, texts_of};
use crate::files::FileList;
use crate::state::FormState;

pub fn shown(form: FormState, field: &FormField, value: &Value) -> AnyView {
    if value.is_null() {
        return view! { <span class="form-blank"><span aria-hidden="true">"—"</span><span class="sr-only">{t!("Empty", "未填写")}</span></span> }
            .into_any();
    }
    let text = text_of(value);
    let words = match &field.kind {
        FieldKind::User {} => return view! { <Person user=Username::from(text) /> }.into_any(),
        FieldKind::Case {} => return link::link(text),
        FieldKind::Files {} => {
            let files: Vec<_> = serde_json::from_value(value.clone()).unwrap_or_default();
            return view! { <FileList files case=form.case() /> }.into_any();
        }
        FieldKind::Number {} | FieldKind::Money { .. } => field.kind.show_amount(&text),
        FieldKind::Boolean {} if *value == true => t!("Yes", "是"),
        FieldKind::Boolean {} => t!("No", "否"),
        FieldKind::Choice(options) | FieldKind::Choices(options) => {
            let options = form.options(options);
            listed(texts_of(value).into_iter().map(|key| choice::name_of(&options, key)))
        }
        FieldKind::Date {} => text.parse().map_or(text, time::date),
        FieldKind::DateTime {} => text.parse().map_or(text, time::date_time),
        FieldKind::DateRange {} => dates::ends(value).map_or(text, |(from, to)| {
            let length = dates::length(form, value).map(|length| format!(" · {length}")).unwrap_or_default();
            format!("{} – {}{length}", time::date(from), time::date(to))
        }),
        FieldKind::Department {} => department_name(&text.into()),
        FieldKind::Text {} | FieldKind::LongText {} | FieldKind::Section {} | FieldKind::Table { .. } => text,
    };
    view! { <span class="form-value">{words}</span> }.into_any()
}
