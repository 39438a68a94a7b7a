//! Reading published flows. How the company works is open to all its people.

use std::collections::HashMap;

use axum::extract::State;
use baton_api::access::Function;
use baton_api::flows::{CatalogueQuery, FlowCard, FlowQuery, FlowVersion, VersionInfo};
use baton_engine::case;
use baton_engine::flow::Flow;
use baton_engine::ids::FlowKey;
use sea_orm::sea_query::{self, Expr, ExprTrait};
use sea_orm::{ConnectionTrait, QueryOrder, QuerySelect};

use super::tables::versions::{self, Column};
use super::{Latest, Version};
use crate::db;
use crate::http::{Json, Path, Query, Result, language};
use crate::node::Node;
use crate::sessions::Caller;

/// The flows that I may start, by category and name.
#[utoipa::path(get, path = "/flows", tag = "flows", params(CatalogueQuery), responses((status = 200, body = Vec<FlowCard>)))]
pub async fn list(caller: Caller, Query(query): Query<CatalogueQuery>) -> Json<Vec<FlowCard>> {
    let cards = caller.snapshot.flows.values().map(|latest| card(&caller, latest));
    let mut cards: Vec<_> = cards.filter(|card| query.all || card.may_start || card.may_start_for_others).collect();
    cards.sort_by(|a, b| (&a.category, &a.name).cmp(&(&b.category, &b.name)));
    Json(cards)
}

fn card(caller: &Caller, Latest { version, retired }: &Latest) -> FlowCard {
    let flow = version.flow();
    let among_starters = case::may_start(flow, &caller.username, &caller.snapshot.directory);
    let for_others = caller.rights.scopes(Function::StartOnBehalf).any(|scope| scope.takes(&flow.category));
    FlowCard {
        key: flow.key.clone(),
        version: version.number,
        name: flow.name.get(language()).into(),
        goal: flow.goal.get(language()).into(),
        category: flow.category.get(language()).into(),
        icon: flow.icon.clone(),
        retired: *retired,
        may_start: among_starters && !retired,
        may_start_for_others: for_others && !retired,
    }
}

/// A flow's latest version.
#[utoipa::path(get, path = "/flows/{key}", tag = "flows", params(FlowQuery), responses((status = 200, body = FlowVersion)))]
pub async fn latest(
    caller: Caller,
    Path(key): Path<FlowKey>,
    Query(query): Query<FlowQuery>,
) -> Result<Json<FlowVersion>> {
    let latest = super::latest(&caller.snapshot, &key)?;
    let mut shown = shown(&caller, latest, &latest.version);
    if query.laid_out {
        latest.version.lay_out(&mut shown.flow).await?;
    }
    Ok(Json(shown))
}

/// One version of a flow.
#[utoipa::path(get, path = "/flows/{key}/versions/{version}", tag = "flows", responses((status = 200, body = FlowVersion)))]
pub async fn numbered(
    State(node): State<Node>,
    caller: Caller,
    Path((key, number)): Path<(FlowKey, u32)>,
) -> Result<Json<FlowVersion>> {
    let latest = super::latest(&caller.snapshot, &key)?;
    Ok(Json(shown(&caller, latest, &*node.versions.numbered(&node.db, &key, number).await?)))
}

fn shown(caller: &Caller, latest: &Latest, version: &Version) -> FlowVersion {
    let (directory, now) = (&caller.snapshot.directory, latest.version.flow());
    let edits =
        caller.rights.designs(directory, now) || caller.rights.over_flow(directory, Function::PublishFlows, now);
    let flow = if edits { version.flow().clone() } else { without_job_settings(version.flow().clone()) };
    FlowVersion { version: version.number, flow, retired: latest.retired }
}

/// What automatic steps are set up with, such as inner addresses, is for the flow's designers.
pub fn without_job_settings(mut flow: Flow) -> Flow {
    flow.nodes.iter_mut().flat_map(|node| node.jobs_mut()).for_each(|job| job.settings.clear());
    flow
}

/// A flow's versions, newest first.
#[utoipa::path(get, path = "/flows/{key}/versions", tag = "flows", responses((status = 200, body = Vec<VersionInfo>)))]
pub async fn history(
    State(node): State<Node>,
    caller: Caller,
    Path(key): Path<FlowKey>,
) -> Result<Json<Vec<VersionInfo>>> {
    super::latest(&caller.snapshot, &key)?;
    let columns = [Column::Id, Column::Number, Column::Published, Column::Publisher, Column::Note];
    let listed = versions::published(key.as_str()).select_only().columns(columns).order_by_desc(Column::Number);
    let rows: Vec<(i64, i32, i64, String, Option<String>)> = listed.into_tuple().all(&node.db).await?;

    let mut counting = sea_query::Query::select();
    counting.column("version").expr(Expr::col("version").count()).from("cases").and_where(Expr::cust("status < 2"));
    counting.and_where(Expr::col("version").is_in(rows.iter().map(|row| row.0))).group_by_col("version");
    let counts = node.db.query_all(&counting).await?;
    let running: HashMap<i64, i64> = counts.iter().map(|row| row.try_get_many_by_index()).collect::<Result<_, _>>()?;

    let info = |(id, number, published, publisher, note): (i64, i32, i64, String, _)| VersionInfo {
        version: number as u32,
        published: db::timestamp(published),
        publisher: publisher.into(),
        note,
        running: running.get(&id).map_or(0, |&count| count as u32),
    };
    Ok(Json(rows.into_iter().map(info).collect()))
}
