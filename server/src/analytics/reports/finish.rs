//! When a running case is likely to end.

use axum::extract::State;
use baton_api::insights::{Days, LikelyFinish};
use baton_engine::case::Status;
use baton_engine::ids::CaseId;
use jiff::{SignedDuration, Timestamp, ToSpan};

use super::total;
use crate::analytics::figures::periods::{self, Span, company_zone};
use crate::analytics::figures::store::{self, ALL_DEPARTMENTS, Part};
use crate::analytics::figures::{Histogram, Trace, history};
use crate::cases::sight::Viewer;
use crate::cases::{self, CaseKey};
use crate::db;
use crate::http::{Json, Path, Result};
use crate::node::Node;
use crate::sessions::Caller;

const MONTHS_BACK: i32 = 7;
const FEWEST_CASES: u64 = 10;

/// When a case that I can see is likely to end, or null if too few like it have
#[utoipa::path(get, path = "/cases/{id}/likely-finish", tag = "insights", responses((status = 200, body = Option<LikelyFinish>)))]
pub async fn likely_finish(
    State(node): State<Node>,
    caller: Caller,
    Path(id): Path<CaseId>,
) -> Result<Json<Option<LikelyFinish>>> {
    let stored = cases::load(&node, CaseKey::of(&id)?).await?;
    Viewer::from(&caller).visible_fields(&stored)?;
    if stored.case.status != Status::Running || stored.case.has_incident() {
        return Ok(Json(None));
    }
    let now = db::now();
    // Whole months are the fewest rows.
    let month = Span::Month.around(company_zone(&caller.snapshot).to_datetime(now).date()).days();
    let blocks = periods::blocks(Days { from: month.from.saturating_sub(MONTHS_BACK.months()), ..month });
    let rows = store::read(&node.db, (&[stored.version.key()], &[ALL_DEPARTMENTS]), &blocks, &[Part::Steps]).await?;
    let steps = total(&rows).steps;

    let histories = history::load(&node.db, &node.versions, &[stored.key]).await?;
    let entries = histories.get(&stored.key).map_or(&[][..], |history| &history.entries);
    let (trace, _) = Trace::replay(stored.version.flow(), entries, &caller.snapshot.directory);
    let each = trace.open_steps().map(|(step, opened)| estimate(&steps.get(step)?.remaining, opened, now));
    Ok(Json(each.collect::<Option<Vec<_>>>().and_then(|each| each.into_iter().max_by_key(|it| it.likely))))
}

fn estimate(remaining: &Histogram, opened: Timestamp, now: Timestamp) -> Option<LikelyFinish> {
    let waited = now.duration_since(opened).as_secs_f64();
    let cases = Some(remaining.count_within(waited, f64::MAX)).filter(|cases| *cases >= FEWEST_CASES)?;
    let by = |percent| {
        opened.checked_add(SignedDuration::from_secs(remaining.percentile(percent, waited)?.ceil() as i64)).ok()
    };
    Some(LikelyFinish { likely: by(50)?, at_the_latest: by(90)?, cases })
}
