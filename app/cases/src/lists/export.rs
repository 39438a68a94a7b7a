use baton_kit::prelude::*;

use super::Pages;

/// Saves the whole list, with its filters and its order.
#[component]
pub fn ExportMenu(pages: Pages) -> AnyView {
    let link = move |format: &'static str, label: String| {
        let href = move || http::url(&format!("/export/{format}{}", pages.path.get()));
        view! { <a class="menu-item" role="menuitem" href=href download><Icon icon=icons::LuFileSpreadsheet />{label}</a> }
    };
    view! {
        <Menu label=t!("Export", "导出") icon=icons::LuDownload>
            {link("xlsx", t!("Export to Excel", "导出为 Excel"))}
            {link("csv", t!("Export to CSV", "导出为 CSV"))}
        </Menu>
    }
    .into_any()
}
