//! A place in a list, which stays right while rows come and go.

use baton_api::worklists::Sort;
use baton_engine::say;

use crate::http::{Error, Result, language};

/// A stretch of a sorted list that one index gives in order.
pub struct Stretch {
    /// Worded as the partial index is, or the database would not use it.
    pub condition: &'static str,
    /// A column to order by before `since`.
    pub lead: Option<&'static str>,
    pub descending: bool,
}

pub fn stretches(sort: Sort) -> &'static [Stretch] {
    const fn rising(condition: &'static str, lead: Option<&'static str>) -> Stretch {
        Stretch { condition, lead, descending: false }
    }
    match sort {
        Sort::Newest => &[Stretch { condition: "true", lead: None, descending: true }],
        Sort::Oldest => &const { [rising("true", None)] },
        Sort::Due => &const { [rising("w.due is not null", Some("due")), rising("w.due is null", None)] },
        Sort::Priority => {
            &const {
                [
                    rising("w.rank <> 0 and w.rank < 0", Some("rank")),
                    rising("w.rank = 0", None),
                    rising("w.rank <> 0 and w.rank > 0", Some("rank")),
                ]
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    pub stretch: usize,
    pub lead: i64,
    pub since: i64,
    pub case: i64,
    pub item: i64,
}

impl Cursor {
    pub fn read(text: &str) -> Result<Self> {
        let numbers: Option<Vec<i64>> = text.split('_').map(|number| number.parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[stretch @ 0..3, lead, since, case, item]) => {
                Ok(Self { stretch: stretch as usize, lead, since, case, item })
            }
            _ => Err(unreadable()),
        }
    }
}

pub fn unreadable() -> Error {
    let detail = say!(language(), "`after` must be the `next` of an earlier page.", "`after` 必须是上一页的 `next`。");
    Error::invalid("invalid-cursor", detail)
}

impl std::fmt::Display for Cursor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { stretch, lead, since, case, item } = self;
        write!(formatter, "{stretch}_{lead}_{since}_{case}_{item}")
    }
}
