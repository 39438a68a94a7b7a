//! Arranging a flow by hand.

use baton_diagram::{Rect, Scene};
use baton_engine::flow::{EdgeIx, Flow, Kind, Node, Point};
use baton_engine::ids::NodeId;

use crate::{Addition, Edit, Refusal};

pub const GRID: i32 = 8;

/// Where a dragged node comes to rest: in line with another if one is near, and otherwise on the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Snap {
    pub centre: Point,
    /// Whether it is in a column with another node, and in a row with one.
    pub in_column: bool,
    pub in_row: bool,
}

impl Snap {
    pub fn near(centre: Point, others: impl Iterator<Item = Rect> + Clone) -> Self {
        let line = |of: fn(Point) -> i32| {
            let lines = others.clone().map(|other| of(other.centre()));
            lines.filter(|line| (line - of(centre)).abs() <= GRID).min_by_key(|line| (line - of(centre)).abs())
        };
        let on_grid = |place: i32| (place + GRID / 2).div_euclid(GRID) * GRID;
        let (column, row) = (line(|at| at.x), line(|at| at.y));
        let centre = Point { x: column.unwrap_or(on_grid(centre.x)), y: row.unwrap_or(on_grid(centre.y)) };
        Self { centre, in_column: column.is_some(), in_row: row.is_some() }
    }
}

impl Edit {
    /// Fixes every node where it is now, so that it can be moved freely.
    pub fn arrange_by_hand(&mut self) {
        Scene::of(&self.flow).pin(&mut self.flow);
    }

    /// Leaves the layout to the designer again.
    pub fn tidy_up(&mut self) {
        self.flow.nodes.iter_mut().for_each(|node| node.position = None);
        self.flow.edges.iter_mut().for_each(|edge| edge.bends.clear());
    }

    pub fn nudge(&mut self, ids: &[NodeId], by: Point) {
        self.arrange_by_hand();
        let shift = |at: &mut Point| *at = Point { x: at.x.saturating_add(by.x), y: at.y.saturating_add(by.y) };
        self.flow
            .nodes
            .iter_mut()
            .filter(|node| ids.contains(&node.id))
            .flat_map(|it| &mut it.position)
            .for_each(shift);
        for edge in &mut self.flow.edges {
            match (ids.contains(&edge.from), ids.contains(&edge.to)) {
                (true, true) => edge.bends.iter_mut().for_each(shift),
                (false, false) => {}
                _ => edge.bends.clear(),
            }
        }
    }

    /// Adds a node with no links yet.
    pub fn place(&mut self, addition: Addition, at: Point) -> Result<NodeId, Refusal> {
        self.arrange_by_hand();
        let id = self.add_named(addition.kind());
        self.node(&id)?.position = Some(at);
        Ok(id)
    }

    /// In a flow arranged by hand, lays out the nodes that `add` leaves without a place on `edge`, and
    /// moves what is below them down.
    pub(crate) fn making_room<T>(
        &mut self,
        edge: EdgeIx,
        add: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        if !self.is_by_hand() {
            return add(self);
        }
        self.arrange_by_hand();
        let at = Scene::of(&self.flow).links[edge].plus;
        let added = add(self)?;
        let mut part = Flow::default();
        part.nodes.extend(self.flow.nodes.iter().filter(|node| node.position.is_none()).cloned());
        let is_inside = |id: &NodeId| part.node(id).is_some();
        part.edges = self.flow.edges.iter().filter(|it| is_inside(&it.from) && is_inside(&it.to)).cloned().collect();
        // A start above the new nodes lets them be read as a nested flow, and marks where they hang from.
        let mut hook = self.flow.edges[edge].clone();
        (hook.when, hook.on, hook.label) = Default::default();
        part.nodes.push(Node::new(hook.from.clone(), Kind::Start(Default::default())));
        part.edges.push(hook);
        let scene = Scene::of(&part);
        let hook = scene.links[part.edges.len() - 1].plus;
        let height = scene.bounds.bottom - hook.y + 3 * GRID;
        let places = self.flow.nodes.iter_mut().flat_map(|node| &mut node.position);
        let places = places.chain(self.flow.edges.iter_mut().flat_map(|edge| &mut edge.bends));
        places.filter(|place| place.y > at.y).for_each(|place| place.y = place.y.saturating_add(height));
        for (node, shape) in self.flow.nodes.iter_mut().filter(|node| node.position.is_none()).zip(scene.shapes) {
            node.position = Some(shape.moved(at.x - hook.x, at.y - hook.y).centre());
        }
        Ok(added)
    }

    /// In a flow arranged by hand, puts new nodes to the right of everything, a little below `node`.
    pub(crate) fn place_beside(&mut self, node: &NodeId) {
        let Some(mut at) = self.flow.node(node).and_then(|node| node.position) else { return };
        at.y = at.y.saturating_add(96);
        at.x = self.flow.nodes.iter().filter_map(|node| Some(node.position?.x)).fold(at.x, i32::max);
        for node in self.flow.nodes.iter_mut().filter(|node| node.position.is_none()) {
            at.x = at.x.saturating_add(256);
            node.position = Some(at);
        }
    }
}
