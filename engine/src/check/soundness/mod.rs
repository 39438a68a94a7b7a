//! Proves that no case can get stuck or run a step twice at once, whatever its conditions say.
//!
//! The graph is first shrunk by rules that keep the verdict (`reduce`), which leaves nothing of a nested
//! flow. What remains is searched state by state (`search`).

mod net;
mod reduce;
mod search;
#[cfg(test)]
mod tests;

use super::{Code, Problem};
use crate::flow::{Flow, Graph, Node, NodeIx};
use crate::phrase;
use crate::phrase::quoted;
use net::Net;
use search::Fault;

pub fn check(flow: &Flow, graph: &Graph, start: NodeIx) -> Vec<Problem> {
    let reached = graph.after(start);
    let cut_off: Vec<_> = (0..flow.nodes.len()).filter(|&at| at != start && !reached.contains(at)).collect();
    let mut problems: Vec<_> = gateway_loop(flow, graph).into_iter().collect();
    let mut net = Net::new(flow, graph, start);
    net.reduce(graph);
    let mut fault = search::find_fault(&net, graph);
    if !cut_off.is_empty() {
        fault.take_if(|fault| matches!(fault, Fault::Unreached(_)));
        problems.push(explain(flow, Fault::Unreached(cut_off)));
    }
    problems.extend(fault.map(|fault| explain(flow, fault)));
    problems
}

fn explain(flow: &Flow, fault: Fault) -> Problem {
    let nodes = |places: &[NodeIx]| -> Vec<&Node> { places.iter().map(|&at| &flow.nodes[at]).collect() };
    let names = |places: &[NodeIx]| quoted(nodes(places).into_iter().map(Node::title));
    let (code, message, places, run) = match fault {
        Fault::Unreached(places) => {
            let message =
                phrase!("No case can ever reach {names}.", "任何申请都无法到达{names}。", names = names(&places));
            (Code::Unreachable, message, places, Vec::new())
        }
        Fault::Deadlock { joins, run } => {
            let message = phrase!(
                "A case can wait for ever at {names}, for a branch that was not taken or has left. Join such branches with “All that apply”, or keep each of them leading here.",
                "申请可能永远停在{names}，等待一个未走到或已离开的分支。请改用“包容分支”汇合，或让每个分支都到达这里。",
                names = names(&joins)
            );
            (Code::Stuck, message, joins, run)
        }
        Fault::Endless { places, run } => {
            let message = phrase!(
                "A case that comes to {names} can go round for ever, and never end.",
                "申请到达{names}后会一直循环，无法结束。",
                names = names(&places)
            );
            (Code::Stuck, message, places, run)
        }
        Fault::Doubled { place, run } => {
            let message = phrase!(
                "Two branches can pass {name} at once, so that what follows is done twice. Join them first with “Parallel branches” or “All that apply”.",
                "两个分支可能同时经过{name}，导致后续步骤重复执行。请先用“并行分支”或“包容分支”汇合。",
                name = names(&[place])
            );
            (Code::Doubled, message, vec![place], run)
        }
        Fault::TooTangled(places) => {
            let message = phrase!(
                "The branches around {names} are too tangled to prove that every case ends. Nest them, or move some into a sub-flow.",
                "{names}附近的分支过于交错，无法证明每个申请都能结束。请改为嵌套结构，或将一部分移入子流程。",
                names = names(&places)
            );
            (Code::TooTangled, message, places, Vec::new())
        }
    };
    let run = nodes(&run).into_iter().map(|node| node.id.clone()).collect();
    Problem { run, ..Problem::error(code, message).with(nodes(&places)) }
}

/// Peels off the gateways that no gateway leads to, and walks back among the rest until it comes round.
fn gateway_loop(flow: &Flow, graph: &Graph) -> Option<Problem> {
    let is_gateway = |at: &NodeIx| flow.nodes[*at].kind.is_gateway();
    let sources = |at| graph.incoming(at).iter().map(|&edge| graph.source(edge)).filter(is_gateway);
    let all = || 0..flow.nodes.len();
    let mut ways_in: Vec<_> = all().map(|at| if is_gateway(&at) { sources(at).count() } else { 0 }).collect();
    let mut free: Vec<_> = all().filter(|at| is_gateway(at) && ways_in[*at] == 0).collect();
    while let Some(at) = free.pop() {
        for next in graph.outgoing(at).iter().map(|&edge| graph.target(edge)).filter(is_gateway) {
            ways_in[next] -= 1;
            free.extend((ways_in[next] == 0).then_some(next));
        }
    }
    let mut walk = vec![all().find(|&at| ways_in[at] > 0)?];
    let round = loop {
        let earlier = sources(*walk.last()?).find(|&at| ways_in[at] > 0)?;
        match walk.iter().position(|&at| at == earlier) {
            Some(first) => break walk[first..].iter().rev().map(|&at| &flow.nodes[at]),
            None => walk.push(earlier),
        }
    };
    let message = phrase!(
        "The loop through {names} has no step in it, so nothing could change to end it.",
        "经过{names}的循环中没有任何步骤，条件不会改变，循环无法结束。",
        names = quoted(round.clone().map(Node::title))
    );
    Some(Problem::error(Code::GatewayLoop, message).with(round))
}
