//! The requests that more than one screen makes.

use baton_api::cases::CaseDetails;
use baton_api::flows::FlowCard;
use baton_engine::case::{Preview, Request};
use baton_engine::ids::{CaseId, FlowKey};
use baton_kit::prelude::*;

/// The path of a case, in the API and in the browser alike.
pub fn case_path(id: &CaseId) -> String {
    format!("/cases/{}", http::encode(id.as_str()))
}

pub fn flow_path(key: &FlowKey) -> String {
    format!("/flows/{}", http::encode(key.as_str()))
}

pub fn act(id: &CaseId, request: &Request) -> Reply<CaseDetails> {
    http::post(&format!("{}/actions", case_path(id)), request)
}

pub fn preview(id: &CaseId, request: &Request) -> Reply<Preview> {
    http::post(&format!("{}/preview", case_path(id)), request)
}

/// Those that I may start.
pub fn catalogue() -> Reply<Vec<FlowCard>> {
    http::get("/flows")
}

/// An answer that needs no request.
pub fn at_once<T: 'static>(value: T) -> Reply<T> {
    Box::pin(std::future::ready(Ok(value)))
}
