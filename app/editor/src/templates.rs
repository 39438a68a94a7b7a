//! Ready-made flows to start from.

use baton_engine::flow::{Edge, FORMAT, Flow, Kind, Node, read};
use baton_engine::ids::FlowKey;
use baton_engine::text::Text;

const FILES: &[&str] = &[
    include_str!("../../../templates/leave.json"),
    include_str!("../../../templates/expense.json"),
    include_str!("../../../templates/purchase.json"),
    include_str!("../../../templates/contract.json"),
    include_str!("../../../templates/seal-use.json"),
    include_str!("../../../templates/onboarding.json"),
    include_str!("../../../templates/travel.json"),
    include_str!("../../../templates/access-request.json"),
    include_str!("../../../templates/service-order.json"),
];

pub fn all() -> Vec<Flow> {
    FILES.iter().map(|file| read(file).expect("a test reads every template")).collect()
}

/// A start linked to an end.
pub fn blank(key: FlowKey, name: Text) -> Flow {
    let nodes =
        vec![Node::new("start", Kind::Start(Default::default())), Node::new("end", Kind::End(Default::default()))];
    let edges = vec![Edge { from: "start".into(), to: "end".into(), ..Edge::default() }];
    Flow { format: FORMAT, key, name, nodes, edges, ..Flow::default() }
}
