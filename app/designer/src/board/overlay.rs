//! What the designer draws over a flow: pluses, the selection with its handles, and the ghost of a drag.

use baton_canvas::{Glyph, line, words};
use baton_diagram::{Figure, Rect, text_width};
use baton_engine::flow::{EdgeIx, Flow, Kind, Node, Point};
use baton_kit::prelude::*;

use super::drag::{Drag, Dragging, Grip};
use crate::studio::{Errand, Selection, Studio, studio};

#[component]
pub fn Pluses(within: Memo<Option<Rect>>) -> AnyView {
    let studio = studio();
    let plus = move |edge: EdgeIx| {
        let own = Memo::new(move |_| {
            let flow = studio.flow.read();
            let source = flow.node(&flow.edges.get(edge)?.from).filter(|node| node.kind != Kind::Race {})?;
            Some((studio.scene.read().links.get(edge)?.plus, place_name(&flow, source, edge)?))
        });
        move || {
            own.get().map(|(at, place)| {
                view! {
                    <g class="plus" role="button" aria-label=t!("Add {place}", "添加：{place}") data-plus=edge transform=format!("translate({} {})", at.x, at.y)>
                        <circle class="reach" r="16" />
                        <circle r="9" />
                        <path d="M-4 0h8M0-4v8" />
                    </g>
                }
            })
        }
    };
    view! { <g class="pluses"><For each=move || studio.scene.read().links_within(within.get()) key=|edge| *edge children=plus /></g> }
        .into_any()
}

/// Where a link is, such as "after Manager".
pub fn place_name(flow: &Flow, source: &Node, edge: EdgeIx) -> Option<String> {
    let (words, link) = (words(flow), flow.edges.get(edge)?);
    let title = words.title(source);
    if !source.kind.is_gateway() {
        let outcome = link.on.map(|_| format!(" ({})", words.branch(link))).unwrap_or_default();
        return Some(t!("after {title}{outcome}", "“{title}”之后{outcome}"));
    }
    let siblings = |edges: &[baton_engine::flow::Edge]| edges.iter().filter(|other| other.from == link.from).count();
    let nth = siblings(&flow.edges[..=edge]);
    Some(match siblings(&flow.edges) {
        1 => t!("after the branches meet", "分支汇合之后"),
        _ => t!("to branch {nth} of {title}", "“{title}”的分支 {nth}"),
    })
}

#[component]
pub fn SelectionFrames() -> AnyView {
    let studio = studio();
    let frames = move || {
        let selection = studio.selection.get();
        let frames = studio.frames(&selection);
        let handles = match (&selection, &frames[..]) {
            (Selection::Link(edge), _) => link_handles(studio, *edge),
            (Selection::Nodes(ids), [frame]) => {
                studio.flow.read().node(&ids[0]).map(|node| node_handles(studio, node, *frame))
            }
            _ => None,
        };
        (frames.into_iter().map(|frame| outline(frame.grown(3), "selected")).collect_view(), handles)
    };
    view! { <g class="selection">{frames}</g> }.into_any()
}

fn link_handles(studio: Studio, edge: EdgeIx) -> Option<AnyView> {
    let points = studio.scene.read().links.get(edge)?.points.clone();
    let handle = |name, at: &Point| view! { <circle class="handle" data-handle=name cx=at.x cy=at.y r="6" /> };
    let handles = studio.is_by_hand().then(|| Some((handle("from", points.first()?), handle("to", points.last()?))));
    Some(view! { <path class="selected" d=line(&points) />{handles} }.into_any())
}

fn node_handles(studio: Studio, node: &Node, frame: Rect) -> AnyView {
    let splits =
        !node.kind.is_step() && frame.width() == Figure::Pill.size().width && !matches!(node.kind, Kind::End(_));
    let said = t!("+ Branch", "+ 分支");
    let (width, middle) = (text_width(&said, 12) + 20, frame.centre().y);
    let branch = splits.then(|| {
        view! {
            <g class="handle" data-handle="branch" role="button">
                <rect x=frame.left - 12 - width y=middle - 12 width=width height="24" rx="12" />
                <text x=frame.left - 12 - width / 2 y=middle + 4>{said}</text>
            </g>
        }
    });
    let connect = (studio.is_by_hand() && !matches!(node.kind, Kind::End(_))).then(|| {
        view! {
            <g class="handle" data-handle="connect" role="button" aria-label=t!("Drag to draw a link", "拖动以连线")>
                <circle cx=frame.right + 20 cy=middle r="11" />
                <use href=Glyph::Arrow.href() x=frame.right + 13 y=middle - 7 width="14" height="14" />
            </g>
        }
    });
    (branch, connect).into_any()
}

#[component]
pub fn Ghost(drag: Drag) -> AnyView {
    let studio = studio();
    let ghost = move |Dragging { grip, from, to, link, snap }| {
        let frames = match &grip {
            Grip::Box => vec![Rect::between(from, to)],
            Grip::Errand(Errand::Add(_)) => vec![Rect::around(to, Figure::Card.size())],
            Grip::Errand(Errand::Move(ids)) => {
                let frames = studio.frames(&Selection::Nodes(ids.clone()));
                frames.into_iter().map(|frame| frame.moved(to.x - from.x, to.y - from.y)).collect()
            }
            Grip::Errand(_) => Vec::new(),
        };
        let mut lines = if frames.is_empty() { line(&[from, to]) } else { String::new() };
        if let Some(snap) = snap {
            let seen = studio.viewport.seen();
            lines.extend(snap.in_column.then(|| format!("M{} {}V{}", snap.centre.x, seen.top, seen.bottom)));
            lines.extend(snap.in_row.then(|| format!("M{} {}H{}", seen.left, snap.centre.y, seen.right)));
        }
        let target = link.and_then(|edge| Some(studio.scene.read().links.get(edge)?.plus));
        view! {
            {frames.into_iter().map(|frame| outline(frame, "ghost")).collect_view()}
            <path class="guide" d=lines />
            {target.map(|at| view! { <circle class="drop-here" cx=at.x cy=at.y r="16" /> })}
        }
    };
    view! { <g class="dragging">{move || drag.shown.get().map(ghost)}</g> }.into_any()
}

fn outline(frame: Rect, class: &'static str) -> impl IntoView {
    let radius = if frame.height() < 48 { frame.height() / 2 } else { 10 };
    view! { <rect class=class x=frame.left y=frame.top width=frame.width() height=frame.height() rx=radius /> }
}
