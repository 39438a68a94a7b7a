//! The pages that are made from the figures.

pub mod backlog;
mod findings;
pub mod finish;
pub mod flow;
pub mod overview;
pub mod workload;

use baton_api::insights::{Days, Volume};

use super::figures::store::Cell;
use super::figures::{CaseSums, Figures, Sum, periods};

fn total(rows: &[(Cell, Figures)]) -> Figures {
    let mut total = Figures::default();
    rows.iter().for_each(|(_, figures)| total.add(figures));
    total
}

fn volume(days: Days, rows: &[(Cell, Figures)]) -> Vec<Volume> {
    let columns = periods::columns(days);
    let mut sums = vec![CaseSums::default(); columns.len()];
    for (cell, figures) in rows {
        sums[columns.partition_point(|column| column.to < cell.block.first)].add(&figures.cases);
    }
    columns.into_iter().zip(sums).map(|(days, sums)| Volume { days, outcomes: sums.outcomes() }).collect()
}
