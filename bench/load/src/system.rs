//! The same four requests, spelled for each system.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use crate::http::Connection;

pub const EMPLOYEES: usize = 16;
pub const MANAGERS: usize = 4;
pub const PAGE: usize = 20;
const PASSWORD: &str = "paper lantern over the bridge";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum System {
    Baton,
    Flowable,
    Operaton,
}

/// Each person's cookies. The peers run without sign-in, so theirs is empty.
pub type Cookies = HashMap<String, String>;

pub struct Client<'a> {
    pub system: System,
    pub cookies: &'a Cookies,
    pub connection: Connection,
}

impl Client<'_> {
    pub async fn start(&mut self, employee: &str, boss: &str, n: usize) -> Result<String> {
        let mut data = json!({
            "title": format!("Laptops for team {n}"),
            "supplier": format!("Supplier {}", n % 97),
            "reason": "The old ones are five years old and no longer get security updates.",
            "amount": 5001 + n % 9000,
        });
        if self.system != System::Baton {
            data["boss"] = json!(boss);
        }
        let fields = data.as_object().into_iter().flatten();
        let (path, body) = match self.system {
            System::Baton => ("/api/v1/cases", json!({"flow": "purchase", "data": data})),
            System::Flowable => {
                let variables: Vec<_> = fields.map(|(name, value)| json!({"name": name, "value": value})).collect();
                (
                    "/process-api/runtime/process-instances",
                    json!({"processDefinitionKey": "purchase", "variables": variables}),
                )
            }
            System::Operaton => {
                let variables: Map<_, _> =
                    fields.map(|(name, value)| (name.clone(), json!({"value": value}))).collect();
                ("/engine-rest/process-definition/key/purchase/start", json!({"variables": variables}))
            }
        };
        id(&self.call(employee, "POST", path, Some(body)).await?)
    }

    /// The id of the case's open item at `step`.
    pub async fn look_up(&mut self, person: &str, case: &str, step: &str) -> Result<String> {
        let (path, list, key) = match self.system {
            System::Baton => (format!("/api/v1/cases/{case}"), "/items", "step"),
            System::Flowable => {
                (format!("/process-api/runtime/tasks?processInstanceId={case}"), "/data", "taskDefinitionKey")
            }
            System::Operaton => (format!("/engine-rest/task?processInstanceId={case}"), "", "taskDefinitionKey"),
        };
        let answer = self.call(person, "GET", &path, None).await?;
        let item = rows(&answer, list)?.iter().find(|item| item[key] == step);
        id(item.with_context(|| format!("no open item at {step}: {answer}"))?)
    }

    pub async fn approve(&mut self, person: &str, case: &str, item: &str) -> Result<()> {
        let (path, body) = match self.system {
            System::Baton => (format!("/api/v1/cases/{case}/actions"), json!({"action": "approve", "item": item})),
            System::Flowable => (format!("/process-api/runtime/tasks/{item}"), json!({"action": "complete"})),
            System::Operaton => (format!("/engine-rest/task/{item}/complete"), json!({})),
        };
        self.call(person, "POST", &path, Some(body)).await.map(drop)
    }

    /// How many rows are on the first page of what `person` holds, or is offered through `role`.
    pub async fn pending(&mut self, person: &str, role: &str) -> Result<usize> {
        let (method, path, body, list) = match self.system {
            System::Baton => ("GET", format!("/api/v1/worklist/pending?limit={PAGE}"), None, "/items"),
            System::Flowable => {
                let query = json!({"candidateOrAssigned": person, "candidateGroupIn": [role], "sort": "createTime", "order": "desc", "size": PAGE});
                ("POST", "/process-api/query/tasks".into(), Some(query), "/data")
            }
            System::Operaton => {
                let query = json!({"orQueries": [{"assignee": person, "candidateGroups": [role]}], "sorting": [{"sortBy": "created", "sortOrder": "desc"}]});
                ("POST", format!("/engine-rest/task?maxResults={PAGE}"), Some(query), "")
            }
        };
        Ok(rows(&self.call(person, method, &path, body).await?, list)?.len())
    }

    async fn call(&mut self, person: &str, method: &str, path: &str, body: Option<Value>) -> Result<Value> {
        let cookies = self.cookies.get(person).map_or("", String::as_str);
        Ok(self.connection.call(method, path, cookies, body).await?.body)
    }
}

/// Gives Baton the company and the flow, and signs everyone in.
pub async fn set_up_baton(port: u16) -> Result<Cookies> {
    let mut http = Connection::open(&[port]).await?;
    let admin = sign_in(&mut http, "admin").await?;
    for role in ["finance", "legal"] {
        http.call("PUT", &format!("/api/v1/roles/{role}"), &admin, Some(json!({"name": role, "parent": null}))).await?;
    }
    let company = json!({"name": "Company", "parent": null, "head": null});
    http.call("PUT", "/api/v1/departments/company", &admin, Some(company)).await?;

    let mut people = vec![("director".to_owned(), None, vec![])];
    people.extend([("accountant".into(), None, vec!["finance"]), ("lawyer".into(), None, vec!["legal"])]);
    people.extend((0..MANAGERS).map(|n| (format!("manager{n}"), None, vec![])));
    people.extend((0..EMPLOYEES).map(|n| (format!("employee{n}"), Some(format!("manager{}", n % MANAGERS)), vec![])));
    let mut cookies = Cookies::new();
    for (name, manager, roles) in people {
        let user = json!({"name": name, "department": "company", "manager": manager, "roles": roles, "active": true, "password": PASSWORD});
        http.call("PUT", &format!("/api/v1/users/{name}"), &admin, Some(user)).await?;
        cookies.insert(name.clone(), sign_in(&mut http, &name).await?);
    }
    let flow = serde_json::from_str(include_str!("../../purchase.json"))?;
    http.call("POST", "/api/v1/flows", &admin, Some(flow)).await?;
    Ok(cookies)
}

async fn sign_in(http: &mut Connection, username: &str) -> Result<String> {
    let body = json!({"username": username, "password": PASSWORD});
    Ok(http.call("POST", "/api/v1/session", "", Some(body)).await?.cookies)
}

fn id(record: &Value) -> Result<String> {
    Ok(record["id"].as_str().with_context(|| format!("no id in {record}"))?.to_owned())
}

fn rows<'a>(answer: &'a Value, pointer: &str) -> Result<&'a Vec<Value>> {
    answer.pointer(pointer).and_then(Value::as_array).with_context(|| format!("no list in {answer}"))
}
