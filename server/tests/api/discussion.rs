use serde_json::json;

use crate::harness::office::{Office, texts};

on_both_databases! {
    async fn a_question_reaches_the_initiator_and_the_answer_the_asker(server) {
        let office = Office::with_claims(&server).await;
        let (ann, ben, lee) = (office.person("ann").await, office.person("ben").await, office.person("lee").await);
        let case = office.start("claim", json!({"what": "Taxi"})).await;
        let asked = ben.comment(&case, json!({"kind": "question", "text": "Which client?"})).await.body;
        assert_eq!((&asked["comments"][0]["unanswered"], &asked["people"]), (&json!(true), &json!(["ann"])));
        assert_eq!(texts(&ann.get("/notifications").await["items"], "text"), ["BEN asks you: Which client?"]);
        assert_eq!(office.open_steps(&case).await, ["boss"]);

        let file = ann.upload("agenda.txt", "Acme at ten").await;
        let answered = ann.comment(&case, json!({"text": "@BEN Acme", "mentions": ["ben"], "files": [file["id"]]})).await.body;
        assert!(answered["comments"][0]["unanswered"].is_null());
        assert_eq!(texts(&ben.get("/notifications").await["items"], "text"), ["ANN mentioned you: @BEN Acme"]);
        assert_eq!(ben.download(&file, &case).await.body, "Acme at ten");

        assert_eq!(ben.get("/notifications/unread").await, json!([case]));
        ben.ok("POST", "/notifications/read", json!({"case": case})).await;
        assert_eq!(ben.get("/notifications/unread").await, json!([]));
        ann.ok("PUT", "/notifications/preferences", json!({"app": ["discussion"]})).await;
        assert_eq!(ann.get("/notifications").await["items"], json!([]));

        assert!(ann.comment(&case, json!({"text": "Hi", "mentions": ["lee"]})).await.refused(422, "invalid-comment").contains("LEE"));
        ann.comment(&case, json!({"text": " "})).await.refused(422, "invalid-comment");
        ann.comment(&case, json!({"text": "x".repeat(5001)})).await.refused(422, "invalid-comment");
        assert_eq!(lee.comment(&case, json!({"text": "Hi"})).await.status, 404);
        assert_eq!(lee.call("GET", &format!("/cases/{case}/comments"), json!(null)).await.status, 404);
        assert_eq!(lee.download(&file, &case).await.status, 404);
    }

    async fn of_many_nudges_one_gets_through(server) {
        let office = Office::with_claims(&server).await;
        let (ann, ben) = (office.person("ann").await, office.person("ben").await);
        let case = office.start("claim", json!({})).await;
        ben.comment(&case, json!({"kind": "nudge"})).await.refused(403, "forbidden");
        let answers = futures_util::future::join_all((0..4).map(|_| ann.comment(&case, json!({"kind": "nudge"})))).await;
        let mut statuses: Vec<_> = answers.iter().map(|answer| answer.status).collect();
        statuses.sort();
        assert_eq!(statuses, [201, 429, 429, 429]);
        assert_eq!(texts(&ben.get("/notifications").await["items"], "text"), ["ANN is waiting for you."]);
    }
}
