//! Completes the OpenAPI document with what every route has in common.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use baton_api::Problem;
use baton_api::insights::{CaseTrait, Happening, LogFormat};
use baton_api::sheet::{Encoding, Format};
use baton_api::worklists::{Sort, Worklist};
use serde_json::json;
use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Object, OpenApi, Ref, RefOr, Required, ResponseBuilder, Schema, Type};

use super::{API, Access};
use crate::sessions::COOKIE;

/// Schemas that only parameters refer to are not gathered by themselves, so they are listed here.
#[derive(utoipa::OpenApi)]
#[openapi(
    info(title = "Baton", description = "The browser application uses this same API and no other."),
    components(schemas(Problem, Worklist, Sort, Format, Encoding, CaseTrait, Happening, LogFormat))
)]
struct Document;

pub fn with(schemas: Schemas) -> OpenApi {
    let mut document = <Document as utoipa::OpenApi>::openapi();
    let components = document.components.get_or_insert_default();
    components.schemas.extend(schemas.0);
    open_parts(&mut components.schemas);
    components.add_security_scheme("cookie", SecurityScheme::ApiKey(ApiKey::Cookie(ApiKeyValue::new(COOKIE))));
    components.add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    document
}

/// A type that is flattened into another must allow more keys, or it would refuse those of the other parts.
fn open_parts(schemas: &mut BTreeMap<String, RefOr<Schema>>) {
    fn parts(schema: &RefOr<Schema>, is_part: bool) -> Vec<String> {
        match schema {
            RefOr::T(Schema::OneOf(one)) => one.items.iter().flat_map(|item| parts(item, false)).collect(),
            RefOr::T(Schema::AllOf(all)) => all.items.iter().flat_map(|item| parts(item, true)).collect(),
            RefOr::Ref(named) if is_part => named.ref_location.rsplit('/').take(1).map(String::from).collect(),
            _ => Vec::new(),
        }
    }
    for name in schemas.values().flat_map(|schema| parts(schema, false)).collect::<Vec<_>>() {
        if let Some(RefOr::T(Schema::Object(part))) = schemas.get_mut(&name) {
            part.additional_properties = None;
        }
    }
}

pub fn describe(operation: &mut Operation, method: &str, path: &str, access: Access) {
    // Handlers' own names repeat from one subject to the next.
    let words = path.trim_start_matches(API).split(|letter: char| !letter.is_alphanumeric());
    let name: Vec<_> = [method].into_iter().chain(words.filter(|word| !word.is_empty())).collect();
    operation.operation_id = Some(name.join("_"));
    let who = match access {
        Access::Public => json!("public"),
        Access::SignedIn | Access::Presumed => json!("signed-in"),
        Access::Function(function) => json!({"function": function}),
    };
    operation.extensions.get_or_insert_default().insert("x-access".into(), who);
    if !matches!(access, Access::Public) {
        operation.security = Some(["cookie", "token"].map(|name| SecurityRequirement::new(name, [""; 0])).into());
    }
    for name in path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}')) {
        let parameters = operation.parameters.get_or_insert_default();
        if !parameters.iter().any(|given| matches!(given, RefOr::T(given) if given.name == name)) {
            let text = Some(Object::with_type(Type::String));
            let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Path).required(Required::True);
            parameters.push(parameter.schema(text).build().into());
        }
    }
    for (status, response) in &mut operation.responses.responses {
        if let RefOr::T(response) = response
            && response.description.is_empty()
        {
            let reason = status.parse().ok().and_then(|status: StatusCode| status.canonical_reason());
            response.description = reason.unwrap_or(status).into();
        }
    }
    let problem = Content::new(Some(Ref::from_schema_name("ProblemDocument")));
    let refusal =
        ResponseBuilder::new().description("A refusal or a failure").content("application/problem+json", problem);
    operation.responses.responses.insert("default".into(), refusal.build().into());
}

#[derive(Default)]
pub struct Schemas(pub BTreeMap<String, RefOr<Schema>>);

impl Schemas {
    pub fn extend(&mut self, more: impl IntoIterator<Item = (String, RefOr<Schema>)>) {
        for (name, schema) in more {
            // Two types of one name silently become one schema. A test looks for this line in the log.
            if tracing::enabled!(tracing::Level::DEBUG) && self.0.get(&name).is_some_and(|other| *other != schema) {
                tracing::debug!("two schemas are named {name}");
            }
            self.0.entry(name).or_insert(schema);
        }
    }
}
