//! What earlier releases wrote still opens, whole. Never rewrite a folder of `tests/stored`: add one.
//!
//! Each has a database, its backup, and its flow file. The data is sample data: three purchases by `ann`.
//! "Joining" has passed finance and waits for `lee` and for `amy`, whom he added. "Returned" came
//! straight back from `zoe` to the start. "Paused" is suspended at the manager.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::harness::{Backend, Installation, Server};

const RELEASES: [&str; 1] = ["0.1.0"];

#[tokio::test]
async fn a_database_opens() {
    for release in RELEASES {
        let installation = Installation::new(Backend::Sqlite).await;
        std::fs::copy(stored(release, "baton.db"), installation.folder().join("baton.db")).unwrap();
        finish_its_cases(installation, release).await;
    }
}

#[tokio::test]
async fn a_backup_restores_into_either_database() {
    for release in RELEASES {
        for backend in [Backend::Sqlite, Backend::Postgres] {
            let installation = Installation::new(backend).await;
            let restored = installation.command().arg("restore").arg(stored(release, "backup")).output().unwrap();
            assert!(restored.status.success(), "{}", String::from_utf8_lossy(&restored.stderr));
            finish_its_cases(installation, release).await;
        }
    }
}

fn stored(release: &str, file: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/stored", release, file].iter().collect()
}

async fn finish_its_cases(installation: Installation, release: &str) {
    let server = Server::start_on(Arc::new(installation), &[("BATON_ADMIN_PASSWORD", "")]).await;
    let (admin, ann) = (server.admin().await, server.sign_in("ann").await);
    let mut cases = Vec::new();
    for id in ann.cases("/worklist/submitted").await {
        cases.push(ann.get(&format!("/cases/{id}")).await);
    }
    let named = |what: &str| cases.iter().find(|case| case["data"]["what"] == what).unwrap()["id"].as_str().unwrap();
    assert_eq!(admin.act(named("Paused"), json!({"action": "resume"})).await.status, 200);
    let turns = [
        ("Joining", "lee", "approve", "terms", "running"),
        ("Joining", "amy", "approve", "terms", "running"),
        ("Joining", "zoe", "approve", "sign", "completed"),
        ("Returned", "ann", "resubmit", "start", "running"),
        ("Returned", "zoe", "approve", "sign", "completed"),
        ("Paused", "ben", "reject", "boss", "rejected"),
    ];
    for (what, username, action, step, status) in turns {
        let (person, case) = (server.sign_in(username).await, named(what));
        assert!(person.cases("/worklist/pending").await.iter().any(|pending| pending == case), "{what}: {username}");
        let answer = person.act(case, json!({"action": action, "item": person.item(case, step).await})).await;
        assert_eq!(answer.body["status"], status, "{what}: {}", answer.body);
    }
    let history = ann.get(&format!("/cases/{}/history", named("Joining"))).await.to_string();
    assert!(history.contains("Within budget."), "{history}");
    let flow: Value = serde_json::from_slice(&std::fs::read(stored(release, "flow.json")).unwrap()).unwrap();
    assert_eq!(admin.ok("POST", "/flows", flow).await["version"], 2);
}
