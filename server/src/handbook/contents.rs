use std::collections::BTreeSet;

use baton_api::handbook::HandbookEntry;
use baton_engine::case;
use baton_engine::flow::{Flow, Kind};

use super::parts::{Reader, departments_in};
use crate::http::edge::blocking;
use crate::http::{Json, Result, language};
use crate::sessions::Caller;

/// The flows in use, by category and name, with my part in each
#[utoipa::path(get, path = "/handbook", tag = "handbook", responses((status = 200, body = Vec<HandbookEntry>)))]
pub async fn read_handbook(caller: Caller) -> Result<Json<Vec<HandbookEntry>>> {
    blocking(move || {
        let reader = Reader::new(&caller.snapshot.directory, &caller.username);
        let in_use = caller.snapshot.flows.values().filter(|latest| !latest.retired);
        let mut entries: Vec<_> = in_use.map(|latest| entry(&caller, &reader, latest.version.flow())).collect();
        entries.sort_by(|a, b| (&a.category, &a.name).cmp(&(&b.category, &b.name)));
        Json(entries)
    })
    .await
}

fn entry(caller: &Caller, reader: &Reader, flow: &Flow) -> HandbookEntry {
    let directory = &caller.snapshot.directory;
    let subflows = flow.nodes.iter().filter_map(|node| match &node.kind {
        Kind::Subflow(subflow) => Some(subflow.flow.clone()),
        _ => None,
    });
    HandbookEntry {
        key: flow.key.clone(),
        name: flow.name.get(language()).into(),
        goal: flow.goal.get(language()).into(),
        category: flow.category.get(language()).into(),
        icon: flow.icon.clone(),
        owner: flow.owner.clone(),
        departments: departments_in(flow, directory),
        subflows: subflows.collect::<BTreeSet<_>>().into_iter().collect(),
        may_start: case::may_start(flow, &caller.username, directory),
        my_steps: reader.steps_in(flow),
    }
}
