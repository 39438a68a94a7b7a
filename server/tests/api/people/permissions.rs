use serde_json::{Value, json};

use super::Company;
use crate::harness::PASSWORD;
use crate::harness::office::{in_a_row, task, texts};

fn grants(functions: &[&str]) -> Value {
    functions.iter().map(|function| json!({"function": function})).collect()
}

#[tokio::test]
async fn a_grant_flows_down_the_function_tree_and_up_the_role_tree_at_once() {
    let company = Company::new().await;
    let (admin, other) = (&company.admin, company.server.another_node().await);
    company.role("chief", json!([])).await;
    company.role("clerk", json!([])).await;
    let chief = company.person("cho", json!({"roles": ["chief"]})).await.at(&other.url);
    admin.put("/roles/clerk", json!({"name": "Clerk", "parent": "chief"})).await.succeeded();
    admin.put("/functions/mine", json!({"name": "Mine", "parent": "all"})).await.succeeded();
    assert_eq!(chief.status("/audit").await, 403);

    admin.put("/functions/access.audit", json!({"name": "Audit", "parent": "mine"})).await.succeeded();
    admin.put("/roles/clerk/grants", grants(&["mine"])).await.succeeded();
    assert_eq!(chief.status("/audit").await, 200);
    assert_eq!(chief.get("/session").await["functions"], json!(["access.audit"]));
    let why = json!([{"function": "access.audit", "roles": ["chief", "clerk"], "nodes": ["mine", "access.audit"], "grant": {"function": "mine"}}]);
    assert_eq!(admin.get("/users/cho/permissions").await, why);

    admin.put("/roles/clerk", json!({"name": "Clerk", "parent": null})).await.succeeded();
    assert_eq!(chief.status("/audit").await, 403);
    admin.put("/roles/clerk/grants", json!([{"function": "mine", "within": "own"}])).await.refused(422, "empty-grant");
}

#[tokio::test]
async fn cases_are_read_and_managed_within_a_department_and_a_category() {
    let company = Company::new().await;
    let suspend = json!({"function": "cases.suspend", "category": "人事"});
    company.role("manager", json!([{"function": "cases.read", "within": "own"}, suspend])).await;
    let manager = company.person("mia", json!({"department": "sales", "roles": ["manager"]})).await;
    company.add("amy", json!({"department": "east"})).await;
    company.add("lee", json!({"department": "law"})).await;
    let mut leave = in_a_row("leave", &[task("check", "admin")]);
    leave["category"] = json!({"en": "People", "zh": "人事"});
    for flow in [leave, in_a_row("other", &[task("check", "admin")])] {
        company.admin.post("/flows", flow).await.succeeded();
    }
    let start = async |flow: &str, by: &str| {
        let case = company.admin.post("/cases", json!({"flow": flow, "on_behalf_of": by})).await.succeeded();
        case["id"].as_str().unwrap().to_owned()
    };
    let (below, uncategorised, elsewhere) =
        (start("leave", "amy").await, start("other", "amy").await, start("other", "lee").await);
    assert_eq!(manager.status(&format!("/cases/{uncategorised}")).await, 200);
    assert_eq!(manager.status(&format!("/cases/{elsewhere}")).await, 404);
    let act = async |case: &str, action: &str| {
        manager.act(case, json!({"action": action, "comment": "Because."})).await.status
    };
    assert_eq!(
        [act(&below, "terminate").await, act(&uncategorised, "suspend").await, act(&below, "suspend").await],
        [403, 403, 200]
    );
}

#[tokio::test]
async fn a_departments_admin_stays_within_it() {
    let company = Company::new().await;
    let local = company.admin_of("sales").await;
    company.role("treasurer", json!([])).await;
    company.add("lee", json!({"department": "law"})).await;
    company.add("tess", json!({"department": "sales", "roles": ["treasurer"]})).await;
    company.add("root", json!({"department": "sales", "roles": ["admin"]})).await;

    local.edit("amy", json!({"department": "east", "password": PASSWORD})).await.succeeded();
    local.put("/departments/west", json!({"name": "West", "parent": "sales"})).await.succeeded();
    local.edit("amy", json!({"department": "west", "roles": ["sales-admin"]})).await.succeeded();
    assert_eq!(texts(&local.rows("/users").await, "username"), ["amy", "root", "sales-admin", "tess"]);

    for (username, changes) in [
        ("lee", json!({"department": "sales"})),
        ("amy", json!({"department": "law"})),
        ("amy", json!({"other_departments": ["law"]})),
        ("new", json!({})),
    ] {
        local.edit(username, changes).await.refused(403, "out-of-reach");
    }
    for (key, parent) in [("law", "sales"), ("sales", "law"), ("north", "all")] {
        local
            .put(&format!("/departments/{key}"), json!({"name": key, "parent": parent}))
            .await
            .refused(403, "out-of-reach");
    }
    local.edit("amy", json!({"roles": ["treasurer"]})).await.refused(403, "escalation");
    local.edit("root", json!({"active": false})).await.refused(403, "escalation");
    for more_powerful in ["root", "tess"] {
        local.edit(more_powerful, json!({"password": PASSWORD})).await.refused(403, "holds-more");
        local.edit(more_powerful, json!({"email": "mine@example.com"})).await.refused(403, "holds-more");
        local.post(&format!("/users/{more_powerful}/link"), json!({})).await.refused(403, "holds-more");
        local.delete(&format!("/users/{more_powerful}/second-factor")).await.refused(403, "holds-more");
        let to_me = json!({"to": "sales-admin", "deactivate": false});
        local.post(&format!("/users/{more_powerful}/hand-over"), to_me).await.refused(403, "holds-more");
    }
}

#[tokio::test]
async fn no_way_round_gives_what_a_grant_could_not() {
    let company = Company::new().await;
    let mut held = grants(&["directory", "access.grants", "access.tokens", "access.sign-in-settings"]);
    held.as_array_mut().unwrap().push(json!({"function": "cases.read", "within": "own"}));
    company.role("keeper", held).await;
    company.role("empty", json!([])).await;
    let kim = company.person("kim", json!({"department": "sales", "roles": ["keeper"]})).await;
    kim.put("/roles/empty/grants", json!([{"function": "cases.read", "within": {"department": "east"}}]))
        .await
        .succeeded();
    kim.put("/service-accounts/bot", json!({"name": "Bot"})).await.succeeded();

    let ways = [
        ("PUT", "/roles/empty/grants", grants(&["cases.read"])),
        ("PUT", "/roles/admin", json!({"name": "Admin", "parent": "keeper"})),
        ("PUT", "/functions/operations", json!({"name": "Operations", "parent": "directory"})),
        ("PUT", "/departments/law", json!({"name": "law", "parent": "sales"})),
        ("PUT", "/departments/law", json!({"name": "law", "head": "kim"})),
        ("PUT", "/users/kim", json!({"name": "Kim", "department": "all"})),
        ("PUT", "/users/sleeper", json!({"name": "Sleeper", "roles": ["admin"], "active": false})),
        ("POST", "/assignments", json!({"usernames": ["kim"], "add_roles": ["admin"]})),
        ("POST", "/roles/keeper/hand-over", json!({"to": "admin"})),
        ("POST", "/service-accounts/bot/tokens", json!({"name": "x", "days": 1, "grants": grants(&["operations"])})),
        ("PUT", "/sign-in-settings/oidc", json!({})),
    ];
    for (method, path, body) in ways {
        let answer = kim.call(method, path, body).await;
        assert_eq!(
            (answer.status, &answer.body["code"]),
            (403, &json!("escalation")),
            "{method} {path}: {}",
            answer.body
        );
    }
    let report = kim.import("Username,Roles\nkim,admin\n", "apply=true").await.succeeded();
    assert_eq!((&report["applied"], &report["errors"][0]["row"]), (&json!(false), &json!(2)));
}

#[tokio::test]
async fn the_last_admin_stays() {
    let company = Company::new().await;
    let admin = &company.admin;
    admin.edit("admin", json!({"active": false})).await.refused(409, "last-admin");
    admin.edit("admin", json!({"roles": []})).await.refused(409, "last-admin");
    admin.put("/roles/admin/grants", grants(&["directory", "access"])).await.refused(409, "last-admin");
    company.add("root", json!({"roles": ["admin"]})).await;
    admin.edit("admin", json!({"active": false})).await.succeeded();
    assert_eq!(admin.status("/session").await, 401);
}
