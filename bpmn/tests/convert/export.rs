use baton_bpmn::{export, import};
use baton_engine::flow::{Flow, read};
use baton_engine::text::Language::{Chinese, English};
use serde_json::json;

use crate::{EVERYTHING, LEAVE};

fn edited(edit: impl Fn(String) -> String) -> Flow {
    import(edit(export(&read(EVERYTHING).unwrap(), English).xml).as_bytes(), None).unwrap().flow
}

#[test]
fn an_export_imports_as_an_equal_flow() {
    let templates = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../templates"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let templates = templates.filter(|path| path.extension().is_some_and(|ending| ending == "json"));
    let templates = templates.map(|path| read(&std::fs::read_to_string(path).unwrap()).unwrap());
    for flow in templates.chain([read(EVERYTHING).unwrap(), import(LEAVE.as_bytes(), None).unwrap().flow]) {
        for language in [English, Chinese] {
            let again = import(export(&flow, language).xml.as_bytes(), None).unwrap();
            assert_eq!((&again.flow, again.notes), (&flow, Vec::new()));
        }
    }
}

#[test]
fn another_engine_finds_the_routing_in_plain_bpmn() {
    let flow = edited(|xml| xml.replace("xmlns:baton=\"urn:baton:bpmn:1\"", "xmlns:baton=\"urn:other\""));
    let original = read(EVERYTHING).unwrap();
    let outcomes = |flow: &Flow| flow.edges.iter().map(|edge| (edge.on, edge.code.clone())).collect::<Vec<_>>();
    assert_eq!(outcomes(&flow), outcomes(&original));
    assert_eq!(flow.edges[4].when.as_deref(), Some("amount > 100 and (kind == \"a\" or kind == \"b\")"));
    assert_eq!(json!(flow.nodes[3])["topic"], "payments");
}

#[test]
fn what_another_tool_changed_wins_and_the_rest_stays() {
    let flow = edited(|xml| {
        let xml = xml
            .replace("name=\"Board\"", "name=\"Council\"")
            .replace("camunda:assignee=\"ben\"", "camunda:candidateGroups=\"clerks\"");
        xml.replace("${amount &gt; 100 and", "${amount gt 250 and").replace("PT16H", "PT4H")
    });
    let (board, clerk) = (json!(flow.nodes[1]), json!(flow.nodes[11]));
    assert_eq!([&board["name"], &board["pass"], &board["deadline"]["after"]], ["Council", "60%", "4h"]);
    assert_eq!((&clerk["assignees"], &clerk["instructions"]), (&json!([{"role": "clerks"}]), &json!("File it.")));
    assert!(flow.edges[4].when.as_ref().unwrap().starts_with("amount > 250 and"));
    assert_eq!(flow.edges[5], read(EVERYTHING).unwrap().edges[5]);
    assert!(flow.nodes.iter().all(|node| node.position.is_none()));
}

#[test]
fn a_moved_shape_makes_the_flow_arranged_by_hand() {
    let flow = edited(|xml| xml.replacen("<dc:Bounds x=\"", "<dc:Bounds x=\"-", 1));
    assert!(flow.nodes[0].position.unwrap().x < 0 && flow.nodes.iter().all(|node| node.position.is_some()));
}

#[test]
fn damaged_settings_are_a_to_do() {
    let flow = edited(|xml| xml.replace("\"mode\":\"vote\"", "\"mode\":\"lottery\""));
    assert!(flow.nodes[1].todo.iter().any(|todo| todo.get(English).contains("damaged")));
}
