//! Drafts, locks, saved runs and the trial on real cases.

use serde_json::{Value, json};

use crate::harness::Client;
use crate::harness::office::{Office, in_a_row, task};

const DRAFT: &str = "/designs/trip";

/// Ann may design and publish any flow; so may Lee. Neither may read cases.
async fn designers(office: &Office) -> (Client, Client) {
    office.admin.ok("PUT", "/roles/designer", json!({"name": "Designer"})).await;
    office.admin.ok("PUT", "/roles/designer/grants", json!([{"function": "flows"}])).await;
    let designers = (office.person("ann").await, office.person("lee").await);
    for person in ["ann", "lee"] {
        office.change(person, json!({"roles": ["designer"]})).await;
    }
    designers
}

fn trip(second: &str) -> Value {
    let mut flow = in_a_row("trip", &[task("first", "ben"), task("second", second)]);
    flow["owner"] = "ann".into();
    flow
}

async fn save(client: &Client, flow: &Value) -> crate::harness::Answer {
    let design = client.get(DRAFT).await;
    client.call("PUT", DRAFT, json!({"flow": flow, "revision": design["revision"], "base": design["base"]})).await
}

async fn publish(client: &Client) -> crate::harness::Answer {
    let design = client.get(DRAFT).await;
    let request = json!({"revision": design["revision"], "version": design["version"], "note": "Why"});
    client.call("POST", "/designs/trip/publication", request).await
}

on_both_databases! {
    async fn a_draft_is_kept_broken_and_never_overwritten_unawares(server) {
        let office = Office::open(&server).await;
        let (ann, lee) = designers(&office).await;
        assert_eq!(ann.ok("POST", "/designs", trip("ivy")).await["revision"], 1);
        lee.call("POST", "/designs", trip("ivy")).await.refused(409, "key-taken");

        let mut broken = trip("ivy");
        broken["edges"] = json!([]);
        let [one, other] = [&broken, &trip("fay")].map(|flow| json!({"flow": flow, "revision": 1}));
        let (one, other) = tokio::join!(ann.call("PUT", DRAFT, one), lee.call("PUT", DRAFT, other));
        assert_eq!((one.status.min(other.status), one.status.max(other.status)), (200, 409));
        assert_eq!(save(&ann, &broken).await.status, 200);
        assert_eq!(lee.get(DRAFT).await["flow"]["edges"], json!([]));
        publish(&ann).await.refused(422, "flow-has-problems");

        save(&ann, &trip("ivy")).await;
        ann.call("POST", "/designs/trip/publication", json!({"revision": 1})).await.refused(409, "draft-changed");
        assert_eq!(publish(&ann).await.body["version"], 1);
        assert_eq!(ann.get("/flows/trip/versions").await[0]["note"], "Why");
        assert_eq!(ann.get(DRAFT).await["edited"], Value::Null);

        // A version that the publisher has not seen is not replaced either.
        let revision = save(&lee, &trip("fay")).await.body["revision"].clone();
        office.publish(trip("fred")).await;
        let unseen = json!({"revision": revision, "version": 1});
        lee.call("POST", "/designs/trip/publication", unseen).await.refused(409, "draft-changed");
        let design = lee.get(DRAFT).await;
        assert_eq!((&design["base"], &design["version"]), (&json!(1), &json!(2)));
        lee.ok("DELETE", &format!("{DRAFT}?revision={revision}"), Value::Null).await;
        assert_eq!(lee.get(DRAFT).await["flow"]["nodes"][2]["assignees"], json!([{"user": "fred"}]));
    }

    async fn a_flow_s_own_designers_edit_it_and_nobody_else_sees_it(server) {
        let office = Office::open(&server).await;
        let (ann, _) = designers(&office).await;
        let (fay, amy) = (office.person("fay").await, office.person("amy").await);
        let mut flow = trip("ivy");
        flow["designers"] = json!([{"user": "fay"}]);
        ann.ok("POST", "/designs", flow.clone()).await;

        assert_eq!((&fay.get("/session").await["designs"], &amy.get("/session").await["designs"]), (&json!(true), &json!(false)));
        assert_eq!(amy.get("/designs").await, json!([]));
        for path in [DRAFT, "/designs/trip/runs", "/designs/trip/trial", "/company"] {
            amy.call("GET", path, Value::Null).await.refused(403, "forbidden");
            fay.get(path).await;
        }
        flow["goal"] = "Travel".into();
        assert_eq!(save(&fay, &flow).await.status, 200);
        publish(&fay).await.refused(403, "forbidden");
        fay.call("DELETE", "/designs/trip?revision=2", Value::Null).await.refused(403, "forbidden");
        flow["managers"] = json!([{"user": "fay"}]);
        save(&fay, &flow).await.refused(403, "locked");
    }

    async fn locks_hold_for_every_way_of_publishing(server) {
        let office = Office::open(&server).await;
        let (ann, lee) = designers(&office).await;
        let mut flow = trip("ivy");
        flow["nodes"][2]["locked"] = true.into();
        ann.ok("POST", "/designs", flow.clone()).await;
        lee.call("POST", "/flows", trip("lee")).await.refused(403, "locked");
        publish(&ann).await;

        let mut bypass = flow.clone();
        bypass["edges"].as_array_mut().unwrap().push(json!({"from": "first", "to": "end", "on": "reject"}));
        for forbidden in [&trip("lee"), &bypass] {
            save(&lee, forbidden).await.refused(403, "locked");
            lee.call("POST", "/flows", forbidden.clone()).await.refused(403, "locked");
        }
        flow["nodes"][1]["assignees"] = json!([{"user": "fay"}]);
        save(&lee, &flow).await;
        assert_eq!(publish(&lee).await.body["version"], 2);
        assert_eq!(ann.ok("POST", "/flows", bypass).await["version"], 3);
    }

    async fn a_saved_run_is_played_before_each_publish(server) {
        let office = Office::open(&server).await;
        let (ann, _) = designers(&office).await;
        ann.ok("POST", "/designs", trip("ivy")).await;
        let approve = |by, step| json!({"action": "approve", "by": by, "step": step, "input": {}});
        let run = json!({"name": "The usual way", "began": "2027-01-04T09:00:00Z", "moves": [
            {"act": {"action": "start", "by": "amy", "input": {}}, "status": "running", "open": ["first"]},
            {"act": approve("ben", "first"), "status": "running", "open": ["second"]},
            {"act": approve("ivy", "second"), "status": "completed"}]});
        ann.ok("PUT", "/designs/trip/runs", run.clone()).await;
        assert_eq!(ann.get("/designs/trip/runs").await, json!([run]));
        assert_eq!(publish(&ann).await.status, 201);

        let refusal = ann.call("POST", "/flows", trip("fay")).await;
        let detail = refusal.refused(422, "run-failed");
        assert!(detail.contains("The usual way") && detail.contains("At move 3"), "{detail}");
        let mut shorter = in_a_row("trip", &[task("first", "ben")]);
        shorter["owner"] = "ann".into();
        save(&ann, &shorter).await;
        assert!(publish(&ann).await.refused(422, "run-failed").contains("but is completed"));
        ann.ok("DELETE", "/designs/trip/runs?name=The%20usual%20way", Value::Null).await;
        assert_eq!(publish(&ann).await.body["version"], 2);
    }

    async fn a_trial_lists_the_cases_that_would_differ_to_those_who_may_read_them(server) {
        let office = Office::open(&server).await;
        let (ann, _) = designers(&office).await;
        let mut flow = trip("ivy");
        flow["form"] = json!([{"key": "amount", "type": "money"}]);
        office.publish(flow.clone()).await;
        let small = office.start("trip", json!({"amount": 10})).await;
        office.start("trip", json!({"amount": 9000})).await;
        flow["nodes"][2]["when"] = "amount > 5000".into();
        save(&ann, &flow).await;

        let trial = office.admin.get("/designs/trip/trial").await;
        assert_eq!((&trial["tried"], trial["differing"].as_array().unwrap().len()), (&json!(2), 1));
        assert_eq!((&trial["differing"][0]["case"], &trial["differing"][0]["gains"]), (&json!(small), &json!([])));
        assert!(trial["differing"][0]["loses"][0].as_str().unwrap().contains("IVY"), "{trial}");
        assert_eq!(ann.get("/designs/trip/trial").await, json!({"tried": 0, "differing": [], "closed": 2}));
    }
}
