//! Two people act at once, on two nodes. Whichever comes first, the result is one that some order gives.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::office::{Office, in_a_row};
use crate::harness::{Client, Server};

const ROUNDS: usize = 4;

struct Track {
    office: Office,
    nodes: [Server; 2],
}

impl Track {
    async fn new(server: Server) -> Self {
        Self { office: Office::open(&server).await, nodes: [server.another_node().await, server] }
    }

    /// Each runner is a person, an action, and the step whose item it is about. Says who succeeded.
    async fn race(&self, case: &str, runners: [(&str, &str, &str); 2]) -> [bool; 2] {
        let mut ready = Vec::<(Client, Value)>::new();
        for ((username, action, step), node) in runners.into_iter().zip(&self.nodes) {
            let client = self.office.person(username).await.at(&node.url);
            // This also leaves the case in the node's memory, where it is about to go stale.
            client.get(&format!("/cases/{case}")).await;
            let body = match action {
                "cancel" => json!({"action": action}),
                "withdraw" => json!({"action": action, "step": step}),
                _ => json!({"action": action, "item": client.item(case, step).await}),
            };
            ready.push((client, body));
        }
        let answers = join_all(ready.iter().map(|(client, body)| client.act(case, body.clone()))).await;
        assert!(answers.iter().all(|answer| answer.status < 500), "{answers:?}");
        [0, 1].map(|index| answers[index].status == 200)
    }

    async fn status(&self, case: &str) -> Value {
        self.office.admin.get(&format!("/cases/{case}")).await["status"].clone()
    }
}

on_both_databases! {
    async fn simultaneous_actions_come_out_as_if_in_turn(server) {
        let track = Track::new(server).await;
        let office = &track.office;
        let voters = ["ben", "fay", "lee"].map(|name| json!({"user": name}));
        let vote = json!({"id": "vote", "type": "task", "name": "Vote", "mode": "vote", "pass": 3, "assignees": voters});
        office.publish(in_a_row("vote", &[vote])).await;
        for _ in 0..ROUNDS {
            let case = office.purchase_under_review().await;
            let claims = track.race(&case, [("fay", "claim", "books"), ("fred", "claim", "books")]).await;
            assert_ne!(claims[0], claims[1], "two claims");
            let holder = if claims[0] { "fay" } else { "fred" };

            let branches = track.race(&case, [(holder, "approve", "books"), ("lee", "approve", "terms")]).await;
            assert_eq!((branches, office.open_steps(&case).await), ([true; 2], vec!["sign".into()]), "both branches");

            let [approved, cancelled] = track.race(&case, [("zoe", "approve", "sign"), ("ann", "cancel", "")]).await;
            assert_ne!(approved, cancelled, "approve against cancel");
            assert_eq!(track.status(&case).await, if approved { "completed" } else { "cancelled" });

            let case = office.start("purchase", json!({"what": "Desks", "amount": 9000})).await;
            let clicks = track.race(&case, [("ben", "approve", "boss"); 2]).await;
            assert_ne!(clicks[0], clicks[1], "a double click");

            let [approved, withdrawn] = track.race(&case, [("fay", "approve", "books"), ("ben", "withdraw", "boss")]).await;
            assert_ne!(approved, withdrawn, "approve against withdraw");
            assert_eq!(office.open_steps(&case).await, [if approved { "terms" } else { "boss" }]);

            let case = office.start("vote", json!({})).await;
            office.approve("ben", &case, "vote").await;
            let votes = track.race(&case, [("fay", "approve", "vote"), ("lee", "approve", "vote")]).await;
            assert_eq!((votes, track.status(&case).await), ([true; 2], json!("completed")), "the last two votes");
        }
    }
}

#[tokio::test]
async fn a_locked_case_stalls_no_other_and_goes_through_when_it_is_free() {
    use sea_orm::{ConnectionTrait, TransactionTrait};

    let server = Server::start(crate::harness::Backend::Postgres, &[]).await;
    let office = Office::open(&server).await;
    let locked = office.start("purchase", json!({"what": "Pens", "amount": 5})).await;
    let txn = server.installation.connect().await.begin().await.unwrap();
    txn.execute_unprepared("select from cases for update").await.unwrap();
    let (waited, ()) = tokio::join!(office.approve("ben", &locked, "boss"), async {
        office.purchase_under_review().await;
        assert_eq!(office.open_steps(&locked).await, ["boss"]);
        txn.commit().await.unwrap();
    });
    assert_eq!(waited["status"], "completed");
}
