//! Draws a column chart. Each column is a link, which reads out its figures.

use baton_api::insights::words::grouped;
use baton_kit::prelude::*;
use leptos::ev::MouseEvent;

use super::scene::{self, HEIGHT, Scene};

/// The part of its slot that a column fills, and the most of the chart's width, in percent.
const FILLED: f64 = 0.68;
const WIDEST: f64 = 12.0;

pub struct Chart {
    pub title: String,
    /// A CSS class and a name for each. A single series needs no legend.
    pub series: Vec<(&'static str, String)>,
    pub columns: Vec<Column>,
}

pub struct Column {
    /// Under the axis.
    pub label: String,
    /// In full.
    pub name: String,
    pub values: Vec<u64>,
    pub href: String,
}

impl Chart {
    pub fn draw(self) -> AnyView {
        let scene = Scene::of(&self.columns.iter().map(|column| column.values.clone()).collect::<Vec<_>>());
        let line = |&(value, y): &(u64, f64)| {
            view! {
                <g aria-hidden="true">
                    <line x1="0" x2="100%" y1=y y2=y />
                    <text class="value" x="-8" y=y + 4.0>{short(value)}</text>
                </g>
            }
        };
        let columns =
            self.columns.into_iter().zip(&scene.columns).map(|(column, place)| draw(column, place, &self.series));
        let key = |(class, name): &(&'static str, String)| view! { <li><span class=*class></span>{name.clone()}</li> };
        let legend = (self.series.len() > 1)
            .then(|| view! { <ul class="legend">{self.series.iter().map(key).collect_view()}</ul> });
        view! {
            <figure class="card chart">
                <figcaption><h2 class="section-title">{self.title.clone()}</h2>{legend}</figcaption>
                <svg height=HEIGHT + 24.0 role="group" aria-label=self.title>
                    {scene.grid.iter().map(line).collect_view()}
                    {columns.collect_view()}
                </svg>
            </figure>
        }
        .into_any()
    }
}

fn draw(
    Column { label, name, values, href }: Column,
    place: &scene::Column,
    series: &[(&'static str, String)],
) -> AnyView {
    let percent = |value: f64| format!("{value:.3}%");
    let (middle, width) = (place.left + place.width / 2.0, (place.width * FILLED).min(WIDEST));
    let present = || series.iter().zip(&values).zip(&place.parts).filter(|((_, value), _)| **value > 0);
    let figures: Vec<_> = present().map(|(((_, name), value), _)| format!("{name} {}", grouped(value))).collect();
    let parts = present().map(|(((class, _), _), &(top, height))| {
        view! { <rect class=*class x=percent(middle - width / 2.0) y=top width=percent(width) height=height.max(1.0) rx="2" /> }
    });
    let target = href.clone();
    // The router only takes over the links of HTML.
    let follow = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            go(&target);
        }
    };
    let link = (!figures.is_empty()).then(|| {
        let spoken = t!("{name}: {}", "{name}：{}", listed(figures));
        view! {
            <g>
                <a href=href aria-label=spoken.clone() on:click=follow>
                    {leptos::svg::title().child(spoken.clone())}
                    <rect class="slot" x=percent(place.left) y="0" width=percent(place.width) height=HEIGHT rx="4" />
                    {parts.collect_view()}
                </a>
            </g>
        }
    });
    let label = place
        .labelled
        .then(|| view! { <text class="label" x=percent(middle) y=HEIGHT + 18.0 aria-hidden="true">{label}</text> });
    (link, label).into_any()
}

/// The grid's values are round, so this loses nothing.
fn short(value: u64) -> String {
    match value {
        1_000_000.. => format!("{}M", value as f64 / 1e6),
        10_000.. => format!("{}k", value as f64 / 1e3),
        _ => value.to_string(),
    }
}
