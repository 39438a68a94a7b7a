//! Importing the directory, with a preview, and exporting it.

use baton_api::directory::{CellChange, ImportChange, ImportError, ImportReport, RecordKind};
use baton_api::sheet::Encoding;
use baton_kit::prelude::*;
use web_sys::{File, HtmlInputElement};

use crate::parts::{Panel, directory_changed, encodings, table};

pub fn screen() -> AnyView {
    view! { <Page title=t!("Import and export", "导入导出")><Import /><Export /></Page> }.into_any()
}

#[component]
fn Import() -> AnyView {
    let (file, encoding) = (RwSignal::new_local(None::<File>), RwSignal::new(Encoding::Utf8));
    let (report, saving, call) = (RwSignal::new(None::<ImportReport>), RwSignal::new(false), Call::new());
    let send = move |apply: bool| {
        let Some(file) = file.get_untracked() else { return };
        saving.set(apply);
        report.set(None);
        let address = format!("/directory/import?encoding={}&apply={apply}", encoding.get_untracked().label());
        call.run(http::upload(&address, &file), move |answer: ImportReport| {
            if answer.applied {
                directory_changed();
            }
            report.set(Some(answer));
        });
    };
    let choose = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        file.set(input.files().and_then(|files| files.get(0)));
        // Or choosing the same file again, once it is mended, would do nothing.
        input.set_value("");
        send(false);
    };
    let read_as = Bind::new(
        move || encoding.get(),
        move |chosen| {
            encoding.set(chosen);
            send(false);
        },
    );
    let is_text = move || file.read().as_ref().is_some_and(|file| !file.name().to_lowercase().ends_with(".xlsx"));
    let stage = move || {
        if saving.get() {
            t!("Step 2 of 2: saving…", "第 2 步（共 2 步）：正在保存…")
        } else {
            t!("Step 1 of 2: reading and checking…", "第 1 步（共 2 步）：正在读取和检查…")
        }
    };
    let about = t!(
        "An Excel or CSV file of people, departments or roles. It adds and changes, and removes nobody. An export makes a good template.",
        "支持包含人员、部门或角色的 Excel 或 CSV 文件。导入只新增和修改，不会删除。导出的文件可直接用作模板。"
    );
    view! {
        <Panel title=t!("Import", "导入")>
            <p class="muted">{about}</p>
            <fieldset class="row wrap sync-row import-choice" disabled=call.busy()>
                <label class="button file-button">
                    <Icon icon=icons::LuUpload />{t!("Choose a file", "选择文件")}
                    <input class="sr-only" type="file" accept=".xlsx,.csv,.tsv,.txt" on:change=choose />
                </label>
                <span class="grow truncate">{move || file.read().as_ref().map(File::name)}</span>
                <div hidden=move || !is_text()><Field label=t!("Encoding", "编码")>{select_of(read_as, encodings())}</Field></div>
            </fieldset>
            <Show when=move || call.busy().get()><label class="stack tight" role="status">{stage}<progress></progress></label></Show>
            <Failure call />
            {move || report.get().map(|report| outcome(report, Callback::new(move |()| send(true))))}
        </Panel>
    }
    .into_any()
}

fn outcome(report: ImportReport, apply: Callback<()>) -> AnyView {
    let ImportReport { applied, added, changed, unchanged, changes, error_count, errors, notes } = report;
    let counts = t!(
        "{added} new, {changed} changed, {unchanged} unchanged.",
        "新增 {added}，变更 {changed}，未变 {unchanged}。"
    );
    if applied {
        return view! { <Note tone=Tone::Success attr:role="status">{t!("Imported: {counts}", "已导入：{counts}")}</Note> }.into_any();
    }
    let notes = (!notes.is_empty()).then(|| view! { <Note tone=Tone::Warning>{notes.join(" ")}</Note> });
    let first =
        |shown: usize, all: usize| (shown < all).then(|| t!(" The first {shown} are listed.", "仅列出前 {shown} 项。"));
    if error_count > 0 {
        let (text, cut) = (
            t!(
                "Errors: {error_count}. Nothing is imported until they are mended.",
                "有 {error_count} 处错误，全部修正后才能导入。"
            ),
            first(errors.len(), error_count),
        );
        let list = table(vec![t!("Row", "行"), t!("Cause", "原因")], errors.into_iter().map(error).collect_view());
        return view! { <Note tone=Tone::Danger attr:role="alert">{text}{cut}</Note>{notes}{list} }.into_any();
    }
    let (cut, idle) = (first(changes.len(), added + changed), changes.is_empty());
    let headings = vec![t!("What", "类型"), t!("Name", "名称"), t!("Change", "变更内容")];
    view! {
        <div class="row spread wrap">
            <p role="status"><strong>{counts}</strong>{cut}</p>
            <Button look=Look::Primary disabled=idle on_click=apply>{t!("Import", "导入")}</Button>
        </div>
        {notes}
        {(!idle).then(|| table(headings, changes.into_iter().map(change).collect_view()))}
    }
    .into_any()
}

fn error(ImportError { sheet, row, detail }: ImportError) -> AnyView {
    view! { <tr><td><span class="muted">{sheet}</span>" "{row}</td><td class="wraps">{detail}</td></tr> }.into_any()
}

fn change(ImportChange { kind, key, name, added, cells }: ImportChange) -> AnyView {
    let kind = match kind {
        RecordKind::People => t!("Person", "人员"),
        RecordKind::Departments => t!("Department", "部门"),
        RecordKind::Roles => t!("Role", "角色"),
    };
    let (tone, verb) =
        if added { (Tone::Success, t!("New", "新增")) } else { (Tone::Warning, t!("Changed", "变更")) };
    let cell = |CellChange { column, before, after }| {
        view! { <span class="cell-change"><span class="muted">{column}</span>" "<del>{before}</del>" "<ins>{after}</ins></span>" " }
    };
    view! {
        <tr>
            <td><Badge tone>{verb}</Badge>" "{kind}</td>
            <td>{name}" "<span class="muted small">{key}</span></td>
            <td class="wraps">{cells.into_iter().map(cell).collect_view()}</td>
        </tr>
    }
    .into_any()
}

#[component]
fn Export() -> AnyView {
    let link = |query: &str, label: String| {
        view! { <a class="button" href=http::url(&format!("/directory/export?{query}")) download><Icon icon=icons::LuDownload />{label}</a> }
    };
    view! {
        <Panel title=t!("Export", "导出")>
            <div class="row wrap">
                {link("format=xlsx", t!("Everything, for Excel", "全部（Excel）"))}
                {link("format=csv&only=people", t!("People (CSV)", "人员（CSV）"))}
                {link("format=csv&only=departments", t!("Departments (CSV)", "部门（CSV）"))}
                {link("format=csv&only=roles", t!("Roles (CSV)", "角色（CSV）"))}
            </div>
        </Panel>
    }
    .into_any()
}
