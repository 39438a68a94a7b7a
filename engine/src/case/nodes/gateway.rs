//! Choice, parallel and inclusive gateways.

use crate::case::model::*;
use crate::case::run::Run;
use crate::compiled::CompiledFlow;
use crate::expr::{EvalError, Scope};
use crate::flow::{EdgeIx, Kind, NodeIx};

impl Run<'_> {
    pub(super) fn pass_gateway(&mut self, visit: VisitIx) -> Result<(), Incident> {
        let (flow, node) = (self.flow, self.case.visits[visit].node);
        let edges = self.within(None, |scope| chosen_edges(flow, node, scope))?;
        self.finish_along(visit, Exit::Done, &edges);
        Ok(())
    }
}

/// The edges that a gateway's conditions choose, in file order.
pub(in crate::case) fn chosen_edges(
    flow: &CompiledFlow,
    node: NodeIx,
    scope: &Scope,
) -> Result<Vec<EdgeIx>, EvalError> {
    let (mut chosen, mut plain) = (Vec::new(), Vec::new());
    for &edge in flow.graph.outgoing(node) {
        match &flow.flow.edges[edge].when {
            None => plain.push(edge),
            Some(condition) if flow.expr(condition).holds(scope)? => chosen.push(edge),
            Some(_) => {}
        }
        if !chosen.is_empty() && matches!(flow.flow.nodes[node].kind, Kind::Choice {}) {
            break;
        }
    }
    Ok(if chosen.is_empty() { plain } else { chosen })
}
