use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use baton_api::access::Function;
use baton_api::directory::{ExportQuery, ImportQuery, ImportReport, RecordKind};
use utoipa_axum::routes;

use crate::directory::{Author, Organisation};
use crate::http::edge::blocking;
use crate::http::{Access, Json, Query, Result, Routes, read_body};
use crate::node::Node;
use crate::sessions::Caller;
use crate::{audit, db, sheet};

const MAX_BYTES: usize = 32 << 20;

pub fn routes() -> Routes {
    let importers = Access::Function(Function::Import);
    Routes::new().add(importers, routes!(import_directory)).add(importers, routes!(export_directory))
}

/// Preview or apply an import of people, departments and roles
///
/// The body is a CSV or XLSX file. If the report lists errors, nothing was changed.
#[utoipa::path(post, path = "/directory/import", tag = "directory", params(ImportQuery),
    request_body(content_type = "application/octet-stream"), responses((status = 200, body = ImportReport)))]
async fn import_directory(
    State(node): State<Node>,
    caller: Caller,
    Query(query): Query<ImportQuery>,
    body: Body,
) -> Result<Json<ImportReport>> {
    let bytes = read_body(body, MAX_BYTES).await?;
    let sheets = blocking(move || sheet::read(&bytes, query.encoding)).await??;
    Ok(Json(super::import(&node, Author::Caller(&caller, Function::Import), sheets, query.apply).await?))
}

/// Export people, departments and roles, as the import reads them
#[utoipa::path(get, path = "/directory/export", tag = "directory", params(ExportQuery),
    responses((status = 200, description = "A CSV or XLSX file")))]
async fn export_directory(
    State(node): State<Node>,
    caller: Caller,
    Query(query): Query<ExportQuery>,
) -> Result<Response> {
    let records = Organisation::load(&db::begin_reading(&node.db).await?).await?;
    audit::record(&node.db, &caller, "directory.exported", "", &(), &query).await?;
    let stem = match query.only {
        None => "directory",
        Some(RecordKind::People) => "people",
        Some(RecordKind::Departments) => "departments",
        Some(RecordKind::Roles) => "roles",
    };
    blocking(move || sheet::download(query.format, stem, &super::export(&records, query.only, query.format))).await?
}
