//! A pretend network that does the jobs of the sample broadband order, until a real worker asks for them.

use std::time::Duration;

use baton_engine::flow::Node as Step;
use baton_engine::form::Data;

use crate::http::Result;
use crate::jobs::{Lease, Taken, Waiter, Wanted};
use crate::node::Node;

const WORKER: &str = "sample-network";
const FLOW: &str = "service-order";

pub fn serve(node: &Node) {
    node.every("sample network", Duration::from_secs(2), |node| async move { round(&node).await });
}

async fn round(node: &Node) -> Result<()> {
    let snapshot = node.snapshot().await?;
    let jobs =
        snapshot.flows.get(FLOW).into_iter().flat_map(|latest| &latest.version.flow().nodes).flat_map(Step::jobs);
    let topics = jobs.map(|job| &job.topic).filter(|topic| topic.starts_with("telecom."));
    let unserved = topics.filter(|topic| !node.roster.has_other(WORKER, topic));
    let wanted: Vec<_> =
        unserved.map(|topic| Wanted { topic: topic.clone(), lease_millis: 10_000, ..Wanted::default() }).collect();
    if !wanted.is_empty() {
        for taken in Waiter::new(node, WORKER, &wanted).take_or_wait(20, async {}).await? {
            work(node, &taken).await?;
        }
    }
    Ok(())
}

async fn work(node: &Node, Taken { claim, stored }: &Taken) -> Result<()> {
    let lease = Lease::of(node, claim.id, WORKER).await?;
    let port = |port: String| Data::from_iter([("port".into(), port.into())]);
    match claim.topic.as_str() {
        "telecom.reserve-port" => lease.complete(port(format!("OLT-7/{}", rand::random_range(1..=64)))).await,
        "telecom.release-port" => lease.complete(port(String::new())).await,
        "telecom.install-line" if stored.case.data.get("site_ready").is_none_or(|ready| *ready != true) => {
            lease.business_error("installation-failed", "The site was not ready for the cable.", Data::new()).await
        }
        _ => lease.complete(Data::new()).await,
    }
}
