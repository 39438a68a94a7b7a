//! A flow to and from files.

mod bpmn;
mod picture;

use baton_engine::flow::{self, Flow, Graph};
use baton_kit::browser::element;
use baton_kit::prelude::*;
use leptos::portal::Portal;
use leptos::task::spawn_local;
use leptos::web_sys::{File, HtmlInputElement};
use wasm_bindgen_futures::JsFuture;

use crate::studio::{Tab, studio};

#[component]
pub fn FileMenu() -> AnyView {
    let studio = studio();
    let import = move |new: Flow| {
        if studio.replace(new) {
            studio.tab.set(Tab::Steps);
            studio.viewport.fit();
            toast(t!("Imported. Undo brings back what was there.", "已导入。可通过撤销恢复之前的内容。"));
        }
    };
    let flow = move || studio.flow.get_untracked();
    view! {
        <Menu label=t!("Import and export", "导入与导出")>
            <MenuItem icon=icons::LuUpload on_click=|| _ = element(".studio-import input").map(|input| input.click())>{t!("Import a file…", "导入文件…")}</MenuItem>
            <hr />
            <MenuItem icon=icons::LuBraces on_click=move || export_json(&flow())>{t!("Export as JSON", "导出为 JSON")}</MenuItem>
            <MenuItem icon=icons::LuWorkflow on_click=move || bpmn::export(&flow())>{t!("Export as BPMN", "导出为 BPMN")}</MenuItem>
            <MenuItem icon=icons::LuShapes on_click=move || picture::export_svg(flow())>{t!("Export as SVG", "导出为 SVG")}</MenuItem>
            <MenuItem icon=icons::LuImage on_click=move || picture::export_png(flow())>{t!("Export as PNG", "导出为 PNG")}</MenuItem>
        </Menu>
        <span class="studio-import" hidden><FlowFileInput on_read=Callback::new(import) /></span>
    }
    .into_any()
}

/// An unseen file input, for a label or a menu item to open.
#[component]
pub fn FlowFileInput(on_read: Callback<Flow>) -> AnyView {
    let diagram = RwSignal::new_local(None::<File>);
    let chosen = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        if !file.name().to_lowercase().ends_with(".json") {
            input.set_value("");
            return diagram.set(Some(file));
        }
        spawn_local(async move {
            match read(&file).await {
                Ok(flow) => _ = on_read.try_run(flow),
                Err(cause) => toast_error(t!("{} was not imported: {cause}", "未能导入 {}：{cause}", file.name())),
            }
            input.set_value("");
        });
    };
    let dialog = move |file| view! { <bpmn::ImportDialog file on_read on_close=move || diagram.set(None) /> };
    view! {
        <input type="file" class="sr-only" accept=".json,.bpmn,.xml" on:change=chosen />
        // Outside the label or hidden element that holds the input.
        <Portal>{move || diagram.get().map(dialog)}</Portal>
    }
    .into_any()
}

pub fn export_json(flow: &Flow) {
    let file = serde_json::to_string_pretty(flow).unwrap_or_default() + "\n";
    download(&format!("{}.json", flow.key), "application/json", file.as_bytes());
}

async fn read(file: &File) -> Result<Flow, String> {
    if file.size() > flow::MAX_FILE_BYTES as f64 {
        return Err(t!("a flow file may have {} MB.", "流程文件不能超过 {} MB。", flow::MAX_FILE_BYTES >> 20));
    }
    let bytes =
        JsFuture::from(file.array_buffer()).await.map_err(|_| t!("it could not be read.", "无法读取该文件。"))?;
    let text = String::from_utf8(js_sys::Uint8Array::new(&bytes).to_vec());
    let text = text.map_err(|_| {
        t!("it is not in UTF-8. Save it again with that encoding.", "文件不是 UTF-8 编码，请以该编码重新保存。")
    })?;
    drawable(flow::read(&text).map_err(|error| error.to_string())?)
}

/// What cannot be drawn could not be mended on the canvas either.
fn drawable(flow: Flow) -> Result<Flow, String> {
    use baton_engine::check::{Code, check};
    let is_loose = Graph::new(&flow).is_err();
    let is_fatal =
        |code| matches!(code, Code::TooLarge | Code::NodeId | Code::Start) || is_loose && code == Code::Links;
    check(&flow)
        .into_iter()
        .find(|problem| is_fatal(problem.code))
        .map_or(Ok(flow), |problem| Err(tr(&problem.message)))
}
