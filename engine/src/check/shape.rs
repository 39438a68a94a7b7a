//! The links that each kind of node has. Running a case relies on all of these.

use std::collections::HashSet;

use super::{Code, Problem};
use crate::flow::{Edge, Flow, Graph, Kind, Node, NodeIx, On, Overdue};
use crate::phrase;
use crate::text::Text;

const MAX_NODES: usize = 2000;
const MAX_EDGES: usize = 6000;

pub fn size(flow: &Flow) -> Option<Problem> {
    (flow.nodes.len() > MAX_NODES || flow.edges.len() > MAX_EDGES).then(|| {
        let message = phrase!(
            "A flow may have {MAX_NODES} nodes and {MAX_EDGES} links. Move parts of it into sub-flows.",
            "一个流程最多 {MAX_NODES} 个节点、{MAX_EDGES} 条连线，请把一部分移入子流程。"
        );
        Problem::error(Code::TooLarge, message)
    })
}

/// The graph and its start, if the nodes and links make one.
pub fn link(flow: &Flow, problems: &mut Vec<Problem>) -> Option<(Graph, NodeIx)> {
    let before = problems.len();
    let mut ids = HashSet::new();
    for node in &flow.nodes {
        let id = node.id.as_str();
        if !(1..=200).contains(&id.chars().count()) || id.contains(char::is_control) {
            let message = phrase!(
                "Its id must have 1 to 200 characters, on one line.",
                "节点标识须为 1 至 200 个字符，且不能换行。"
            );
            problems.push(Problem::error(Code::NodeId, message).at(node));
        }
        if !ids.insert(&node.id) {
            let message = phrase!("Another node has the id `{id}` too.", "节点标识 `{id}` 重复。");
            problems.push(Problem::error(Code::NodeId, message).at(node));
        }
    }
    for Edge { from, to, .. } in &flow.edges {
        if let Some(missing) = [from, to].into_iter().find(|id| !ids.contains(id)) {
            let message = phrase!(
                "A link goes from `{from}` to `{to}`, but there is no node `{missing}`.",
                "有一条从 `{from}` 到 `{to}` 的连线，但节点 `{missing}` 不存在。"
            );
            problems.push(Problem::error(Code::Links, message).with(flow.node(from).or(flow.node(to))));
        }
    }
    let starts: Vec<_> = (0..flow.nodes.len()).filter(|&at| matches!(flow.nodes[at].kind, Kind::Start(_))).collect();
    if starts.len() != 1 {
        let message = phrase!("A flow needs exactly one start.", "流程必须有且只有一个发起节点。");
        problems.push(Problem::error(Code::Start, message).with(starts.iter().map(|&at| &flow.nodes[at])));
    }
    Graph::new(flow).ok().zip(starts.first().copied()).filter(|_| problems.len() == before)
}

pub fn check(flow: &Flow, graph: &Graph) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (at, node) in flow.nodes.iter().enumerate() {
        let edges: Vec<_> = graph.outgoing(at).iter().map(|&edge| &flow.edges[edge]).collect();
        let mut report =
            |code, fault: Option<Text>| problems.extend(fault.map(|text| Problem::error(code, text).at(node)));
        if matches!(node.kind, Kind::Start(_)) && !graph.incoming(at).is_empty() {
            report(Code::Start, Some(phrase!("No link may lead back to the start.", "连线不能指回发起节点。")));
        }
        report(Code::Links, plain_links(node, &edges));
        report(Code::Links, outcome_links(node, &edges));
        report(Code::Default, conditions(node, &edges));
        if matches!(node.kind, Kind::Race {}) {
            report(Code::Links, contenders(flow, graph, at));
        }
    }
    problems
}

fn plain_links(node: &Node, edges: &[&Edge]) -> Option<Text> {
    let branches = node.kind.is_gateway() || matches!(node.kind, Kind::Race {});
    match (&node.kind, edges.iter().filter(|edge| edge.on.is_none()).count()) {
        (Kind::End(_), 0) => None,
        (Kind::End(_), _) => Some(phrase!("Nothing may follow an end.", "结束节点之后不能再有连线。")),
        (_, 0) => Some(phrase!(
            "Nothing follows it. Link it to the next step or to an end.",
            "其后没有节点，请连到下一步或结束。"
        )),
        (_, 2..) if !branches => Some(phrase!(
            "More than one link leaves it. Put a condition or parallel branches after it.",
            "有多条连线从这里出发，请在其后添加条件分支或并行分支。"
        )),
        _ => None,
    }
}

fn outcome_links(node: &Node, edges: &[&Edge]) -> Option<Text> {
    let times_out = node.deadline.as_ref().is_some_and(|deadline| deadline.then == Overdue::Timeout);
    if times_out && !edges.iter().any(|edge| edge.on == Some(On::Timeout)) {
        return Some(phrase!(
            "Its deadline follows a timeout link, but it has none.",
            "超时后要走超时连线，但尚未添加该连线。"
        ));
    }
    edges.iter().enumerate().find_map(|(at, edge)| match (edge.on, &node.kind) {
        (on, _) if edge.code.is_some() && on != Some(On::Error) => {
            Some(phrase!("Only an error link may have an error code.", "只有出错连线可以设置错误码。"))
        }
        (None, _) => None,
        _ if edges[..at].iter().any(|other| other.on == edge.on && other.code == edge.code) => {
            Some(phrase!("Two links leave it for the same outcome.", "同一结果有两条连线。"))
        }
        (Some(On::Reject), Kind::Task(task)) if !task.work => None,
        (Some(On::Reject | On::Error), Kind::Subflow(_)) | (Some(On::Error), Kind::Service(_)) => None,
        (Some(On::Reject), _) => Some(phrase!(
            "Only an approval or a sub-flow can have a rejection link.",
            "只有审批或子流程可以有拒绝连线。"
        )),
        (Some(On::Error), _) => Some(phrase!(
            "Only an automatic step or a sub-flow can have an error link.",
            "只有自动步骤或子流程可以有出错连线。"
        )),
        (Some(On::Timeout), _) => (!times_out).then(|| {
            phrase!("It has a timeout link, but no deadline that follows it.", "有超时连线，但没有设置走该连线的时限。")
        }),
    })
}

fn conditions(node: &Node, edges: &[&Edge]) -> Option<Text> {
    let defaults = edges.iter().filter(|edge| edge.when.is_none()).count();
    match (&node.kind, defaults) {
        (Kind::Choice {} | Kind::Inclusive {}, 0) if !edges.is_empty() => Some(phrase!(
            "It needs a branch without a condition, for cases that meet none of the others.",
            "需要一个不设条件的默认分支，供其他条件都不满足时使用。"
        )),
        (Kind::Choice {} | Kind::Inclusive {}, 2..) => Some(phrase!(
            "{defaults} of its branches have no condition. Only one, the default, may go without.",
            "有 {defaults} 个分支未设置条件，只有默认分支可以不设条件。"
        )),
        (Kind::Choice {} | Kind::Inclusive {}, _) => None,
        _ => (defaults < edges.len()).then(|| {
            phrase!(
                "A link that leaves it has a condition. Only the branches of a condition may.",
                "从这里出发的连线不能设置条件，只有条件分支可以。"
            )
        }),
    }
}

fn contenders(flow: &Flow, graph: &Graph, race: NodeIx) -> Option<Text> {
    let contends = |at: NodeIx| {
        let node = &flow.nodes[at];
        let is_bare = node.when.is_none() && node.ask.is_none() && node.deadline.is_none();
        matches!(node.kind, Kind::Wait(_)) && is_bare && graph.incoming(at).len() == 1
    };
    let odd = graph.outgoing(race).iter().map(|&edge| graph.target(edge)).find(|&at| !contends(at))?;
    Some(phrase!(
        "It may lead only to waits that have no other way in, entry rule or deadline, and “{name}” is not one.",
        "其后只能是没有其他入口、进入条件和时限的等待节点，而“{name}”不是。",
        name = flow.nodes[odd].title()
    ))
}
