//! Records as cells: for a file, and to show what an import changes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use baton_api::directory::{CellChange, ImportChange, ImportReport, RecordKind, Source, User};
use baton_api::sheet::Format;
use baton_engine::directory::{Department, Role};
use baton_engine::say;

use super::SHOWN;
use super::columns::Column;
use crate::directory::{Difference, Organisation, differences};
use crate::http::language;
use crate::sheet::{Cell, Table};

/// An XLSX file takes all three tables, and a CSV file the first.
pub fn export(records: &Organisation, only: Option<RecordKind>, format: Format) -> Vec<Table> {
    let all = [RecordKind::People, RecordKind::Departments, RecordKind::Roles];
    let kinds = all.into_iter().filter(|&kind| only.is_none_or(|only| only == kind));
    let tables = kinds.take(if format == Format::Csv { 1 } else { all.len() }).map(|kind| match kind {
        RecordKind::People => {
            let people = records.people.values().filter(|user| user.source != Source::Service);
            table(say!(language(), "People", "人员"), people.collect())
        }
        RecordKind::Departments => {
            table(say!(language(), "Departments", "部门"), records.departments.values().collect())
        }
        RecordKind::Roles => table(say!(language(), "Roles", "角色"), records.roles.values().collect()),
    });
    tables.collect()
}

pub(super) fn compare(before: &Organisation, after: &Organisation, report: &mut ImportReport) {
    for added in [false, true] {
        compare_kind(&before.departments, &after.departments, added, report);
        compare_kind(&before.roles, &after.roles, added, report);
        compare_kind(&before.people, &after.people, added, report);
    }
}

fn compare_kind<K: Ord, R: Record>(
    before: &BTreeMap<K, R>,
    after: &BTreeMap<K, R>,
    added: bool,
    report: &mut ImportReport,
) {
    for Difference { before, after, .. } in differences(before, after).filter(|record| record.before.is_none() == added)
    {
        *(if added { &mut report.added } else { &mut report.changed }) += 1;
        let Some(after) = after.filter(|_| report.changes.len() < SHOWN) else { continue };
        let both: Vec<_> = before.into_iter().chain([after]).collect();
        let columns =
            columns(&both).into_iter().filter(|column| !added || !matches!(column, Column::Key | Column::Name));
        let cells = columns.map(|column| CellChange {
            column: column.header(R::KIND, language()),
            before: before.map(|record| record.cell(&column)).unwrap_or_default(),
            after: after.cell(&column),
        });
        let cells = cells.filter(|cell| cell.before != cell.after).collect();
        let (key, name) = (after.cell(&Column::Key), after.cell(&Column::Name));
        report.changes.push(ImportChange { kind: R::KIND, key, name, added, cells });
    }
}

fn table<R: Record>(name: String, records: Vec<&R>) -> Table {
    let columns = columns(&records);
    let row = |record: &R| columns.iter().map(|column| Cell::Text(record.cell(column))).collect();
    let header = columns.iter().map(|column| column.header(R::KIND, language())).collect();
    Table { name, header, rows: records.into_iter().map(row).collect() }
}

fn columns<R: Record>(records: &[&R]) -> Vec<Column> {
    let attributes: BTreeSet<_> = records.iter().flat_map(|record| record.attributes()).collect();
    Column::all(R::KIND).chain(attributes.into_iter().cloned().map(Column::Attribute)).collect()
}

trait Record: PartialEq {
    const KIND: RecordKind;

    fn cell(&self, column: &Column) -> String;

    fn attributes(&self) -> Vec<&String> {
        Vec::new()
    }
}

impl Record for User {
    const KIND: RecordKind = RecordKind::People;

    fn cell(&self, column: &Column) -> String {
        match column {
            Column::Key => self.username.to_string(),
            Column::Name => self.name.clone(),
            Column::Email => list(&self.email),
            Column::Department => list(&self.department),
            Column::OtherDepartments => list(&self.other_departments),
            Column::Manager => list(&self.manager),
            Column::Roles => list(&self.roles),
            Column::Active if self.active => say!(language(), "yes", "是"),
            Column::Active => say!(language(), "no", "否"),
            Column::Attribute(name) => list(self.attributes.get(name)),
            Column::Parent | Column::Head => String::new(),
        }
    }

    fn attributes(&self) -> Vec<&String> {
        self.attributes.keys().collect()
    }
}

impl Record for Department {
    const KIND: RecordKind = RecordKind::Departments;

    fn cell(&self, column: &Column) -> String {
        match column {
            Column::Key => self.key.to_string(),
            Column::Parent => list(&self.parent),
            Column::Head => list(&self.head),
            _ => self.name.clone(),
        }
    }
}

impl Record for Role {
    const KIND: RecordKind = RecordKind::Roles;

    fn cell(&self, column: &Column) -> String {
        match column {
            Column::Key => self.key.to_string(),
            Column::Parent => list(&self.parent),
            _ => self.name.clone(),
        }
    }
}

fn list(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join("; ")
}
