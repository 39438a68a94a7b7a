use serde_json::{Value, json};

use super::{by, exported, found, once};
use crate::harness::office::{Office, purchase, texts};

const REPORT: &str = "/insights/report?flow=purchase";

on_both_databases! {
    /// Through a restart, a move to another department and a migration.
    async fn a_case_is_counted_once_and_where_it_began(mut server) {
        let office = Office::open(&server).await;
        let admin = &office.admin;
        for key in ["sales", "support"] {
            admin.ok("PUT", &format!("/departments/{key}"), json!({"name": key})).await;
        }
        office.person("ann").await;
        office.change("ann", json!({"department": "sales"})).await;
        let case = office.purchase_under_review().await;
        let fay = office.person("fay").await;
        fay.act(&case, json!({"action": "return", "item": fay.item(&case, "books").await, "to": "boss"})).await;
        once(admin, REPORT, "/cases/reworked", 1).await;
        assert_eq!(admin.get(&format!("/cases/{case}/likely-finish")).await, Value::Null);

        office.change("ann", json!({"department": "support"})).await;
        office.publish(purchase()).await;
        server.restart().await;
        admin.ok("POST", &format!("/cases/{case}/migration"), json!({"to": {"version": 2}})).await;
        office.approve("ben", &case, "boss").await;
        fay.act(&case, json!({"action": "return", "item": fay.item(&case, "books").await, "to": "boss"})).await;
        for (who, step) in [("ben", "boss"), ("fay", "books"), ("lee", "terms"), ("zoe", "sign")] {
            office.approve(who, &case, step).await;
        }
        let later = office.start("purchase", json!({"what": "Pens", "amount": 5})).await;
        once(admin, REPORT, "/cases/started", 2).await;

        let report = once(admin, &format!("{REPORT}&version=1&department=sales"), "/cases/outcomes/completed", 1).await;
        assert_eq!((&report["cases"]["started"], &report["cases"]["reworked"]), (&json!(1), &json!(1)));
        assert_eq!(report["totals"][0]["total"].as_str().unwrap().parse(), Ok(9000.0));
        let figures = |step| ["visits", "approved", "returns"].map(|name| by(&report["steps"], "step", step)[name].as_u64().unwrap());
        assert_eq!(["boss", "books", "terms", "sign", "end"].map(figures), [[3, 3, 0], [3, 1, 2], [3, 1, 0], [1, 1, 0], [1, 1, 0]]);
        // Eight items at ten minutes: the two of Legal that closed by a return are not among them.
        assert_eq!(report["handling"], json!({"hours": 80.0 / 60.0, "cost": null, "currency": ""}));
        assert_eq!(found(admin, "/insights/cases?department=sales").await, [case]);
        assert_eq!(found(admin, "/insights/cases?flow=purchase&version=2&department=support&that=running").await, [later]);
    }

    async fn the_backlog_follows_claims_and_reassignments(server) {
        let office = Office::open(&server).await;
        let (admin, fay) = (&office.admin, office.person("fay").await);
        let (first, second) = (office.purchase_under_review().await, office.purchase_under_review().await);
        fay.act(&second, json!({"action": "claim", "item": fay.item(&second, "books").await})).await;
        office.start("purchase", json!({"what": "Pens", "amount": 5})).await;
        let open = async |list: &str, key: &str| by(&admin.get("/insights/workload").await[list], "key", key)["open"].as_u64();
        assert_eq!([open("roles", "finance").await, open("roles", "legal").await, open("roles", "").await], [2, 2, 1].map(Some));
        assert_eq!([open("departments", "").await, open("people", "fay").await, open("people", "fred").await], [Some(5), Some(1), None]);

        let items = admin.get("/insights/backlog?of_role=finance").await;
        assert_eq!(texts(&items, "case"), [&*first, &*second]);
        assert_eq!(admin.act(&second, json!({"action": "reassign", "item": items[1]["item"], "to": "fred"})).await.status, 200);
        assert_eq!([open("roles", "finance").await, open("people", "fay").await, open("people", "fred").await], [Some(2), None, Some(1)]);
        assert_eq!(texts(&admin.get("/insights/backlog?of_person=fred").await, "step_name"), ["Finance"]);
        assert_eq!(texts(&admin.get("/insights/backlog?of_role=").await, "step"), ["boss"]);
        admin.call("GET", "/insights/backlog", Value::Null).await.refused(422, "invalid-request");
    }

    async fn names_stay_text_in_an_export_and_bad_requests_are_named(server) {
        let office = Office::open(&server).await;
        let (admin, mut flow) = (&office.admin, purchase());
        flow["nodes"][1]["name"] = json!("=1+1, \"<经理>\" &\u{1}co");
        office.publish(flow).await;
        office.purchase_under_review().await;
        let events = exported(admin, "event=step-finished").await;
        let names: Vec<_> = events.iter().map(|event| event["concept:name"].as_str()).collect();
        assert_eq!(names, ["Start", "'=1+1, \"<经理>\" &\u{1}co"]);
        let xes = admin.get("/insights/events/export?format=xes&event=step-finished").await;
        let xes = xes.as_str().unwrap();
        assert!(xes.contains(r#"value="=1+1, &quot;&lt;经理&gt;&quot; &amp; co""#) && xes.ends_with("</trace>\n</log>\n"), "{xes}");
        assert!(!xes.contains("Laptops"));

        for (query, status, code) in [
            ("report", 422, "invalid-request"),
            ("report?flow=nothing", 404, "flow-not-found"),
            ("report?flow=purchase&version=9", 404, "version-not-found"),
            ("overview?department=nowhere", 404, "department-not-found"),
            ("overview?from=2027-02-01&to=2027-01-01", 422, "invalid-period"),
            ("overview?days=0", 422, "invalid-period"),
            ("overview?days=4000", 422, "invalid-period"),
            ("cases?to=9999-12-31", 422, "invalid-period"),
        ] {
            admin.call("GET", &format!("/insights/{query}"), Value::Null).await.refused(status, code);
        }
        let rates = |roles| json!({"currency": "", "minutes_per_item": 10, "other": null, "roles": roles});
        admin.call("PUT", "/insights/rates", rates(json!({"legal": -1}))).await.refused(422, "invalid-rates");
        admin.call("PUT", "/insights/rates", rates(json!({"pilot": 1}))).await.refused(422, "invalid-rates");
    }
}
