use serde_json::{Value, json};
use totp_rs::{Builder, Secret};

use super::Company;
use crate::harness::office::texts;
use crate::harness::smtp::Smtp;
use crate::harness::{Answer, Backend, Client, PASSWORD, Server, redis_url};

const ANOTHER: &str = "quiet violet harbour anvil";

impl Client {
    /// Chooses a password with the link that `text` ends in.
    async fn redeem(&self, text: &str, password: &str) -> Answer {
        let secret = text.split_once("/welcome#").unwrap().1.lines().next();
        self.post("/welcome", json!({"secret": secret, "password": password})).await
    }

    async fn link_for(&self, username: &str) -> String {
        self.post(&format!("/users/{username}/link"), Value::Null).await.succeeded()["path"].as_str().unwrap().into()
    }
}

on_both_databases! {
    async fn the_first_admin_and_a_locked_out_one_come_in_by_link(server, "BATON_ADMIN_PASSWORD" = "") {
        let admin = server.anonymous();
        admin.try_password("admin", "").await.refused(401, "wrong-password");
        admin.redeem(&server.log(), "short").await.refused(422, "password-length");
        for guessable in ["password1234", "qwertyuiopasdf", "adminadminadmin", "aaaaaaaaaaaaaaaa"] {
            admin.redeem(&server.log(), guessable).await.refused(422, "password-guessable");
        }
        admin.redeem(&server.log(), PASSWORD).await.succeeded();
        admin.redeem(&server.log(), ANOTHER).await.refused(410, "link-spent");
        admin.try_password("admin", PASSWORD).await.succeeded();

        let printed = server.installation.command().args(["recover", "rescuer"]).output().unwrap().stdout;
        let rescuer = server.anonymous();
        rescuer.redeem(&String::from_utf8(printed).unwrap(), ANOTHER).await.succeeded();
        let me = rescuer.try_password("rescuer", ANOTHER).await.succeeded();
        assert_eq!(me["functions"], admin.get("/session").await["functions"]);
    }

    async fn guessing_is_slowed_on_all_nodes_and_locks_nobody_out(server, "BATON_BEHIND_PROXY" = "true") {
        let (other, own_browser, stranger) = (server.another_node().await, server.admin().await, server.anonymous());
        for guess in 0..10 {
            let node = if guess % 2 == 0 { &server.url } else { &other.url };
            stranger.at(node).try_password("Admin", "guess").await.refused(401, "wrong-password");
        }
        stranger.try_password("admin", PASSWORD).await.refused(429, "too-many-tries");
        own_browser.try_password("admin", PASSWORD).await.succeeded();
        let elsewhere = stranger.request("POST", "/session").header("x-forwarded-for", "192.0.2.7");
        Answer::to(elsewhere.json(&json!({"username": "admin", "password": PASSWORD}))).await.succeeded();
    }

    async fn a_second_factor_is_asked_for_and_each_code_works_once(server) {
        let admin = server.admin().await;
        admin.post("/account/second-factor", json!({"password": "wrong"})).await.refused(422, "wrong-password");
        let offer = admin.post("/account/second-factor", json!({"password": PASSWORD})).await.succeeded();
        let app = Builder::new().with_secret(Secret::try_from_base32(offer["secret"].as_str().unwrap()).unwrap()).build_noncompliant();
        // The code of now, and the next: both are right whether or not the step turns meanwhile.
        let now = jiff::Timestamp::now().as_second().cast_unsigned();
        let [first, next] = [now, now + 30].map(|time| app.generate(time).to_string());
        admin.put("/account/second-factor", json!({"code": "12"})).await.refused(422, "wrong-code");
        admin.put("/account/second-factor", json!({"code": first})).await.succeeded();

        let browser = server.anonymous();
        let with = async |code: &str| browser.post("/session", json!({"username": "admin", "password": PASSWORD, "code": code})).await;
        browser.try_password("admin", PASSWORD).await.refused(401, "code-required");
        with(&first).await.refused(401, "wrong-code");
        with(&next).await.succeeded();
        with(&next).await.refused(401, "wrong-code");
        admin.delete("/users/admin/second-factor").await.succeeded();
        browser.try_password("admin", PASSWORD).await.succeeded();
    }
}

#[tokio::test]
async fn a_crowd_with_the_right_password_is_not_throttled() {
    let server = Server::start(Backend::Sqlite, &[]).await;
    let admins = futures_util::future::join_all((0..16).map(|_| server.admin())).await;
    assert_eq!(admins[0].get("/sign-ins").await["sign_ins"], 16);
}

#[tokio::test]
async fn a_new_password_ends_other_sign_ins_and_links() {
    let company = Company::new().await;
    let (amy, link) = (company.person("amy", json!({})).await, company.admin.link_for("amy").await);
    let phone = company.server.sign_in("amy").await;
    amy.post("/account/password", json!({"current": ANOTHER, "new": ANOTHER})).await.refused(422, "wrong-password");
    amy.post("/account/password", json!({"current": PASSWORD, "new": ANOTHER})).await.succeeded();
    assert_eq!([amy.status("/session").await, phone.status("/session").await], [200, 401]);
    phone.redeem(&link, PASSWORD).await.refused(410, "link-spent");
    phone.redeem(&company.admin.link_for("amy").await, PASSWORD).await.succeeded();
    assert_eq!(amy.status("/session").await, 401);
}

#[tokio::test]
async fn a_link_comes_by_mail_and_the_answer_tells_a_stranger_nothing() {
    let smtp = Smtp::start();
    let company = Company::on(Server::start(Backend::Sqlite, &smtp.settings()).await).await;
    company.add("amy", json!({"email": "amy@example.com"})).await;
    let browser = company.server.anonymous();
    for username in ["nobody", "admin", "Amy"] {
        assert_eq!(browser.post("/session/link", json!({"username": username})).await.status, 204);
    }
    let letter = smtp.wait_for("amy", "http://baton.example.com/welcome#").await;
    browser.redeem(&letter.body, PASSWORD).await.succeeded();
    browser.try_password("amy", PASSWORD).await.succeeded();
}

#[tokio::test]
async fn a_link_is_void_once_its_person_holds_more_than_its_maker() {
    let company = Company::new().await;
    let local = company.admin_of("sales").await;
    company.add("amy", json!({"department": "sales"})).await;
    let link = local.link_for("amy").await;
    company.add("amy", json!({"roles": ["admin"]})).await;
    local.redeem(&link, PASSWORD).await.refused(410, "link-spent");
}

#[tokio::test]
async fn sign_ins_are_listed_and_ended_in_either_store() {
    for redis in ["", &redis_url()] {
        let company = Company::on(Server::start(Backend::Sqlite, &[("BATON_REDIS_URL", redis)]).await).await;
        let (admin, local) = (&company.admin, company.admin_of("sales").await);
        let amy = company.person("amy", json!({"department": "east"})).await;
        let before = admin.get("/sign-ins?username=amy").await["items"][0]["id"].clone();
        amy.try_password("amy", PASSWORD).await.succeeded();
        let online = admin.get("/sign-ins").await;
        assert_eq!([&online["people"], &online["sign_ins"]], [3, 3]);
        assert!(!online.to_string().contains(before.as_str().unwrap()), "signing in again gives a new id");

        let id_of = async |username: &str| {
            texts(&admin.get(&format!("/sign-ins?username={username}")).await["items"], "id").remove(0)
        };
        assert_eq!(local.get("/sign-ins").await["people"], 2);
        local.delete(&format!("/sign-ins/{}", id_of("admin").await)).await.refused(404, "not-found");
        local.delete(&format!("/sign-ins/{}", id_of("amy").await)).await.succeeded();
        assert_eq!(amy.status("/session").await, 401);
        company.add("sales-admin", json!({"active": false})).await;
        assert_eq!(admin.get("/sign-ins").await["people"], 1);
        admin.delete("/session").await.succeeded();
        assert_eq!(admin.status("/session").await, 401);
    }
}
