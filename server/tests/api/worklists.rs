//! Pages, order, filters and counts.

use serde_json::{Value, json};

use crate::harness::office::{Office, in_a_row, task, texts};

/// The field `n` of each row, which the flows here show as the title.
fn numbers(rows: &Value) -> String {
    texts(rows, "title").join(" ")
}

fn titled(mut flow: Value) -> Value {
    flow["title"] = "n".into();
    flow
}

on_both_databases! {
    async fn pages_merge_a_person_and_their_roles_in_each_order(server) {
        let office = Office::open(&server).await;
        let mut direct = titled(in_a_row("direct", &[task("look", "fay")]));
        direct["priority"] = "n - 3".into();
        office.publish(direct).await;
        // Offered to fay twice over: by name, and through her role.
        let offer = json!({"id": "look", "type": "task", "name": "Look", "assignees": [{"role": "finance"}, {"user": "fay"}],
            "deadline": {"after": "48h", "round_the_clock": true}});
        office.publish(titled(in_a_row("offered", &[offer]))).await;
        let mut cases = Vec::new();
        for n in 1..=7 {
            cases.push(office.start(if n % 2 == 1 { "direct" } else { "offered" }, json!({"n": n})).await);
        }
        let fay = office.person("fay").await;
        let orders = [("newest", "7 6 5 4 3 2 1"), ("oldest", "1 2 3 4 5 6 7"), ("due", "2 4 6 1 3 5 7"), ("priority", "7 5 2 3 4 6 1")];
        for (sort, wanted) in orders {
            for limit in [1, 2, 3, 50] {
                let rows = fay.rows(&format!("/worklist/pending?sort={sort}&limit={limit}")).await;
                assert_eq!(numbers(&rows), wanted, "{sort}, {limit} at a time");
            }
        }
        assert_eq!(fay.get("/worklist/counts").await["pending"], 7);

        let third = fay.rows("/worklist/pending?sort=oldest").await[2]["at"].as_str().unwrap().to_owned();
        let (since, before) = (format!("flow=direct&from={third}"), format!("until={third}"));
        for (filter, wanted) in [("flow=offered", "6 4 2"), ("initiator=amy", ""), (&since, "7 5 3"), (&before, "2 1")] {
            assert_eq!(numbers(&fay.rows(&format!("/worklist/pending?limit=2&{filter}")).await), wanted, "{filter}");
        }
        let ivy = office.person("ivy").await;
        assert_eq!(numbers(&ivy.rows("/worklist/team?limit=2").await), "6 4 2");
        assert_eq!(ivy.get("/worklist/counts").await["team"], 3);

        let ann = office.person("ann").await;
        ann.act(&cases[0], json!({"action": "cancel"})).await;
        office.approve("fay", &cases[1], "look").await;
        assert_eq!(numbers(&ann.rows("/worklist/completed").await), "2 1");
        assert_eq!(numbers(&ann.rows("/worklist/completed?status=cancelled").await), "1");
        for (filter, wanted) in [("", "7 6 5 4 3 2 1"), ("status=running&flow=offered", "6 4"), ("status=cancelled", "1"), ("initiator=amy", "")] {
            assert_eq!(numbers(&office.admin.rows(&format!("/cases?limit=2&{filter}")).await), wanted, "{filter}");
        }
        assert_eq!(ann.cases("/cases").await, [""; 0]);
    }

    async fn a_flows_own_manager_lists_its_cases_and_no_others(server) {
        let office = Office::open(&server).await;
        let mut managed = in_a_row("managed", &[task("look", "zoe")]);
        managed["managers"] = json!([{"role": "legal"}]);
        office.publish(managed).await;
        let case = office.start("managed", json!({})).await;
        office.purchase_under_review().await;
        let lee = office.person("lee").await;
        assert_eq!(lee.cases("/cases").await, [case.as_str()]);
        office.publish(in_a_row("managed", &[task("look", "zoe")])).await;
        lee.call("GET", &format!("/cases/{case}"), Value::Null).await.refused(404, "case-not-found");
    }

    async fn counts_stop_at_the_cap(server) {
        let office = Office::open(&server).await;
        office.publish(in_a_row("trip", &[task("look", "zoe")])).await;
        futures_util::future::join_all((0..103).map(|_| office.start("trip", json!({})))).await;
        let zoe = office.person("zoe").await;
        assert_eq!(zoe.get("/worklist/counts").await["pending"], 100);
        assert_eq!(zoe.cases("/worklist/pending?limit=40").await.len(), 103);
    }

    async fn notices_are_unread_until_marked(server) {
        let office = Office::open(&server).await;
        let notice = json!({"id": "tell", "type": "notice", "name": "Tell", "assignees": [{"user": "lee"}]});
        office.publish(in_a_row("news", &[notice, task("look", "zoe")])).await;
        let (first, _) = (office.start("news", json!({})).await, office.start("news", json!({})).await);
        let lee = office.person("lee").await;
        lee.ok("POST", "/worklist/notices/read", json!({"case": first})).await;
        office.approve("zoe", &first, "look").await;
        let rows = lee.rows("/worklist/notices").await;
        assert_eq!([&rows[0]["unread"], &rows[1]["unread"]], [&json!(true), &Value::Null]);
        assert_eq!(lee.get("/worklist/counts").await["notices"], 1);
        lee.ok("POST", "/worklist/notices/read", json!({})).await;
        assert_eq!(lee.get("/worklist/counts").await["notices"], 0);
    }
}
