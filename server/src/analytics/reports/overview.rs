use std::cmp::Reverse;
use std::collections::BTreeMap;

use axum::extract::State;
use baton_api::cases::FlowName;
use baton_api::insights::{FlowMeasures, Overview, Selection};

use super::volume;
use crate::analytics::figures::store::Part;
use crate::analytics::figures::{CaseSums, Sum, periods};
use crate::analytics::selection::Selected;
use crate::cases::samples;
use crate::http::{Json, Query, Result};
use crate::node::Node;
use crate::sessions::Caller;

/// Volume, outcomes and duration, in all and for each flow
#[utoipa::path(get, path = "/insights/overview", tag = "insights", params(Selection), responses((status = 200, body = Overview)))]
pub async fn read_overview(
    State(node): State<Node>,
    caller: Caller,
    Query(selection): Query<Selection>,
) -> Result<Json<Overview>> {
    let selected = Selected::new(&caller, &selection)?;
    let rows = selected.figures(&node.db, &periods::blocks(selected.days), &[Part::Cases]).await?;
    let mut by_flow: BTreeMap<_, _> = selected.reach.flows().map(|key| (key, CaseSums::default())).collect();
    rows.iter().for_each(|(cell, figures)| by_flow.entry(&cell.flow).or_default().add(&figures.cases));

    let (mut total, mut flows) = (CaseSums::default(), Vec::new());
    for (key, sums) in by_flow {
        total.add(&sums);
        if let Some(latest) = caller.snapshot.flows.get(key).filter(|latest| !latest.retired || sums.started > 0) {
            let FlowName { key, name, icon, .. } = latest.version.name();
            flows.push(FlowMeasures { key, name, icon, cases: sums.measures() });
        }
    }
    flows.sort_by_key(|flow| Reverse(flow.cases.started));
    let (days, sample) = (selected.days, samples::exist(&node.db).await?);
    Ok(Json(Overview { days, sample, cases: total.measures(), volume: volume(days, &rows), flows }))
}
