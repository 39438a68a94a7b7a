//! The external-task protocol.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::office::in_a_row;
use crate::harness::worker::{LONG, Worker, service, topic};
use crate::harness::{Backend, Client, Server};

/// A flow of two jobs, on the topics `first` and `second`.
async fn set_up(server: &Server) -> (Client, Worker) {
    let admin = server.admin().await;
    let mut flow = in_a_row("two", &[service("one", "first"), service("other", "second")]);
    flow["priority"] = json!("n");
    admin.ok("POST", "/flows", flow).await;
    (admin.clone(), Worker::hire(&admin, "robot").await)
}

on_both_databases! {
    async fn a_job_is_its_last_lockers_to_complete_once(server) {
        let (admin, slow) = set_up(&server).await;
        let (quick, case) = (slow.named("quick"), admin.begin("two", json!({})).await);
        let job = slow.take("first", 1).await;
        for key in ["retries", "errorMessage", "errorDetails", "tenantId"] {
            assert_eq!(job.get(key), Some(&Value::Null), "{key}");
        }
        assert_eq!((&job["activityId"], &job["processInstanceId"]), (&json!("one"), &json!(case)));

        assert_eq!(quick.take("first", LONG).await["id"], job["id"]);
        assert!(slow.fetch(topic("first")).await.is_empty());
        for (verb, body) in [("complete", json!({})), ("extendLock", json!({"newDuration": 9})), ("lock", json!({"lockDuration": 9}))] {
            assert_eq!(slow.tell(&job, verb, body).await, 400, "{verb}");
        }
        assert_eq!(quick.tell(&job, "extendLock", json!({"newDuration": LONG})).await, 204);
        assert_eq!(quick.tell(&job, "unlock", json!({})).await, 204);
        assert_eq!(slow.tell(&job, "lock", json!({"lockDuration": 1})).await, 204);
        assert_eq!(slow.tell(&job, "complete", json!({"variables": {"n": {"value": 7}, "other": {"value": 1}}})).await, 204);
        let again = slow.post(&format!("{}/complete", job["id"].as_str().unwrap()), json!({})).await;
        assert_eq!((again.status, &again.body["type"]), (404, &json!("RestException")));

        let next = quick.take("second", LONG).await;
        assert_eq!(next["variables"]["n"], json!({"type": "Integer", "value": 7, "valueInfo": {}}));
        assert_eq!(admin.act(&case, json!({"action": "terminate"})).await.status, 200);
        assert_eq!(quick.tell(&next, "complete", json!({})).await, 404);
    }

    async fn spent_retries_raise_an_incident_and_a_business_error_follows_its_link(server) {
        let (admin, worker) = set_up(&server).await;
        let mut flow = in_a_row("risky", &[service("pay", "pay")]);
        flow["nodes"].as_array_mut().unwrap().push(json!({"id": "poor", "type": "end", "outcome": "failed"}));
        flow["edges"].as_array_mut().unwrap().push(json!({"from": "pay", "to": "poor", "on": "error", "code": "no-funds"}));
        admin.ok("POST", "/flows", flow).await;
        let case = admin.begin("risky", json!({})).await;

        let job = worker.take("pay", LONG).await;
        let failure = json!({"errorMessage": "Bank is down", "errorDetails": "trace", "retries": 1, "retryTimeout": 50});
        assert_eq!(worker.tell(&job, "failure", failure).await, 204);
        let again = worker.take("pay", LONG).await;
        assert_eq!([&again["id"], &again["retries"], &again["errorDetails"]], [&job["id"], &json!(1), &json!("trace")]);
        assert_eq!(worker.tell(&job, "failure", json!({"errorMessage": "Still down", "retries": 0})).await, 204);
        assert_eq!(admin.incident(&case).await, "Still down");
        assert!(worker.fetch(topic("pay")).await.is_empty());

        assert_eq!(admin.act(&case, json!({"action": "retry"})).await.status, 200);
        let fresh = worker.take("pay", LONG).await;
        assert_eq!((&fresh["id"], &fresh["retries"]), (&job["id"], &Value::Null));
        assert_eq!(worker.tell(&job, "bpmnError", json!({"errorCode": "no-funds", "variables": {}})).await, 204);
        assert_eq!(admin.case(&case).await["status"], "failed");
    }

    async fn filters_and_priority_choose_among_jobs(server) {
        let (admin, worker) = set_up(&server).await;
        let mut cases = Vec::new();
        for n in ["0", "2.5", "9", "1"] {
            cases.push(admin.begin("two", json!({"n": n})).await);
        }
        let found = async |filter: Value| {
            let mut wanted = topic("first");
            wanted.as_object_mut().unwrap().extend(filter.as_object().unwrap().clone());
            let jobs = worker.fetch(wanted).await;
            jobs.iter().map(|job| cases.iter().position(|case| job["processInstanceId"] == **case).unwrap()).collect::<Vec<_>>()
        };
        for nothing in [json!({"processDefinitionKey": "other"}), json!({"tenantIdIn": ["a"]}), json!({"businessKey": "EXP-1"})] {
            assert_eq!(found(nothing).await, [0; 0]);
        }
        assert_eq!(found(json!({"processVariables": {"n": 2.5}, "processDefinitionKeyIn": ["two"]})).await, [1]);
        assert_eq!(found(json!({"businessKey": cases[3]})).await, [3]);
        assert_eq!(found(json!({"processVariables": {}, "variables": null, "businessKey": null})).await, [2, 0]);
    }

    async fn many_workers_share_the_jobs_and_none_is_given_twice(server) {
        let (admin, worker) = set_up(&server).await;
        let workers: Vec<_> = (0..12).map(|number| worker.named(&format!("w{number}"))).collect();
        let taking = join_all(workers.iter().map(|worker| worker.take("first", LONG)));
        let (jobs, _) = tokio::join!(taking, join_all((0..12).map(|_| admin.begin("two", json!({})))));
        assert_eq!(jobs.iter().map(|job| job["id"].as_str()).collect::<BTreeSet<_>>().len(), 12);
    }
}

#[tokio::test]
async fn variables_are_typed_and_no_digit_is_lost() {
    let server = Server::start(Backend::Sqlite, &[]).await;
    let (admin, worker) = set_up(&server).await;
    let mut first = service("one", "first");
    (first["input"], first["settings"]) = (json!({"double": "price * 2"}), json!({"plan": "gold", "tries": 3}));
    let mut flow = in_a_row("typed", &[first]);
    let columns = json!([{"key": "cost", "type": "number"}]);
    flow["form"] = json!([
        {"key": "price", "type": "money"}, {"key": "long", "type": "number"}, {"key": "at", "type": "date-time"},
        {"key": "day", "type": "date"}, {"key": "fine", "type": "boolean"}, {"key": "note", "type": "text"},
        {"key": "lines", "type": "table", "columns": columns},
    ]);
    admin.ok("POST", "/flows", flow).await;
    let data = json!({"price": "19.99", "long": "12345678901234567.89", "at": "2027-01-02T09:30:00Z", "fine": true, "lines": [{"cost": "0.1"}]});
    let case = admin.begin("typed", data).await;

    let job = worker.take("first", LONG).await;
    for (name, kind, value) in [
        ("price", "Double", json!(19.99)),
        ("double", "Double", json!(39.98)),
        ("long", "String", json!("12345678901234567.89")),
        ("at", "Date", json!("2027-01-02T09:30:00.000+0000")),
        ("fine", "Boolean", json!(true)),
        ("note", "Null", Value::Null),
        ("lines", "Json", json!(r#"[{"cost":"0.1"}]"#)),
    ] {
        assert_eq!(job["variables"][name], json!({"type": kind, "value": value, "valueInfo": {}}), "{name}");
    }
    assert_eq!(job["extensionProperties"], json!({"plan": "gold", "tries": "3"}));

    let path = format!("{}/complete", job["id"].as_str().unwrap());
    let unfit = worker.post(&path, json!({"variables": {"price": {"value": "cheap"}}})).await;
    assert!(unfit.status == 400 && unfit.body["message"].as_str().unwrap().contains("`price`"), "{}", unfit.body);
    let body = r#"{"workerId": "robot", "localVariables": {}, "variables": {
        "long": {"value": 98765432109876543.21}, "price": {"type": "double", "value": 1e2}, "fine": {"type": "null", "value": null},
        "at": {"type": "date", "value": "2027-03-04T05:06:07.000+0800"}, "day": {"type": "Date", "value": "2027-03-04T00:00:00.000+0800"},
        "note": {"type": "json", "value": "{\"a\":1}"}, "lines": {"value": "[{\"cost\": 0.30000000000000004}]"}}}"#;
    let answer = worker.post_text(&path, body.into()).await;
    assert_eq!(answer.status, 204, "{}", answer.body);
    let expected = json!({
        "long": "98765432109876543.21", "price": "100.00", "at": "2027-03-03T21:06:07Z", "day": "2027-03-04",
        "note": "{\"a\":1}", "lines": [{"cost": "0.30000000000000004"}],
    });
    assert_eq!(admin.case(&case).await["data"], expected);
}

#[tokio::test]
async fn a_worker_needs_its_function_for_as_long_as_it_waits() {
    let server = Server::start(Backend::Sqlite, &[]).await;
    let (admin, worker) = set_up(&server).await;
    let stranger =
        Worker { token: "guess".into(), ..worker.clone() }.post("fetchAndLock", json!({"maxTasks": 1})).await;
    assert_eq!((stranger.status, &stranger.body["type"]), (401, &json!("AuthorizationException")));
    for unfit in [
        json!({"topics": []}),
        json!({"maxTasks": 1, "topics": [{"topicName": "first", "lockDuration": 0}]}),
        json!({"maxTasks": 1, "topics": [topic("first")], "asyncResponseTimeout": 1_800_001}),
    ] {
        assert_eq!(worker.post("fetchAndLock", unfit).await.status, 400);
    }

    let waiting =
        worker.post("fetchAndLock", json!({"maxTasks": 1, "asyncResponseTimeout": LONG, "topics": [topic("first")]}));
    let dismissing = async {
        worker.fetch(topic("second")).await;
        admin.ok("PUT", "/service-accounts/robot", json!({"name": "robot", "active": false})).await;
        admin.begin("two", json!({})).await
    };
    assert_eq!(tokio::join!(waiting, dismissing).0.status, 401);
}

#[tokio::test]
async fn a_job_outlives_the_node_that_gave_it_out() {
    let mut one = Server::start(Backend::Postgres, &[]).await;
    let other = one.another_node().await;
    let (admin, worker) = set_up(&one).await;
    let (there, case) = (worker.at(&other.url), admin.begin("two", json!({})).await);
    let job = worker.take("first", LONG).await;
    let (next, done) = tokio::join!(worker.take("second", 1), there.tell(&job, "complete", json!({})));
    assert_eq!(done, 204);

    one.kill();
    assert_eq!(there.take("second", LONG).await["id"], next["id"]);
    let twice = join_all([(); 2].map(|()| there.tell(&next, "complete", json!({})))).await;
    assert_eq!(BTreeSet::from_iter(twice), [204, 404].into());
    assert_eq!(admin.at(&other.url).case(&case).await["status"], "completed");
}
