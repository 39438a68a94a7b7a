//! The form: fields that the file declares, and variables that it only uses.

use std::collections::HashSet;

use baton_engine::expr::{Syntax, Term};
use baton_engine::flow::{Kind, Node, NodeIx, Right, Rights};
use baton_engine::form::{Choice, Field, FieldKind, Options};
use baton_engine::ids::FieldKey;
use baton_engine::phrase;
use baton_engine::phrase::quoted;

use super::draft::{Draft, excerpt};
use super::juel;
use crate::xml::Element;

/// More than a form may have, so that the checker names that limit.
const MAX_FIELDS: usize = 1001;

impl<'a> Draft<'a> {
    /// Adds an element's `formProperty` or `formField` entries to the form, and gives its rights to them.
    pub fn read_fields(&mut self, element: Element<'a>, at: NodeIx) -> Rights {
        let entries =
            element.extensions().flat_map(|extension| [extension].into_iter().chain(extension.all("formField")));
        let mut rights = Rights::new();
        for entry in entries.filter(|entry| matches!(entry.tag(), "formProperty" | "formField")) {
            let key = entry.get("variable").or_else(|| juel::variable(entry.get("expression")?)).unwrap_or(entry.id());
            let constraints: Vec<_> =
                entry.all("validation").flat_map(Element::children).filter_map(|rule| rule.get("name")).collect();
            let right = match entry {
                _ if self.initiators.contains(key) => continue,
                _ if entry.get("writable") != Some("false") && !constraints.contains(&"readonly") => Right::Edit,
                _ if entry.get("readable") == Some("false") => Right::Hidden,
                _ => Right::Read,
            };
            let Some(place) = self.declare(key, entry, at) else { continue };
            self.flow.form[place].required |=
                right == Right::Edit && (entry.is("required") || constraints.contains(&"required"));
            rights.insert(key.into(), right);
            for rule in constraints.iter().filter(|&&rule| !matches!(rule, "required" | "readonly")) {
                self.todo(
                    at,
                    phrase!(
                        "The field `{key}` had the rule `{rule}`. Add it as a check.",
                        "字段 `{key}` 原有校验规则 `{rule}`，请重新添加。"
                    ),
                );
            }
        }
        rights
    }

    fn declare(&mut self, key: &str, entry: Element, at: NodeIx) -> Option<usize> {
        if let Some(place) = self.flow.form.iter().position(|field| field.key.as_str() == key) {
            return Some(place);
        }
        let option = |value: Element| Choice { value: value.id().into(), label: value.name().into() };
        let kind = match entry.get("type").unwrap_or("string") {
            "string" => FieldKind::Text {},
            "bigtext" | "textarea" => FieldKind::LongText {},
            "long" | "double" | "integer" => FieldKind::Number {},
            "boolean" => FieldKind::Boolean {},
            "date" => FieldKind::Date {},
            "user" => FieldKind::User {},
            "enum" => FieldKind::Choice(Options { options: entry.all("value").map(option).collect(), table: None }),
            other => {
                self.notes.push(phrase!(
                    "The field `{key}` is left out: Baton has no type `{other}`.",
                    "字段 `{key}` 未导入：Baton 没有 `{other}` 类型。"
                ));
                return None;
            }
        };
        let mut field = Field {
            label: entry.get("label").or(entry.get("name")).unwrap_or_default().into(),
            ..Field::new(key, kind)
        };
        if let Some(default) = entry.get("default").or(entry.get("defaultValue")) {
            field.default = match (&field.kind, juel::unwrapped(default)) {
                (FieldKind::Number {} | FieldKind::Boolean {}, None) => Some(default.into()),
                (FieldKind::Text {} | FieldKind::LongText {} | FieldKind::Choice(_), None) => {
                    Some(Term::from(Syntax::Text(default.into())).to_string())
                }
                _ => None,
            };
            if field.default.is_none() {
                let (default, name) = (excerpt(default), self.flow.nodes[at].title());
                self.notes.push(phrase!(
                    "At “{name}”, the default `{default}` of `{key}` is left out.",
                    "“{name}”中 `{key}` 的默认值 `{default}` 未导入。",
                    name = name
                ));
            }
        }
        (self.flow.form.len() < MAX_FIELDS).then(|| {
            self.flow.form.push(field);
            self.flow.form.len() - 1
        })
    }

    pub fn mention(&mut self, variable: &str, kind: FieldKind) {
        if !self.initiators.contains(variable) {
            self.mentioned.push((variable.into(), kind));
        }
    }

    /// Text gives way to any other kind, and a variable that is compared with several texts is a choice.
    pub fn add_mentioned_fields(&mut self) {
        let declared = self.flow.form.len();
        for (key, kind) in std::mem::take(&mut self.mentioned) {
            let place = self.flow.form.iter().position(|field| field.key == key);
            let is_full = self.flow.form.len() >= MAX_FIELDS;
            match (place.filter(|&place| place >= declared).map(|place| &mut self.flow.form[place].kind), kind) {
                (Some(FieldKind::Choice(known)), FieldKind::Choice(more)) => {
                    let more: Vec<_> =
                        more.options.into_iter().filter(|option| !known.options.contains(option)).collect();
                    known.options.extend(more);
                }
                (Some(known @ FieldKind::Text {}), kind) => *known = kind,
                (None, kind) if place.is_none() && !is_full => self.flow.form.push(Field::new(key, kind)),
                _ => {}
            }
        }
        for field in &mut self.flow.form[declared..] {
            match &field.kind {
                FieldKind::Choice(options) if options.options.len() < 2 => field.kind = FieldKind::Text {},
                kind => field.required = *kind != FieldKind::Text {},
            }
            self.guessed.push(field.key.clone());
        }
    }

    /// Decides where each field that the file only used is filled in, and closes later fields to the initiator.
    pub fn settle_form(&mut self) {
        let guessed = std::mem::take(&mut self.guessed);
        for key in &guessed {
            let is_decision =
                |field: &Field| field.key == *key && matches!(field.kind, FieldKind::Boolean {} | FieldKind::Choice(_));
            let deciders =
                if self.flow.form.iter().any(is_decision) { self.steps_before_reading(key) } else { HashSet::new() };
            for at in deciders {
                if let Kind::Task(task) = &mut self.flow.nodes[at].kind {
                    task.fields.insert(key.clone(), Right::Edit);
                }
            }
        }
        let later: Vec<_> =
            self.flow.nodes.iter().flat_map(written).filter(|key| !self.start_fields.contains(*key)).cloned().collect();
        for node in &mut self.flow.nodes {
            if let Kind::Start(start) = &mut node.kind {
                start.fields.extend(later.iter().map(|key| (key.clone(), Right::Read)));
            }
        }
        if !guessed.is_empty() {
            self.notes.push(phrase!(
                "The file uses {names} without declaring them, so they are added to the form. Check their types, and which step fills them in.",
                "文件使用了未声明的变量{names}，已添加到表单。请核对其类型及填写步骤。",
                names = quoted(guessed.iter().map(|key| key.as_str().into()))
            ));
        }
    }

    /// The steps just before the gateways whose conditions read a field.
    fn steps_before_reading(&self, key: &FieldKey) -> HashSet<NodeIx> {
        let reading = self.links.iter().filter(|link| link.reads.contains(key));
        let mut pending: Vec<_> = reading.map(|link| link.exit.from).collect();
        let mut seen = HashSet::new();
        while let Some(at) = pending.pop() {
            if seen.insert(at) && self.flow.nodes[at].kind.is_gateway() {
                pending.extend(self.links.iter().filter(|link| link.to == at).map(|link| link.exit.from));
            }
        }
        seen.retain(|&at| self.flow.nodes[at].kind.is_step());
        seen
    }
}

/// The fields that a step fills in. Any other has to come with the case, from its initiator or its parent.
fn written(node: &Node) -> Vec<&FieldKey> {
    match &node.kind {
        Kind::Task(task) => {
            task.fields.iter().filter(|(_, right)| **right == Right::Edit).map(|(key, _)| key).collect()
        }
        Kind::Subflow(subflow) if subflow.each.is_none() => subflow.output.keys().collect(),
        _ => Vec::new(),
    }
}
