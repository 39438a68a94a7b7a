use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

use crate::harness::office::Office;

pub fn away(absent: &str, deputy: &str, flows: &[&str]) -> Value {
    let now = Timestamp::now();
    json!({"absent": absent, "deputy": deputy, "from": now - 1.hour(), "until": now + 48.hours(), "flows": flows})
}

on_both_databases! {
    async fn a_stand_in_takes_open_items_of_the_named_flows_until_it_ends(server) {
        let office = Office::with_claims(&server).await;
        let (ben, lee) = (office.person("ben").await, office.person("lee").await);
        let (first, second) = (office.start("claim", json!({})).await, office.start("claim", json!({})).await);
        office.start("purchase", json!({"what": "Pens", "amount": 9})).await;
        let arranged = ben.ok("POST", "/stand-ins", away("ben", "lee", &["claim"])).await;
        assert_eq!(lee.cases("/worklist/pending").await, [second.as_str(), first.as_str()]);
        assert_eq!(lee.get("/stand-ins").await[0]["id"], arranged["id"]);

        office.approve("lee", &first, "boss").await;
        let history = ben.get(&format!("/cases/{first}/history")).await;
        let sentence = history[1]["lines"][0]["text"].as_str().unwrap();
        assert!(sentence.contains("LEE") && sentence.contains("for BEN"), "{sentence}");

        let path = format!("/stand-ins/{}", arranged["id"].as_str().unwrap());
        assert_eq!(office.person("ann").await.call("DELETE", &path, Value::Null).await.status, 404);
        lee.ok("DELETE", &path, Value::Null).await;
        assert!(!lee.cases("/worklist/pending").await.contains(&second));
    }

    async fn circles_and_nonsense_are_refused(server) {
        let office = Office::open(&server).await;
        let (admin, ben) = (&office.admin, office.person("ben").await);
        ben.call("POST", "/stand-ins", away("zoe", "ben", &[])).await.refused(403, "forbidden");
        ben.call("POST", "/stand-ins", away("ben", "ben", &[])).await.refused(422, "invalid-stand-in");
        ben.call("POST", "/stand-ins", away("ben", "nobody", &[])).await.refused(422, "invalid-stand-in");
        ben.call("POST", "/stand-ins", away("ben", "lee", &["nothing"])).await.refused(404, "flow-not-found");
        admin.ok("POST", "/stand-ins", away("lee", "fay", &[])).await;
        let (one, other) = tokio::join!(
            ben.call("POST", "/stand-ins", away("ben", "lee", &[])),
            admin.call("POST", "/stand-ins", away("fay", "ben", &["purchase"])),
        );
        let refused = if one.status == 201 { other } else { one };
        assert_eq!(refused.refused(409, "circle").matches('→').count(), 3);
    }
}
