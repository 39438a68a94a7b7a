//! The checker against a search that shrinks nothing and follows the rules word for word.

use std::collections::{BTreeSet, HashMap, HashSet};

use fastrand::Rng;

use super::super::{Code, Problem};
use crate::flow::{Edge, EdgeIx, End, Flow, Graph, Kind, Node, NodeIx};

#[test]
fn agrees_with_brute_force_on_random_graphs() {
    let rounds = std::env::var("BATON_ROUNDS").map_or(8000, |rounds| rounds.parse().unwrap());
    let mut verdicts = HashMap::new();
    for seed in 0..rounds {
        let flow = random_flow(&mut Rng::with_seed(seed));
        let graph = Graph::new(&flow).unwrap();
        let found = problems(&flow).into_iter().find(|problem| problem.code != Code::GatewayLoop);
        let game = Game { flow: &flow, graph: &graph };
        assert_eq!(found.is_none(), game.is_sound(), "seed {seed}: {found:?}\n{}", sketch(&flow));
        for problem in problems(&flow).iter().filter(|problem| matches!(problem.code, Code::Stuck | Code::Doubled)) {
            assert!(game.is_shown_by_its_run(problem), "seed {seed}: {problem:?}\n{}", sketch(&flow));
        }
        *verdicts.entry(found.map(|problem| problem.code as u8)).or_insert(0) += 1;
    }
    assert!(verdicts.len() == 4 && verdicts.values().all(|&count| count > 100), "{verdicts:?}");
}

#[test]
fn wide_flows_are_proved_within_the_budget() {
    for (gateway, exit) in
        [("all", None), ("all", Some("terminate")), ("some", Some("end")), ("some", Some("terminate"))]
    {
        assert_eq!(problems(&wide(gateway, gateway, exit)), [], "{gateway} {exit:?}");
    }
}

#[test]
fn faults_are_found_among_many_branches() {
    for (flow, code) in [
        (wide("all", "one", None), Code::Doubled),
        (wide("some", "one", None), Code::Doubled),
        (wide("one", "all", None), Code::Stuck),
        (wide("some", "all", None), Code::Stuck),
        (wide("all", "all", Some("end")), Code::Stuck),
    ] {
        let found = problems(&flow);
        assert_eq!((found[0].code, found[0].nodes[0].as_str()), (code, "2"));
    }
}

#[test]
fn a_graph_past_the_budget_is_refused_as_such() {
    // Two ranks of parallel gateways, each linked to two of the next: sound, but nothing of it nests.
    let mut flow = Flow::default();
    let [start, fork, join, end] = ["start", "all", "all", "end"].map(|kind| add(&mut flow, kind));
    let ranks = [(); 2].map(|()| [(); 30].map(|()| add(&mut flow, "all")));
    for at in 0..30 {
        for (from, to) in [
            (fork, ranks[0][at]),
            (ranks[0][at], ranks[1][at]),
            (ranks[0][at], ranks[1][(at + 1) % 30]),
            (ranks[1][at], join),
        ] {
            link(&mut flow, from, to);
        }
    }
    link(&mut flow, start, fork);
    link(&mut flow, join, end);
    assert_eq!(problems(&flow)[0].code, Code::TooTangled);
}

fn problems(flow: &Flow) -> Vec<Problem> {
    super::check(flow, &Graph::new(flow).unwrap(), 0)
}

/// 30 branches of 10 steps, each of which can go back to the one before, or leave.
fn wide(split: &str, join: &str, exit: Option<&str>) -> Flow {
    let mut flow = Flow::default();
    let [start, split, join, end] = ["start", split, join, "end"].map(|kind| add(&mut flow, kind));
    let exit = exit.map(|kind| add(&mut flow, kind));
    for _ in 0..30 {
        let mut last = split;
        for _ in 0..10 {
            let step = add(&mut flow, "one");
            link(&mut flow, last, step);
            exit.into_iter().chain((last != split).then_some(last)).for_each(|other| link(&mut flow, step, other));
            last = step;
        }
        link(&mut flow, last, join);
    }
    link(&mut flow, start, split);
    link(&mut flow, join, end);
    flow
}

/// Nested blocks, with a few links moved or added and a few gateways changed.
fn random_flow(rng: &mut Rng) -> Flow {
    const GATEWAYS: [&str; 3] = ["one", "all", "some"];
    let mut flow = Flow::default();
    let [start, end] = ["start", "end"].map(|kind| add(&mut flow, kind));
    link(&mut flow, start, end);
    for _ in 0..rng.usize(1..5) {
        let Edge { from, to, .. } = flow.edges.swap_remove(rng.usize(..flow.edges.len()));
        let (from, to) = (from.as_str().parse().unwrap(), to.as_str().parse().unwrap());
        let kind = GATEWAYS[rng.usize(..3)];
        let closing = if rng.u8(..8) == 0 { GATEWAYS[rng.usize(..3)] } else { kind };
        let (split, join) = (add(&mut flow, kind), add(&mut flow, closing));
        link(&mut flow, from, split);
        link(&mut flow, join, to);
        for _ in 0..rng.usize(1..5) {
            let step = if rng.bool() { add(&mut flow, "one") } else { split };
            link(&mut flow, step, join);
            if step != split {
                link(&mut flow, split, step);
                if rng.u8(..3) == 0 {
                    link(&mut flow, step, end);
                }
            }
        }
    }
    for _ in 0..rng.usize(..4) {
        let inner: Vec<_> = (2..flow.nodes.len()).filter(|&at| !matches!(flow.nodes[at].kind, Kind::End(_))).collect();
        let (from, to) = (inner[rng.usize(..inner.len())], rng.usize(1..flow.nodes.len()));
        match rng.u8(..5) {
            0 => {
                let edge = rng.usize(..flow.edges.len());
                flow.edges[edge].to = to.to_string().into();
            }
            1 => {
                let terminate = add(&mut flow, "terminate");
                link(&mut flow, from, terminate);
            }
            _ => link(&mut flow, from, to),
        }
    }
    rng.shuffle(&mut flow.edges);
    let mut has_default = HashSet::new();
    for edge in &mut flow.edges {
        edge.when = (!has_default.insert(edge.from.clone())).then(|| "true".into());
    }
    flow
}

fn add(flow: &mut Flow, kind: &str) -> NodeIx {
    let kind = match kind {
        "start" => Kind::Start(Default::default()),
        "all" => Kind::Parallel {},
        "some" => Kind::Inclusive {},
        "one" => Kind::Task(Default::default()),
        end => Kind::End(End { terminate: end == "terminate", ..End::default() }),
    };
    flow.nodes.push(Node::new(flow.nodes.len().to_string(), kind));
    flow.nodes.len() - 1
}

fn link(flow: &mut Flow, from: NodeIx, to: NodeIx) {
    flow.edges.push(Edge { from: from.to_string().into(), to: to.to_string().into(), ..Edge::default() });
}

fn sketch(flow: &Flow) -> String {
    let name = |id| {
        let kind = serde_json::to_value(&flow.node(id).unwrap().kind).unwrap();
        format!("{id}:{}{}", kind["type"].as_str().unwrap(), if kind["terminate"] == true { "!" } else { "" })
    };
    let lines = flow.edges.iter().map(|edge| format!("{} -> {} {:?}", name(&edge.from), name(&edge.to), edge.when));
    lines.collect::<Vec<_>>().join("\n")
}

struct Game<'a> {
    flow: &'a Flow,
    graph: &'a Graph,
}

/// The edges that hold a token, in order, and twice if they hold two.
type Tokens = Vec<EdgeIx>;

impl Game<'_> {
    fn is_sound(&self) -> bool {
        self.explore(self.fire(&[], 0, &[]))
            .is_some_and(|(fired, stuck)| stuck.is_empty() && fired.len() + 1 == self.flow.nodes.len())
    }

    fn is_shown_by_its_run(&self, problem: &Problem) -> bool {
        let run: Vec<NodeIx> = problem.run.iter().map(|id| self.graph.find(id).unwrap()).collect();
        let first = self.fire(&[], run[0], &[]).into_iter().collect();
        let states: BTreeSet<_> = run[1..].iter().fold(first, |states: BTreeSet<_>, &node| {
            states.iter().flat_map(|tokens| self.moves(tokens, node)).collect()
        });
        let cannot_end =
            |tokens: &Tokens| self.explore(vec![tokens.clone()]).is_none_or(|(_, stuck)| stuck.contains(tokens));
        match problem.code {
            Code::Stuck => states.iter().any(cannot_end),
            _ => !states.is_empty() && problem.run.iter().filter(|&id| *id == problem.nodes[0]).count() > 1,
        }
    }

    /// The nodes that can fire and the states that cannot end; or None, if an edge can hold two tokens.
    fn explore(&self, mut pending: Vec<Tokens>) -> Option<(HashSet<NodeIx>, HashSet<Tokens>)> {
        let (mut seen, mut fired, mut earlier) = (HashSet::new(), HashSet::new(), HashMap::<_, Vec<_>>::new());
        while let Some(tokens) = pending.pop() {
            if tokens.windows(2).any(|pair| pair[0] == pair[1]) {
                return None;
            }
            let nodes: BTreeSet<_> = tokens.iter().map(|&edge| self.graph.target(edge)).collect();
            for node in seen.insert(tokens.clone()).then_some(nodes).into_iter().flatten() {
                for next in self.moves(&tokens, node) {
                    fired.insert(node);
                    earlier.entry(next.clone()).or_default().push(tokens.clone());
                    pending.push(next);
                }
            }
        }
        let mut ending = vec![Vec::new()];
        while let Some(tokens) = ending.pop() {
            seen.remove(&tokens);
            ending.extend(earlier.remove(&tokens).into_iter().flatten());
        }
        Some((fired, seen))
    }

    fn moves(&self, tokens: &[EdgeIx], node: NodeIx) -> Vec<Tokens> {
        let ways_in = self.graph.incoming(node);
        let filled: Vec<_> = ways_in.iter().copied().filter(|edge| tokens.contains(edge)).collect();
        let is_held = || {
            let holding = self.graph.holding_back(node, |edge| filled.contains(&edge));
            tokens.iter().any(|&edge| holding.contains(self.graph.target(edge)))
        };
        match self.flow.nodes[node].kind {
            _ if filled.is_empty() => Vec::new(),
            Kind::Parallel {} if filled.len() < ways_in.len() => Vec::new(),
            Kind::Inclusive {} if is_held() => Vec::new(),
            Kind::Parallel {} | Kind::Inclusive {} => self.fire(tokens, node, &filled),
            _ => filled.iter().flat_map(|&edge| self.fire(tokens, node, &[edge])).collect(),
        }
    }

    fn fire(&self, tokens: &[EdgeIx], node: NodeIx, taken: &[EdgeIx]) -> Vec<Tokens> {
        let edges = self.graph.outgoing(node);
        let sent: Vec<Tokens> = match self.flow.nodes[node].kind {
            Kind::End(End { terminate: true, .. }) => return vec![Vec::new()],
            Kind::End(_) | Kind::Parallel {} => vec![edges.to_vec()],
            Kind::Inclusive {} => {
                let subset =
                    |mask: u32| (0..edges.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| edges[bit]).collect();
                let is_possible =
                    |sent: &Tokens| sent.len() == 1 || sent.iter().all(|&edge| self.flow.edges[edge].when.is_some());
                (1..1 << edges.len()).map(subset).filter(is_possible).collect()
            }
            _ => edges.iter().map(|&edge| vec![edge]).collect(),
        };
        let mut staying = tokens.to_vec();
        for edge in taken {
            staying.remove(staying.iter().position(|other| other == edge).unwrap());
        }
        let sorted = |mut tokens: Tokens| {
            tokens.sort_unstable();
            tokens
        };
        sent.into_iter().map(|sent| sorted([&staying[..], &sent].concat())).collect()
    }
}
