//! Several nodes that share only the database, and perhaps Redis.

use std::sync::Arc;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::office::{Office, in_a_row, task};
use crate::harness::{Answer, Backend, Client, Installation, Server, eventually, redis_url};

/// Reads server-sent events until one holds `wanted`. Says whether one did before the stream ended.
async fn hears(events: &mut reqwest::Response, wanted: &str) -> bool {
    while let Some(chunk) = events.chunk().await.unwrap() {
        if String::from_utf8_lossy(&chunk).contains(wanted) {
            return true;
        }
    }
    false
}

async fn listen(client: &Client) -> reqwest::Response {
    let mut events = client.request("GET", "/live").send().await.unwrap();
    assert!(hears(&mut events, "cases").await);
    events
}

async fn what_one_node_does_holds_on_the_next(server: Server) {
    let (office, mut other) = (Office::open(&server).await, server.another_node().await);
    let there = async |username| office.person(username).await.at(&other.url);
    let (ann, amy, lee) = (there("ann").await, there("amy").await, there("lee").await);
    let case = office.purchase_under_review().await;
    assert_eq!(amy.cases("/worklist/pending").await, [""; 0]);
    office.change("amy", json!({"roles": ["legal"]})).await;
    assert_eq!(amy.cases("/worklist/pending").await, [case.as_str()]);

    office.publish(in_a_row("purchase", &[task("look", "zoe")])).await;
    assert_eq!(ann.ok("POST", "/cases", json!({"flow": "purchase"})).await["flow"]["version"], 2);

    // Each of these is the other node's first request after the change, and one that it would presume.
    let approve = json!({"action": "approve", "item": amy.item(&case, "terms").await});
    office.change("amy", json!({})).await;
    amy.act(&case, approve.clone()).await.refused(403, "not-your-item");
    let copy = lee.with_a_copy_of_its_cookies();
    copy.get("/worklist/pending").await;
    lee.at(&server.url).ok("DELETE", "/session", Value::Null).await;
    copy.act(&case, approve).await.refused(401, "not-signed-in");
    office.change("ann", json!({"active": false})).await;
    ann.call("GET", &format!("/cases/{case}"), Value::Null).await.refused(401, "not-signed-in");
    assert_eq!(office.open_steps(&case).await, ["books", "terms"]);

    other.kill();
    office.approve("fay", &case, "books").await;
}

#[tokio::test]
async fn with_redis_what_one_node_does_holds_on_the_next() {
    what_one_node_does_holds_on_the_next(Server::start(Backend::Postgres, &[("BATON_REDIS_URL", &redis_url())]).await)
        .await;
}

#[tokio::test]
async fn nodes_that_start_together_set_up_once_and_are_listed() {
    let installation = Arc::new(Installation::new(Backend::Postgres).await);
    let mut nodes = join_all([(); 3].map(|()| Server::start_on(installation.clone(), &[]))).await;
    let admin = nodes[0].admin().await;
    let listed = async || admin.get("/operations").await["nodes"].as_array().unwrap().len();
    assert_eq!(listed().await, 3);
    assert!(nodes[2].stop().await.success());
    assert_eq!(listed().await, 2);
}

on_both_databases! {
    async fn without_redis_what_one_node_does_holds_on_the_next(server) {
        what_one_node_does_holds_on_the_next(server).await;
    }

    async fn live_updates_reach_another_node_and_end_with_it(server) {
        let (office, mut other) = (Office::open(&server).await, server.another_node().await);
        let mut fay = listen(&office.person("fay").await.at(&other.url)).await;
        let mut amy = listen(&office.person("amy").await.at(&other.url)).await;
        let mut their_lead = listen(&office.person("ivy").await.at(&other.url)).await;
        let case = office.purchase_under_review().await;
        assert!(hears(&mut fay, &case).await);
        assert!(hears(&mut their_lead, &case).await);
        assert!(other.stop().await.success());
        assert!(!hears(&mut amy, &case).await);
    }

    async fn live_updates_end_with_their_sign_in(server) {
        let office = Office::open(&server).await;
        let ben = office.person("ben").await;
        let mut events = listen(&ben).await;
        ben.ok("DELETE", "/session", Value::Null).await;
        let case = office.start("purchase", json!({"what": "Pens", "amount": 5})).await;
        assert!(!hears(&mut events, &case).await);
    }

    async fn an_unused_sign_in_expires(server, "BATON_SIGN_IN_IDLE" = "1s") {
        let admin = server.admin().await;
        tokio::time::sleep(std::time::Duration::from_millis(1001)).await;
        admin.call("GET", "/worklist/pending", Value::Null).await.refused(401, "not-signed-in");
    }

    async fn metrics_and_log_lines_tell_of_requests(server, "BATON_LOG" = "baton=debug", "BATON_LOG_FORMAT" = "json") {
        let office = Office::open(&server).await;
        office.purchase_under_review().await;
        let metrics = Answer::to(office.admin.request_at_root("GET", "/metrics").header("x-request-id", "scrape-1")).await;
        assert!(metrics.body.as_str().unwrap().contains("\nbaton_changes_total 2\n"), "{}", metrics.body);
        assert_eq!(metrics.headers["x-request-id"], "scrape-1");
        let line = eventually("the log", async || server.log().lines().find(|line| line.contains("scrape-1")).map(String::from)).await;
        assert_eq!(serde_json::from_str::<Value>(&line).unwrap()["path"], "/metrics");
        office.person("ann").await.call("GET", "/operations", Value::Null).await.refused(403, "forbidden");
    }
}
