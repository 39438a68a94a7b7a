//! A hidden field leaks through no route. `lee` never sees the secret; `ben`, asked the same, does.

use serde_json::{Value, json};

use crate::harness::office::Office;
use crate::harness::smtp::Smtp;
use crate::harness::{Backend, Client, Server};
use crate::search::{exported, wait_to_find};

/// The secret at first and after an edit, the amount, a table's cell, and a file's name and bytes.
const SECRETS: [&str; 7] = ["zygote", "quinsy", "7351.27", "7,351.27", "wombat", "xraylung", "roentgen"];

/// All that the routes answer, in small letters. The print view and the diagram are drawn from these.
async fn everything(client: &Client, case: &str, file: &Value) -> String {
    let mut paths =
        ["", "/history", "/flow", "/comments", "/links"].map(|part| format!("/cases/{case}{part}")).to_vec();
    paths.extend(["/cases", "/notifications", "/notifications/unread", "/worklist/counts"].map(String::from));
    let mut said = client.download(file, case).await.body.to_string();
    for list in ["pending", "submitted", "completed", "team", "notices"] {
        paths.extend([format!("/worklist/{list}"), format!("/worklist/{list}?q=taxi")]);
        for export in [format!("csv/worklist/{list}"), format!("xlsx/worklist/{list}?flow=claim")] {
            said += &exported(client, &export).await.concat().join(" ");
        }
    }
    said += &exported(client, "csv/cases?flow=claim").await.concat().join(" ");
    for path in paths {
        said += &client.get(&path).await.to_string();
    }
    said.to_lowercase()
}

#[track_caller]
fn assert_silent(said: &str) {
    let said = said.to_lowercase();
    assert_eq!(SECRETS.iter().find(|secret| said.contains(*secret)), None, "{said}");
}

#[tokio::test]
async fn a_hidden_field_leaks_through_no_route() {
    let smtp = Smtp::start();
    let server = Server::start(Backend::Sqlite, &smtp.settings()).await;
    let office = Office::with_claims(&server).await;
    let (ann, ben, lee) = (office.person("ann").await, office.person("ben").await, office.person("lee").await);
    let proof = ann.upload("xraylung.txt", "roentgen").await;
    let data = json!({"what": "Taxi", "secret": "zygote", "amount": "7351.27", "proof": [proof], "lines": [{"item": "wombat"}]});
    let case = office.start("claim", data).await;
    smtp.wait_for("ben", "zygote").await;
    ben.act(&case, json!({"action": "approve", "item": ben.item(&case, "boss").await, "data": {"secret": "quinsy"}}))
        .await;
    ann.comment(&case, json!({"kind": "nudge"})).await;
    ann.comment(&case, json!({"text": "Please look", "mentions": ["lee"]})).await;
    wait_to_find(&ben, "/worklist/submitted?q=quinsy", 1).await;

    let told_ben = everything(&ben, &case, &proof).await;
    assert_eq!(SECRETS.iter().find(|secret| !told_ben.contains(*secret)), None);
    let told_lee = everything(&lee, &case, &proof).await;
    assert!(told_lee.contains("taxi"));
    assert_silent(&told_lee);

    // Neither a search nor an edit tells a right guess from a wrong one.
    let item = lee.item(&case, "terms").await;
    for words in SECRETS {
        assert_eq!(lee.get(&format!("/worklist/pending?limit=1&q={words}")).await, json!({"items": [], "next": null}));
    }
    for route in ["actions", "preview"] {
        let guess = async |secret| {
            let approval = json!({"action": "approve", "item": item, "data": {"secret": secret}});
            lee.call("POST", &format!("/cases/{case}/{route}"), approval).await.body
        };
        assert_eq!(guess("quinsy").await, guess("wrong").await);
    }

    // Nor does a decision on a form from before the edit, of which `lee` is not told.
    assert_silent(&lee.act(&case, json!({"action": "approve", "item": item, "revision": 0})).await.body.to_string());
    office.approve("fay", &case, "books").await;
    assert_silent(&everything(&lee, &case, &proof).await);
    for words in ["ANN is waiting for you", "mentioned you"] {
        smtp.wait_for("lee", words).await;
    }
    for mail in smtp.mail_of("lee") {
        assert_silent(&(mail.headers + &mail.body));
    }
}
