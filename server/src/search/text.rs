//! The words of a case. Amounts and dates are not among them.

use baton_engine::form::{Field, FieldKind, Options};
use baton_engine::ids::FieldKey;
use baton_engine::text::{Language, Text};
use serde_json::Value;

use super::terms::{Terms, index};
use crate::cases::Stored;
use crate::snapshot::Snapshot;

/// Once a case has this many terms, its remaining values are left out.
const MAX_TERMS: usize = 5000;

pub fn terms(snapshot: &Snapshot, stored: &Stored, title: &str, is_open: impl Fn(&FieldKey) -> bool) -> Terms {
    let (flow, mut words) = (stored.version.flow(), Words { snapshot, terms: Terms::new() });
    words.add(title);
    words.add(stored.serial.as_deref().unwrap_or_default());
    words.add(&snapshot.directory.name(&stored.case.initiator));
    words.add_both(&flow.name);
    for field in flow.form.iter().filter(|field| is_open(&field.key)) {
        stored.case.data.get(&field.key).into_iter().for_each(|value| words.add_value(field, value));
    }
    words.terms
}

struct Words<'a> {
    snapshot: &'a Snapshot,
    terms: Terms,
}

impl Words<'_> {
    fn add(&mut self, text: &str) {
        if self.terms.len() < MAX_TERMS {
            index(text, &mut self.terms);
        }
    }

    fn add_both(&mut self, text: &Text) {
        let [english, chinese] = [Language::English, Language::Chinese].map(|language| text.get(language));
        self.add(english);
        if chinese != english {
            self.add(chinese);
        }
    }

    fn add_value(&mut self, field: &Field, value: &Value) {
        let (directory, text) = (&self.snapshot.directory, value.as_str().unwrap_or_default());
        match (&field.kind, value) {
            (_, Value::Array(entries)) => entries.iter().for_each(|entry| self.add_value(field, entry)),
            (FieldKind::Text {} | FieldKind::LongText {}, _) => self.add(text),
            (FieldKind::Choice(options) | FieldKind::Choices(options), _) => self.add_both(&self.label(options, text)),
            (FieldKind::User {}, Value::String(_)) => self.add(&directory.name(&text.into())),
            (FieldKind::Department {}, _) => self.add(directory.department(&text.into()).map_or("", |unit| &unit.name)),
            (FieldKind::Files {}, _) => self.add(value["name"].as_str().unwrap_or_default()),
            (FieldKind::Table { columns }, _) => {
                columns.iter().for_each(|column| self.add_value(column, &value[column.key.as_str()]))
            }
            _ => {}
        }
    }

    fn label(&self, options: &Options, value: &str) -> Text {
        let table = options.table.as_ref().and_then(|key| self.snapshot.reference.tables.get(key));
        let own = options.options.iter().find(|option| option.value == value).cloned();
        let option = own.or_else(|| table?.options().find(|option| option.value == value));
        option.map(|option| option.label).filter(|label| !label.is_empty()).unwrap_or_else(|| value.into())
    }
}
