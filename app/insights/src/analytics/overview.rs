//! All flows at a glance.

use baton_api::insights::words::{grouped, share};
use baton_api::insights::{CaseMeasures, FlowMeasures, Overview};
use baton_kit::prelude::*;

use super::frame::{Filters, InsightsPage, bar_cell, cell, nothing_started, sample_note, table};
use super::scope::Scope;
use super::{chart, duration, tiles};

#[component]
pub fn Insights() -> AnyView {
    let scope = Scope::here();
    let overview = load(move || http::get::<Overview>(&scope.at("/insights/overview", &[])));
    view! { <InsightsPage><Filters />{overview.view(move |overview| figures(overview, scope))}</InsightsPage> }
        .into_any()
}

fn figures(Overview { sample, cases, volume, flows, .. }: Overview, scope: Scope) -> AnyView {
    if cases.started == 0 {
        return nothing_started();
    }
    let busiest = flows.first().map_or(0, |flow| flow.cases.started);
    let columns = vec![
        t!("Flow", "流程"),
        t!("Cases", "流程实例"),
        t!("Running", "进行中"),
        t!("Rejected", "拒绝率"),
        t!("Median", "耗时中位数"),
        t!("90th percentile", "90 分位耗时"),
        t!("On time", "按时率"),
        t!("Rework", "返工率"),
    ];
    view! {
        {sample_note(sample)}
        {tiles::tiles(tiles::of_cases(&cases), |that| scope.behind(&[("that", that)]))}
        {chart::volume(&volume, scope)}
        {table(t!("Flows", "流程"), columns, flows.into_iter().map(|flow| row(flow, busiest, scope)).collect_view())}
    }
    .into_any()
}

fn row(FlowMeasures { key, name, icon, cases }: FlowMeasures, busiest: u64, scope: Scope) -> AnyView {
    let CaseMeasures { started, outcomes, duration: took, timed, on_time, reworked } = cases;
    let link = |that, count: u64| (count > 0).then(|| scope.behind(&[("flow", key.as_str()), ("that", that)]));
    view! {
        <tr>
            <th scope="row">
                <a class="row" href=scope.at("/insights/flow", &[("flow", key.as_str())])><FlowIcon name=icon seed=key.to_string() />{name}</a>
            </th>
            {bar_cell(grouped(started), started as f64, busiest as f64, link("visited", started))}
            {cell(grouped(outcomes.running), link("running", outcomes.running))}
            {cell(share(outcomes.rejected, outcomes.ended()), link("rejected", outcomes.rejected))}
            {cell(duration(took.map(|it| it.median)), None)}
            {cell(duration(took.map(|it| it.p90)), None)}
            {cell(share(on_time, timed), link("late", timed - on_time))}
            {cell(share(reworked, started), link("returned", reworked))}
        </tr>
    }
    .into_any()
}
