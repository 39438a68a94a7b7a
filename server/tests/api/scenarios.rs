//! Plays the files of `scenarios/` over HTTP. After each action it reads everybody's own pending list.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Answer, Client, PASSWORD, Server};

const COMPANY: &str = include_str!("../../../engine/src/scenario/sample-company.json");
const ON_AN_ITEM: [&str; 10] = [
    "approve",
    "reject",
    "resubmit",
    "return",
    "claim",
    "release",
    "transfer",
    "delegate",
    "add-signer",
    "remove-signer",
];
/// Steps that need a worker or a clock, which only the player in memory can be.
const IN_MEMORY_ONLY: [&str; 2] = ["complete", "expire"];

on_both_databases! {
    async fn every_scenario_plays_out(server) {
        let mut stage = Stage::set(&server).await;
        let mut played = 0;
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../scenarios")).unwrap() {
            let scenarios: Value = serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
            for scenario in list(&scenarios).filter(|scenario| is_playable(scenario)) {
                println!("{}", scenario["name"]);
                stage.play(scenario, &format!("flow-{played}")).await;
                played += 1;
            }
        }
        assert!(played > 100);
    }
}

fn is_playable(scenario: &Value) -> bool {
    scenario["company"].is_null()
        && !list(&scenario["steps"]).any(|step| IN_MEMORY_ONLY.contains(&text(&step["action"])))
}

struct Stage<'a> {
    server: &'a Server,
    company: Value,
    admin: Client,
    people: BTreeMap<String, Client>,
}

#[derive(Default)]
struct Run {
    case: String,
    state: Value,
    /// The items that each person has been seen to have at each step, the first one first.
    items: BTreeMap<(String, String), Vec<Value>>,
    changed: Vec<String>,
}

impl<'a> Stage<'a> {
    async fn set(server: &'a Server) -> Self {
        let (company, admin): (Value, _) = (serde_json::from_str(COMPANY).unwrap(), server.admin().await);
        let put = async |kind: &str, record: &Value, head: Option<&Value>| {
            let mut body = json!({"name": record["name"], "parent": record["parent"]});
            body.as_object_mut().unwrap().extend(head.map(|head| ("head".into(), head.clone())));
            admin.ok("PUT", &format!("/{kind}/{}", text(&record["key"])), body).await
        };
        for kind in ["roles", "departments"] {
            for record in list(&company[kind]) {
                put(kind, record, None).await;
            }
        }
        let mut stage = Self { server, company: company.clone(), admin: admin.clone(), people: BTreeMap::new() };
        for user in list(&company["users"]) {
            stage.reset(text(&user["username"])).await;
        }
        for department in list(&company["departments"]) {
            put("departments", department, Some(&department["head"])).await;
        }
        stage
    }

    async fn reset(&mut self, username: &str) {
        self.put_user(username, &json!({"password": PASSWORD})).await;
        self.people.insert(username.into(), self.server.sign_in(username).await);
    }

    async fn put_user(&self, username: &str, changes: &Value) {
        let mut user = list(&self.company["users"]).find(|user| user["username"] == username).unwrap().clone();
        user["active"] = true.into();
        let fields = user.as_object_mut().unwrap();
        fields.remove("username");
        fields.extend(changes.as_object().unwrap().clone());
        self.admin.ok("PUT", &format!("/users/{username}"), user).await;
    }

    async fn play(&mut self, scenario: &Value, key: &str) {
        let mut flow = scenario["flow"].clone();
        flow["key"] = key.into();
        let published = self.admin.call("POST", "/flows", flow).await;
        assert_eq!(published.status, if scenario["publish"] == "refused" { 422 } else { 201 }, "{}", published.body);
        let mut run = Run::default();
        for step in list(&scenario["steps"]) {
            self.step(&mut run, step, key).await;
        }
        if !run.case.is_empty() {
            self.admin.act(&run.case, json!({"action": "terminate"})).await;
        }
        for username in &run.changed {
            self.reset(username).await;
        }
    }

    async fn step(&mut self, run: &mut Run, step: &Value, flow: &str) {
        let client = self.people.get(text(&step["by"])).unwrap_or(&self.admin).clone();
        let answer = match text(&step["action"]) {
            "view" => {
                let case = client.call("GET", &format!("/cases/{}", run.case), Value::Null).await;
                let fields = case.body["data"].as_object().map(|data| data.keys().collect::<Vec<_>>());
                return assert_eq!(json!(fields), step["sees"], "{step}");
            }
            "find" => {
                let mut lists = Vec::new();
                for name in ["pending", "submitted", "completed", "team"] {
                    let cases = client.cases(&format!("/worklist/{name}?flow={flow}")).await;
                    lists.extend(cases.contains(&run.case).then_some(name));
                }
                return assert_eq!(json!(lists), step["in"], "{step}");
            }
            "set-user" => {
                self.put_user(text(&step["user"]), &step["set"]).await;
                self.people.retain(|username, _| step["user"] != **username || step["set"]["active"] != false);
                run.changed.push(text(&step["user"]).into());
                None
            }
            "start" => Some(
                client
                    .call("POST", "/cases", json!({"flow": flow, "data": step.get("data").unwrap_or(&json!({}))}))
                    .await,
            ),
            _ => Some(client.act(&run.case, run.request(step)).await),
        };
        let refused = step["then"] == "refused";
        if let Some(Answer { status, body, .. }) = answer {
            assert_eq!(status / 100, if refused { 4 } else { 2 }, "{step}: {body}");
            if step["action"] == "start" && !refused {
                run.case = text(&body["id"]).into();
            }
        }
        if !run.case.is_empty() {
            let state = self.look(run).await;
            assert_eq!(state, *if refused { &run.state } else { &step["then"] }, "{step}");
            run.state = state;
        }
    }

    /// Who has what pending; or the status of a case that is not running.
    async fn look(&self, run: &mut Run) -> Value {
        let lists = join_all(self.people.values().map(|person| person.rows("/worklist/pending"))).await;
        let mut pending = BTreeMap::<&str, Vec<&str>>::new();
        for (username, rows) in self.people.keys().zip(&lists) {
            for row in list(rows).filter(|row| row["case"] == run.case) {
                pending.entry(text(&row["step"])).or_default().push(username);
                run.items.entry((username.clone(), text(&row["step"]).into())).or_default().push(row["item"].clone());
            }
        }
        pending.values_mut().for_each(Vec::dedup);
        let status = self.admin.get(&format!("/cases/{}", run.case)).await["status"].clone();
        if status == "running" || !pending.is_empty() { json!(pending) } else { status }
    }
}

impl Run {
    fn request(&self, step: &Value) -> Value {
        let mut body = json!({"action": step["action"], "comment": "Because."});
        for key in ["data", "to", "resume", "users", "position", "step"].into_iter().filter(|&key| !step[key].is_null())
        {
            body[key] = step[key].clone();
        }
        if ON_AN_ITEM.contains(&text(&step["action"])) {
            let at = body.as_object_mut().unwrap().remove("step").unwrap();
            let at_step = self.items.iter().filter(|((_, other), _)| at == **other);
            let (_, items) = at_step.max_by_key(|((username, _), _)| step["by"] == **username).unwrap();
            body["item"] = if step["stale"] == true { items.first() } else { items.last() }.unwrap().clone();
        }
        body
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
