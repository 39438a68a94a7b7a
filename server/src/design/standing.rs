//! A flow as it stands for a designer, and what that designer may do with it.

use axum::extract::State;
use baton_api::access::Function;
use baton_api::design::{Design, Edited};
use baton_engine::directory::Company;
use baton_engine::flow::Flow;
use baton_engine::ids::FlowKey;
use baton_engine::say;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};

use super::tables::drafts;
use crate::access::Rights;
use crate::db;
use crate::http::{Error, Json, Result, language};
use crate::node::Node;
use crate::sessions::Caller;
use crate::snapshot::Snapshot;

/// Refuses someone who may neither design nor publish the flow.
pub async fn load(node: &Node, caller: &Caller, key: &FlowKey) -> Result<Design> {
    let row = drafts::Entity::find_by_id(key.as_str()).one(&node.db).await?;
    let design = of(&caller.snapshot, &caller.rights, key, row.as_ref())?.ok_or_else(|| {
        Error::not_found("flow-not-found", say!(language(), "There is no flow `{key}`.", "没有流程 `{key}`。"))
    })?;
    if is_open(&caller.snapshot, &caller.rights, governing(&caller.snapshot, &design.flow)) {
        Ok(design)
    } else {
        Err(not_a_designer())
    }
}

/// Every flow that is open to the caller.
pub async fn all(node: &Node, snapshot: &Snapshot, rights: &Rights) -> Result<Vec<Design>> {
    let rows = drafts::Entity::find().filter(drafts::Column::Document.is_not_null()).all(&node.db).await?;
    let untouched = snapshot.flows.keys().filter(|key| rows.iter().all(|row| row.key != key.as_str()));
    let flows =
        rows.iter().map(|row| (row.key.as_str().into(), Some(row))).chain(untouched.map(|key| (key.clone(), None)));
    let designs = flows.filter_map(|(key, row)| of(snapshot, rights, &key, row).transpose());
    let mut designs = designs.collect::<Result<Vec<_>>>()?;
    designs.retain(|design| is_open(snapshot, rights, governing(snapshot, &design.flow)));
    Ok(designs)
}

/// Whether someone has any use for the designer.
pub async fn designs_any(node: &Node, snapshot: &Snapshot, rights: &Rights) -> Result<bool> {
    if rights.may(Function::DesignFlows) || rights.may(Function::PublishFlows) {
        return Ok(true);
    }
    if snapshot.flows.values().any(|latest| is_open(snapshot, rights, latest.version.flow())) {
        return Ok(true);
    }
    let unpublished = drafts::Entity::find().filter(drafts::Column::Base.is_null()).all(&node.db).await?;
    let mut flows = unpublished.iter().filter_map(|row| serde_json::from_str(row.document.as_ref()?).ok());
    Ok(flows.any(|flow| is_open(snapshot, rights, governing(snapshot, &flow))))
}

/// The company, for checking and simulating a flow.
#[utoipa::path(get, path = "/company", tag = "design", responses((status = 200, body = Company)))]
pub async fn company(State(node): State<Node>, caller: Caller) -> Result<Json<Company>> {
    if !designs_any(&node, &caller.snapshot, &caller.rights).await? {
        return Err(not_a_designer());
    }
    let directory = &caller.snapshot.directory;
    let (people, roles) = (directory.people().cloned().collect(), directory.roles().cloned().collect());
    Ok(Json(Company { people, roles, departments: directory.departments().cloned().collect(), stand_ins: Vec::new() }))
}

/// The latest version says whose a flow is, so that nobody gains a right by editing its draft.
pub fn governing<'a>(snapshot: &'a Snapshot, draft: &'a Flow) -> &'a Flow {
    snapshot.flows.get(&draft.key).map_or(draft, |latest| latest.version.flow())
}

/// An owner names the managers, who read every case. So a published flow without an owner is only
/// in the hands of those who may read its cases already.
pub fn is_owner(snapshot: &Snapshot, rights: &Rights, flow: &Flow) -> bool {
    let may_adopt =
        || !snapshot.flows.contains_key(&flow.key) || rights.over_flow(&snapshot.directory, Function::ReadCases, flow);
    rights.is_admin() || flow.owner.as_ref().map_or_else(may_adopt, |owner| *owner == rights.username)
}

pub fn not_a_designer() -> Error {
    Error::forbidden(
        "forbidden",
        say!(language(), "You may not design this flow. Ask its owner.", "你无权设计此流程，请联系其负责人。"),
    )
}

fn is_open(snapshot: &Snapshot, rights: &Rights, flow: &Flow) -> bool {
    rights.designs(&snapshot.directory, flow) || rights.over_flow(&snapshot.directory, Function::PublishFlows, flow)
}

fn of(snapshot: &Snapshot, rights: &Rights, key: &FlowKey, row: Option<&drafts::Model>) -> Result<Option<Design>> {
    let latest = snapshot.flows.get(key);
    let version = latest.map(|latest| latest.version.number);
    let (flow, base, edited) = match (row.and_then(|row| Some((row, row.document.as_ref()?))), latest) {
        (Some((row, document)), _) => {
            let edited = Edited { by: row.editor.as_str().into(), at: db::timestamp(row.edited) };
            (serde_json::from_str(document)?, row.base.map(|base| base as u32), Some(edited))
        }
        (None, Some(latest)) => (latest.version.flow().clone(), version, None),
        (None, None) => return Ok(None),
    };
    let ruling = governing(snapshot, &flow);
    Ok(Some(Design {
        revision: row.map_or(0, |row| row.revision as u32),
        base,
        version,
        retired: latest.is_some_and(|latest| latest.retired),
        edited,
        is_owner: is_owner(snapshot, rights, ruling),
        may_publish: rights.over_flow(&snapshot.directory, Function::PublishFlows, ruling),
        flow,
    }))
}
