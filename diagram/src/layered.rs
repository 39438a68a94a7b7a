//! Lays out any graph in layers, for flows that are not nested.

use graphlay::{Direction, Effort, GraphBuilder, LayoutOptions};

use crate::geometry::{Rect, Size, along, length, point};
use crate::scene::{Arrangement, Link, Measured, Scene};

/// Room under a label for the plus.
const PLUS: i32 = 32;

pub(crate) fn lay_out(measured: &Measured) -> Option<Scene> {
    let theirs = |size: Size| graphlay::Size::new(size.width.into(), size.height.into());
    let ours = |at: graphlay::Point| point(at.x.round() as i32, at.y.round() as i32);
    let mut builder = GraphBuilder::new();
    let nodes: Vec<_> = measured.sizes.iter().map(|&size| builder.add_box(theirs(size))).collect();
    for (edge, label) in measured.labels.iter().enumerate() {
        let (source, target) = (nodes[measured.graph.source(edge)], nodes[measured.graph.target(edge)]);
        let label_size = label.map(|size| theirs(Size { height: size.height + PLUS, ..size }));
        builder.add_edge(graphlay::Edge { label_size, ..graphlay::Edge::new(source, target) });
    }
    let mut options = LayoutOptions::layered_default();
    (options.direction, options.effort) = (Direction::TopBottom, Effort::Fast);
    (options.spacing.layer_gap, options.spacing.node_gap, options.spacing.dummy_gap) = (64.0, 40.0, 28.0);
    let drawing = graphlay::layout(&builder.build(), &options).ok()?;

    let shapes = drawing.nodes.iter().zip(&measured.sizes).map(|(node, &size)| Rect::around(ours(node.center), size));
    let links = drawing.edges.iter().zip(&measured.labels).map(|(route, &size)| {
        let points: Vec<_> = route.points.iter().copied().map(ours).collect();
        let label = route.label_anchor.zip(size).map(|(at, size)| Rect::around(ours(at), size).moved(0, -PLUS / 2));
        let under = |label: Rect| point(label.centre().x, label.bottom + PLUS / 2);
        Link { plus: label.map_or_else(|| along(&points, length(&points) / 2), under), label, points }
    });
    Some(Scene::new(shapes.collect(), links.collect(), Arrangement::Layered))
}
