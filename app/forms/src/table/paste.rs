//! Cells copied from a spreadsheet: tab-separated text, in which a cell with a tab, a line break or a
//! quotation mark is quoted.

use baton_engine::form::Field;
use baton_engine::phrase;
use baton_engine::text::{Language, Text};

/// Gives each cell its column: by a first row of headings if there is one, or else counting from `first`.
/// Computed columns take no cell, unless the rows are so wide that they must have one for them too.
pub fn by_column(
    mut rows: Vec<Vec<String>>,
    columns: &[Field],
    first: usize,
) -> Result<Vec<Vec<(&Field, String)>>, Text> {
    let named = |heading: &String| {
        columns.iter().find(|column| {
            let names = [column.key.as_str(), column.label.get(Language::English), column.label.get(Language::Chinese)];
            names.iter().any(|name| !name.is_empty() && name.to_lowercase() == heading.to_lowercase())
        })
    };
    let used = |row: &Vec<String>| row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let width = rows.iter().map(used).max().unwrap_or(0);
    let headed = rows.first().and_then(|row| row[..used(row)].iter().map(named).collect::<Option<Vec<_>>>());
    let typed: Vec<_> = columns[first..].iter().filter(|column| column.formula.is_none()).collect();
    let targets = match headed {
        Some(headed) => {
            rows.remove(0);
            headed
        }
        None if width <= typed.len() => typed,
        None => columns[first..].iter().collect(),
    };
    let room = targets.len();
    if width > room {
        return Err(phrase!(
            "Nothing was pasted: the rows have {width} columns, and there is room for {room}.",
            "未粘贴：内容有 {width} 列，而此处只有 {room} 列。"
        ));
    }
    let cells =
        |row: Vec<String>| targets.iter().copied().zip(row).filter(|(column, _)| column.formula.is_none()).collect();
    Ok(rows.into_iter().map(cells).collect())
}

/// The rows that have anything in them.
pub fn cells(text: &str) -> Vec<Vec<String>> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let (mut rows, mut row, mut rest) = (Vec::new(), Vec::new(), text.as_str());
    loop {
        let (cell, after) = quoted(rest).unwrap_or_else(|| {
            let (cell, after) = rest.split_at(rest.find(['\t', '\n']).unwrap_or(rest.len()));
            (cell.to_owned(), after)
        });
        row.push(cell.trim().to_owned());
        if !after.starts_with('\t') {
            rows.push(std::mem::take(&mut row));
        }
        match after.get(1..) {
            Some(next) => rest = next,
            None => break,
        }
    }
    rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    rows
}

/// A quoted cell and what follows it. One that only starts with a quotation mark is not quoted.
fn quoted(text: &str) -> Option<(String, &str)> {
    let (mut cell, mut rest) = (String::new(), text.strip_prefix('"')?);
    loop {
        let (part, after) = rest.split_once('"')?;
        cell.push_str(part);
        match after.chars().next() {
            None | Some('\t' | '\n') => return Some((cell, after)),
            Some('"') => cell.push('"'),
            Some(_) => return None,
        }
        rest = &after[1..];
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn placed(text: &str, first: usize) -> Result<String, Text> {
        let columns: Vec<Field> = serde_json::from_value(json!([
            {"key": "what", "type": "text", "label": {"en": "Item", "zh": "项目"}},
            {"key": "price", "type": "number"},
            {"key": "tax", "type": "number", "formula": "price / 10"},
            {"key": "note", "type": "text"},
        ]))
        .unwrap();
        let cells = by_column(cells(text), &columns, first)?.concat();
        Ok(cells.iter().map(|(column, text)| format!("{}={text} ", column.key)).collect())
    }

    #[test]
    fn cells_find_their_columns_with_or_without_headings_and_computed_columns() {
        for text in ["Pen\t5\tblue", "Pen\t5\t0.5\tblue\t", "ITEM\tPrice\tNote\nPen\t5\tblue"] {
            assert_eq!(placed(text, 0).unwrap(), "what=Pen price=5 note=blue ", "{text:?}");
        }
        assert_eq!(placed("price\t项目\n5\tPen", 3).unwrap(), "price=5 what=Pen ");
        assert_eq!(placed("5\n6", 1).unwrap(), "price=5 price=6 ");
    }

    #[test]
    fn rows_that_are_too_wide_are_refused_whole() {
        assert!(placed("a\tb", 3).unwrap_err().get(Language::English).contains("2 columns"));
    }

    #[test]
    fn line_endings_blank_rows_and_padding_do_not_matter() {
        for text in ["Taxi\t12\n午餐\t", "\u{feff}Taxi \t 12\r\n\t\r\n午餐\t\r\n", "Taxi\t12\r午餐\t\r\r"] {
            assert_eq!(cells(text), [["Taxi", "12"], ["午餐", ""]], "{text:?}");
        }
    }

    #[test]
    fn quoted_cells_keep_their_breaks_and_marks() {
        assert_eq!(cells("\"two\nlines\"\t\"a \"\"b\"\"\"\n"), [["two\nlines", "a \"b\""]]);
    }

    #[test]
    fn a_stray_quotation_mark_swallows_nothing() {
        assert_eq!(
            cells("\"Best\" pens\t3\n\"open\t4\n27\" screen\t5"),
            [["\"Best\" pens", "3"], ["\"open", "4"], ["27\" screen", "5"]]
        );
    }
}
