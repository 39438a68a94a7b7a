//! The step library, the list of incidents, and what publishing asks of automatic starts.

use baton_api::automation::LibraryStep;
use baton_engine::flow::{Kind, Node};
use sea_orm::ConnectionTrait;
use serde_json::{Value, json};

use crate::harness::office::{Office, in_a_row};
use crate::harness::worker::{LONG, Worker, service};
use crate::harness::{Backend, Server, eventually};

on_both_databases! {
    async fn a_flow_keeps_the_version_of_a_library_step_that_it_was_published_with(server) {
        let office = Office::open(&server).await;
        let (admin, ann) = (&office.admin, office.person("ann").await);
        let step = |topic: &str, when: &str| {
            let mut node = service("step", topic);
            node["when"] = json!(when);
            json!({"parameters": [{"key": "speed", "type": "number", "required": true}], "node": node})
        };
        admin.call("PUT", "/steps/port", step("ports", "sped > 1")).await.refused(422, "step-has-problems");
        ann.call("PUT", "/steps/port", step("ports", "speed > 1")).await.refused(403, "forbidden");
        ann.call("GET", "/steps", Value::Null).await.refused(403, "forbidden");
        for (topic, version) in [("ports", 1), ("ports", 1), ("newer", 2)] {
            assert_eq!(admin.ok("PUT", "/steps/port", step(topic, "speed > 1")).await["version"], version);
        }
        assert_eq!(admin.get("/steps").await[0]["version"], 2);
        admin.ok("DELETE", "/steps/port", Value::Null).await;
        assert_eq!(admin.get("/steps").await, json!([]));

        let first: LibraryStep = serde_json::from_value(admin.get("/steps/port/versions/1").await).unwrap();
        let placed = first.place(&Node::new("port", Kind::Choice {}), &[("speed".into(), "n * 100".into())].into());
        office.publish(in_a_row("order", &[json!(placed)])).await;
        admin.case_when(&office.start("order", json!({"n": 0})).await, "completed").await;
        office.start("order", json!({"n": 3})).await;
        assert_eq!(Worker::hire(admin, "robot").await.take("ports", LONG).await["variables"]["speed"]["value"], 300);
    }

    async fn a_topic_that_nobody_serves_is_reported(mut server) {
        let office = Office::open(&server).await;
        let mut flow = in_a_row("pay", &[service("Pay", "bank")]);
        flow["managers"] = json!([{"user": "ivy"}]);
        office.publish(flow).await;
        let (ivy, case) = (office.person("ivy").await, office.start("pay", json!({})).await);
        let an_hour_ago = "update jobs set available = available - 3600000";
        server.installation.connect().await.execute_unprepared(an_hour_ago).await.unwrap();
        server.restart().await;
        let told = eventually("the alert", async || ivy.get("/notifications").await["items"].get(0).cloned()).await;
        assert!(told.to_string().contains("No worker serves the topic “bank”") && told.to_string().contains(&case), "{told}");
        assert!(office.admin.get("/notifications").await.to_string().contains("/admin/queues"));
    }

    async fn incidents_and_queues_are_listed_for_those_who_may_see_them(server) {
        let office = Office::open(&server).await;
        let mut flow = in_a_row("pay", &[service("Pay", "bank")]);
        flow["managers"] = json!([{"user": "ivy"}]);
        office.publish(flow).await;
        let worker = Worker::hire(&office.admin, "robot").await;
        for _ in 0..4 {
            office.start("pay", json!({})).await;
        }
        for (message, retries) in [("Closed", 0), ("Busy", 2)] {
            let failure = json!({"errorMessage": message, "retries": retries, "retryTimeout": LONG});
            worker.tell(&worker.take("bank", LONG).await, "failure", failure).await;
        }
        worker.take("bank", LONG).await;

        let overview = office.admin.get("/jobs/overview").await;
        let queue = ["ready", "locked", "retrying", "error", "served"].map(|part| overview["queues"][0][part].clone());
        assert_eq!(json!(queue), json!([1, 1, 1, "Busy", true]));
        assert!(overview["workers"].as_array().unwrap().iter().any(|it| it["name"] == "robot" && it["topics"] == json!(["bank"])));
        let (ivy, ann) = (office.person("ivy").await, office.person("ann").await);
        let incidents = ivy.rows("/incidents").await;
        assert_eq!((incidents.as_array().unwrap().len(), &incidents[0]["message"]), (1, &json!("Closed")));
        assert_eq!(ann.rows("/incidents").await, json!([]));
        ivy.call("GET", "/jobs/overview", Value::Null).await.refused(403, "forbidden");
    }
}

#[tokio::test]
async fn a_start_without_a_person_must_be_able_to_run_and_borrows_no_name() {
    let server = Server::start(Backend::Sqlite, &[]).await;
    let office = Office::open(&server).await;
    office.admin.ok("PUT", "/roles/legal/grants", json!([{"function": "flows"}])).await;
    let lee = office.person("lee").await;
    let scheduled = |cron: &str, zone: &str, initiator: &str, required: bool| {
        let mut flow = in_a_row("weekly", &[]);
        flow["nodes"][0]["schedule"] = json!({"cron": cron, "zone": zone, "initiator": initiator});
        flow["form"][0]["required"] = json!(required);
        flow
    };
    for (flow, cause) in [
        (scheduled("weekly", "UTC", "lee", false), "is not a schedule"),
        (scheduled("0 9 * * 1", "Shanghai", "lee", false), "is not a time zone"),
        (scheduled("0 9 * * 1", "UTC", "zoe", false), "in the name of ZOE"),
        (scheduled("0 9 * * 1", "UTC", "lee", true), "“N” needs a default"),
    ] {
        assert!(lee.call("POST", "/flows", flow).await.refused(422, "flow-has-problems").contains(cause), "{cause}");
    }
    lee.ok("POST", "/flows", scheduled("0 9 * * 1", "Asia/Shanghai", "lee", false)).await;
}
