//! Timers and scheduled starts.

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::office::{in_a_row, task};
use crate::harness::{Backend, Server, eventually};

on_both_databases! {
    async fn waits_and_deadlines_fire_after_downtime_too(mut server) {
        let admin = server.admin().await;
        admin.ok("PUT", "/users/ben", json!({"name": "Ben"})).await;
        let mut late = task("late", "ben");
        late["deadline"] = json!({"after": "100ms", "round_the_clock": true, "then": "reject"});
        admin.ok("POST", "/flows", in_a_row("slow", &[json!({"id": "rest", "type": "wait", "duration": "1s"}), late])).await;
        let case = admin.begin("slow", json!({})).await;
        server.restart().await;
        admin.case_when(&case, "rejected").await;
    }

    async fn a_schedule_starts_cases_for_its_initiator(server) {
        let admin = server.admin().await;
        admin.ok("PUT", "/users/ben", json!({"name": "Ben"})).await;
        let mut flow = in_a_row("round", &[]);
        flow["nodes"][0]["schedule"] = json!({"cron": "* * * * * *", "zone": "Asia/Shanghai", "initiator": "ben"});
        admin.ok("POST", "/flows", flow).await;
        eventually("a case", async || admin.cases("/cases?flow=round&initiator=ben").await.pop()).await;
    }
}

#[tokio::test]
async fn each_timer_fires_once_in_a_cluster() {
    let one = Server::start(Backend::Postgres, &[]).await;
    let (_other, admin) = (one.another_node().await, one.admin().await);
    let steps = [
        json!({"id": "rest", "type": "wait", "duration": "1s"}),
        json!({"id": "count", "type": "set", "values": {"n": "n + 1"}}),
    ];
    admin.ok("POST", "/flows", in_a_row("tick", &steps)).await;
    for case in join_all((0..60).map(|_| admin.begin("tick", json!({"n": 0})))).await {
        assert_eq!(admin.case_when(&case, "completed").await["data"]["n"], "1");
    }
}
