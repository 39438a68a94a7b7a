//! Messages: starts that subscribe, and waits.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::Client;
use crate::harness::office::{in_a_row, texts};

/// A flow that waits on the channel `paid` for the key in `order`, and takes `n` from the message.
fn awaiting(key: &str) -> Value {
    let mut flow =
        in_a_row(key, &[json!({"id": "money", "type": "wait", "message": {"channel": "paid", "key": "order"}})]);
    flow["form"].as_array_mut().unwrap().push(json!({"key": "order", "type": "text"}));
    flow
}

async fn post(client: &Client, message: Value) -> Value {
    client.ok("POST", "/messages", message).await
}

on_both_databases! {
    async fn a_message_starts_each_flow_whose_filter_holds_and_only_once(server) {
        let admin = server.admin().await;
        for (key, filter) in [("any", Value::Null), ("large", json!("n > 100"))] {
            let mut flow = awaiting(key);
            flow["nodes"][0]["message"] = json!({"channel": "paid", "filter": filter, "initiator": "admin"});
            admin.ok("POST", "/flows", flow).await;
        }
        let small = post(&admin, json!({"channel": "paid", "key": "A", "data": {"n": 5, "order": "A", "unknown": 1}})).await;
        assert_eq!(texts(&small["started"], "flow"), ["any"]);
        assert_eq!(small["delivered"], json!([]), "a case does not get the message that started it");

        let large = json!({"id": "m1", "channel": "paid", "data": {"n": "1,000", "order": "B"}});
        let receipts = join_all([(); 4].map(|()| post(&admin, large.clone()))).await;
        assert_eq!(receipts.iter().filter(|receipt| receipt["duplicate"] == false).count(), 1);
        assert_eq!(admin.cases("/cases?flow=any").await.len(), 2);
        assert_eq!(admin.cases("/cases?flow=large").await.len(), 1);

        let unfit = post(&admin, json!({"channel": "paid", "data": {"n": "much"}})).await;
        assert_eq!(texts(&unfit["refused"], "flow"), ["any", "large"]);
        assert!(unfit["refused"][0]["detail"].as_str().unwrap().contains("`n`"), "{unfit}");
        admin.call("POST", "/messages", json!({"channel": " "})).await.refused(422, "invalid-request");
        server.anonymous().call("POST", "/messages", large).await.refused(401, "not-signed-in");
    }

    async fn each_flow_takes_a_message_once_even_if_it_came_early(server) {
        let admin = server.admin().await;
        for key in ["shop", "books"] {
            admin.ok("POST", "/flows", awaiting(key)).await;
        }
        let (waiting, other) = (admin.begin("shop", json!({"order": "7"})).await, admin.begin("shop", json!({"order": "8"})).await);
        let unfit = post(&admin, json!({"channel": "paid", "key": "8", "data": {"n": "much"}})).await;
        assert_eq!(texts(&unfit["refused"], "flow"), ["shop"]);
        post(&admin, json!({"channel": "paid", "key": 7, "data": {"n": 1}})).await;
        assert_eq!(admin.case_when(&waiting, "completed").await["data"]["n"], "1");

        let (second, late) = (admin.begin("shop", json!({"order": "7"})).await, admin.begin("books", json!({"order": "7"})).await);
        assert_eq!(admin.case_when(&late, "completed").await["data"]["n"], "1");
        for (case, key) in [(second, "7"), (other, "8")] {
            post(&admin, json!({"channel": "paid", "key": key, "data": {"n": 2}})).await;
            assert_eq!(admin.case_when(&case, "completed").await["data"]["n"], "2");
        }
    }

    async fn the_receipt_is_whole_although_other_waits_begin_meanwhile(server) {
        let admin = server.admin().await;
        admin.ok("POST", "/flows", awaiting("shop")).await;
        for n in 0..10 {
            let mut flow = awaiting(&format!("follow-{n}"));
            flow["nodes"][0]["message"] = json!({"channel": "paid", "initiator": "admin"});
            admin.ok("POST", "/flows", flow).await;
        }
        let case = admin.begin("shop", json!({"order": "7"})).await;
        let receipt = post(&admin, json!({"channel": "paid", "key": "7", "data": {"order": "7"}})).await;
        assert_eq!((texts(&receipt["started"], "case").len(), texts(&receipt["delivered"], "case")), (10, vec![case]));
    }

    async fn no_message_slips_past_a_wait_that_begins_at_the_same_time(server) {
        let admin = server.admin().await;
        admin.ok("POST", "/flows", awaiting("shop")).await;
        let race = async |n: u32| {
            let message = json!({"channel": "paid", "key": n, "data": {"n": n}});
            let (case, _) = tokio::join!(admin.begin("shop", json!({"order": n})), post(&admin, message));
            assert_eq!(admin.case_when(&case, "completed").await["data"]["n"], n.to_string());
        };
        join_all((0..25).map(race)).await;
    }
}
