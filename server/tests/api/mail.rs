use serde_json::json;

use crate::harness::office::{Office, texts};
use crate::harness::smtp::Smtp;
use crate::harness::{Backend, Server, eventually};
use crate::stand_ins::away;

async fn each_step_mails_its_people_once(backend: Backend) {
    let smtp = Smtp::start();
    let server = Server::start(backend, &smtp.settings()).await;
    let (office, _second_node) = (Office::with_claims(&server).await, server.another_node().await);
    let (ann, ben, fred) = (office.person("ann").await, office.person("ben").await, office.person("fred").await);
    ben.ok("POST", "/stand-ins", away("ben", "amy", &[])).await;
    fred.ok("PUT", "/notifications/preferences", json!({"mail": ["work"]})).await;
    ann.ok("PUT", "/account/preferences", json!({"language": "zh"})).await;

    let case = office.start("claim", json!({"what": "Taxi\nBcc: eve@example.com", "amount": 1234.5})).await;
    let mail = smtp.wait_for("ben", "“Manager” is waiting for you").await;
    assert!(
        mail.body.contains(&format!("http://baton.example.com/cases/{case}"))
            && mail.body.contains("Amount: 1,234.50 USD")
    );
    assert!(mail.to.len() == 1 && !mail.headers.contains("\nBcc"), "{mail:?}");
    smtp.wait_for("amy", "“Manager” is waiting for you").await;
    for (person, step, next) in [("ben", "boss", "lee"), ("lee", "terms", "fay")] {
        office.approve(person, &case, step).await;
        smtp.wait_for(next, "is waiting for you").await;
    }
    office.approve("fay", &case, "books").await;
    smtp.wait_for("ann", "你的申请已完成").await;
    assert_eq!(texts(&ann.get("/notifications").await["items"], "text"), ["Your request is completed"]);
    assert_eq!(
        ["ann", "ben", "amy", "lee", "fay", "fred"].map(|person| smtp.mail_of(person).len()),
        [1, 1, 1, 1, 1, 0]
    );
}

#[tokio::test]
async fn each_step_mails_its_people_once_on_sqlite() {
    each_step_mails_its_people_once(Backend::Sqlite).await;
}

#[tokio::test]
async fn each_step_mails_its_people_once_on_postgres() {
    each_step_mails_its_people_once(Backend::Postgres).await;
}

#[tokio::test]
async fn mail_outlasts_a_busy_mail_server_and_a_restart() {
    let smtp = Smtp::start();
    smtp.set_busy(true);
    let mut server = Server::start(Backend::Sqlite, &smtp.settings()).await;
    Office::with_claims(&server).await.start("claim", json!({"what": "Taxi"})).await;
    eventually("an attempt", async || (smtp.turned_away() > 0).then_some(())).await;
    server.stop().await;
    smtp.set_busy(false);
    server.restart().await;
    smtp.wait_for("ben", "Taxi").await;
}
