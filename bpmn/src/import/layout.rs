//! Positions from the file's diagram.

use std::collections::HashMap;

use baton_engine::flow::{Flow, Node, Point};
use baton_engine::phrase;
use baton_engine::text::Text;

use super::own;
use super::scope::is_node;
use crate::xml::Element;

/// Baton's cards are wider than BPMN's boxes, so a foreign diagram is stretched to keep them apart.
const STRETCH: (f64, f64) = (2.4, 1.4);

pub struct Layout<'a> {
    parts: HashMap<&'a str, Element<'a>>,
    scale: (f64, f64),
    /// It is Baton's own export, and no shape has been moved or added.
    pub is_untouched: bool,
    is_whole: bool,
}

impl<'a> Layout<'a> {
    pub fn new(root: Element<'a>, process: Element<'a>, is_own: bool) -> Self {
        let nodes = || process.children().filter(|child| is_node(*child) && child.tag() != "boundaryEvent");
        let first = nodes().next().map(Element::id);
        let mut planes = root.all("BPMNDiagram").flat_map(Element::children);
        let plane = planes.find(|plane| plane.children().any(|part| part.reference("bpmnElement") == first));
        let parts = plane
            .into_iter()
            .flat_map(Element::children)
            .filter_map(|part| Some((part.reference("bpmnElement")?, part)));
        let mut layout = Self {
            parts: parts.collect(),
            scale: if is_own { (1.0, 1.0) } else { STRETCH },
            is_untouched: false,
            is_whole: true,
        };
        layout.is_untouched = is_own && nodes().all(|node| own::exported_centre(node) == layout.centre(node.id()));
        layout
    }

    pub fn place(&mut self, element: Element, node: &mut Node) {
        if !self.is_untouched {
            node.position = self.centre(element.id());
            self.is_whole &= node.position.is_some();
        }
    }

    pub fn bends(&self, id: &str) -> Vec<Point> {
        let waypoints =
            self.parts.get(id).into_iter().flat_map(|line| line.all("waypoint")).filter(|_| !self.is_untouched);
        let mut points: Vec<_> =
            waypoints.skip(1).take(50).filter_map(|at| Some(self.point(number(at, "x")?, number(at, "y")?))).collect();
        points.pop();
        points
    }

    /// A diagram that lacks some nodes, as when a sub-process is drawn collapsed, gives way to Baton's own layout.
    pub fn finish(&self, flow: &mut Flow) -> Option<Text> {
        if self.is_whole {
            return None;
        }
        flow.nodes.iter_mut().for_each(|node| node.position = None);
        flow.edges.iter_mut().for_each(|edge| edge.bends.clear());
        (!self.parts.is_empty()).then(|| {
            phrase!(
                "The diagram does not show every node, so the flow is laid out anew.",
                "原图未包含全部节点，已重新自动布局。"
            )
        })
    }

    fn centre(&self, id: &str) -> Option<Point> {
        let bounds = self.parts.get(id)?.child("Bounds")?;
        let middle = |start, length| Some(number(bounds, start)? + number(bounds, length)? / 2.0);
        Some(self.point(middle("x", "width")?, middle("y", "height")?))
    }

    fn point(&self, x: f64, y: f64) -> Point {
        let scaled = |value: f64, by: f64| (value * by).clamp(-1e7, 1e7).round() as i32;
        Point { x: scaled(x, self.scale.0), y: scaled(y, self.scale.1) }
    }
}

fn number(element: Element, name: &str) -> Option<f64> {
    element.get(name)?.parse().ok()
}
