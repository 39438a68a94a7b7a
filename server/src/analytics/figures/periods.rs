//! Figures are kept by day, by week and by month, so that any period is a few dozen rows.

use baton_api::insights::Days;
use baton_engine::ids::Username;
use jiff::ToSpan;
use jiff::civil::{Date, date};
use jiff::tz::TimeZone;

use crate::snapshot::Snapshot;

/// Its number is in the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Span {
    Day = 0,
    Week = 1,
    Month = 2,
}

/// One day, one week from a Monday, or one month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block {
    pub span: Span,
    pub first: Date,
}

impl Span {
    pub const ALL: [Self; 3] = [Self::Month, Self::Week, Self::Day];

    pub fn around(self, day: Date) -> Block {
        let first = match self {
            Self::Day => day,
            Self::Week => day.saturating_sub(day.weekday().to_monday_zero_offset().days()),
            Self::Month => day.first_of_month(),
        };
        Block { span: self, first }
    }
}

impl Block {
    pub fn days(self) -> Days {
        let to = match self.span {
            Span::Day => self.first,
            Span::Week => self.first.saturating_add(6.days()),
            Span::Month => self.first.last_of_month(),
        };
        Days { from: self.first, to }
    }

    /// The span, and the days from 1970 to its first.
    pub fn stored(self) -> (i32, i32) {
        (self.span as i32, (self.first - date(1970, 1, 1)).get_days())
    }
}

/// The columns of a chart over the days.
pub fn columns(days: Days) -> Vec<Days> {
    let span = match (days.to - days.from).get_days() {
        ..35 => Span::Day,
        35..190 => Span::Week,
        _ => Span::Month,
    };
    split(days, |from| Days { from, to: span.around(from).days().to.min(days.to) }, |column| column.to)
}

/// Few blocks that make up exactly these days, in order. None crosses the end of a chart's column.
pub fn blocks(days: Days) -> Vec<Block> {
    let cover = |column: Days| {
        let fits = |block: &Block, from| block.first == from && block.days().to <= column.to;
        let largest = |from| Span::ALL.map(|span| span.around(from)).into_iter().find(|block| fits(block, from));
        split(column, |from| largest(from).unwrap_or(Span::Day.around(from)), |block| block.days().to)
    };
    columns(days).into_iter().flat_map(cover).collect()
}

fn split<T>(days: Days, part_from: impl Fn(Date) -> T, last_day: impl Fn(&T) -> Date) -> Vec<T> {
    let next = |part: &T| last_day(part).tomorrow().ok().filter(|from| *from <= days.to).map(&part_from);
    std::iter::successors(Some(part_from(days.from)), next).collect()
}

/// Days begin and end by the calendar that is for everyone.
pub fn company_zone(snapshot: &Snapshot) -> TimeZone {
    snapshot.reference.calendar(&snapshot.directory, &Username::default()).time_zone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_cover_each_day_once() {
        for (start, length) in (0..40).flat_map(|start| [0, 6, 34, 35, 89, 189, 190, 364].map(|it| (start, it))) {
            let from = date(2027, 12, 10) + start.days();
            let days = Days { from, to: from + length.days() };
            let each_day = |days: Days| days.from.series(1.day()).take_while(move |day| *day <= days.to);
            let blocks = blocks(days);
            assert!(blocks.iter().flat_map(|block| each_day(block.days())).eq(each_day(days)), "{days:?}");
            assert!(blocks.len() <= 45, "{days:?} has {} blocks", blocks.len());
        }
    }
}
