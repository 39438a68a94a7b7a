//! Lays a nested flow out by recursion: each row on an axis of its own, branches packed side by side.

use baton_engine::flow::{EdgeIx, NodeIx};

use crate::detour;
use crate::geometry::{Rect, point};
use crate::outline::{Branch, Item, Next, Outline};
use crate::scene::{Arrangement, Link, Measured, Scene};

/// The length of a link between two steps, with its plus in the middle.
const LINK: i32 = 48;
/// The run before branches part, and after they meet.
const STEM: i32 = 20;
/// The room between branches.
const GUTTER: i32 = 32;
/// Half the width of a branch with nothing in it.
const LANE: i32 = 40;

/// Fails if a loop cannot get round the side without crossing a card.
pub(crate) fn lay_out(measured: &Measured, outline: &Outline) -> Option<Scene> {
    let shapes = vec![Rect::default(); measured.sizes.len()];
    let mut layout = Layout { measured, shapes, links: vec![Link::default(); measured.labels.len()] };
    layout.row(&mut Column::default(), &outline.items);
    let Layout { shapes, mut links, .. } = layout;
    detour::route(measured, &shapes, &mut links, &outline.detours)?;
    Some(Scene::new(shapes, links, Arrangement::Nested))
}

struct Layout<'a> {
    measured: &'a Measured<'a>,
    shapes: Vec<Rect>,
    links: Vec<Link>,
}

/// What has been laid out around the axis `x = 0`, down to `bottom`.
#[derive(Default)]
struct Column {
    nodes: Vec<NodeIx>,
    edges: Vec<EdgeIx>,
    /// The room that it takes, which a neighbour must keep clear of.
    room: Vec<Rect>,
    /// Links that run on along the axis, to whatever comes next.
    open: Vec<EdgeIx>,
    bottom: i32,
}

impl Layout<'_> {
    fn row(&mut self, column: &mut Column, items: &[Item]) {
        for item in items {
            let size = self.measured.sizes[item.node];
            let shape = Rect::around(point(0, column.bottom + size.height / 2), size);
            for edge in column.open.drain(..) {
                self.links[edge].points.push(point(0, shape.top));
            }
            self.shapes[item.node] = shape;
            column.nodes.push(item.node);
            column.take(shape);
            match &item.next {
                Next::Nothing => {}
                Next::Edge(edge) => self.begin(column, *edge, 0),
                Next::Branches(branches) => self.block(column, shape, branches),
            }
        }
    }

    /// Starts a link down the axis, past its label and its plus.
    fn begin(&mut self, column: &mut Column, edge: EdgeIx, label_room: i32) {
        let (top, label) = (column.bottom, self.measured.labels[edge]);
        let label_room = label.map_or(0, |size| size.height).max(label_room);
        let label = label.map(|size| Rect::around(point(0, top + STEM + label_room / 2), size));
        let below = if label_room > 0 { top + STEM + label_room } else { top };
        self.links[edge] = Link { points: vec![point(0, top)], label, plus: point(0, below + LINK / 2 - 2) };
        let lane = Rect { left: -LANE, top, right: LANE, bottom: below + LINK };
        column.take(label.map_or(lane, |label| label.union(lane)));
        column.edges.push(edge);
        column.open.push(edge);
    }

    fn block(&mut self, column: &mut Column, split: Rect, branches: &[Branch]) {
        let is_outcome = |branch: &Branch| self.measured.flow.edges[branch.edge].on.is_some();
        let from_step = branches.iter().any(is_outcome) && !is_outcome(&branches[0]);
        let label_heights = branches.iter().filter_map(|branch| Some(self.measured.labels[branch.edge]?.height));
        let label_room = if from_step { 0 } else { label_heights.max().unwrap_or(0) };
        let mut parts = Vec::new();
        for (nth, branch) in branches.iter().enumerate() {
            let top = match nth {
                _ if !from_step => split.bottom + STEM,
                0 => split.bottom,
                _ => split.centre().y,
            };
            let mut part = Column { bottom: top, ..Column::default() };
            self.begin(&mut part, branch.edge, label_room);
            self.row(&mut part, &branch.items);
            parts.push(part);
        }
        let bottom = parts.iter().map(|part| part.bottom).max().unwrap_or(split.bottom);
        for part in parts.iter_mut().filter(|part| !part.open.is_empty()) {
            part.take(Rect { left: -LANE, top: part.bottom - 1, right: LANE, bottom });
        }

        let offsets = pack(&parts, from_step.then_some(split));
        let running: Vec<_> = (0..parts.len()).filter(|&nth| !parts[nth].open.is_empty()).collect();
        let axis = match running[..] {
            _ if from_step => 0,
            [only] => offsets[only],
            _ => (offsets[(parts.len() - 1) / 2] + offsets[parts.len() / 2]) / 2,
        };
        for ((part, branch), x) in parts.into_iter().zip(branches).zip(offsets.iter().map(|offset| offset - axis)) {
            let part = self.moved(part, x);
            let points = &mut self.links[branch.edge].points;
            let parting = points[0];
            let stem = match x {
                1.. if from_step => vec![point(split.right, parting.y)],
                _ => vec![point(0, split.bottom), point(0, parting.y)],
            };
            column.room.push(Rect::between(stem[0], parting).grown(4));
            points.splice(0..0, stem);
            for &edge in &part.open {
                self.links[edge].points.extend([point(x, bottom), point(0, bottom)]);
                column.room.push(Rect::between(point(x, bottom), point(0, bottom)).grown(4));
            }
            column.nodes.extend(part.nodes);
            column.edges.extend(part.edges);
            column.room.extend(part.room);
            column.open.extend(part.open);
        }
        column.bottom = bottom;
        if running.len() > 1 || running.iter().any(|&nth| offsets[nth] != axis) {
            column.take(Rect { left: -LANE, top: bottom, right: LANE, bottom: bottom + STEM });
        }
    }

    fn moved(&mut self, mut part: Column, x: i32) -> Column {
        part.room.iter_mut().for_each(|room| *room = room.moved(x, 0));
        part.nodes.iter().for_each(|&node| self.shapes[node] = self.shapes[node].moved(x, 0));
        for &edge in &part.edges {
            let link = &mut self.links[edge];
            link.points.iter_mut().chain([&mut link.plus]).for_each(|at| at.x += x);
            link.label = link.label.map(|label| label.moved(x, 0));
        }
        part
    }
}

impl Column {
    fn take(&mut self, room: Rect) {
        self.bottom = room.bottom;
        self.room.push(room);
    }
}

/// Gives each branch the leftmost axis at which it is clear of those before it, and of the step `beside`.
fn pack(parts: &[Column], beside: Option<Rect>) -> Vec<i32> {
    let (mut offsets, mut taken) = (Vec::new(), Vec::from_iter(beside));
    for part in parts {
        let pushes = part.room.iter().flat_map(|own| {
            let level = taken.iter().filter(|other| other.is_level_with(own.grown(STEM / 2)));
            level.map(|other| other.right + GUTTER - own.left)
        });
        let offset = if offsets.is_empty() { 0 } else { pushes.max().unwrap_or(0) };
        taken.extend(part.room.iter().map(|room| room.moved(offset, 0)));
        offsets.push(offset);
    }
    offsets
}
