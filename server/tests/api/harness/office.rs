//! A small company for tests of cases.
//!
//! `ann` and `amy` report to `ben`, who reports to `zoe`. `fay` and `fred` are in `finance`, which is
//! below `cfo`, held by `ivy`. `lee` is in `legal`.

use std::collections::HashMap;

use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::{Answer, Client, PASSWORD, Server};

const PEOPLE: [(&str, Option<&str>, &[&str]); 8] = [
    ("zoe", None, &[]),
    ("ben", Some("zoe"), &[]),
    ("ann", Some("ben"), &[]),
    ("amy", Some("ben"), &[]),
    ("ivy", Some("zoe"), &["cfo"]),
    ("fay", Some("ivy"), &["finance"]),
    ("fred", Some("ivy"), &["finance"]),
    ("lee", Some("zoe"), &["legal"]),
];

pub struct Office {
    pub admin: Client,
    url: String,
    signed_in: Mutex<HashMap<String, Client>>,
}

impl Office {
    /// The people, and the flow [`purchase`].
    pub async fn open(server: &Server) -> Self {
        let office = Self { admin: server.admin().await, url: server.url.clone(), signed_in: Mutex::default() };
        for (key, parent) in [("cfo", None), ("finance", Some("cfo")), ("legal", None)] {
            office.admin.ok("PUT", &format!("/roles/{key}"), json!({"name": key, "parent": parent})).await;
        }
        for (username, ..) in PEOPLE {
            office.change(username, json!({})).await;
        }
        office.publish(purchase()).await;
        office
    }

    /// Saves one of the people with `changes` over what they began with.
    pub async fn change(&self, username: &str, changes: Value) {
        let (_, manager, roles) = PEOPLE.into_iter().find(|person| person.0 == username).unwrap();
        let mut user = json!({"name": username.to_uppercase(), "manager": manager, "roles": roles, "active": true});
        user.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        self.admin.ok("PUT", &format!("/users/{username}"), user).await;
    }

    /// Signed in when first asked for, since passwords are slow on purpose. That also undoes [`Office::change`].
    pub async fn person(&self, username: &str) -> Client {
        let mut signed_in = self.signed_in.lock().await;
        if !signed_in.contains_key(username) {
            self.change(username, json!({"password": PASSWORD})).await;
            let client = Client::new(&self.url);
            client.ok("POST", "/session", json!({"username": username, "password": PASSWORD})).await;
            signed_in.insert(username.into(), client);
        }
        signed_in[username].clone()
    }

    pub async fn publish(&self, flow: Value) {
        self.admin.ok("POST", "/flows", flow).await;
    }

    /// `ann` starts a case, and this is its id.
    pub async fn start(&self, flow: &str, data: Value) -> String {
        let case = self.person("ann").await.ok("POST", "/cases", json!({"flow": flow, "data": data})).await;
        case["id"].as_str().unwrap().into()
    }

    /// A purchase that `ben` has approved, so that it waits at `books` and `terms`.
    pub async fn purchase_under_review(&self) -> String {
        let case = self.start("purchase", json!({"what": "Laptops", "amount": 9000})).await;
        self.approve("ben", &case, "boss").await;
        case
    }

    pub async fn approve(&self, username: &str, case: &str, step: &str) -> Value {
        let client = self.person(username).await;
        let answer = client.act(case, json!({"action": "approve", "item": client.item(case, step).await})).await;
        assert_eq!(answer.status, 200, "{}", answer.body);
        answer.body
    }

    pub async fn open_steps(&self, case: &str) -> Vec<String> {
        let mut steps = texts(&self.admin.get(&format!("/cases/{case}")).await["items"], "step");
        steps.sort();
        steps
    }
}

impl Client {
    pub async fn act(&self, case: &str, action: Value) -> Answer {
        self.call("POST", &format!("/cases/{case}/actions"), action).await
    }

    /// The id of the case's open item at `step`: my own, if there are several.
    pub async fn item(&self, case: &str, step: &str) -> Value {
        let case = self.get(&format!("/cases/{case}")).await;
        let at_step = case["items"].as_array().unwrap().iter().filter(|item| item["step"] == step);
        at_step.max_by_key(|item| item["mine"].is_object()).unwrap_or_else(|| panic!("no item at {step}: {case}"))["id"]
            .clone()
    }

    /// The rows of all pages of a list, such as `/worklist/pending?limit=2`.
    pub async fn rows(&self, list: &str) -> Value {
        let (mut rows, mut address) = (Vec::new(), list.to_owned());
        loop {
            let page = self.get(&address).await;
            rows.extend(page["items"].as_array().unwrap().clone());
            let Some(next) = page["next"].as_str() else { return rows.into() };
            address = format!("{list}{}after={next}", if list.contains('?') { '&' } else { '?' });
        }
    }

    /// The cases in a list.
    pub async fn cases(&self, list: &str) -> Vec<String> {
        texts(&self.rows(list).await, "case")
    }
}

/// One text from each object of a list.
pub fn texts(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|object| object[key].as_str().unwrap().into()).collect()
}

/// The manager; then, above 5,000, finance beside legal, and `zoe`. Legal does not see the amount.
pub fn purchase() -> Value {
    json!({
        "format": 1, "key": "purchase", "name": "Purchase",
        "form": [
            {"key": "what", "type": "text", "label": "What", "required": true},
            {"key": "amount", "type": "money", "label": "Amount", "required": true},
        ],
        "nodes": [
            {"id": "start", "type": "start"},
            {"id": "boss", "type": "task", "name": "Manager", "assignees": [{"manager": 1}]},
            {"id": "size", "type": "choice"},
            {"id": "split", "type": "parallel"},
            {"id": "books", "type": "task", "name": "Finance", "assignees": [{"role": "finance"}]},
            {"id": "terms", "type": "task", "name": "Legal", "assignees": [{"role": "legal"}], "fields": {"amount": "hidden"}},
            {"id": "join", "type": "parallel"},
            {"id": "sign", "type": "task", "name": "Director", "assignees": [{"user": "zoe"}]},
            {"id": "end", "type": "end"},
        ],
        "edges": [
            {"from": "start", "to": "boss"}, {"from": "boss", "to": "size"},
            {"from": "size", "to": "split", "when": "amount > 5000"}, {"from": "size", "to": "end"},
            {"from": "split", "to": "books"}, {"from": "split", "to": "terms"},
            {"from": "books", "to": "join"}, {"from": "terms", "to": "join"},
            {"from": "join", "to": "sign"}, {"from": "sign", "to": "end"},
        ],
    })
}

/// A flow that takes `steps` one after another, with a number field `n`.
pub fn in_a_row(key: &str, steps: &[Value]) -> Value {
    let ends = [json!({"id": "start", "type": "start"}), json!({"id": "end", "type": "end"})];
    let nodes = [&ends[..1], steps, &ends[1..]].concat();
    let edges: Vec<_> = nodes.windows(2).map(|pair| json!({"from": pair[0]["id"], "to": pair[1]["id"]})).collect();
    let form = json!([{"key": "n", "type": "number", "label": "N"}]);
    json!({"format": 1, "key": key, "name": key, "form": form, "nodes": nodes, "edges": edges})
}

/// A task for one person.
pub fn task(id: &str, username: &str) -> Value {
    json!({"id": id, "type": "task", "name": id, "assignees": [{"user": username}]})
}
