//! A case's id: a number in the database, and twelve letters and digits everywhere else.

use baton_engine::case::Refusal;
use baton_engine::ids::CaseId;

use crate::http::{Error, Result};

const RADIX: u32 = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct CaseKey(pub i64);

impl CaseKey {
    /// What cannot be an id is refused like any case that does not exist.
    pub fn of(id: &CaseId) -> Result<Self> {
        Self::read(id.as_str()).ok_or_else(|| Error::from(Refusal::NotFound))
    }

    pub fn read(id: &str) -> Option<Self> {
        i64::from_str_radix(id, RADIX).ok().map(Self)
    }

    pub fn id(self) -> CaseId {
        let rests = std::iter::successors(Some(self.0.unsigned_abs()), |rest| {
            Some(rest / u64::from(RADIX)).filter(|rest| *rest > 0)
        });
        let digits: Vec<_> =
            rests.filter_map(|rest| char::from_digit((rest % u64::from(RADIX)) as u32, RADIX)).collect();
        digits.iter().rev().collect::<String>().into()
    }
}
