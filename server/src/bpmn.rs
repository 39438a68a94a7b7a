//! BPMN for the designer, which keeps the converter out of the browser.

use std::collections::BTreeSet;

use axum::body::Body;
use baton_api::access::Function;
use baton_api::bpmn::{BpmnExport, BpmnImport, BpmnPool, PoolQuery, UnknownRole};
use baton_engine::check;
use baton_engine::directory::Directory;
use baton_engine::flow::{Flow, Who};
use baton_engine::ids::RoleKey;
use baton_engine::text::Text;
use utoipa_axum::routes;

use crate::http::edge::blocking;
use crate::http::{Access, Error, Json, Query, Result, Routes, language, read_body};
use crate::sessions::Caller;

pub fn routes() -> Routes {
    Routes::new().add(Access::SignedIn, routes!(import_bpmn)).add(Access::SignedIn, routes!(export_bpmn))
}

/// Read a BPMN file as a flow, without saving it
#[utoipa::path(post, path = "/bpmn/import", tag = "flows", params(PoolQuery),
    request_body(content = String, content_type = "application/xml"), responses((status = 200, body = BpmnImport)))]
async fn import_bpmn(caller: Caller, Query(query): Query<PoolQuery>, body: Body) -> Result<Json<BpmnImport>> {
    let (directory, mut flows) = (&caller.snapshot.directory, caller.snapshot.flows.values());
    if !flows.any(|latest| caller.rights.designs(directory, latest.version.flow())) {
        caller.require(Function::DesignFlows)?;
    }
    let bytes = read_body(body, baton_bpmn::MAX_BYTES).await?;
    let import = blocking(move || baton_bpmn::import(&bytes, query.pool.as_deref())).await?;
    let import = import.map_err(|cause| Error::invalid("unreadable-file", cause.get(language())))?;
    let (mut roles, mut users) = (BTreeSet::new(), BTreeSet::new());
    for rule in import.flow.nodes.iter().flat_map(check::rules) {
        match &rule.who {
            Who::Role(key) if directory.role(key).is_none() => roles.insert(key.clone()),
            Who::User(name) if directory.person(name).is_none() => users.insert(name.clone()),
            _ => false,
        };
    }
    Ok(Json(BpmnImport {
        unknown_roles: roles.into_iter().map(|key| UnknownRole { likely: likely_role(directory, &key), key }).collect(),
        unknown_users: users.into_iter().collect(),
        pools: import.pools.into_iter().map(|pool| BpmnPool { id: pool.id, name: pool.name }).collect(),
        notes: worded(&import.notes),
        pool: import.pool,
        flow: import.flow,
    }))
}

/// Write a flow as BPMN
#[utoipa::path(post, path = "/bpmn/export", tag = "flows", request_body = Flow, responses((status = 200, body = BpmnExport)))]
async fn export_bpmn(Json(flow): Json<Flow>) -> Result<Json<BpmnExport>> {
    if let Some(problem) = check::size(&flow) {
        return Err(Error::invalid("too-large", problem.message.get(language())));
    }
    let export = blocking(move || baton_bpmn::export(&flow, language())).await?;
    Ok(Json(BpmnExport { notes: worded(&export.notes), xml: export.xml }))
}

fn likely_role(directory: &Directory, key: &RoleKey) -> Option<RoleKey> {
    let letters = |text: &str| text.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    let wanted = letters(key.as_str());
    let found = directory.roles().find(|role| letters(role.key.as_str()) == wanted || letters(&role.name) == wanted);
    found.map(|role| role.key.clone())
}

fn worded(notes: &[Text]) -> Vec<String> {
    notes.iter().map(|note| note.get(language()).into()).collect()
}
