//! A flow's steps in the order that a person would tell them.

use baton_diagram::{Item, Outline};
use baton_engine::flow::{EdgeIx, Flow, Graph, Kind, NodeIx};

pub struct Passage {
    pub node: NodeIx,
    /// The branches that it is on, the outermost first. Those that are always taken are left out.
    pub branches: Vec<EdgeIx>,
}

/// A flow that is not nested is told in the order of its file.
pub fn passages(flow: &Flow) -> Vec<Passage> {
    let mut passages = Vec::new();
    match Graph::new(flow).ok().and_then(|graph| Outline::of(flow, &graph)) {
        Some(outline) => walk(flow, &outline.items, &[], &mut passages),
        None => passages.extend((0..flow.nodes.len()).map(|node| Passage { node, branches: Vec::new() })),
    }
    passages.retain(|passage| {
        let node = &flow.nodes[passage.node];
        node.kind.is_step() || matches!(node.kind, Kind::Start(_)) || !node.instructions.is_empty()
    });
    passages
}

fn walk(flow: &Flow, items: &[Item], branches: &[EdgeIx], passages: &mut Vec<Passage>) {
    for item in items {
        passages.push(Passage { node: item.node, branches: branches.to_vec() });
        let chooses = matches!(flow.nodes[item.node].kind, Kind::Choice {} | Kind::Inclusive {});
        for branch in item.branches() {
            let conditional = (chooses || flow.edges[branch.edge].on.is_some()).then_some(branch.edge);
            walk(flow, &branch.items, &[branches, conditional.as_slice()].concat(), passages);
        }
    }
}
