use std::io::Write;

use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use baton_api::sheet::Format;
use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use rust_xlsxwriter::{Workbook, Worksheet};

use super::looks_like_formula;
use crate::http::Result;

/// The most that Excel keeps in a cell.
const MAX_CELL_CHARACTERS: usize = 32_767;

pub struct Table {
    pub name: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

pub enum Cell {
    Text(String),
    Number(Decimal),
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Decimal> for Cell {
    fn from(number: Decimal) -> Self {
        Self::Number(number)
    }
}

/// The tables as a file to save, named `stem` (plain ASCII) and the format's ending.
pub fn download(format: Format, stem: &str, tables: &[Table]) -> Result<Response> {
    Ok(saved_as(format, stem, write(format, tables)?.into()))
}

pub fn saved_as(format: Format, stem: &str, file: Body) -> Response {
    let (ending, kind) = match format {
        Format::Csv => ("csv", "text/csv; charset=utf-8"),
        Format::Xlsx => ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    };
    let disposition = format!("attachment; filename=\"{stem}.{ending}\"");
    ([(CONTENT_TYPE, kind.into()), (CONTENT_DISPOSITION, disposition)], file).into_response()
}

/// A CSV file takes only the first table.
pub fn write(format: Format, tables: &[Table]) -> anyhow::Result<Vec<u8>> {
    let (mut file, mut book) = (Vec::new(), Workbook::new());
    match format {
        Format::Csv => {
            tables.iter().take(1).try_for_each(|table| csv(&table.header, table.rows.iter().map(Ok), &mut file))?
        }
        Format::Xlsx => {
            for table in tables {
                let sheet = book.add_worksheet();
                let name: String = table.name.chars().filter(|&c| !"[]:*?/\\'".contains(c)).take(31).collect();
                if !name.is_empty() {
                    sheet.set_name(name)?;
                }
                xlsx(&table.header, table.rows.iter().map(Ok), sheet)?;
            }
            book.save_to_writer(&mut file)?;
        }
    }
    Ok(file)
}

/// One table of any length: each row is written as it comes.
pub fn stream(
    format: Format,
    header: &[String],
    rows: impl Iterator<Item = anyhow::Result<Vec<Cell>>>,
    file: impl Write + Send + 'static,
) -> anyhow::Result<()> {
    if format == Format::Csv {
        return csv(header, rows, file);
    }
    let mut book = Workbook::new();
    book.save_to_writer_start(file)?;
    xlsx(header, rows, book.add_worksheet_with_streaming()?)?;
    Ok(book.save_to_writer_finish()?)
}

fn csv(
    header: &[String],
    rows: impl Iterator<Item = anyhow::Result<impl AsRef<[Cell]>>>,
    mut file: impl Write,
) -> anyhow::Result<()> {
    // Without the byte-order mark, Excel does not take the file for UTF-8.
    file.write_all("\u{feff}".as_bytes())?;
    let header: Vec<_> = header.iter().cloned().map(Cell::Text).collect();
    csv_rows([Ok(header)].into_iter(), &mut file)?;
    csv_rows(rows, file)
}

/// Adds rows to a CSV file that has its header.
pub fn csv_rows(
    rows: impl Iterator<Item = anyhow::Result<impl AsRef<[Cell]>>>,
    file: impl Write,
) -> anyhow::Result<()> {
    let escaped = |text: &String| if looks_like_formula(text) { format!("'{text}") } else { text.clone() };
    let mut writer = csv::WriterBuilder::new().flexible(true).terminator(csv::Terminator::CRLF).from_writer(file);
    for row in rows {
        writer.write_record(row?.as_ref().iter().map(|cell| match cell {
            Cell::Text(text) => escaped(text),
            Cell::Number(number) => number.to_string(),
        }))?;
    }
    Ok(writer.flush()?)
}

fn xlsx(
    header: &[String],
    rows: impl Iterator<Item = anyhow::Result<impl AsRef<[Cell]>>>,
    sheet: &mut Worksheet,
) -> anyhow::Result<()> {
    let bold = rust_xlsxwriter::Format::new().set_bold();
    sheet.set_freeze_panes(1, 0)?.set_column_range_width(0, header.len().saturating_sub(1) as u16, 20)?;
    for (column, title) in (0..).zip(header) {
        sheet.write_string_with_format(0, column, title, &bold)?;
    }
    for (row, cells) in (1..).zip(rows) {
        for (column, cell) in (0..).zip(cells?.as_ref()) {
            match cell {
                Cell::Text(text) => {
                    sheet.write_string(row, column, text.chars().take(MAX_CELL_CHARACTERS).collect::<String>())
                }
                // A number with more digits than a spreadsheet keeps goes in as text.
                Cell::Number(number) => {
                    match number.to_f64().filter(|&near| Decimal::from_f64(near) == Some(*number)) {
                        Some(exact) => sheet.write_number(row, column, exact),
                        None => sheet.write_string(row, column, number.to_string()),
                    }
                }
            }?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use baton_api::sheet::Encoding;

    use super::*;

    #[test]
    fn text_comes_back_as_it_went_out_and_is_never_a_formula() {
        let texts = ["=1+1", "'=quoted", "-5", "0012", "it's, \"so\"", "财务"];
        let row = texts.iter().map(|&text| Cell::Text(text.into())).chain([Decimal::new(-125, 1).into()]).collect();
        let tables = [Table { name: "A/B".into(), header: vec!["x".into(), "y".into()], rows: vec![row] }];
        assert!(String::from_utf8(write(Format::Csv, &tables).unwrap()).unwrap().contains("\n'=1+1,''=quoted,'-5,"));
        for format in [Format::Csv, Format::Xlsx] {
            let sheets = crate::sheet::read(&write(format, &tables).unwrap(), Encoding::Utf8).unwrap();
            assert_eq!(sheets[0].rows[1].cells, [&texts[..], &["-12.5"]].concat());
        }
    }
}
