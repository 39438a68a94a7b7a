//! Three nodes under load, while nodes are killed and PostgreSQL and Redis crash.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::office::{Office, texts};
use crate::harness::{Answer, Backend, Client, Server, Services, eventually};

const CLIENTS: usize = 6;
const STEPS: [(&str, &str); 4] = [("ben", "boss"), ("fay", "books"), ("lee", "terms"), ("zoe", "sign")];

struct Load<'a> {
    office: &'a Office,
    urls: Vec<String>,
    acknowledged: Cell<usize>,
    /// Each case, and how many of its approvals were acknowledged.
    cases: RefCell<Vec<(String, usize)>>,
    over: Cell<bool>,
}

impl Load<'_> {
    /// As a careful client would: the same key, on any node, until there is a definite answer.
    async fn insist(&self, client: &Client, method: &str, path: &str, body: Value) -> Value {
        let key = rand::random::<u64>().to_string();
        let answer = eventually("a definite answer", async || {
            let request = client.at(&self.urls[rand::random_range(0..self.urls.len())]).request(method, path);
            let answer = Answer::try_to(request.header("idempotency-key", &key).json(&body)).await;
            answer.ok().filter(|answer| answer.status != 503)
        });
        let answer = answer.await;
        assert!(answer.status < 300, "{method} {path}: {}", answer.body);
        answer.body
    }

    async fn client(&self) {
        let ann = self.office.person("ann").await;
        while !self.over.get() {
            let start = json!({"flow": "purchase", "data": {"what": "Laptops", "amount": 9000}});
            let case = self.insist(&ann, "POST", "/cases", start).await["id"].as_str().unwrap().to_owned();
            let approvals = rand::random_range(0..=STEPS.len());
            for (username, step) in &STEPS[..approvals] {
                let person = self.office.person(username).await;
                let seen = self.insist(&person, "GET", &format!("/cases/{case}"), Value::Null).await;
                let item = seen["items"].as_array().unwrap().iter().find(|item| item["step"] == *step).unwrap();
                let approve = json!({"action": "approve", "item": item["id"]});
                self.insist(&person, "POST", &format!("/cases/{case}/actions"), approve).await;
                self.acknowledged.set(self.acknowledged.get() + 1);
            }
            self.cases.borrow_mut().push((case, approvals));
        }
    }

    async fn some_progress(&self) {
        let goal = self.acknowledged.get() + 15;
        eventually("more approvals", async || (self.acknowledged.get() >= goal).then_some(())).await;
    }
}

async fn health_becomes(node: &Server, status: u16) {
    let client = node.anonymous();
    let ask =
        async |path| Answer::to(client.request_at_root("GET", path).timeout(Duration::from_secs(20))).await.status;
    eventually("the node's health to change", async || (ask("/healthz").await == status).then_some(())).await;
    assert_eq!(ask("/livez").await, 200);
}

#[tokio::test]
async fn every_acknowledged_action_is_there_once_and_every_list_agrees() {
    let services = Services::start().await;
    let (postgres, redis) = (services.postgres_url(), services.redis_url());
    let first = Server::start(Backend::Sqlite, &[("BATON_DATABASE_URL", &postgres), ("BATON_REDIS_URL", &redis)]).await;
    let office = Office::open(&first).await;
    for username in STEPS.map(|(username, _)| username).into_iter().chain(["ann"]) {
        office.person(username).await;
    }
    let mut nodes = vec![first.another_node().await, first.another_node().await, first];
    let urls = nodes.iter().map(|node| node.url.clone()).collect();
    let load =
        Load { office: &office, urls, acknowledged: Cell::new(0), cases: RefCell::default(), over: Cell::new(false) };

    let faults = async {
        for (index, service) in ["postgres", "redis", "postgres"].into_iter().enumerate() {
            load.some_progress().await;
            nodes[index].restart().await;
            load.some_progress().await;
            services.run(&["crash", service]).await;
            health_becomes(&nodes[index], 503).await;
            services.run(&["revive", service]).await;
        }
        load.some_progress().await;
        load.over.set(true);
    };
    tokio::join!(faults, join_all((0..CLIENTS).map(|_| load.client())));
    for node in &nodes {
        health_becomes(node, 200).await;
    }

    let cases = load.cases.take();
    let those =
        |counts: &[usize]| cases.iter().filter(|case| counts.contains(&case.1)).map(|case| case.0.clone()).collect();
    let listed = async |username, list| {
        let cases = office.person(username).await.cases(&format!("/worklist/{list}")).await;
        let distinct = BTreeSet::from_iter(cases.iter().cloned());
        assert_eq!(distinct.len(), cases.len());
        distinct
    };
    let lists: [(_, _, &[usize]); 7] = [
        ("ben", "pending", &[0]),
        ("fay", "pending", &[1]),
        ("lee", "pending", &[1, 2]),
        ("zoe", "pending", &[3]),
        ("ann", "submitted", &[0, 1, 2, 3]),
        ("fay", "submitted", &[2, 3]),
        ("ann", "completed", &[4]),
    ];
    for (username, list, counts) in lists {
        let wanted: BTreeSet<_> = those(counts);
        assert_eq!(listed(username, list).await, wanted, "{username}'s {list}");
    }
    // Followers of history skip nothing and repeat nothing: ann is told once of each case that ended.
    let mut ended: Vec<_> =
        cases.iter().filter(|case| case.1 == STEPS.len()).map(|case| format!("/cases/{}", case.0)).collect();
    let ann = office.person("ann").await;
    let mut told = eventually("the notifications", async || {
        Some(texts(&ann.rows("/notifications").await, "path")).filter(|told| told.len() >= ended.len())
    })
    .await;
    ended.sort();
    told.sort();
    assert_eq!(told, ended);
    for (case, approvals) in &cases {
        let history = office.admin.get(&format!("/cases/{case}/history")).await;
        let actors: Vec<_> = history.as_array().unwrap().iter().map(|entry| entry["actor"].clone()).collect();
        assert_eq!(texts(&actors.into(), "username"), ["ann", "ben", "fay", "lee", "zoe"][..=*approvals]);
    }
}
