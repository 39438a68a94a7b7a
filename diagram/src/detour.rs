//! Routes loops and outcome edges round the side of a nested flow.

use baton_engine::flow::{EdgeIx, Point};

use crate::geometry::{Rect, Size, length, point};
use crate::scene::{Link, Measured};

/// How far a lane keeps from what it passes.
const CLEARANCE: i32 = 28;

/// Fails if some edge finds cards in its way on both sides.
pub(crate) fn route(measured: &Measured, shapes: &[Rect], links: &mut [Link], detours: &[EdgeIx]) -> Option<()> {
    let ends = |edge: EdgeIx| (shapes[measured.graph.source(edge)], shapes[measured.graph.target(edge)]);
    let mut solid: Vec<Rect> = shapes.iter().copied().chain(links.iter().filter_map(|link| link.label)).collect();
    let mut lines: Vec<Rect> = links.iter().flat_map(|link| segments(&link.points)).collect();
    // Short ones first, so that longer ones go round them.
    let mut detours = detours.to_vec();
    detours.sort_by_key(|&edge| (ends(edge).0.top - ends(edge).1.top).abs());
    for edge in detours {
        let (source, target) = ends(edge);
        let crossings = |link: &Link| -> usize {
            segments(&link.points).map(|own| lines.iter().filter(|line| line.grown(1).overlaps(own)).count()).sum()
        };
        let link = [1, -1]
            .into_iter()
            .map(|side| round(source, target, side, measured.labels[edge], solid.iter().chain(&lines)))
            .filter(|link| segments(&link.points).chain(link.label).all(|own| !solid.iter().any(|it| it.overlaps(own))))
            .min_by_key(|link| (crossings(link), length(&link.points)))?;
        lines.extend(segments(&link.points).nth(1));
        solid.extend(link.label);
        links[edge] = link;
    }
    Some(())
}

/// Out of one side of `source`, along the nearest free lane, and into the same side of `target`.
fn round<'a>(
    source: Rect,
    target: Rect,
    side: i32,
    label: Option<Size>,
    taken: impl Iterator<Item = &'a Rect>,
) -> Link {
    // Distances are measured outwards, so that one piece of arithmetic serves both sides.
    let span = |shape: &Rect| if side > 0 { (shape.left, shape.right) } else { (-shape.right, -shape.left) };
    let off_centre = |shape: Rect| if shape.height() > 40 || source == target { shape.height() / 4 } else { 0 };
    let (leaves, enters) = (source.centre().y + off_centre(source), target.centre().y - off_centre(target));
    let (from, to) = (span(&source).1, span(&target).1);
    let strip = Rect::between(point(0, leaves), point(0, enters));
    let mut passed: Vec<_> = taken.filter(|it| it.is_level_with(strip)).map(span).collect();
    passed.sort_unstable();
    let nearest = (from + label.map_or(0, |size| size.width)).max(to) + CLEARANCE;
    let lane = passed.into_iter().fold(
        nearest,
        |lane, (near, far)| {
            if near - CLEARANCE < lane { lane.max(far + CLEARANCE) } else { lane }
        },
    );
    let at = |outwards: i32, y: i32| point(outwards * side, y);
    Link {
        points: vec![at(from, leaves), at(lane, leaves), at(lane, enters), at(to, enters)],
        label: label.map(|size| Rect::around(at(from + CLEARANCE / 2 + size.width / 2, leaves), size)),
        plus: at(lane, (leaves + enters) / 2),
    }
}

fn segments(line: &[Point]) -> impl Iterator<Item = Rect> {
    line.windows(2).map(|pair| Rect::between(pair[0], pair[1]))
}
