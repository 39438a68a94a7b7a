//! Finds in each sheet its header, and so what it lists.

use baton_api::directory::{ImportError, ImportReport, RecordKind};
use baton_engine::say;

use super::columns::Column;
use crate::http::language;
use crate::sheet::{Row, Sheet};

/// How many rows of titles and notes may stand above the header.
const ABOVE_HEADER: usize = 20;

pub struct Table {
    pub kind: RecordKind,
    pub sheet: String,
    /// With the place of each in a row.
    pub columns: Vec<(usize, Column)>,
    pub key: usize,
    pub rows: Vec<Row>,
}

pub fn recognise(sheets: Vec<Sheet>, report: &mut ImportReport) -> Vec<Table> {
    let mut tables = Vec::new();
    for Sheet { name, mut rows } in sheets.into_iter().filter(|sheet| !sheet.rows.is_empty()) {
        let Some((at, (kind, key))) =
            rows.iter().take(ABOVE_HEADER).enumerate().find_map(|(at, row)| Some((at, heads(row)?)))
        else {
            if !name.is_empty() {
                let note = say!(
                    language(),
                    "The sheet “{name}” has no header that Baton knows.",
                    "工作表“{name}”没有可识别的表头。"
                );
                report.notes.push(note);
            }
            continue;
        };
        let mut body = rows.split_off(at + 1);
        // Printed lists repeat their header on each page.
        body.retain(|row| row.cells != rows[at].cells);
        let mut table = Table { kind, sheet: name, columns: Vec::new(), key, rows: body };
        table.read_header(&rows[at], report);
        tables.push(table);
    }
    tables
}

/// What a row is the header of, and where its key is.
fn heads(row: &Row) -> Option<(RecordKind, usize)> {
    let known = |kind| row.cells.iter().filter(move |cell| Column::from_header(kind, cell).is_some()).count();
    [RecordKind::People, RecordKind::Departments, RecordKind::Roles].into_iter().find_map(|kind| {
        let key = row.cells.iter().position(|cell| Column::from_header(kind, cell) == Some(Column::Key))?;
        // A list of people that lacks its usernames is not a list of departments.
        let plausible = known(kind) > 1 && (kind == RecordKind::People || known(kind) >= known(RecordKind::People));
        plausible.then_some((kind, key))
    })
}

impl Table {
    fn read_header(&mut self, header: &Row, report: &mut ImportReport) {
        for (at, title) in header.cells.iter().enumerate().filter(|(_, title)| !title.is_empty()) {
            match Column::from_header(self.kind, title) {
                Some(column) if self.columns.iter().any(|known| known.1 == column) => {
                    let detail = say!(language(), "“{title}” repeats another column.", "“{title}”与另一列重复。");
                    report.errors.push(self.error(header, detail));
                }
                Some(column) => self.columns.push((at, column)),
                None => report.notes.push(say!(language(), "The column “{title}” is not read.", "未读取“{title}”列。")),
            }
        }
        // Most often a comma that was not in quotes, which shifts the rest of its row.
        for row in &self.rows {
            if let Some((_, stray)) =
                row.cells.iter().enumerate().skip(header.cells.len()).find(|cell| !cell.1.is_empty())
            {
                let detail =
                    say!(language(), "“{stray}” stands beyond the last header.", "“{stray}”位于最后一列表头之外。");
                report.errors.push(self.error(row, detail));
            }
        }
    }

    pub fn error(&self, row: &Row, detail: String) -> ImportError {
        ImportError { sheet: self.sheet.clone(), row: Some(row.number), detail }
    }
}
