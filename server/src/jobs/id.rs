//! A job's id. It stays the same through retries, so a worker can use it as an idempotency key.

use std::fmt;

use baton_engine::case::Ticket;
use baton_engine::say;
use sea_orm::sea_query::{Expr, ExprTrait};

use crate::cases::CaseKey;
use crate::http::{Error, Result, language};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobId {
    pub case: CaseKey,
    pub ticket: Ticket,
}

impl JobId {
    pub fn parse(text: &str) -> Result<Self> {
        let read = |(case, ticket): (&str, &str)| {
            Some(Self { case: CaseKey::of(&case.into()).ok()?, ticket: Ticket(ticket.parse().ok()?) })
        };
        text.split_once('-').and_then(read).ok_or_else(|| gone(text))
    }

    pub(super) fn is_row(self) -> Expr {
        Expr::col("case_id").eq(self.case.0).and(Expr::col("ticket").eq(i64::from(self.ticket.0)))
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{}", self.case.id(), self.ticket.0)
    }
}

pub(super) fn gone(id: impl fmt::Display) -> Error {
    let detail = say!(
        language(),
        "There is no job {id}. It may have been completed or undone.",
        "作业 {id} 不存在，可能已完成或已撤销。"
    );
    Error::not_found("job-not-found", detail)
}
