use serde_json::{Value, json};

use crate::harness::Client;
use crate::harness::office::{Office, in_a_row, purchase, texts};

async fn entry(reader: &Client, key: &str) -> Value {
    reader
        .get("/handbook")
        .await
        .as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["key"] == key)
        .cloned()
        .unwrap_or_default()
}

on_both_databases! {
    async fn shows_each_person_their_part(server) {
        let office = Office::open(&server).await;
        office.admin.ok("PUT", "/departments/company", json!({"name": "Company"})).await;
        office.admin.ok("PUT", "/departments/law", json!({"name": "Law", "parent": "company", "head": "ivy"})).await;
        office.change("lee", json!({"department": "law"})).await;
        let asking = |id: &str, rule: Value| json!({"id": id, "type": "task", "name": id, "assignees": [rule]});
        let mut project = in_a_row("project", &[
            asking("boss", json!({"manager": 1})),
            asking("head", json!({"head": 1})),
            asking("books", json!({"role": "cfo", "below": true})),
            asking("again", json!({"handler": "head"})),
            json!({"id": "buy", "type": "subflow", "name": "Buy", "flow": "purchase", "input": {"what": "\"x\"", "amount": "n"}}),
        ]);
        project["starters"] = json!([{"user": "lee"}]);
        office.publish(project).await;

        let (ben, ivy, fay) = (office.person("ben").await, office.person("ivy").await, office.person("fay").await);
        assert_eq!(entry(&ben, "purchase").await["my_steps"], json!(["boss"]));
        assert_eq!(entry(&fay, "purchase").await["my_steps"], json!(["books"]));
        assert_eq!(entry(&ivy, "project").await["my_steps"], json!(["head", "books", "again"]));
        assert_eq!(entry(&fay, "project").await["my_steps"], json!(["books"]));
        // Nobody whom Ben manages may start it.
        let project = entry(&ben, "project").await;
        assert_eq!((&project["my_steps"], &project["may_start"]), (&json!([]), &json!(false)));
        assert_eq!((&project["subflows"], &project["departments"]), (&json!(["purchase"]), &json!(["company", "law"])));

        office.admin.ok("PUT", "/flows/project/retired", json!({"retired": true})).await;
        assert_eq!(texts(&ben.get("/handbook").await, "key"), ["purchase"]);
        server.anonymous().call("GET", "/handbook", Value::Null).await.refused(401, "not-signed-in");
    }

    async fn a_version_resolves_the_accepted_suggestions(server) {
        let office = Office::open(&server).await;
        let mut flow = purchase();
        flow["owner"] = json!("ben");
        office.publish(flow.clone()).await;
        let (ann, ben, list) = (office.person("ann").await, office.person("ben").await, "/flows/purchase/suggestions");
        let mut paths = Vec::new();
        for (step, text) in [(Some("sign"), " Skip it <b>under</b> 10,000 \n"), (None, "Allow photos"), (None, "Drop Legal")] {
            let left = ann.ok("POST", list, json!({"step": step, "text": text})).await;
            paths.push(format!("/suggestions/{}", left["id"].as_str().unwrap()));
        }
        let answer = async |who: &Client, at: usize, body| who.call("PUT", &format!("{}/answer", paths[at]), body).await;
        answer(&ann, 0, json!({"state": "accepted"})).await.refused(403, "forbidden");
        answer(&ben, 0, json!({"state": "resolved", "answer": "Done"})).await.refused(422, "invalid-request");
        answer(&ben, 2, json!({"state": "declined", "answer": " "})).await.refused(422, "text-required");
        assert_eq!(answer(&ben, 0, json!({"state": "accepted"})).await.status, 200);
        assert_eq!(answer(&ben, 2, json!({"state": "declined", "answer": "We must."})).await.status, 200);

        office.publish(flow.clone()).await;
        office.publish(flow).await;
        let all = ann.get(list).await;
        assert_eq!(texts(&all["items"], "state"), ["open", "declined", "resolved"]);
        let resolved = &all["items"][2];
        assert_eq!((&resolved["version"], &resolved["text"]), (&json!(3), &json!("Skip it <b>under</b> 10,000")));
        assert_eq!((&all["may_answer"], &ben.get(list).await["may_answer"]), (&json!(false), &json!(true)));
        answer(&ben, 0, json!({"state": "open", "answer": "No"})).await.refused(409, "suggestion-resolved");

        let told = texts(&ann.get("/notifications").await["items"], "text");
        assert_eq!(told, [
            "Version 3 resolves your suggestion “Skip it <b>under</b> 10,000”.",
            "BEN answered your suggestion “Drop Legal”.",
            "BEN accepted your suggestion “Skip it <b>under</b> 10,000”.",
        ]);
        assert_eq!(ben.get("/notifications").await["items"][0]["text"], "ANN suggests: “Drop Legal”");

        office.person("amy").await.call("DELETE", &paths[1], Value::Null).await.refused(403, "forbidden");
        ann.ok("DELETE", &paths[1], Value::Null).await;
        answer(&ben, 1, json!({"state": "accepted"})).await.refused(404, "suggestion-not-found");

        ann.call("POST", list, json!({"text": "\n"})).await.refused(422, "text-required");
        ann.call("POST", list, json!({"text": "好".repeat(2001)})).await.refused(422, "too-long");
        ann.call("POST", list, json!({"step": "gone", "text": "x"})).await.refused(422, "step-not-found");
        for _ in 0..20 {
            ann.ok("POST", list, json!({"text": "好".repeat(2000)})).await;
        }
        ann.call("POST", list, json!({"text": "One more"})).await.refused(409, "too-many");
    }
}
