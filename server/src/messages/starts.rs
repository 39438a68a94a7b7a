//! The cases that a message starts.

use baton_api::automation::{MessageReceipt, NotReached, Reached};
use baton_api::cases::StartCase;
use baton_engine::expr::Scope;
use baton_engine::flow::Subscription;
use baton_engine::form::Data;
use baton_engine::ids::FlowKey;

use super::inbox;
use crate::cases::controller::Actor;
use crate::cases::start::{Origin, start};
use crate::db;
use crate::flows::Version;
use crate::http::{Error, Result, language};
use crate::node::Node;
use crate::snapshot::Snapshot;

pub async fn start_subscribers(node: &Node, message: &inbox::Model, receipt: &mut MessageReceipt) -> Result<()> {
    let (snapshot, data) = (node.snapshot().await?, serde_json::from_str::<Data>(&message.data)?);
    for (flow, latest) in snapshot.flows.iter().filter(|(_, latest)| !latest.retired) {
        let subscription = latest.version.start().and_then(|start| start.message.as_ref());
        let Some(subscription) = subscription.filter(|own| own.channel == message.channel) else { continue };
        let mut data = data.clone();
        data.retain(|field, _| latest.version.compiled.form.field(field).is_some());
        let started = async {
            if !passes(&snapshot, &latest.version, subscription, &data)? {
                return Ok(None);
            }
            let on_behalf_of = Some(subscription.initiator.clone());
            let request = StartCase { flow: flow.clone(), data, on_behalf_of, ..StartCase::default() };
            let origin = Origin { once: Some(origin(&message.id, flow)), ..Origin::default() };
            Result::<_>::Ok(Some(start(node, &mut Actor::System, None, &request, &origin).await?.settled()?))
        };
        match started.await {
            Ok(stored) => {
                receipt.started.extend(stored.map(|stored| Reached { flow: flow.clone(), case: stored.key.id() }))
            }
            Err(error) => receipt.refused.push(refusal(flow, error)?),
        }
    }
    Ok(())
}

/// What a case that this message started has as its origin.
pub fn origin(message: &str, flow: &FlowKey) -> String {
    format!("message:{message}:{flow}")
}

/// Any other error is passed on, so that the message is tried again.
pub fn refusal(flow: &FlowKey, error: Error) -> Result<NotReached> {
    if !error.is_refusal() {
        return Err(error);
    }
    let detail = error.into_problem().explanation();
    tracing::warn!(%flow, "a message was refused: {detail}");
    Ok(NotReached { flow: flow.clone(), detail })
}

/// The filter sees as much of the data as fits the form, since a message for another flow may not fit at all.
fn passes(snapshot: &Snapshot, version: &Version, subscription: &Subscription, data: &Data) -> Result<bool> {
    let Some(filter) = &subscription.filter else { return Ok(true) };
    let scope = |data| Scope::new(data, &subscription.initiator, &snapshot.directory, &snapshot.reference, db::now());
    let empty = Data::new();
    let read = version.compiled.form.preview(&scope(&empty), data, true, &|_| true).data;
    let holds = version.compiled.expr(filter).holds(&scope(&read));
    holds.map_err(|error| Error::invalid("filter-failed", error.message(language())))
}
