//! A table to read, with the cells that have changed marked.

use baton_engine::form::Field as FormField;
use baton_kit::prelude::*;
use serde_json::Value;

use super::{foot, head, is_number, summed, totals};
use crate::fill::shown;
use crate::state::FormState;

pub fn reading(form: FormState, table: FormField) -> AnyView {
    let (key, earlier) = (table.key.clone(), form.earlier(&table.key));
    let rows = Memo::new(move |_| form.with_value(&key, Value::clone));
    (move || fixed(form, &table, &rows.read(), earlier.as_ref())).into_any()
}

pub fn fixed(form: FormState, table: &FormField, value: &Value, earlier: Option<&Value>) -> AnyView {
    let Some(rows) = value.as_array() else { return shown(form, table, &Value::Null) };
    let befores = earlier.map(|earlier| match_rows(rows, earlier.as_array().map_or(&[], Vec::as_slice)));
    let row = |(at, row): (usize, &Value)| {
        let before = befores.as_ref().map(|befores| befores[at]);
        let cell = |column: &FormField| {
            let value = &row[column.key.as_str()];
            let was = before.map(|before| &before[column.key.as_str()]).filter(|was| *was != value);
            let struck = was.filter(|was| !was.is_null()).map(|was| view! { <del>{shown(form, column, was)}</del> });
            view! {
                <td class:number=is_number(column) class:changed=was.is_some()>
                    <span class="cell-label">{tr(&column.title())}</span>
                    {shown(form, column, value)}
                    {struck}
                </td>
            }
        };
        let new = before
            .is_some_and(Value::is_null)
            .then(|| view! { " "<Badge tone=Tone::Warning>{t!("New", "新增")}</Badge> });
        view! { <tr><th scope="row" class="row-number">{at + 1}{new}</th>{table.columns().iter().map(cell).collect_view()}</tr> }
    };
    view! {
        <div class="detail">
            <div class="detail-scroll" role="group" tabindex="0" aria-label=tr(&table.title())>
                <table>
                    {head(table, false)}
                    <tbody>{rows.iter().enumerate().map(row).collect_view()}</tbody>
                    {foot(table, totals(table, &summed(form, table), value), false)}
                </table>
            </div>
        </div>
    }
    .into_any()
}

/// For each row, the earlier row that it was, or `Null` for a new one. Rows have no ids, so an unchanged
/// row takes its twin, and a changed one the remaining row that it has most in common with.
fn match_rows<'a>(rows: &[Value], earlier: &'a [Value]) -> Vec<&'a Value> {
    let mut free: Vec<_> = earlier.iter().collect();
    let twin = |row| free.iter().position(|other| *other == row).map(|at| free.remove(at));
    let twins: Vec<_> = rows.iter().map(twin).collect();
    let mut nearest = |row: &Value| {
        let shared =
            |other: &Value| row.as_object().into_iter().flatten().filter(|(key, cell)| other[key] == **cell).count();
        let (at, shared) =
            free.iter().map(|other| shared(other)).enumerate().rev().max_by_key(|&(_, shared)| shared)?;
        (shared > 0).then(|| free.remove(at))
    };
    rows.iter().zip(twins).map(|(row, twin)| twin.or_else(|| nearest(row)).unwrap_or(&Value::Null)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn removing_a_row_does_not_mark_those_after_it() {
        let row = |what, price| json!({"what": what, "price": price});
        let earlier = [row("taxi", "9"), row("hotel", "200"), row("lunch", "20")];
        let rows = [row("hotel", "180"), row("lunch", "20"), row("train", "50")];
        assert_eq!(match_rows(&rows, &earlier), [&earlier[1], &earlier[2], &Value::Null]);
    }
}
