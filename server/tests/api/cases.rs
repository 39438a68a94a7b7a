//! What the server adds to the engine: bad input, retries, numbers, sight, sub-flows and survival.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::office::{Office, in_a_row, purchase, task, texts};
use crate::harness::{Answer, Client, eventually};

async fn keyed(client: &Client, key: &str, path: &str, body: &Value) -> Answer {
    Answer::to(client.request("POST", path).header("idempotency-key", key).json(body)).await
}

on_both_databases! {
    async fn bad_input_is_named_and_changes_nothing(server) {
        let office = Office::open(&server).await;
        let ann = office.person("ann").await;
        let post = async |body: &[u8]| Answer::to(ann.request("POST", "/cases").body(body.to_vec())).await;
        assert!(post(b"{\"flow\": ").await.refused(400, "broken-json").contains("line 1"));
        assert!(post(b"{\"flow\": 7}").await.refused(422, "invalid-request").contains("`flow`"));
        assert!(post(b"{\"flow\": \"purchase\", \"dta\": {}}").await.refused(422, "invalid-request").contains("dta"));
        assert!(post(b"\xff\xfe{\0}\0").await.refused(400, "broken-json").contains("UTF-8"));
        post(br#"{"flow": "purchase", "data": {"what": "\u0000"}}"#).await.refused(400, "null-character");
        post(&vec![b' '; (8 << 20) + 1]).await.refused(413, "too-large");
        let form = post(br#"{"flow": "purchase", "data": {"amount": "much"}}"#).await;
        form.refused(422, "invalid-data");
        assert_eq!(form.body["fields"].as_object().unwrap().keys().collect::<Vec<_>>(), ["amount", "what"]);
        for address in ["/worklist/pending?limit=0", "/worklist/pending?limt=5", "/worklist/pending?sort=up"] {
            ann.call("GET", address, Value::Null).await.refused(422, "invalid-request");
        }
        ann.call("GET", "/worklist/pending?after=x", Value::Null).await.refused(422, "invalid-cursor");
        ann.call("GET", "/cases/no-such-id", Value::Null).await.refused(404, "case-not-found");
        assert_eq!(ann.cases("/worklist/submitted").await, [""; 0]);

        let with_a_mark = post("\u{feff}{\"flow\": \"purchase\", \"data\": {\"what\": \"\\\\u0000\", \"amount\": 1}}".as_bytes()).await;
        assert_eq!((with_a_mark.status, &with_a_mark.body["data"]["what"]), (201, &json!("\\u0000")));
    }

    async fn a_retry_gets_the_first_answer_and_does_nothing_more(server) {
        let office = Office::open(&server).await;
        let (ann, ben) = (office.person("ann").await, office.person("ben").await);
        let start = json!({"flow": "purchase", "data": {"what": "Pens", "amount": 5}});
        let answers = join_all([(); 4].map(|()| keyed(&ann, "one", "/cases", &start))).await;
        assert!(answers.iter().all(|answer| answer.status == 201 && answer.body == answers[0].body), "{answers:?}");
        let case = answers[0].body["id"].as_str().unwrap();
        assert_eq!(ann.cases("/worklist/submitted").await, [case]);

        let (path, approve) = (format!("/cases/{case}/actions"), json!({"action": "approve", "item": ben.item(case, "boss").await}));
        // The same key from another person is another key.
        let first = keyed(&ben, "one", &path, &approve).await;
        assert_eq!((first.status, &first.body["status"]), (200, &json!("completed")));
        assert_eq!(keyed(&ben, "one", &path, &approve).await.body, first.body);
        keyed(&ben, "one", &path, &json!({"action": "cancel"})).await.refused(422, "idempotency-key-reused");
        ben.act(case, approve).await.refused(409, "case-ended");

        let publications = [keyed(&office.admin, "two", "/flows", &purchase()).await, keyed(&office.admin, "two", "/flows", &purchase()).await];
        assert_eq!(publications.map(|answer| (answer.status, answer.body["version"].clone())), [(201, json!(2)), (201, json!(2))]);
    }

    async fn serial_numbers_are_unique_across_nodes(server) {
        let (office, other) = (Office::open(&server).await, server.another_node().await);
        let mut flow = in_a_row("trip", &[task("look", "zoe")]);
        flow["serial"] = "TRIP".into();
        office.publish(flow).await;
        let ann = office.person("ann").await;
        ann.call("POST", "/cases", json!({"flow": "trip", "data": {"n": "x"}})).await.refused(422, "invalid-data");
        let clients = [ann.at(&other.url), ann];
        let cases = join_all((0..12).map(|n| clients[n % 2].ok("POST", "/cases", json!({"flow": "trip"})))).await;
        let mut numbers: Vec<_> = texts(&cases.into(), "serial").iter().map(|serial| serial["TRIP-2027-".len()..].to_owned()).collect();
        numbers.sort();
        assert_eq!(numbers, (1..=12).map(|n| format!("{n:05}")).collect::<Vec<_>>());
    }

    async fn starting_for_someone_else_needs_the_permission(server) {
        let office = Office::open(&server).await;
        let request = json!({"flow": "purchase", "on_behalf_of": "ann", "data": {"what": "Pens", "amount": 9000}});
        office.person("amy").await.call("POST", "/cases", request.clone()).await.refused(403, "forbidden");
        let route = office.admin.ok("POST", "/cases/forecast", request.clone()).await;
        assert_eq!(texts(&route["steps"], "step"), ["boss", "books", "terms", "sign"]);
        let case = office.admin.ok("POST", "/cases", request).await;
        assert_eq!((&case["initiator"]["username"], &case["items"][0]["people"][0]["username"]), (&json!("ann"), &json!("ben")));
    }

    async fn a_hidden_field_is_in_no_answer_and_a_stranger_gets_nothing(server) {
        let office = Office::open(&server).await;
        let case = office.start("purchase", json!({"what": "Laptops", "amount": "7654.25"})).await;
        office.approve("ben", &case, "boss").await;
        let (lee, amy) = (office.person("lee").await, office.person("amy").await);
        for part in ["", "/history", "/flow"] {
            let address = format!("/cases/{case}{part}");
            let told = lee.get(&address).await.to_string();
            assert!(!told.contains("654.25") && !told.contains("5000"), "{address}: {told}");
            amy.call("GET", &address, Value::Null).await.refused(404, "case-not-found");
        }
        let pending = lee.get("/worklist/pending").await.to_string();
        assert!(pending.contains("Laptops") && !pending.contains("654.25"), "{pending}");
        assert!(office.admin.get(&format!("/cases/{case}/flow")).await.to_string().contains("amount > 5000"));
        amy.call("GET", &format!("/live?case={case}"), Value::Null).await.refused(404, "case-not-found");
    }

    async fn a_preview_changes_nothing(server) {
        let office = Office::open(&server).await;
        let (case, fay) = (office.purchase_under_review().await, office.person("fay").await);
        let back = json!({"action": "return", "item": fay.item(&case, "books").await, "to": "boss", "comment": "Why?"});
        let preview = fay.ok("POST", &format!("/cases/{case}/preview"), back).await;
        assert_eq!(texts(&preview["opens"], "step"), ["boss"]);
        assert_eq!(office.open_steps(&case).await, ["books", "terms"]);
    }

    async fn what_was_acknowledged_survives_kill_9_and_so_do_sign_ins(mut server) {
        let office = Office::open(&server).await;
        let case = office.purchase_under_review().await;
        office.approve("fay", &case, "books").await;
        server.restart().await;
        assert_eq!(office.open_steps(&case).await, ["terms"]);
        assert_eq!(office.person("fay").await.cases("/worklist/submitted").await, [case]);
    }

    async fn a_sub_flow_runs_once_and_follows_its_parent(server) {
        let office = Office::open(&server).await;
        office.publish(in_a_row("child", &[task("look", "zoe")])).await;
        let call = json!({"id": "call", "type": "subflow", "name": "Call", "flow": "child", "input": {"n": "n + 1"}});
        office.publish(in_a_row("parent", &[call, task("last", "ben")])).await;
        let zoe = office.person("zoe").await;
        let pending = async |count: usize| {
            eventually("zoe's list", async || Some(zoe.cases("/worklist/pending").await).filter(|cases| cases.len() == count)).await
        };
        let parent = office.start("parent", json!({"n": 1})).await;
        pending(1).await;
        office.admin.act(&parent, json!({"action": "suspend"})).await;
        pending(0).await;
        office.admin.act(&parent, json!({"action": "resume"})).await;
        let child = office.approve("zoe", &pending(1).await[0], "look").await;
        assert_eq!((&child["data"]["n"], &child["initiator"]["username"]), (&json!("2"), &json!("ann")));
        eventually("the parent to move on", async || (office.open_steps(&parent).await == ["last"]).then_some(())).await;
    }

    async fn the_directory_moves_work_before_the_admin_is_answered(server) {
        let office = Office::open(&server).await;
        let (waiting, reviewed) = (office.start("purchase", json!({"what": "Pens", "amount": 5})).await, office.purchase_under_review().await);
        let (zoe, amy) = (office.person("zoe").await, office.person("amy").await);
        office.change("ben", json!({"active": false})).await;
        assert_eq!(zoe.cases("/worklist/pending").await, [waiting]);

        office.change("lee", json!({"roles": []})).await;
        assert_eq!(office.admin.cases("/cases?incidents=true").await, [reviewed.as_str()]);
        office.change("amy", json!({"roles": ["legal"]})).await;
        assert_eq!(office.admin.cases("/cases?incidents=true").await, [""; 0]);
        assert_eq!(amy.cases("/worklist/pending").await, [reviewed]);
    }
}
