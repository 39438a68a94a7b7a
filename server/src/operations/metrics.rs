use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use sea_orm::{ConnectionTrait, Statement};

use crate::cases::feed;
use crate::http::{Error, Result};
use crate::node::Node;

/// This node's figures, for Prometheus. Give the scraper a token with the operations function.
#[utoipa::path(get, path = "/metrics", tag = "operations", responses((status = 200, body = String)))]
pub async fn get(State(node): State<Node>) -> Result<impl IntoResponse> {
    let mut registry = node.metrics.registry();
    registry.register("live_connections", "Browsers on live updates", ConstGauge::new(node.listeners.count() as i64));
    let behind = Family::<[(&str, String); 1], Gauge>::default();
    for (follower, millis) in feed::lag(&node.db).await? {
        behind.get_or_create(&[("follower", follower)]).set(millis);
    }
    registry.register("follower_lag_milliseconds", "The age of the oldest history that a follower has not had", behind);
    let incidents =
        Statement::from_string(node.db.get_database_backend(), "select count(*) from cases where incident = 1");
    let incidents: i64 = node.db.query_all_raw(incidents).await?[0].try_get_by_index(0)?;
    registry.register("incidents", "Cases that wait for a case manager", ConstGauge::new(incidents));

    let mut text = String::new();
    encode(&mut text, &registry).map_err(Error::internal)?;
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
