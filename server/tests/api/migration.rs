//! Moving running cases to other versions.

use serde_json::json;

use crate::harness::office::{Office, in_a_row, task, texts};

on_both_databases! {
    async fn each_case_of_a_version_gets_its_own_result(server) {
        let office = Office::open(&server).await;
        office.publish(in_a_row("trip", &[task("first", "ben"), task("second", "zoe")])).await;
        let (early, late) = (office.start("trip", json!({})).await, office.start("trip", json!({})).await);
        office.approve("ben", &late, "first").await;
        office.publish(in_a_row("trip", &[task("first", "ben"), task("new", "lee"), task("second", "zoe")])).await;

        let all = "/flows/trip/versions/1/migration";
        office.person("ben").await.call("POST", all, json!({"to": 2})).await.refused(403, "forbidden");
        office.admin.ok("POST", all, json!({"to": 2, "preview": true})).await;
        let results = &office.admin.ok("POST", all, json!({"to": 2})).await["results"];
        assert_eq!(texts(results, "case"), [early.as_str(), late.as_str()]);
        assert!(results[0]["refused"].is_null(), "{results}");
        assert_eq!(results[1]["refused"]["fields"], json!({"new": "new"}));

        let confirmed = json!({"to": {"version": 2}, "confirm": ["new"]});
        office.admin.ok("POST", &format!("/cases/{late}/migration"), confirmed).await;
        assert_eq!(office.admin.cases("/cases?flow=trip&version=2").await, [late.as_str(), early.as_str()]);
        office.approve("ben", &early, "first").await;
        assert_eq!([office.open_steps(&early).await, office.open_steps(&late).await], [["new"], ["second"]]);
    }

    async fn a_task_can_be_inserted_in_one_case_alone(mut server) {
        let office = Office::open(&server).await;
        office.publish(in_a_row("trip", &[task("first", "ben"), task("second", "zoe")])).await;
        let (case, other) = (office.start("trip", json!({})).await, office.start("trip", json!({})).await);
        let insert = json!({"to": {"amend": {"insert": {"before": "second", "name": "Check", "assignees": [{"user": "lee"}]}}}});
        let address = format!("/cases/{case}/migration");
        office.person("ben").await.call("POST", &address, insert.clone()).await.refused(403, "not-allowed");
        assert_eq!(office.admin.ok("POST", &address, insert).await["case"]["flow"]["amended"], true);
        server.restart().await;
        assert_eq!(office.approve("ben", &case, "first").await["items"][0]["name"], "Check");
        assert_eq!(office.approve("ben", &other, "first").await["items"][0]["step"], "second");
        assert_eq!(office.admin.get("/flows/trip/versions").await.as_array().unwrap().len(), 1);
    }
}
