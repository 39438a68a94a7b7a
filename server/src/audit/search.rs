use axum::extract::State;
use axum::response::Response;
use baton_api::access::Function;
use baton_api::audit::{AuditEntry, AuditPage, AuditQuery};
use baton_engine::say;
use sea_orm::sea_query::{Expr, ExprTrait, Func, LikeExpr};
use sea_orm::{ColumnTrait, Condition, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait, Select};
use utoipa_axum::routes;

use super::audit_log::{Column, Entity};
use crate::db;
use crate::http::{Access, Error, Json, Query, Result, Routes, language};
use crate::node::Node;
use crate::sheet::{self, Cell, Table};

const PAGE: usize = 50;
const MAX_EXPORT: usize = 100_000;

pub fn routes() -> Routes {
    let auditors = Access::Function(Function::Audit);
    Routes::new().add(auditors, routes!(search_audit_log)).add(auditors, routes!(export_audit_log))
}

/// Search the audit log
#[utoipa::path(get, path = "/audit", tag = "audit", params(AuditQuery), responses((status = 200, body = AuditPage)))]
async fn search_audit_log(State(node): State<Node>, Query(query): Query<AuditQuery>) -> Result<Json<AuditPage>> {
    let rows = matching(&query).limit(PAGE as u64 + 1).all(&node.db).await?;
    let next = (rows.len() > PAGE).then(|| rows[PAGE - 1].id.clone());
    let entries = rows.into_iter().take(PAGE).map(|row| {
        Ok(AuditEntry {
            id: row.id,
            at: db::timestamp(row.at),
            actor: row.actor.map(Into::into),
            address: row.address,
            action: row.action,
            subject: row.subject,
            before: serde_json::from_str(&row.before)?,
            after: serde_json::from_str(&row.after)?,
        })
    });
    Ok(Json(AuditPage { items: entries.collect::<Result<_>>()?, next }))
}

/// Export what a search of the audit log finds
#[utoipa::path(get, path = "/audit/export", tag = "audit", params(AuditQuery),
    responses((status = 200, description = "A CSV or XLSX file")))]
async fn export_audit_log(State(node): State<Node>, Query(query): Query<AuditQuery>) -> Result<Response> {
    let (rows, language) = (matching(&query).limit(MAX_EXPORT as u64 + 1).all(&node.db).await?, language());
    if rows.len() > MAX_EXPORT {
        let detail = say!(
            language,
            "More than {MAX_EXPORT} entries match. Export a shorter period.",
            "符合条件的记录超过 {MAX_EXPORT} 条，请缩短时间范围。"
        );
        return Err(Error::invalid("too-many", detail));
    }
    let rows = rows.into_iter().map(|row| {
        let (at, actor, address) =
            (db::timestamp(row.at), row.actor.unwrap_or_default(), row.address.unwrap_or_default());
        [at.to_string(), actor, address, row.action, row.subject, row.before, row.after].map(Cell::Text).into()
    });
    let header =
        say!(language, "Time,Who,Address,Action,Subject,Before,After", "时间,操作人,地址,操作,对象,变更前,变更后");
    let table = Table {
        name: say!(language, "Audit log", "审计日志"),
        header: header.split(',').map(Into::into).collect(),
        rows: rows.collect(),
    };
    tokio::task::spawn_blocking(move || sheet::download(query.format.unwrap_or_default(), "audit-log", &[table]))
        .await?
}

fn matching(query: &AuditQuery) -> Select<Entity> {
    // An id starts with its time, so the key's index serves a period too.
    let first_id = |at| format!("{:013}", Ord::max(db::millis(at), 0));
    Entity::find()
        .apply_if(query.actor.as_ref(), |find, actor| find.filter(Column::Actor.eq(actor.as_str())))
        .apply_if(query.from, |find, from| find.filter(Column::Id.gte(first_id(from))))
        .apply_if(query.until, |find, until| find.filter(Column::Id.lt(first_id(until))))
        .apply_if(query.after.as_ref(), |find, after| find.filter(Column::Id.lt(after)))
        .apply_if(query.q.as_deref(), |find, words| find.filter(mentioning(words.trim())))
        .order_by_desc(Column::Id)
}

fn mentioning(words: &str) -> Condition {
    let pattern = format!("%{}%", words.replace('!', "!!").replace('%', "!%").replace('_', "!_"));
    let columns = [Column::Action, Column::Subject, Column::Address, Column::Before, Column::After];
    // SQLite lowers only ASCII letters, so the words are also looked for as typed.
    let like = |pattern: String| LikeExpr::new(pattern).escape('!');
    columns.into_iter().fold(Condition::any(), |any, column| {
        any.add(Func::lower(Expr::col(column)).like(like(pattern.to_lowercase())))
            .add(Expr::col(column).like(like(pattern.clone())))
    })
}
