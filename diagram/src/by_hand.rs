//! Draws a flow where its designer put it.

use baton_engine::flow::Point;

use crate::geometry::{Rect, along, corners, length, point};
use crate::scene::{Arrangement, Link, Measured, Scene};

/// The least run before a link turns.
const STEM: i32 = 20;
/// No place is further from the origin, so that sums of places cannot overflow.
const FURTHEST: i32 = 10_000_000;

pub(crate) fn lay_out(measured: &Measured) -> Scene {
    let Measured { flow, graph, sizes, labels } = measured;
    let near = |at: Point| point(at.x.clamp(-FURTHEST, FURTHEST), at.y.clamp(-FURTHEST, FURTHEST));
    let placed = flow.nodes.iter().filter_map(|node| node.position.map(near));
    let mut spare = placed.max_by_key(|at| at.y).unwrap_or_default();
    let shapes = flow.nodes.iter().zip(sizes).map(|(node, &size)| {
        spare.y += if node.position.is_none() { 128 } else { 0 };
        Rect::around(node.position.map_or(spare, near), size)
    });
    let shapes: Vec<_> = shapes.collect();
    let links = flow.edges.iter().enumerate().map(|(ix, edge)| {
        let (source, target) = (shapes[graph.source(ix)], shapes[graph.target(ix)]);
        let parts = graph.outgoing(graph.source(ix)).len() > 1;
        let bends: Vec<_> = edge.bends.iter().copied().map(near).collect();
        let points = corners(&match bends[..] {
            [] => elbow(source, target, parts),
            [first, .., last] | [first @ last] => {
                let (leaving, mut entering) = (towards(source, first), towards(target, last));
                entering.reverse();
                [&leaving[..], &bends, &entering].concat()
            }
        });
        // The longest run has the most room, and is the least likely to be shared with another link.
        let downwards = points.windows(2).filter(|run| parts && run[0].x == run[1].x && length(run) > 64);
        let run = downwards.max_by_key(|run| length(run)).or_else(|| points.windows(2).max_by_key(|run| length(run)));
        let run = run.unwrap_or(&points);
        let room = labels[ix].map_or(0, |size| if run[0].x == run[run.len() - 1].x { size.height } else { size.width });
        let middle = length(run) / 2;
        let label = labels[ix].map(|size| Rect::around(along(run, (middle - 14).max(0)), size));
        Link { plus: along(run, middle + room / 2), label, points }
    });
    let links = links.collect();
    Scene::new(shapes, links, Arrangement::ByHand)
}

/// From a shape's border at right angles, up to where the line can go straight on to `bend`.
fn towards(shape: Rect, bend: Point) -> [Point; 2] {
    let centre = shape.centre();
    let (side, end) = (bend.x.clamp(shape.left, shape.right), bend.y.clamp(shape.top, shape.bottom));
    if side == bend.x || end == bend.y {
        [point(side, end), bend]
    } else {
        [point(centre.x, end), point(centre.x, bend.y)]
    }
}

/// A link with no bends of its own. Branches part early and meet late.
fn elbow(source: Rect, target: Rect, parts: bool) -> Vec<Point> {
    let (from, to) = (source.centre(), target.centre());
    let across = |out: i32, turn: i32, back: i32| {
        vec![point(out, from.y), point(turn, from.y), point(turn, to.y), point(back, to.y)]
    };
    if target.top - source.bottom >= STEM {
        let stem = STEM.min((target.top - source.bottom) / 2);
        let turn = if parts { source.bottom + stem } else { target.top - stem };
        vec![point(from.x, source.bottom), point(from.x, turn), point(to.x, turn), point(to.x, target.top)]
    } else if target.left - source.right >= STEM {
        across(source.right, (source.right + target.left) / 2, target.left)
    } else if source.left - target.right >= STEM {
        across(source.left, (source.left + target.right) / 2, target.right)
    } else {
        let mut round = across(source.right, source.right.max(target.right) + 4 * STEM, target.right);
        if from.y == to.y {
            round.iter_mut().zip([8, 8, -8, -8]).for_each(|(at, aside)| at.y += aside);
        }
        round
    }
}
