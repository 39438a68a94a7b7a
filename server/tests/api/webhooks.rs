//! Outgoing webhooks. The `standardwebhooks` library checks their signatures in `end2end/`.

use serde_json::{Value, json};

use crate::harness::office::Office;
use crate::harness::{Client, Outside, eventually};

/// The webhook's newest delivery, once it has had an attempt with this outcome.
async fn attempted(owner: &Client, webhook: &str, outcome: &str) -> Value {
    let newest = async || Some(owner.get(&format!("{webhook}/deliveries")).await["items"][0].clone());
    eventually(outcome, async || newest().await.filter(|it| it["outcome"] == outcome && it["attempts"] == 1)).await
}

on_both_databases! {
    async fn a_webhook_gets_only_what_its_owner_may_read(server) {
        let (office, outside) = (Office::open(&server).await, Outside::start().await);
        office.admin.ok("PUT", "/roles/legal/grants", json!([{"function": "automation.webhooks"}])).await;
        let lee = office.person("lee").await;
        let settings = json!({"url": format!("{}/hook?key=private", outside.url), "events": ["case.ended"]});
        let webhook = format!("/webhooks/{}", lee.ok("POST", "/webhooks", settings.clone()).await["id"].as_str().unwrap());

        let unseen = office.start("purchase", json!({"what": "Pens", "amount": 5})).await;
        office.approve("ben", &unseen, "boss").await;
        let seen = office.purchase_under_review().await;
        for (person, step) in [("lee", "terms"), ("fay", "books"), ("zoe", "sign")] {
            office.approve(person, &seen, step).await;
        }
        let body: Value = serde_json::from_str(&outside.next().await.body).unwrap();
        assert_eq!([&body["type"], &body["data"]["case"], &body["data"]["status"]], ["case.ended", seen.as_str(), "completed"]);
        assert_eq!(body["data"]["fields"], json!({"what": "Laptops"}));
        assert_eq!(lee.rows(&format!("{webhook}/deliveries")).await.as_array().unwrap().len(), 1);

        assert_eq!(office.admin.get("/webhooks").await[0]["settings"]["url"], outside.url);
        office.admin.call("PUT", &webhook, settings).await.refused(404, "webhook-not-found");
        office.admin.call("GET", &format!("{webhook}/deliveries"), Value::Null).await.refused(404, "webhook-not-found");
        office.person("ann").await.call("GET", "/webhooks", Value::Null).await.refused(403, "forbidden");
    }

    async fn only_a_success_delivers_and_gone_switches_the_webhook_off(server) {
        let (office, outside) = (Office::open(&server).await, Outside::start().await);
        let admin = &office.admin;
        let added = admin.ok("POST", "/webhooks", json!({"url": outside.url, "events": ["case.started"]})).await;
        let webhook = format!("/webhooks/{}", added["id"].as_str().unwrap());
        outside.will_answer(302, "");
        office.start("purchase", json!({"what": "Pens", "amount": 5})).await;
        let (first, second) = (outside.next().await, outside.next().await);
        assert_eq!((&second.line, &second.body), (&first.line, &first.body));
        assert_eq!(first.headers["webhook-id"], second.headers["webhook-id"]);
        let log = format!("{webhook}/deliveries?undelivered=true");
        eventually("the delivery", async || (admin.rows(&log).await == json!([])).then_some(())).await;

        admin.ok("POST", &format!("{webhook}/secret"), Value::Null).await;
        outside.will_answer(410, "");
        let replay = format!("{webhook}/deliveries/{}/replay", first.headers["webhook-id"].to_str().unwrap());
        admin.ok("POST", &replay, Value::Null).await;
        assert_eq!(outside.next().await.headers["webhook-signature"].to_str().unwrap().split(' ').count(), 2);
        assert_eq!(attempted(admin, &webhook, "410 Gone").await["delivered"], false);
        eventually("it to be off", async || admin.get("/webhooks").await[0]["settings"]["disabled"].as_bool()).await;
        admin.call("POST", &replay, Value::Null).await.refused(409, "webhook-disabled");
    }
}
