//! Whatever the graph, no two nodes overlap and every link joins its two nodes at right angles.

use baton_diagram::{Arrangement, Rect, Scene};
use baton_engine::flow::{Edge, End, Flow, Kind, Node, On, Point, Start, Task};
use baton_engine::ids::NodeId;
use fastrand::Rng;

#[test]
fn nested_flows_are_drawn_without_a_link_through_a_card() {
    for seed in 0..400 {
        let flow = Sketch::nested(seed, false);
        let scene = Scene::of(&flow);
        assert_eq!(scene.arrangement, Arrangement::Nested, "seed {seed}");
        assert_tidy(&flow, &scene, seed);
        assert_clear(&scene, seed);
    }
}

#[test]
fn loops_and_reject_edges_go_round_the_side() {
    let mut nested = 0;
    for seed in 0..150 {
        let flow = Sketch::nested(seed, true);
        let scene = Scene::of(&flow);
        assert_tidy(&flow, &scene, seed);
        if scene.arrangement == Arrangement::Nested {
            assert_clear(&scene, seed);
            nested += 1;
        }
    }
    assert!(nested > 75, "only {nested} kept the nested layout");
}

#[test]
fn any_graph_is_drawn_and_can_then_be_arranged_by_hand() {
    for seed in 0..60 {
        let mut sketch = Sketch::new(seed);
        let nodes: Vec<_> = (0..sketch.rng.usize(2..12)).map(|_| sketch.task()).collect();
        for _ in 0..nodes.len() * 3 / 2 {
            let [from, to] = [(); 2].map(|()| &nodes[sketch.rng.usize(..nodes.len())]);
            sketch.link(from, to, None);
        }
        let mut flow = sketch.flow;
        let scene = Scene::of(&flow);
        assert_eq!(scene.arrangement, Arrangement::Layered, "seed {seed}");
        assert_tidy(&flow, &scene, seed);

        flow.nodes.iter_mut().zip(&scene.shapes).for_each(|(node, shape)| node.position = Some(shape.centre()));
        let by_hand = Scene::of(&flow);
        assert_eq!((by_hand.arrangement, &by_hand.shapes), (Arrangement::ByHand, &scene.shapes));
        assert_tidy(&flow, &by_hand, seed);
    }
}

#[test]
fn an_edge_to_a_missing_node_and_a_place_out_of_range_are_survived() {
    let mut flow = Sketch::nested(1, false);
    flow.edges.insert(0, Edge { from: "n0".into(), to: "nowhere".into(), ..Edge::default() });
    flow.nodes[0].position = Some(Point { x: i32::MAX, y: i32::MIN });
    let scene = Scene::of(&flow);
    assert_eq!(scene.links.len(), flow.edges.len());
    assert!(scene.links[0].points.is_empty() && !scene.links[1].points.is_empty());
}

fn assert_tidy(flow: &Flow, scene: &Scene, seed: u64) {
    for (nth, shape) in scene.shapes.iter().enumerate() {
        assert!(scene.shapes[..nth].iter().all(|other| !other.overlaps(*shape)), "seed {seed}: node {nth} overlaps");
    }
    let shape = |id: &NodeId| scene.shapes[flow.nodes.iter().position(|node| node.id == *id).unwrap()].grown(1);
    for (edge, link) in flow.edges.iter().zip(&scene.links) {
        let (first, last) = (link.points[0], link.points[link.points.len() - 1]);
        assert!(shape(&edge.from).contains(first) && shape(&edge.to).contains(last), "seed {seed}: {edge:?} {link:?}");
        let is_square = |run: &[Point]| run[0].x == run[1].x || run[0].y == run[1].y;
        assert!(link.points.windows(2).all(is_square), "seed {seed}: {link:?}");
    }
}

fn assert_clear(scene: &Scene, seed: u64) {
    for link in &scene.links {
        let runs = link.points.windows(2).map(|run| Rect::between(run[0], run[1]));
        for part in runs.chain(link.label) {
            assert!(!scene.shapes.iter().any(|shape| shape.overlaps(part)), "seed {seed}: {link:?} crosses a card");
        }
    }
}

struct Sketch {
    flow: Flow,
    rng: Rng,
}

impl Sketch {
    fn new(seed: u64) -> Self {
        Self { flow: Flow::default(), rng: Rng::with_seed(seed) }
    }

    fn nested(seed: u64, with_detours: bool) -> Flow {
        let mut sketch = Self::new(seed);
        let start = sketch.add(Kind::Start(Start::default()));
        let last = sketch.row(start, 3);
        sketch.end(&last, None);
        let tasks: Vec<_> = sketch.flow.nodes.iter().filter(|it| it.task().is_some()).map(|it| it.id.clone()).collect();
        for (nth, task) in tasks.iter().enumerate() {
            match sketch.rng.u8(..12) {
                0 => sketch.end(task, Some(On::Reject)),
                1 if with_detours => sketch.link(task, &tasks[nth / 2], Some(On::Reject)),
                _ => {}
            }
        }
        sketch.flow
    }

    fn row(&mut self, mut last: NodeId, depth: u8) -> NodeId {
        for _ in 0..self.rng.u8(depth / 3..3) {
            let splits = depth > 0 && self.rng.bool();
            let next = if splits { self.add(Kind::Choice {}) } else { self.task() };
            self.link(&last, &next, None);
            last = next.clone();
            if splits {
                last = if self.rng.bool() { self.add(Kind::Choice {}) } else { self.task() };
                for nth in 0..self.rng.u8(2..4) {
                    let tail = self.row(next.clone(), depth - 1);
                    if nth == 2 && self.rng.bool() { self.end(&tail, None) } else { self.link(&tail, &last, None) }
                }
            }
        }
        last
    }

    fn add(&mut self, kind: Kind) -> NodeId {
        let id = NodeId::from(format!("n{}", self.flow.nodes.len()));
        self.flow.nodes.push(Node::new(id.clone(), kind));
        id
    }

    fn task(&mut self) -> NodeId {
        self.add(Kind::Task(Task::default()))
    }

    fn end(&mut self, after: &NodeId, on: Option<On>) {
        let end = self.add(Kind::End(End::default()));
        self.link(after, &end, on);
    }

    fn link(&mut self, from: &NodeId, to: &NodeId, on: Option<On>) {
        self.flow.edges.push(Edge { from: from.clone(), to: to.clone(), on, ..Edge::default() });
    }
}
