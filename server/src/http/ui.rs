//! The browser application, from inside the binary.

use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use base64::prelude::*;
use baton_engine::say;

use super::edge::text;
use super::{Error, Result, language};

/// A debug build reads the folder at run time.
#[derive(rust_embed::Embed)]
#[folder = "$BATON_UI"]
struct Files;

/// Answers what no route does: with a file, with the application's page, or with a 404.
pub async fn serve(method: Method, uri: Uri, headers: HeaderMap) -> Result<Response> {
    let path = uri.path().trim_start_matches('/');
    let for_programs = ["api/", "engine-rest/"].iter().any(|prefix| path.starts_with(prefix));
    let is_page =
        !path.contains('.') || text(&headers, header::ACCEPT).is_some_and(|kinds| kinds.contains("text/html"));
    let page = if baton_api::is_for_managing(path) { "whole.html" } else { "everyday.html" };
    let found = (!for_programs && matches!(method, Method::GET | Method::HEAD))
        .then(|| file(path, &headers).or_else(|| file(page, &headers).filter(|_| is_page)));
    found
        .flatten()
        .ok_or_else(|| Error::not_found("not-found", say!(language(), "Nothing is at /{path}.", "/{path} 不存在。")))
}

pub async fn wrong_method(method: Method, uri: Uri) -> Error {
    let path = uri.path();
    let detail = say!(language(), "{path} does not take {method}.", "{path} 不支持 {method}。");
    Error::new(StatusCode::METHOD_NOT_ALLOWED, "wrong-method", detail)
}

fn file(name: &str, request: &HeaderMap) -> Option<Response> {
    let plain = Files::get(name)?;
    let kind = match plain.metadata.mimetype() {
        kind if kind.starts_with("text/") => format!("{kind}; charset=utf-8"),
        kind => kind.to_owned(),
    };
    let accepted = text(request, header::ACCEPT_ENCODING).unwrap_or_default();
    let packed = [("br", "br"), ("gzip", "gz")]
        .into_iter()
        .filter(|(encoding, _)| accepted.split(',').any(|offer| offer.trim() == *encoding))
        .find_map(|(encoding, ending)| Some((Some(encoding), Files::get(&format!("{name}.{ending}"))?)));
    let (encoding, file) = packed.unwrap_or((None, plain));
    let tag = format!("\"{}\"", BASE64_URL_SAFE_NO_PAD.encode(&file.metadata.sha256_hash()[..15]));
    let unchanged = text(request, header::IF_NONE_MATCH).is_some_and(|tags| tags.contains(&tag));
    let caching =
        [(header::ETAG, tag.as_str()), (header::CACHE_CONTROL, "no-cache"), (header::VARY, "accept-encoding")];
    Some(if unchanged {
        (StatusCode::NOT_MODIFIED, caching).into_response()
    } else {
        let encoding = AppendHeaders(encoding.map(|encoding| (header::CONTENT_ENCODING, encoding)));
        (caching, encoding, [(header::CONTENT_TYPE, kind)], file.data).into_response()
    })
}
