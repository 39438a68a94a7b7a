//! The case manager's list of every case that they may read.

use baton_api::worklists::ListRow;
use baton_kit::prelude::*;

use crate::lists::{ExportMenu, Filters, Pages, filter_query};
use crate::server::case_path;
use crate::status::STATUSES;

/// `/cases`.
#[component]
pub fn CaseList() -> AnyView {
    let address = Address::here();
    let pages =
        Pages::load(move || format!("/cases{}", filter_query(address, &[("incidents", &address.get("incidents"))])));
    let incidents = address.bind("incidents").map(|only| only == "true", |only| if only { "true" } else { "" }.into());
    let actions = move || {
        view! {
            <Switch value=incidents label=t!("Only incidents", "仅看故障") />
            <Show when=move || incidents.get()><a class="button" href="/incidents">{t!("Causes and remedies", "原因与处理")}</a></Show>
            <ExportMenu pages />
        }
    };
    view! {
        <Page title=t!("Cases", "流程实例") wide=true actions>
            <div class="toolbar"><SearchInput value=address.bind("q") /></div>
            <Filters statuses=STATUSES.to_vec() />
            {pages.loaded.view(|page| table(page.items))}
            {pages.more_button()}
        </Page>
    }
    .into_any()
}

fn table(rows: Vec<ListRow>) -> AnyView {
    if rows.is_empty() {
        let hint = t!(
            "Cases that you may read appear here, if they match the filters.",
            "你有权查看且符合筛选条件的流程实例会出现在这里。"
        );
        return view! { <Empty icon=icons::LuLayers title=t!("No cases", "没有流程实例") hint /> }.into_any();
    }
    view! {
        <div class="table-wrap">
            <table class="table case-table">
                <thead>
                    <tr>
                        <th>{t!("Case", "标题")}</th>
                        <th class="desktop-only">{t!("Flow", "流程")}</th>
                        <th class="desktop-only">{t!("Initiator", "发起人")}</th>
                        <th>{t!("Status", "状态")}</th>
                        <th class="desktop-only">{t!("Now at", "当前步骤")}</th>
                        <th class="desktop-only">{t!("Started", "发起时间")}</th>
                    </tr>
                </thead>
                <tbody>{rows.into_iter().map(line).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn line(row: ListRow) -> AnyView {
    let (summary, flow) = (row.summary, row.flow);
    let version = if flow.amended {
        t!("v{}, changed", "v{}（已调整）", flow.version)
    } else {
        format!("v{}", flow.version)
    };
    view! {
        <tr>
            <td><a class="case-link" href=case_path(&row.case)>{summary.title}</a><p class="muted small">{row.serial}</p></td>
            <td class="desktop-only">{flow.name}" "<span class="muted small">{version}</span></td>
            <td class="desktop-only"><Person user=summary.initiator.username /></td>
            <td>
                <span class="row wrap">
                    <StatusBadge status=summary.status />
                    {row.incident.then(|| view! { <Badge tone=Tone::Danger icon=icons::LuOctagonAlert>{t!("Incident", "故障")}</Badge> })}
                </span>
            </td>
            <td class="desktop-only">{listed(summary.steps)}</td>
            <td class="desktop-only muted"><Ago at=summary.started /></td>
        </tr>
    }
    .into_any()
}
