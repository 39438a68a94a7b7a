//! The shapes and lines of an export.

use baton_diagram::{Rect, Scene, Size};
use baton_engine::flow::{Flow, Kind, Node, Point};

use super::Link;
use super::tree::Tag;
use crate::notation::MADE_UP;

const EVENT: Size = Size { width: 36, height: 36 };
const GATEWAY: Size = Size { width: 50, height: 50 };
const MARGIN: i32 = 120;

pub struct Drawing {
    scene: Scene,
    parts: Vec<Tag>,
}

impl Drawing {
    /// Baton lays flows out downwards and BPMN reads to the right, so an automatic layout is turned over.
    pub fn of(flow: &Flow) -> Self {
        let is_turned = flow.nodes.iter().all(|node| node.position.is_none());
        let mut scene = Scene::sized(flow, |node| match size(node) {
            Size { width, height } if is_turned => Size { width: height, height: width },
            size => size,
        });
        let Rect { left, top, .. } = scene.bounds;
        if is_turned {
            let turn = |Point { x, y }| Point { x: y - top + MARGIN, y: x - left + MARGIN };
            for shape in &mut scene.shapes {
                *shape = Rect::between(
                    turn(Point { x: shape.left, y: shape.top }),
                    turn(Point { x: shape.right, y: shape.bottom }),
                );
            }
            scene.links.iter_mut().flat_map(|link| &mut link.points).for_each(|point| *point = turn(*point));
        }
        Self { scene, parts: Vec::new() }
    }

    /// Gives the shape's centre.
    pub fn node(&mut self, at: usize, id: &str, tag: &str) -> Point {
        let marker = if tag == "exclusiveGateway" { "true" } else { "" };
        self.parts.push(shape(id, self.scene.shapes[at]).with("isMarkerVisible", marker));
        self.scene.shapes[at].centre()
    }

    /// With a `boundary` event, that is put where the line leaves its host, and the line starts from it.
    pub fn link(&mut self, (at, from, to): Link, id: &str, boundary: Option<&str>) {
        let mut points = self.scene.links[at].points.clone();
        if let [first, second, ..] = &mut points[..] {
            self.parts.extend(boundary.map(|event| shape(event, Rect::around(*first, EVENT))));
            let room = (second.x - first.x).abs() + (second.y - first.y).abs() - 1;
            let by = if boundary.is_some() { room.min(EVENT.width / 2) } else { -self.inset(from, *first) };
            *first = towards(*first, *second, by);
        }
        if let [.., before, last] = &mut points[..] {
            *last = towards(*last, *before, -self.inset(to, *last));
        }
        let waypoints = points.iter().map(|point| Tag::new("di:waypoint").with("x", point.x).with("y", point.y));
        self.parts.push(part("bpmndi:BPMNEdge", id).holding(waypoints));
    }

    /// How far a circle or a diamond is from this point on the square around it.
    fn inset(&self, node: usize, at: Point) -> i32 {
        let (frame, centre) = (self.scene.shapes[node], self.scene.shapes[node].centre());
        let (radius, aside) = (frame.width() / 2, (at.x - centre.x).abs().min((at.y - centre.y).abs()));
        match frame.width() {
            _ if aside > radius => 0,
            width if width == EVENT.width => radius - (radius * radius - aside * aside).isqrt(),
            width if width == GATEWAY.width => aside,
            _ => 0,
        }
    }

    pub fn finish(self, process: &str) -> Tag {
        let plane = part("bpmndi:BPMNPlane", process).holding(self.parts);
        Tag::new("bpmndi:BPMNDiagram").with("id", format!("{MADE_UP}diagram")).holding([plane])
    }
}

fn size(node: &Node) -> Size {
    match node.kind {
        Kind::Start(_) | Kind::End(_) | Kind::Wait(_) => EVENT,
        _ if node.kind.is_step() => Size { width: 120, height: 80 },
        _ => GATEWAY,
    }
}

/// Along a line that is level or upright.
fn towards(from: Point, to: Point, by: i32) -> Point {
    Point { x: from.x + (to.x - from.x).signum() * by, y: from.y + (to.y - from.y).signum() * by }
}

fn shape(id: &str, frame: Rect) -> Tag {
    let corner = Tag::new("dc:Bounds").with("x", frame.left).with("y", frame.top);
    part("bpmndi:BPMNShape", id).holding([corner.with("width", frame.width()).with("height", frame.height())])
}

fn part(tag: &'static str, id: &str) -> Tag {
    Tag::new(tag).with("id", format!("{MADE_UP}di_{id}")).with("bpmnElement", id)
}
