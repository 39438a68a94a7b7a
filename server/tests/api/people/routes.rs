//! Walks every route of the OpenAPI document as three people who have no business with a case or its initiator.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Company;
use crate::harness::Client;
use crate::harness::office::task;

/// Adding to this list is a decision: anybody on the network can call these.
const PUBLIC: &[&str] = &[
    "DELETE /api/v1/session",
    "GET /api/v1/flow.schema.json",
    "GET /api/v1/session/oidc",
    "GET /api/v1/session/oidc/callback",
    "GET /api/v1/session/options",
    "GET /healthz",
    "GET /livez",
    "POST /api/v1/session",
    "POST /api/v1/session/link",
    "POST /api/v1/welcome",
];
/// In the case's data, title and comments, and in its initiator's mail address.
const SECRET: &str = "top-secret";

struct Route {
    method: String,
    path: String,
    access: Value,
}

/// The case, with its open item.
struct Target {
    case: String,
    item: Value,
}

#[tokio::test]
async fn every_route_says_who_may_call_it_and_keeps_outsiders_out() {
    let company = Company::new().await;
    let (admin, target) = (&company.admin, target(&company).await);
    let routes = routes(admin).await;
    let public = routes.iter().filter(|route| route.access == "public").map(Route::name);
    assert_eq!(public.collect::<BTreeSet<_>>(), PUBLIC.iter().map(ToString::to_string).collect());

    let state = async || {
        let paths = [&format!("/cases/{}", target.case), "/users/amy", "/departments/sales", "/roles", "/flows/secret"];
        futures_util::future::join_all(paths.map(|path| admin.get(path))).await
    };
    let outsiders = [company.person("lee", json!({"department": "law"})).await, company.admin_of("law").await];
    let (before, stranger) = (state().await, company.server.anonymous());
    for route in routes.iter().filter(|route| route.access != "public") {
        let name = route.name();
        assert_eq!(route.call(&stranger, &target).await.0, 401, "{name}, as a stranger");
        for outsider in &outsiders {
            let me = outsider.get("/session").await;
            let (status, text) = route.call(outsider, &target).await;
            let seen = format!("{name}, as {}: {status} {text}", me["username"]);
            assert!(!text.contains(SECRET), "{seen}");
            if let Some(function) =
                route.access.get("function").filter(|function| !me["functions"].as_array().unwrap().contains(function))
            {
                assert_eq!(status, 403, "it needs {function}. {seen}");
            }
            if ["/cases/{", "/users/{"].iter().any(|part| route.path.contains(part)) {
                assert!(status >= 400, "{seen}");
            }
        }
    }
    assert_eq!(state().await, before);
    assert!(before[0].to_string().contains(SECRET) && before[1].to_string().contains(SECRET));
}

async fn routes(client: &Client) -> Vec<Route> {
    let (document, mut routes) = (client.get("/openapi.json").await, Vec::new());
    for (path, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let route =
                Route { method: method.to_uppercase(), path: path.clone(), access: operation["x-access"].clone() };
            let declared =
                route.access == "public" || route.access == "signed-in" || route.access["function"].is_string();
            assert!(declared, "{} does not say who may call it", route.name());
            routes.push(route);
        }
    }
    assert!(routes.len() > 50);
    routes
}

async fn target(company: &Company) -> Target {
    company.role("clerk", json!([])).await;
    company.add("ben", json!({"department": "sales"})).await;
    let amy = company.person("amy", json!({"department": "sales", "email": format!("{SECRET}@example.com")})).await;
    company.admin.post("/flows", flow()).await.succeeded();
    let case = amy.post("/cases", json!({"flow": "secret", "data": {"note": SECRET}})).await.succeeded();
    Target { case: case["id"].as_str().unwrap().into(), item: case["items"][0]["id"].clone() }
}

fn flow() -> Value {
    let mut flow = crate::harness::office::in_a_row("secret", &[task("check", "ben")]);
    (flow["form"], flow["title"]) = (json!([{"key": "note", "type": "text", "label": "Note"}]), json!("note"));
    flow["owner"] = "ben".into();
    flow
}

impl Route {
    fn name(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// Aims the route at the case, its initiator, their department and its flow. Gives the lower status of two tries.
    async fn call(&self, client: &Client, target: &Target) -> (u16, String) {
        let parts: Vec<_> = self.path.split('/').collect();
        let filled = parts.windows(2).map(|pair| match pair {
            [_, part] if !part.starts_with('{') => *part,
            ["cases", _] => &target.case,
            ["users" | "people", _] => "amy",
            ["departments", _] => "sales",
            ["roles", _] => "clerk",
            ["versions", _] => "1",
            _ => "secret",
        });
        let address = format!("/{}?case={}&flow=secret&q=top", filled.collect::<Vec<_>>().join("/"), target.case);
        // Lists are also asked for whole, in case a parameter of the first try is refused or narrows them.
        let mut outcome = (u16::MAX, String::new());
        for address in [&address, address.split('?').next().unwrap()] {
            let request = client.request_at_root(&self.method, address);
            let answer =
                if self.method == "GET" { request } else { request.json(&self.body(target)) }.send().await.unwrap();
            assert!(!answer.status().is_server_error(), "{} failed", self.name());
            outcome.0 = outcome.0.min(answer.status().as_u16());
            if answer.headers().get("content-type").is_none_or(|kind| kind != "text/event-stream") {
                outcome.1 += &answer.text().await.unwrap();
            }
        }
        outcome
    }

    /// One that would work for someone who may, so that a refusal is not merely of its shape.
    fn body(&self, target: &Target) -> Value {
        match self.path.trim_start_matches("/api/v1") {
            "/cases/{id}/actions" | "/cases/{id}/preview" => {
                json!({"action": "close", "item": target.item, "comment": "Mine."})
            }
            "/cases/{id}/migration" => json!({"to": {"version": 1}}),
            "/cases/{id}/comments" => json!({"text": "Mine."}),
            "/cases" | "/cases/forecast" => json!({"flow": "secret", "on_behalf_of": "amy"}),
            "/users/{username}" | "/departments/{key}" | "/roles/{key}" => json!({"name": "Mine"}),
            "/users/{username}/hand-over" => json!({"to": "lee", "deactivate": true}),
            "/assignments" => json!({"usernames": ["amy"], "department": "law"}),
            "/flows" => flow(),
            "/flows/{key}/retired" => json!({"retired": true}),
            "/flows/{key}/versions/{version}/migration" => json!({"to": 1}),
            _ => json!({}),
        }
    }
}
