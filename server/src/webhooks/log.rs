//! A webhook's deliveries, and sending one again.

use axum::extract::State;
use axum::http::StatusCode;
use baton_api::automation::{Deliveries, Delivery};
use baton_engine::say;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait};
use serde::Deserialize;

use super::deliveries::{Column, Entity, Model};
use super::endpoints::mine;
use crate::cases::CaseKey;
use crate::db;
use crate::http::{Error, Json, Path, Query, Result, language};
use crate::node::Node;
use crate::sessions::Caller;

const PAGE: usize = 50;

#[derive(Deserialize, utoipa::IntoParams)]
pub struct DeliveryQuery {
    /// Only those that have not arrived.
    #[serde(default)]
    undelivered: bool,
    /// The `next` of the page before.
    after: Option<String>,
}

/// The deliveries of a webhook of mine, from the last 30 days.
#[utoipa::path(get, path = "/webhooks/{id}/deliveries", tag = "webhooks", params(DeliveryQuery), responses((status = 200, body = Deliveries)))]
pub async fn list(
    State(node): State<Node>,
    caller: Caller,
    Path(id): Path<String>,
    Query(query): Query<DeliveryQuery>,
) -> Result<Json<Deliveries>> {
    let own = Entity::find()
        .filter(Column::Webhook.eq(mine(&node, &caller, &id).await?.id))
        .apply_if(query.after, |own, after| own.filter(Column::Id.lt(after)))
        .apply_if(query.undelivered.then_some(false), |own, no| own.filter(Column::Delivered.eq(no)));
    let rows = own.order_by_desc(Column::Id).limit(PAGE as u64 + 1).all(&node.db).await?;
    let next = (rows.len() > PAGE).then(|| rows[PAGE - 1].id.clone());
    Ok(Json(Deliveries { items: rows.into_iter().take(PAGE).map(shown).collect::<Result<_>>()?, next }))
}

/// Sends a delivery again, with the same id and body, and with a new round of retries.
#[utoipa::path(post, path = "/webhooks/{id}/deliveries/{delivery}/replay", tag = "webhooks", responses((status = 204)))]
pub async fn replay(
    State(node): State<Node>,
    caller: Caller,
    Path((id, delivery)): Path<(String, String)>,
) -> Result<StatusCode> {
    if mine(&node, &caller, &id).await?.settings()?.disabled {
        return Err(Error::conflict(
            "webhook-disabled",
            say!(language(), "Switch the webhook on first.", "请先启用该 Webhook。"),
        ));
    }
    let again = Entity::update_many()
        .col_expr(Column::Due, Expr::value(db::millis(db::now())))
        .col_expr(Column::Attempts, Expr::value(0))
        .col_expr(Column::Delivered, Expr::value(false));
    if again.filter(Column::Id.eq(delivery)).filter(Column::Webhook.eq(id)).exec(&node.db).await?.rows_affected == 0 {
        return Err(Error::not_found(
            "delivery-not-found",
            say!(language(), "There is no such delivery.", "该投递记录不存在。"),
        ));
    }
    Ok(StatusCode::NO_CONTENT)
}

fn shown(row: Model) -> Result<Delivery> {
    Ok(Delivery {
        id: row.id,
        event: serde_json::from_str(&row.event)?,
        case: CaseKey(row.case_id).id(),
        created: db::timestamp(row.created),
        attempts: row.attempts as u32,
        delivered: row.delivered,
        due: row.due.map(db::timestamp),
        outcome: row.outcome,
    })
}
