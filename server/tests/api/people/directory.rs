use serde_json::json;

use super::Company;
use crate::harness::office::texts;
use crate::harness::{Backend, Installation, PASSWORD, Server};

on_both_databases! {
    async fn a_put_keeps_what_it_leaves_out_and_is_logged(server) {
        let company = Company::on(server).await;
        let (admin, extras) = (&company.admin, json!({"email": "amy@example.com", "attributes": {"site": "上海"}, "other_departments": ["law"]}));
        company.person("amy", extras).await;
        admin.edit("amy", json!({"department": "sales", "email": null})).await.succeeded();
        let amy = admin.get("/users/amy").await;
        assert_eq!([&amy["email"], &amy["attributes"]["site"], &amy["other_departments"][0]], [&json!(null), &json!("上海"), &json!("law")]);
        company.server.anonymous().try_password(" AMY", PASSWORD).await.succeeded();
        admin.put("/users/amy?new=true", json!({"name": "Another"})).await.refused(409, "key-taken");
        admin.edit("Amy", json!({})).await.refused(409, "key-taken");

        let log = admin.get("/audit?q=AMY%40example&actor=admin").await;
        assert_eq!(texts(&log["items"], "action"), ["person.changed", "person.added"]);
        assert_eq!([&log["items"][0]["before"]["department"], &log["items"][0]["after"]["department"]], [&json!(null), &json!("sales")]);
        assert_eq!(admin.get("/audit?q=%25").await["items"], json!([]));
        assert_eq!(admin.get("/audit?until=2020-01-01T00:00:00Z").await["items"], json!([]));
        let file = admin.get("/audit/export?format=csv&from=2020-01-01T00:00:00Z").await.to_string();
        assert!(file.contains("sign-in.succeeded,amy") && !file.contains("argon2") && !file.contains(PASSWORD), "{file}");
    }

    /// Each is sound alone, and together they are a circle.
    async fn changes_on_two_nodes_take_turns(server) {
        let other = server.another_node().await;
        let company = Company::on(server).await;
        let (here, there) = (&company.admin, company.admin.at(&other.url));
        for round in 0..3 {
            let [one, two] = ["a", "b"].map(|name| format!("{name}{round}"));
            company.add(&one, json!({})).await;
            company.add(&two, json!({})).await;
            let answers = tokio::join!(here.edit(&one, json!({"manager": two})), there.edit(&two, json!({"manager": one})));
            assert_eq!(answers.0.status + answers.1.status, 200 + 422);
        }
    }
}

#[tokio::test]
async fn what_is_unsound_is_refused_by_name() {
    let company = Company::new().await;
    let admin = &company.admin;
    company.add("amy", json!({"department": "east"})).await;
    company.add("ben", json!({"manager": "amy"})).await;
    assert!(admin.edit("amy", json!({"manager": "ben"})).await.refused(422, "circle").contains("AMY → BEN → AMY"));
    let under_own_child = admin.put("/departments/sales", json!({"name": "Sales", "parent": "east"})).await;
    assert!(under_own_child.refused(422, "circle").contains("Sales → east → Sales"));
    admin.put("/roles/admin", json!({"name": "Admin", "parent": "admin"})).await.refused(422, "circle");
    admin.put("/functions/cases", json!({"name": "Cases", "parent": "cases.manage"})).await.refused(422, "circle");
    admin.put("/functions/cases", json!({"name": "Cases", "parent": "operations"})).await.refused(422, "not-a-group");
    assert!(admin.edit("amy", json!({"roles": ["nope"]})).await.refused(422, "unknown-reference").contains("nope"));
    admin.edit("amy", json!({"email": "amy at home"})).await.refused(422, "bad-email");
    admin.edit("a,b", json!({})).await.refused(422, "bad-key");
    admin.put("/users/amy", json!({"name": " "})).await.refused(422, "bad-name");
    assert!(admin.delete("/departments/east").await.refused(409, "in-use").contains("AMY"));
    admin.put("/users/ben", json!({"name": " Ben\u{a0}van\n Dijk"})).await.succeeded();
    assert_eq!(admin.get("/users/ben").await["name"], "Ben van Dijk");
    admin.delete("/users/amy").await.refused(409, "in-use");
    admin.delete("/users/ben").await.succeeded();

    let partly_wrong = json!({"usernames": ["amy", "nobody"], "department": "law"});
    admin.post("/assignments", partly_wrong).await.refused(404, "not-found");
    assert_eq!(admin.get("/users/amy").await["department"], "east");
}

#[tokio::test]
async fn pickers_and_lists_find_people() {
    let company = Company::new().await;
    let admin = &company.admin;
    for (username, name, department) in
        [("hannah", "Hannah", "law"), ("ann", "Ann", "east"), ("ab", "Bo Anna", "sales"), ("cai", "蔡明", "law")]
    {
        admin.put(&format!("/users/{username}"), json!({"name": name, "department": department})).await.succeeded();
    }
    company.add("annie", json!({"active": false})).await;
    admin.put("/service-accounts/ann-bot", json!({"name": "Ann's bot"})).await.succeeded();
    let found = async |query: &str| texts(&admin.get(&format!("/people?{query}")).await, "username");
    assert_eq!(found("q=ANN").await, ["ann", "ab", "hannah"]);
    assert_eq!(found("q=明").await, ["cai"]);
    assert_eq!(found("department=sales").await, ["ann", "ab"]);
    assert_eq!(found("usernames=annie,nobody").await, ["annie"]);
    assert_eq!(
        texts(&admin.rows("/users?limit=2").await, "username"),
        ["ab", "admin", "ann", "annie", "cai", "hannah"]
    );
}

#[tokio::test]
async fn a_form_learns_neither_roles_nor_attributes_of_the_people_it_names() {
    let company = Company::new().await;
    company.role("auditor", json!([])).await;
    company.add("ben", json!({"department": "law", "roles": ["auditor"], "attributes": {"grade": "7"}})).await;
    let excerpt = company.person("amy", json!({})).await.post("/people/excerpt", json!(["Ben"])).await.succeeded();
    assert_eq!(excerpt["people"], json!([{"username": "ben", "name": "BEN", "department": "law"}]));
}

#[tokio::test]
async fn three_nodes_that_start_at_once_make_one_admin() {
    let installation = std::sync::Arc::new(Installation::new(Backend::Postgres).await);
    let start = || Server::start_on(installation.clone(), &[]);
    let nodes = tokio::join!(start(), start(), start());
    let log = nodes.2.admin().await.get("/audit?q=person.added").await;
    assert_eq!(texts(&log["items"], "subject"), ["admin"]);
}
