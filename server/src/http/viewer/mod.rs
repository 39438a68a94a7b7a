//! The OpenAPI document, and a page that shows it without the internet.

use axum::Router;
use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use utoipa::openapi::OpenApi;

use super::API;
use crate::node::Node;

const FILES: [(&str, &str, &str); 3] = [
    ("/api/docs", "text/html; charset=utf-8", include_str!("page.html")),
    ("/api/docs/viewer.js", "text/javascript; charset=utf-8", include_str!("viewer.js")),
    ("/api/docs/viewer.css", "text/css; charset=utf-8", include_str!("viewer.css")),
];

pub fn router(document: OpenApi) -> Router<Node> {
    let json = Bytes::from(document.to_json().expect("the document is plain data"));
    let describe = get(async move || ([(CONTENT_TYPE, "application/json")], Bytes::clone(&json)));
    let router = Router::new().route(&format!("{API}/openapi.json"), describe);
    FILES.into_iter().fold(router, |router, (path, kind, text)| {
        router.route(path, get(async move || ([(CONTENT_TYPE, kind)], text)))
    })
}
