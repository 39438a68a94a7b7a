//! A case, its history and its flow, as the caller may see them.

use axum::extract::State;
use baton_api::cases::CaseDetails;
use baton_api::flows::FlowQuery;
use baton_engine::case::{self, EntryView, Refusal};
use baton_engine::flow::Flow;
use baton_engine::ids::CaseId;

use super::redact::redact;
use crate::cases::sight::Viewer;
use crate::cases::{CaseKey, cache, load};
use crate::http::{Json, Path, Query, Result};
use crate::node::Node;
use crate::sessions::{Caller, Presumed};

/// A case, with its open items and what I can do.
#[utoipa::path(get, path = "/cases/{id}", tag = "cases", responses((status = 200, body = CaseDetails)))]
pub async fn case(
    State(node): State<Node>,
    mut presumed: Presumed,
    Path(id): Path<CaseId>,
) -> Result<Json<CaseDetails>> {
    let (epochs, stored) = cache::look(&node, CaseKey::of(&id)?).await?;
    let caller = presumed.confirm(&node, epochs).await?;
    Viewer::from(caller).details(&*stored.ok_or(Refusal::NotFound)?).map(Json)
}

/// The flow that a case runs on, without the fields that are hidden from me.
#[utoipa::path(get, path = "/cases/{id}/flow", tag = "cases", params(FlowQuery), responses((status = 200, body = Flow)))]
pub async fn flow(
    State(node): State<Node>,
    caller: Caller,
    Path(id): Path<CaseId>,
    Query(query): Query<FlowQuery>,
) -> Result<Json<Flow>> {
    let stored = load(&node, CaseKey::of(&id)?).await?;
    let mut flow = redact(stored.version.flow(), &Viewer::from(&caller).visible_fields(&stored)?);
    if query.laid_out {
        stored.version.lay_out(&mut flow).await?;
    }
    Ok(Json(flow))
}

/// All that has happened to a case, oldest first.
#[utoipa::path(get, path = "/cases/{id}/history", tag = "cases", responses((status = 200, body = Vec<EntryView>)))]
pub async fn history(State(node): State<Node>, caller: Caller, Path(id): Path<CaseId>) -> Result<Json<Vec<EntryView>>> {
    let (stored, viewer) = (load(&node, CaseKey::of(&id)?).await?, Viewer::from(&caller));
    viewer.visible_fields(&stored)?;
    let entries = crate::cases::history::entries(&node, &stored).await?;
    let told = viewer.on(&stored, |context| case::history(&stored.version.compiled, &stored.case, &entries, context));
    Ok(Json(told.ok_or(Refusal::NotFound)?))
}
