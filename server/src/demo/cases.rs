//! A few cases in flight, so that no list starts empty.

use anyhow::{Context, Result};
use baton_api::cases::StartCase;
use baton_engine::case::{self, Action, Decision};
use baton_engine::form::Data;
use baton_engine::ids::{FlowKey, Username};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use crate::cases::controller::{self, Actor};
use crate::cases::sight::Viewer;
use crate::cases::start::{Origin, start};
use crate::http::Error;
use crate::node::Node;
use crate::sessions::Caller;

#[derive(Deserialize)]
struct Sample {
    flow: FlowKey,
    by: Username,
    data: Data,
    /// Each approves their open item, in turn.
    #[serde(default)]
    approvers: Vec<Username>,
}

pub async fn add(node: &Node) -> Result<()> {
    let snapshot = node.snapshot().await?;
    let caller = |username: &Username| {
        let rights = snapshot.permissions.rights(&snapshot.directory, username);
        Caller { username: username.clone(), rights, sign_in: None, snapshot: snapshot.clone() }
    };
    for Sample { flow, by, data, approvers } in samples()? {
        let request = StartCase { flow, data, on_behalf_of: None, picks: Default::default() };
        let started = start(node, &mut Actor::Person(caller(&by)), None, &request, &Origin::default()).await?;
        let mut stored =
            started.settled().map_err(Error::from).with_context(|| format!("a sample of {}", request.flow))?;
        for approver in approvers.iter().map(caller) {
            let view = Viewer::from(&approver)
                .on(&stored, |context| case::view(&stored.version.compiled, &stored.case, context));
            let item = view.into_iter().flat_map(|view| view.items).find(|item| item.mine.is_some());
            let item =
                item.with_context(|| format!("{} has no item in a sample of {}", approver.username, request.flow))?;
            let approve = Action::Approve(Decision { item: item.id, ..Decision::default() }).into();
            let outcome = controller::act(node, stored.key, &mut Actor::Person(approver), None, &approve).await?;
            stored = outcome.settled().map_err(Error::from)?;
        }
    }
    Ok(())
}

/// In the file, `"@21"` is the date 21 days from now.
fn samples() -> Result<Vec<Sample>> {
    let mut parts = include_str!("cases.json").split("\"@");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (days, rest) in parts.filter_map(|part| part.split_once('"')) {
        let date =
            Offset::UTC.to_datetime(Timestamp::now() + SignedDuration::from_hours(24 * days.parse::<i64>()?)).date();
        text += &format!("\"{date}\"{rest}");
    }
    Ok(serde_json::from_str(&text)?)
}
