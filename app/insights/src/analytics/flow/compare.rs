//! Two versions side by side.

use baton_api::insights::FlowReport;
use baton_kit::prelude::*;

use super::heat::{HeatMap, HeatTabs};
use super::{Side, all_tiles, version_name};
use crate::analytics::frame::{sample_note, table};
use crate::analytics::tiles::Tile;

#[component]
pub(super) fn Comparison(side: Side) -> AnyView {
    let sides = [side, Side::load(side.scope, "against")];
    let figures = sides[0].report.view(move |one| sides[1].report.view(move |other| figures(sides, [&one, &other])));
    let heat_map = |side: Side| {
        view! {
            <section class="stack tight">
                <h3>{move || name(side)}</h3>
                {side.view(move |report, flow| view! { <HeatMap side flow steps=report.steps /> }.into_any())}
            </section>
        }
    };
    view! {
        {figures}
        <h2>{t!("Heat map", "热力图")}</h2>
        <HeatTabs />
        <div class="grid-2">{sides.map(heat_map)}</div>
    }
    .into_any()
}

fn figures(sides: [Side; 2], reports: [&FlowReport; 2]) -> AnyView {
    let tiles = reports.map(all_tiles);
    let mut labels: Vec<_> = tiles[0].iter().map(|tile| &tile.label).collect();
    labels.extend(
        tiles[1].iter().map(|tile| &tile.label).filter(|label| tiles[0].iter().all(|tile| tile.label != **label)),
    );
    let row = |label: &String| {
        let cells =
            sides.iter().zip(&tiles).map(|(side, tiles)| cell(*side, tiles.iter().find(|tile| tile.label == *label)));
        view! { <tr><th scope="row">{label.clone()}</th>{cells.collect_view()}</tr> }
    };
    let columns = [t!("Figure", "指标")].into_iter().chain(sides.map(name)).collect();
    (
        sample_note(reports[0].sample),
        table(t!("Comparison", "对比"), columns, labels.into_iter().map(row).collect_view()),
    )
        .into_any()
}

fn cell(side: Side, tile: Option<&Tile>) -> AnyView {
    let figure = tile.map(|Tile { value, note, that, .. }| {
        let value = match that {
            Some(that) => view! { <a href=side.behind(that, "")>{value.clone()}</a> }.into_any(),
            None => value.clone().into_any(),
        };
        view! { <strong>{value}</strong><div class="muted small">{note.clone()}</div> }
    });
    view! { <td class="number">{figure}</td> }.into_any()
}

fn name(side: Side) -> String {
    side.version.get().parse().map_or_else(|_| t!("All versions", "全部版本"), version_name)
}
