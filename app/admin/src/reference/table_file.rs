//! Filling a lookup table from a spreadsheet, and downloading it.

use baton_api::sheet::Encoding;
use baton_engine::reference::{ColumnKind, Matching, Table};
use baton_kit::prelude::*;
use web_sys::{File, HtmlInputElement};

use crate::parts::encodings;

#[component]
pub fn TableFile(table: RwSignal<Table>, address: String, #[prop(into)] on_read: Callback<()>) -> AnyView {
    let (file, encoding, call) = (RwSignal::new_local(None::<File>), RwSignal::new(Encoding::Utf8), Call::new());
    let send = move || {
        let Some(file) = file.get_untracked() else { return };
        call.run(
            http::upload(&format!("/table-files?encoding={}", encoding.get_untracked().label()), &file),
            move |read: Table| {
                let count = read.rows.len();
                table.update(|table| take_contents(table, read));
                on_read.run(());
                toast(t!("Rows read: {count}. Check them, then save.", "已读取 {count} 行，请核对后保存。"));
            },
        );
    };
    let choose = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        file.set(input.files().and_then(|files| files.get(0)));
        input.set_value("");
        send();
    };
    let read_as = Bind::new(
        move || encoding.get(),
        move |chosen| {
            encoding.set(chosen);
            send();
        },
    );
    let is_text = move || file.read().as_ref().is_some_and(|file| !file.name().to_lowercase().ends_with(".xlsx"));
    let link = |format: &str, label: &'static str| {
        view! { <a class="button" href=http::url(&format!("{address}/file?format={format}")) download><Icon icon=icons::LuDownload />{label}</a> }
    };
    view! {
        <div class="row wrap sync-row">
            <label class="button file-button">
                <Icon icon=icons::LuUpload />{t!("Replace from a file", "从文件替换")}
                <input class="sr-only" type="file" accept=".xlsx,.csv,.tsv,.txt" on:change=choose />
            </label>
            <div hidden=move || !is_text()><Field label=t!("Encoding", "编码")>{select_of(read_as, encodings())}</Field></div>
            {link("xlsx", "Excel")}
            {link("csv", "CSV")}
        </div>
        <Failure call />
    }
    .into_any()
}

/// A column that the table already has keeps its type.
fn take_contents(table: &mut Table, mut read: Table) {
    for (at, column) in read.columns.iter_mut().enumerate() {
        let is_bound = table.matching == Matching::Bands && at < 2;
        column.kind = if is_bound {
            ColumnKind::Number
        } else {
            table.column(&column.name).map_or(column.kind, |(_, kind)| kind)
        };
    }
    (table.columns, table.rows) = (read.columns, read.rows);
}
