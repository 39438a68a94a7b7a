//! The numbers beside the lists.

use axum::extract::State;
use axum::http::StatusCode;
use baton_api::worklists::{Counts, MarkRead, Worklist};
use sea_orm::ConnectionTrait;
use sea_orm::sea_query::{Expr, ExprTrait, Query};

use super::scan::Scan;
use super::sources;
use crate::cases::{CaseKey, audience};
use crate::http::{Json, Result};
use crate::node::Node;
use crate::sessions::Caller;

/// Worded as the partial index is.
const UNREAD: &str = "list = 4 and seen = 0";

/// How many rows each of my lists has, up to 100.
#[utoipa::path(get, path = "/worklist/counts", tag = "worklists", responses((status = 200, body = Counts)))]
pub async fn get(State(node): State<Node>, caller: Caller) -> Result<Json<Counts>> {
    let (node, caller) = (&node, &caller);
    let count = |list| async move {
        let sources = sources::of(caller, list);
        if sources.is_empty() {
            return Result::<_>::Ok(None);
        }
        let mut scan = Scan::new(&node.store.reader, &caller.username, &sources)?;
        if list == Worklist::Notices {
            scan.and(&format!("w.{UNREAD}"));
        }
        scan.count().await.map(Some)
    };
    let team = count(Worklist::Team).await?;
    Ok(Json(Counts {
        pending: count(Worklist::Pending).await?.unwrap_or_default(),
        submitted: count(Worklist::Submitted).await?.unwrap_or_default(),
        completed: count(Worklist::Completed).await?.unwrap_or_default(),
        notices: count(Worklist::Notices).await?.unwrap_or_default(),
        team: team.unwrap_or_default(),
        has_team: team.is_some(),
    }))
}

/// Marks my notice of one case, or all my notices, as read.
#[utoipa::path(post, path = "/worklist/notices/read", request_body = MarkRead, tag = "worklists", responses((status = 204)))]
pub async fn mark_read(State(node): State<Node>, caller: Caller, Json(request): Json<MarkRead>) -> Result<StatusCode> {
    let case = request.case.as_ref().map(CaseKey::of).transpose()?;
    let mut update = Query::update();
    update.table("worklists").value("seen", 1).and_where(Expr::cust(UNREAD));
    update.and_where(Expr::col("audience").eq(audience::person(&caller.username)));
    node.db.execute(update.and_where_option(case.map(|key| Expr::col("case_id").eq(key.0)))).await?;
    Ok(StatusCode::NO_CONTENT)
}
