//! The cards and links of a scene. Each is redrawn only when what it shows has changed.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use baton_diagram::{Figure, Rect, Scene, text_width};
use baton_engine::flow::{EdgeIx, Flow, Point};
use baton_engine::ids::NodeId;
use baton_kit::prelude::*;
use leptos::wasm_bindgen::JsCast;
use leptos::web_sys::{Element, Event};

use crate::faces::{self, CardFace, LabelFace, LinkFace};
use crate::look::Glyphs;
use crate::{Glyph, Mark, Marks, State};

#[component]
pub fn Drawing(
    flow: Signal<Arc<Flow>>,
    scene: Signal<Arc<Scene>>,
    marks: Signal<Marks>,
    /// Draws only what reaches into this part of the scene.
    #[prop(optional, into)]
    within: Signal<Option<Rect>>,
) -> impl IntoView {
    let link = move |edge: EdgeIx| {
        let face = Memo::new(move |_| {
            faces::link(&flow.read(), &scene.read(), edge).map(|it| (it, marks.read().edges.contains(&edge)))
        });
        move || face.get().map(|(face, is_taken)| link(edge, face, is_taken))
    };
    let places = Memo::new(move |_| {
        flow.read().nodes.iter().enumerate().map(|(ix, node)| (node.id.clone(), ix)).collect::<HashMap<_, _>>()
    });
    let card = move |id: NodeId| {
        let place = Memo::new(move |_| places.read().get(&id).copied());
        let corner =
            move || scene.read().shapes.get(place.get()?).map(|it| format!("translate({} {})", it.left, it.top));
        let face = Memo::new(move |_| {
            let face = faces::card(&flow.read(), &scene.read(), place.get()?)?;
            Some((marks.read().nodes.get(&face.id).cloned(), face))
        });
        view! { <g transform=corner>{move || face.get().map(|(mark, face)| card(face, mark))}</g> }
    };
    let ids = move || {
        let (flow, scene, within) = (flow.read(), scene.read(), within.get());
        let nodes =
            flow.nodes.iter().zip(&scene.shapes).filter(|(_, shape)| within.is_none_or(|it| it.overlaps(**shape)));
        nodes.map(|(node, _)| node.id.clone()).collect::<Vec<_>>()
    };
    view! {
        <g class="drawing">
            <Glyphs />
            <g><For each=move || scene.read().links_within(within.get()) key=|edge| *edge children=link /></g>
            <g><For each=ids key=NodeId::clone children=card /></g>
        </g>
    }
}

fn card(face: CardFace, mark: Option<Mark>) -> impl IntoView {
    let CardFace { id, figure, size, look, locked, title, lines, spoken } = face;
    let state = mark.as_ref().map(|mark| mark.state);
    let status = mark.iter().flat_map(|mark| [mark.state.name(), mark.caption.clone()]).filter(|it| !it.is_empty());
    let spoken = [spoken].into_iter().chain(status).collect::<Vec<_>>().join(" · ");
    let (radius, icon, text) = match figure {
        Figure::Card => (8, (12, 7), (34, 20)),
        Figure::Pill => {
            let left = (size.width - 22 - text_width(&title, 13)) / 2;
            (16, (left, 8), (left + 22, 21))
        }
        Figure::Dot => (12, (4, 4), (0, 0)),
    };
    let heat = match state {
        Some(State::Heat(heat)) => Some(0.04 + 0.4 * heat.clamp(0.0, 1.0)),
        _ => None,
    };
    let line = |(line, y)| view! { <text class="detail" x="12" y=y>{line}</text> };
    view! {
        <g class=format!("node {} {}", look.hue, state.map_or("", State::class)) data-node=id.to_string() role="img">
            {leptos::svg::title().child(spoken)}
            <rect class="body" width=size.width height=size.height rx=radius />
            {(figure == Figure::Card).then(|| view! { <path class="band" d=format!("M1 30V8a7 7 0 0 1 7-7H{}a7 7 0 0 1 7 7V30z", size.width - 8) /> })}
            {heat.map(|heat| view! { <rect class="glow" width=size.width height=size.height rx=radius opacity=heat /> })}
            {glyph(look.glyph, "glyph", icon, 16)}
            {(figure != Figure::Dot).then(|| view! { <text class="name" x=text.0 y=text.1>{title}</text> })}
            {lines.into_iter().zip([46, 61]).map(line).collect_view()}
            {locked.then(|| glyph(Glyph::Lock, "glyph lock", (size.width - 26, 8), 13))}
            {mark.filter(|it| figure != Figure::Dot || it.state != State::Taken).map(|it| badge(it, size.width, size.height))}
        </g>
    }
}

fn badge(mark: Mark, right: i32, bottom: i32) -> impl IntoView {
    let caption = baton_diagram::fit(&mark.caption, 180, 11, 1).concat();
    let width = text_width(&caption, 11) + 14;
    let corner = mark.state.glyph().map(|it| {
        view! { <circle class="spot" cx=right - 3 cy="3" r="9" /> {glyph(it, "glyph on-spot", (right - 9, -3), 12)} }
    });
    let foot = (!caption.is_empty()).then(|| {
        view! {
            <rect class="tag" x=right - 8 - width y=bottom - 7 width=width height="18" rx="9" />
            <text class="on-tag" x=right - 8 - width / 2 y=bottom + 6>{caption}</text>
        }
    });
    (corner, foot)
}

fn glyph(glyph: Glyph, class: &'static str, (x, y): (i32, i32), size: i32) -> impl IntoView {
    view! { <use class=class href=glyph.href() x=x y=y width=size height=size /> }
}

fn link(edge: EdgeIx, face: LinkFace, is_taken: bool) -> impl IntoView {
    let label = face.label.map(|LabelFace { frame, lines, spoken, is_blank }| {
        let centre = frame.centre();
        let width = lines.iter().map(|line| text_width(line, 12) + 24).max().unwrap_or(0).min(frame.width());
        let height = 8 + 16 * lines.len() as i32;
        let top = centre.y - height / 2;
        let line = |(line, nth): (String, i32)| view! { <text x=centre.x y=top + 16 * nth>{line}</text> };
        view! {
            <g class="branch-label" class:blank=is_blank role="img">
                {leptos::svg::title().child(spoken)}
                <rect x=centre.x - width / 2 y=top width=width height=height rx="6" />
                {lines.into_iter().zip(1..).map(line).collect_view()}
            </g>
        }
    });
    view! {
        <g class="link" class:outcome=face.is_outcome class:taken=is_taken data-edge=edge>
            <path d=line(&face.points) />
            {label}
        </g>
    }
}

/// An SVG path along the points, with round corners and an arrowhead.
pub fn line(points: &[Point]) -> String {
    let [first, .., last] = points else { return String::new() };
    let towards = |from: Point, to: Point, most: f32| {
        let (x, y) = ((to.x - from.x) as f32, (to.y - from.y) as f32);
        let share = (most / x.hypot(y)).min(0.5);
        (x * share, y * share)
    };
    let mut path = format!("M{} {}", first.x, first.y);
    for turn in points.windows(3) {
        let (before, after, Point { x, y }) = (towards(turn[1], turn[0], 8.0), towards(turn[1], turn[2], 8.0), turn[1]);
        let _ = write!(
            path,
            "L{} {}Q{x} {y} {} {}",
            x + before.0 as i32,
            y + before.1 as i32,
            x + after.0 as i32,
            y + after.1 as i32
        );
    }
    let (x, y) = towards(*last, points[points.len() - 2], 5.0);
    let (one, other) = (((x - y * 0.8) as i32, (y + x * 0.8) as i32), ((x + y * 0.8) as i32, (y - x * 0.8) as i32));
    format!("{path}L{0} {1}l{2} {3}M{0} {1}l{4} {5}", last.x, last.y, one.0, one.1, other.0, other.1)
}

/// The part of a drawing that an event happened on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Node(NodeId),
    Link(EdgeIx),
}

impl Target {
    pub fn of(event: &Event) -> Option<Self> {
        let part = event.target()?.dyn_into::<Element>().ok()?.closest("[data-node], [data-edge]").ok()??;
        let node = part.get_attribute("data-node").map(|id| Self::Node(id.into()));
        node.or_else(|| Some(Self::Link(part.get_attribute("data-edge")?.parse().ok()?)))
    }
}
