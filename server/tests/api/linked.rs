use serde_json::json;

use crate::harness::office::{Office, in_a_row, task, texts};

on_both_databases! {
    async fn those_who_approved_a_case_decide_on_revoking_it(server) {
        let office = Office::open(&server).await;
        office.publish(in_a_row("trip", &[task("first", "ben"), task("second", "lee")])).await;
        let (ann, ben, case) = (office.person("ann").await, office.person("ben").await, office.start("trip", json!({"n": 1})).await);
        let (revocation, links, reason) = (format!("/cases/{case}/revocation"), format!("/cases/{case}/links"), json!({"reason": "Called off"}));
        ann.call("POST", &revocation, reason.clone()).await.refused(409, "not-revisable");
        ben.act(&case, json!({"action": "transfer", "item": ben.item(&case, "first").await, "to": "amy"})).await;
        office.approve("amy", &case, "first").await;
        office.approve("lee", &case, "second").await;

        ben.call("POST", &revocation, reason.clone()).await.refused(403, "forbidden");
        assert_eq!(ann.call("POST", &revocation, json!({"reason": " "})).await.status, 422);
        let request = ann.ok("POST", &revocation, reason.clone()).await;
        assert_eq!((&request["title"], &request["data"]["revokes"]), (&json!("Revoke: trip"), &json!(case)));
        ann.call("POST", &revocation, reason.clone()).await.refused(409, "not-revisable");
        let request = request["id"].as_str().unwrap();
        office.approve("amy", request, "approval-1").await;
        office.approve("lee", request, "approval-2").await;

        let requests = json!([{"case": request, "asks": "revocation", "status": "completed"}]);
        assert_eq!(ben.get(&links).await, json!({"requests": requests, "may_revoke": false, "may_amend": false}));
        let back = ann.get(&format!("/cases/{request}/links")).await;
        assert_eq!((&back["original"]["case"], &back["may_revoke"]), (&json!(case), &json!(false)));
        assert_eq!(ann.get("/flows/trip").await["flow"]["name"], "trip");
    }

    async fn an_amendment_takes_the_whole_flow_unless_that_would_pay_twice(server) {
        let office = Office::open(&server).await;
        let (ann, case) = (office.person("ann").await, office.start("purchase", json!({"what": "Pens", "amount": 90})).await);
        office.approve("ben", &case, "boss").await;
        let (amendment, larger) = (format!("/cases/{case}/amendment"), json!({"flow": "purchase", "data": {"what": "Pens", "amount": 9000}}));
        let first = ann.ok("POST", &amendment, larger.clone()).await;
        let first = first["id"].as_str().unwrap();
        office.approve("ben", first, "boss").await;
        assert_eq!(office.open_steps(first).await, ["books", "terms"]);
        ann.act(first, json!({"action": "cancel"})).await;
        ann.ok("POST", &amendment, larger.clone()).await;
        assert_eq!(texts(&ann.get(&format!("/cases/{case}/links")).await["requests"], "status"), ["cancelled", "running"]);

        let other = office.start("purchase", json!({"what": "Ink", "amount": 9})).await;
        office.approve("ben", &other, "boss").await;
        office.publish(in_a_row("purchase", &[json!({"id": "pay", "type": "service", "topic": "payments"})])).await;
        assert!(ann.call("POST", &format!("/cases/{other}/amendment"), larger).await.refused(409, "not-revisable").contains("twice"));
    }
}
