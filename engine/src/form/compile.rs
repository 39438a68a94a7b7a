//! Checks a form's definition, compiles its expressions, and puts them in the order that they depend on.

use std::collections::{HashMap, HashSet};

use super::{Field, FieldError, FieldKind, Form, Slot};
use crate::expr::{Expr, Type};
use crate::ids::FieldKey;
use crate::phrase;
use crate::text::Text;

/// Columns included.
const MAX_FIELDS: usize = 1000;

pub fn compile(fields: &[Field]) -> (Form, Vec<FieldError>) {
    if fields.iter().map(|field| 1 + field.columns().len()).sum::<usize>() > MAX_FIELDS {
        let message = phrase!("A form may have {MAX_FIELDS} fields and columns.", "表单最多 {MAX_FIELDS} 个字段和列。");
        return (Form::default(), vec![FieldError { field: String::new(), message }]);
    }
    let mut compiler = Compiler { fields, faults: Vec::new() };
    let mut slots = Vec::new();
    for (at, field) in fields.iter().enumerate() {
        slots.push(compiler.slot(at, None));
        slots.extend((0..field.columns().len()).map(|column| compiler.slot(at, Some(column))));
    }
    let positions = fields.iter().enumerate().map(|(at, field)| (field.key.clone(), at)).collect();
    let mut form = Form { fields: fields.to_vec(), positions, slots, sources: HashMap::new() };
    compiler.order(&mut form);
    form.sources = sources(&form);
    (form, compiler.faults)
}

struct Compiler<'a> {
    fields: &'a [Field],
    faults: Vec<FieldError>,
}

impl Compiler<'_> {
    fn slot(&mut self, at: usize, column: Option<usize>) -> Slot {
        let fields = self.fields;
        let table = column.map(|_| &fields[at]);
        let (siblings, place) = column.map_or((fields, at), |column| (fields[at].columns(), column));
        let field = &siblings[place];
        if let Err(message) = check_definition(field, &siblings[..place], table.is_some()) {
            self.fault(at, column, &message);
        }
        let mut expr = |source: &String, wanted: &Type| {
            let compiled = Expr::in_row(source, fields, table).and_then(|expr| expr.expect(wanted).map(|()| expr));
            compiled.map_err(|error| self.fault(at, column, &error.describe(source))).ok()
        };
        let kind = Type::of(field).unwrap_or(Type::Any);
        Slot {
            field: at,
            column,
            default: field.default.as_ref().and_then(|source| expr(source, &kind)),
            formula: field.formula.as_ref().and_then(|source| expr(source, &kind)),
            when: field.when.as_ref().and_then(|source| expr(source, &Type::Boolean)),
            checks: (field.checks.iter())
                .filter_map(|check| Some((expr(&check.that, &Type::Boolean)?, check.message.clone())))
                .collect(),
        }
    }

    fn order(&mut self, form: &mut Form) {
        let name = |slot: &Slot| (&form.fields[slot.field].key, slot.column.map(|_| &form.definition(slot).key));
        let by_name: HashMap<_, _> = form.slots.iter().enumerate().map(|(at, slot)| (name(slot), at)).collect();
        let needs = |slot: &Slot| -> Vec<usize> {
            let fields = slot.inputs().flat_map(Expr::fields).map(|key| (key, None));
            let columns =
                slot.inputs().flat_map(|expr| &expr.uses().columns).map(|(table, column)| (table, Some(column)));
            let own_table = slot.column.map(|_| (name(slot).0, None));
            fields.chain(columns).chain(own_table).filter_map(|name| by_name.get(&name).copied()).collect()
        };
        let mut waiting: Vec<_> = form.slots.iter().map(needs).enumerate().collect();
        let mut ranks = vec![None; waiting.len()];
        let mut next = 0..;
        loop {
            let before = waiting.len();
            waiting.retain(|(at, needs)| {
                if needs.iter().all(|&need| ranks[need].is_some()) {
                    ranks[*at] = next.next();
                }
                ranks[*at].is_none()
            });
            if waiting.len() == before {
                break;
            }
        }
        for (at, _) in waiting {
            let slot = &mut form.slots[at];
            if slot.inputs().next().is_some() {
                let message = phrase!("It depends on a field that depends on itself.", "它依赖的字段存在循环引用。");
                self.fault(slot.field, slot.column, &message);
            }
            (slot.default, slot.formula, slot.when) = (None, None, None);
        }
        let mut ranked: Vec<_> = ranks.into_iter().zip(std::mem::take(&mut form.slots)).collect();
        ranked.sort_by_key(|(rank, _)| rank.unwrap_or(usize::MAX));
        form.slots = ranked.into_iter().map(|(_, slot)| slot).collect();
    }

    fn fault(&mut self, at: usize, column: Option<usize>, cause: &Text) {
        let top = &self.fields[at];
        let (path, field) = match column.map(|column| &top.columns()[column]) {
            Some(column) => (format!("{}.{}", top.key, column.key), column),
            None => (top.key.to_string(), top),
        };
        let message =
            phrase!("The field “{name}”: {cause}", "字段“{name}”：{cause}", name = field.title(), cause = cause);
        self.faults.push(FieldError { field: path, message });
    }
}

fn check_definition(field: &Field, earlier: &[Field], is_column: bool) -> Result<(), Text> {
    let key = field.key.as_str();
    let is_allowed = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');
    let is_computed = field.formula.is_some() || field.default.is_some();
    Err(match &field.kind {
        _ if !(1..=64).contains(&key.chars().count()) || !key.chars().all(is_allowed) => {
            phrase!(
                "Its key must be 1 to 64 letters, digits, `_` or `-`.",
                "标识须由 1 至 64 个文字、数字、`_` 或 `-` 组成。"
            )
        }
        _ if key == "initiator" => {
            phrase!("The key `initiator` is taken. Choose another.", "标识 `initiator` 为系统保留，请另选。")
        }
        _ if earlier.iter().any(|other| other.key == field.key) => {
            phrase!("Another field has the key `{key}` too.", "标识 `{key}` 与其他字段重复。")
        }
        _ if field.formula.is_some() && field.default.is_some() => {
            phrase!("It has both a formula and a default. Keep one.", "不能同时设置公式和默认值。")
        }
        FieldKind::Table { .. } | FieldKind::Section {} if is_column => {
            phrase!("A table cannot have a table or a heading as a column.", "明细表的列不能是明细表或分组标题。")
        }
        FieldKind::Table { .. } | FieldKind::Section {} | FieldKind::Files {} if is_computed => {
            phrase!("This kind of field cannot have a formula or a default.", "此类字段不能设置公式或默认值。")
        }
        FieldKind::Table { columns } if columns.is_empty() => phrase!("Give the table a column.", "请为明细表添加列。"),
        FieldKind::Money { currency: Some(code) }
            if code.len() != 3 || !code.bytes().all(|byte| byte.is_ascii_uppercase()) =>
        {
            phrase!("“{code}” is not a currency code such as USD.", "“{code}”不是有效的货币代码（如 CNY）。")
        }
        FieldKind::Choice(options) | FieldKind::Choices(options) => {
            let mut values = HashSet::new();
            if options.options.is_empty() == options.table.is_none() {
                phrase!("Give it either options or a lookup table.", "请设置选项或对照表（二选一）。")
            } else if options.options.iter().any(|option| option.value.is_empty() || !values.insert(&option.value)) {
                phrase!("Each option needs a value of its own.", "每个选项都需要唯一的值。")
            } else {
                return Ok(());
            }
        }
        _ => return Ok(()),
    })
}

fn sources(form: &Form) -> HashMap<FieldKey, Vec<FieldKey>> {
    let mut direct: HashMap<&FieldKey, Vec<&FieldKey>> = HashMap::new();
    for (slot, formula) in form.slots.iter().filter_map(|slot| Some((slot, slot.formula.as_ref()?))) {
        direct.entry(&form.fields[slot.field].key).or_default().extend(formula.fields());
    }
    let closure = |key: &FieldKey| {
        let (mut found, mut seen, mut pending) = (Vec::new(), HashSet::from([key.clone()]), vec![key.clone()]);
        while let Some(next) = pending.pop() {
            for &source in direct.get(&next).into_iter().flatten().filter(|source| seen.insert((**source).clone())) {
                found.push(source.clone());
                pending.push(source.clone());
            }
        }
        found
    };
    direct.keys().map(|&key| (key.clone(), closure(key))).collect()
}
