//! The exceptions of the broadband template. The browser tests play its failed installation with real clients.

use serde_json::{Value, json};

use crate::harness::office::Office;
use crate::harness::worker::{Worker, topic};
use crate::harness::{Backend, Server};

const TEMPLATE: &str = include_str!("../../../templates/service-order.json");
/// In the order that they must run.
const AFTER_THE_APPOINTMENT: [&str; 3] = ["deactivate", "remove-line", "recall-crew"];
const PREPARATIONS: [&str; 2] = ["recall-router", "release-port"];

#[tokio::test]
async fn a_cancelled_order_is_undone_and_ends() {
    let order = Order::at_its_test().await;
    order.raise("ann", json!({"exception": "order-cancelled"})).await;
    order.undoes_everything().await;
    assert_eq!(order.office.admin.case(&order.case).await["status"], "cancelled");
}

#[tokio::test]
async fn a_changed_order_is_undone_and_goes_back_to_its_initiator() {
    let order = Order::at_its_test().await;
    order.raise("ann", json!({"exception": "order-changed"})).await;
    order.undoes_everything().await;
    assert_eq!(order.office.open_steps(&order.case).await, ["start"]);
}

#[tokio::test]
async fn a_cut_over_keeps_the_review_and_chooses_the_exchange_again() {
    let order = Order::at_its_test().await;
    let stranger = order.office.person("ben").await;
    assert_eq!(stranger.act(&order.case, json!({"action": "raise", "exception": "cut-over"})).await.status, 403);
    order.raise("lee", json!({"exception": "cut-over"})).await;
    order.undoes_everything().await;
    assert_eq!(order.office.open_steps(&order.case).await, ["design"]);
}

#[tokio::test]
async fn rework_goes_back_to_a_step_that_was_passed_and_undoes_no_more() {
    let order = Order::at_its_test().await;
    let ahead = json!({"action": "raise", "exception": "rework", "to": "bill", "comment": "Why not?"});
    assert!(order.office.person("ann").await.act(&order.case, ahead).await.status >= 400);
    order.raise("ann", json!({"exception": "rework", "to": "appointment"})).await;
    assert_eq!(order.work().await, AFTER_THE_APPOINTMENT);
    assert_eq!(order.office.open_steps(&order.case).await, ["appointment"]);
}

struct Order {
    office: Office,
    network: Worker,
    case: String,
    _server: Server,
}

impl Order {
    /// The line is installed and active, and `ann` is to test it. `lee` is in IT.
    async fn at_its_test() -> Self {
        let server = Server::start(Backend::Sqlite, &[]).await;
        let office = Office::open(&server).await;
        office.admin.ok("PUT", "/roles/it-support", json!({"name": "IT"})).await;
        office.person("lee").await;
        office.change("lee", json!({"roles": ["it-support"]})).await;
        office.publish(serde_json::from_str(TEMPLATE).unwrap()).await;
        let data = json!({"customer": "Harbour Bakery", "address": "12 Quay Street", "plan": "300"});
        let (case, network) = (office.start("service-order", data).await, Worker::hire(&office.admin, "robot").await);
        let order = Self { office, network, case, _server: server };
        for (person, step) in [("ben", "review"), ("lee", "design"), ("lee", "appointment")] {
            order.office.approve(person, &order.case, step).await;
            order.work().await;
        }
        assert_eq!(order.office.open_steps(&order.case).await, ["test"]);
        order
    }

    async fn raise(&self, username: &str, mut action: Value) {
        (action["action"], action["comment"]) = (json!("raise"), json!("The customer called."));
        let answer = self.office.person(username).await.act(&self.case, action).await;
        assert_eq!(answer.status, 200, "{}", answer.body);
        assert_eq!(answer.body["items"], json!([]), "nobody is asked before every undo is done");
    }

    /// Completes jobs until there are none, and gives their topics.
    async fn work(&self) -> Vec<String> {
        let topics: Vec<_> = TEMPLATE.split('"').filter(|word| word.starts_with("telecom.")).map(topic).collect();
        let mut done = Vec::new();
        while let Some(job) =
            self.network.post("fetchAndLock", json!({"maxTasks": 1, "topics": topics})).await.body.get(0)
        {
            assert_eq!(self.network.tell(job, "complete", json!({})).await, 204);
            done.push(job["topicName"].as_str().unwrap().replace("telecom.", ""));
        }
        done
    }

    async fn undoes_everything(&self) {
        let mut undone = self.work().await;
        undone[AFTER_THE_APPOINTMENT.len()..].sort();
        assert_eq!(undone, [&AFTER_THE_APPOINTMENT[..], &PREPARATIONS].concat());
    }
}
