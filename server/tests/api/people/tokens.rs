use sea_orm::ConnectionTrait;
use serde_json::json;

use super::Company;
use crate::harness::{Answer, PASSWORD};

on_both_databases! {
    async fn a_token_does_only_what_it_was_given_while_it_lasts(server) {
        let company = Company::on(server).await;
        let (admin, program) = (&company.admin, company.server.anonymous());
        admin.put("/service-accounts/bot", json!({"name": "Bot"})).await.succeeded();
        admin.put("/service-accounts/admin", json!({"name": "Bot"})).await.refused(409, "key-taken");
        admin.edit("bot", json!({"password": PASSWORD})).await.refused(409, "key-taken");
        let issue = async |everyday: bool| {
            let wish = json!({"name": "Nightly", "days": 1, "everyday": everyday, "grants": [{"function": "access.audit"}]});
            admin.post("/service-accounts/bot/tokens", wish).await.succeeded()
        };
        let (narrow, wide) = (issue(false).await, issue(true).await);
        let reach = async |token: &serde_json::Value| {
            let get = async |path| Answer::to(program.request("GET", path).bearer_auth(token["secret"].as_str().unwrap())).await.status;
            [get("/audit").await, get("/people").await, get("/users").await]
        };
        assert_eq!([reach(&narrow).await, reach(&wide).await], [[200, 403, 403], [200, 200, 403]]);
        for listing in ["/service-accounts", "/audit"] {
            assert!(!admin.get(listing).await.to_string().contains("baton_"));
        }

        admin.delete(&format!("/tokens/{}", narrow["id"].as_str().unwrap())).await.succeeded();
        admin.put("/service-accounts/bot", json!({"name": "Bot", "active": false})).await.succeeded();
        assert_eq!([reach(&narrow).await, reach(&wide).await], [[401; 3]; 2]);
        admin.put("/service-accounts/bot", json!({"name": "Bot", "active": true})).await.succeeded();
        assert_eq!([reach(&narrow).await[0], reach(&wide).await[0]], [401, 200]);

        let db = company.server.installation.connect().await;
        db.execute_unprepared("update tokens set expires = 1; update installation set snapshot_epoch = snapshot_epoch + 1").await.unwrap();
        assert_eq!(reach(&wide).await, [401; 3]);
    }
}

#[tokio::test]
async fn http_basic_takes_a_token_or_a_password_outside_the_api() {
    let company = Company::new().await;
    let (admin, program) = (&company.admin, company.server.anonymous());
    admin.put("/service-accounts/bot", json!({"name": "Bot"})).await.succeeded();
    let wish = json!({"name": "Scraper", "days": 1, "grants": [{"function": "operations"}]});
    let token = admin.post("/service-accounts/bot/tokens", wish).await.succeeded();
    let status = async |path: &str, username: &str, password: &str| {
        Answer::to(program.request_at_root("GET", path).basic_auth(username, Some(password))).await.status
    };
    assert_eq!(status("/metrics", "bot", token["secret"].as_str().unwrap()).await, 200);
    assert_eq!(status("/api/v1/session", "admin", PASSWORD).await, 401);
    for (password, expected) in [(PASSWORD, 200), ("wrong", 401), (PASSWORD, 200)] {
        assert_eq!(status("/metrics", "admin", password).await, expected);
    }
    admin.edit("admin", json!({"password": "quiet violet harbour anvil"})).await.succeeded();
    assert_eq!(status("/metrics", "admin", PASSWORD).await, 401);
}
