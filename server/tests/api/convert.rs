//! `baton check`, `baton convert`, and BPMN over HTTP.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::office::{Office, purchase};
use crate::harness::{Answer, Backend, Server};

const LEAVE: &str = include_str!("../../../bpmn/tests/files/leave.bpmn");

#[test]
fn the_commands_say_what_they_found_by_their_exit_code() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in
        [("good.json", purchase().to_string()), ("draft.bpmn", LEAVE.into()), ("cut.json", "{\n\"format\": 1,".into())]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for (line, code, words) in [
        ("check good.json", 0, "good.json: can be published"),
        ("check good.json draft.bpmn", 1, "error[todo]: “Lead's review”"),
        ("check cut.json draft.bpmn", 2, "cut.json: error: line 2"),
        ("check missing.json", 2, "missing.json: error"),
        ("check draft.bpmn --pool Bank", 2, "no pool “Bank”"),
        ("convert draft.bpmn draft.json", 0, "com.example.Notify"),
        ("convert good.json good.bpmn", 0, "Wrote good.bpmn"),
        ("convert good.bpmn again.json", 0, "Wrote again.json"),
        ("convert cut.json cut.bpmn", 2, "line 2"),
        ("convert good.json good.png", 1, "must end in"),
    ] {
        let output =
            Command::new(env!("CARGO_BIN_EXE_baton")).args(line.split(' ')).current_dir(&folder).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(code) && said.contains(words), "{line}: {}\n{said}", output.status);
    }
    let flow = |name| baton_engine::flow::read(&fs::read_to_string(folder.path().join(name)).unwrap()).unwrap();
    assert_eq!(flow("again.json"), flow("good.json"));
}

#[tokio::test]
async fn an_import_lists_the_roles_to_map() {
    let server = Server::start(Backend::Sqlite, &[]).await;
    let office = Office::open(&server).await;
    office.admin.ok("PUT", "/roles/lead", json!({"name": "Team lead"})).await;
    let import = async |client: &crate::harness::Client, file: &str| {
        Answer::to(client.request("POST", "/bpmn/import").body(file.to_owned())).await
    };

    let read = import(&office.admin, LEAVE).await.body;
    assert_eq!(
        read["unknown_roles"],
        json!([{"key": "people-team", "likely": Value::Null}, {"key": "teamLead", "likely": "lead"}])
    );
    let written = office.admin.ok("POST", "/bpmn/export", read["flow"].clone()).await;
    assert_eq!(import(&office.admin, written["xml"].as_str().unwrap()).await.body["flow"], read["flow"]);
    import(&office.admin, "<html/>").await.refused(422, "unreadable-file");
    assert_eq!(import(&office.person("ann").await, LEAVE).await.status, 403);
}
