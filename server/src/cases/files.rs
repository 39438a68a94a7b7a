//! The files in a case's form. Knowing a file's id must not be enough to attach it, and so to read it.

use baton_api::attachment::Attachment;
use baton_api::cases::StartCase;
use baton_engine::case::Action;
use baton_engine::form::{Data, Field, FieldKind, values_of};
use baton_engine::ids::CaseId;
use baton_engine::say;
use serde::Deserialize;
use serde_json::Value;

use super::sight::Viewer;
use super::{CaseKey, Stored, load};
use crate::attachments;
use crate::http::{Error, Result, language};
use crate::node::Node;
use crate::sessions::Caller;

pub async fn vouch_new(node: &Node, caller: &Caller, request: &StartCase) -> Result<()> {
    if !may_hold_files(&request.data) {
        return Ok(());
    }
    let snapshot = node.snapshot().await?;
    let Some(latest) = snapshot.flows.get(&request.flow) else { return Ok(()) };
    vouch(node, caller, &latest.version.flow().form, &request.data, &[]).await
}

pub async fn vouch_edit(node: &Node, caller: &Caller, case: &CaseId, action: &Action) -> Result<()> {
    let data = match action {
        Action::Approve(decision) | Action::Reject(decision) | Action::Resubmit(decision) => &decision.data,
        Action::Edit { data } => data,
        _ => return Ok(()),
    };
    if !may_hold_files(data) {
        return Ok(());
    }
    let stored = load(node, CaseKey::of(case)?).await?;
    let seen = visible(caller.into(), &stored).unwrap_or_default();
    vouch(node, caller, &stored.version.flow().form, data, &seen).await
}

/// The files in the fields that the viewer sees, and in the earlier values that they are shown.
pub fn visible(viewer: Viewer, stored: &Stored) -> Result<Vec<Attachment>> {
    let (view, form) = (viewer.details(stored)?.view, &stored.version.flow().form);
    let earlier = view.changes.into_iter().map(|change| (change.field, change.before)).collect();
    Ok(within(form, &view.data).chain(within(form, &earlier)).collect())
}

/// Each file must be, to the letter, one that the caller has uploaded or can already see in the case.
async fn vouch(node: &Node, caller: &Caller, form: &[Field], data: &Data, seen: &[Attachment]) -> Result<()> {
    let new: Vec<_> = within(form, data).filter(|file| !seen.contains(file)).collect();
    let ids: Vec<_> = new.iter().map(|file| file.id.as_str()).collect();
    let own = attachments::uploaded_by(node, &caller.username, &ids).await?;
    new.iter().find(|file| own.get(&file.id) != Some(file)).map_or(Ok(()), |file| Err(not_mine(&file.name)))
}

pub fn not_mine(name: &str) -> Error {
    let detail = say!(
        language(),
        "“{name}” is not a file that you have uploaded. Remove it, and attach it again.",
        "“{name}”不是你上传的文件，请移除后重新上传。"
    );
    Error::invalid("unknown-file", detail)
}

/// What cannot be read as files here, the engine refuses.
fn within<'a>(form: &'a [Field], data: &'a Data) -> impl Iterator<Item = Attachment> {
    let lists = values_of(form, data, |kind| matches!(kind, FieldKind::Files {}));
    lists.filter_map(Value::as_array).flatten().filter_map(|file| Attachment::deserialize(file).ok())
}

/// Spares most actions any query.
fn may_hold_files(data: &Data) -> bool {
    data.values().any(Value::is_array)
}
