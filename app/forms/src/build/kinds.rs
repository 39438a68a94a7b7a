//! The kinds of field, as the palette offers them.

use baton_engine::form::{Choice, Field as FormField, FieldKind, Options};
use baton_kit::prelude::*;

/// One of each kind, ready to use.
pub fn samples() -> Vec<FormField> {
    use FieldKind::*;
    let options = || Options { options: vec![option(1), option(2)], table: None };
    let money = || Money { currency: Some(t!("USD", "CNY")) };
    let columns = vec![labelled("item", t!("Item", "项目"), Text {}), labelled("cost", t!("Cost", "费用"), money())];
    let kinds = [
        ("text", Text {}),
        ("details", LongText {}),
        ("quantity", Number {}),
        ("amount", money()),
        ("choice", FieldKind::Choice(options())),
        ("choices", Choices(options())),
        ("confirmed", Boolean {}),
        ("date", Date {}),
        ("time", DateTime {}),
        ("period", DateRange {}),
        ("person", User {}),
        ("department", Department {}),
        ("files", Files {}),
        ("related", Case {}),
        ("lines", Table { columns }),
        ("section", Section {}),
    ];
    kinds.into_iter().map(|(key, kind)| labelled(key, describe(&kind).1, kind)).collect()
}

fn labelled(key: &str, label: String, kind: FieldKind) -> FormField {
    FormField { label: label.into(), ..FormField::new(key, kind) }
}

pub fn option(number: usize) -> Choice {
    Choice { value: format!("option_{number}"), label: t!("Option {number}", "选项 {number}").into() }
}

pub fn describe(kind: &FieldKind) -> (IconData, String) {
    match kind {
        FieldKind::Text {} => (icons::LuType, t!("Text", "单行文本")),
        FieldKind::LongText {} => (icons::LuText, t!("Long text", "多行文本")),
        FieldKind::Number {} => (icons::LuHash, t!("Number", "数字")),
        FieldKind::Money { .. } => (icons::LuBanknote, t!("Money", "金额")),
        FieldKind::Boolean {} => (icons::LuToggleLeft, t!("Yes or no", "是否")),
        FieldKind::Choice(_) => (icons::LuCircleDot, t!("One choice", "单选")),
        FieldKind::Choices(_) => (icons::LuListChecks, t!("Several choices", "多选")),
        FieldKind::Date {} => (icons::LuCalendar, t!("Date", "日期")),
        FieldKind::DateTime {} => (icons::LuClock, t!("Date and time", "日期时间")),
        FieldKind::DateRange {} => (icons::LuCalendarRange, t!("Date range", "日期区间")),
        FieldKind::User {} => (icons::LuUser, t!("Person", "人员")),
        FieldKind::Department {} => (icons::LuBuilding, t!("Department", "部门")),
        FieldKind::Files {} => (icons::LuPaperclip, t!("Files", "附件")),
        FieldKind::Case {} => (icons::LuLink, t!("Linked case", "关联实例")),
        FieldKind::Section {} => (icons::LuHeading, t!("Section", "分组标题")),
        FieldKind::Table { .. } => (icons::LuTable, t!("Table", "明细表")),
    }
}
