use serde_json::{Value, json};

use super::*;
use crate::compiled::CompiledFlow;
use crate::flow::read;
use crate::form::sample::World;
use crate::text::Language;

fn expense() -> Value {
    json!({
        "format": 1, "key": "expense", "name": "Expense", "title": "\"Claim \" + amount",
        "form": [{"key": "amount", "type": "money", "label": "Amount"}],
        "nodes": [
            {"id": "start", "type": "start"},
            {"id": "boss", "type": "task", "name": "Manager", "assignees": [{"manager": 1}]},
            {"id": "size", "type": "choice"},
            {"id": "books", "type": "task", "name": "Finance", "assignees": [{"role": "auditor"}]},
            {"id": "pay", "type": "service", "topic": "payments"},
            {"id": "end", "type": "end"},
        ],
        "edges": [
            {"from": "start", "to": "boss"}, {"from": "boss", "to": "size"},
            {"from": "size", "to": "books", "when": "amount > 5000"}, {"from": "size", "to": "pay"},
            {"from": "books", "to": "pay"}, {"from": "pay", "to": "end"},
        ],
    })
}

/// The sample, with `value` put at `key` of what `pointer` names, or at the end of that list.
fn changed(pointer: &str, key: &str, value: Value) -> Flow {
    let mut flow = expense();
    match flow.pointer_mut(pointer).unwrap() {
        Value::Array(list) => list.push(value),
        object => object[key] = value,
    }
    read(&flow.to_string()).unwrap()
}

#[test]
fn a_sound_flow_compiles_with_its_expressions() {
    let compiled = CompiledFlow::new(read(&expense().to_string()).unwrap()).unwrap();
    assert_eq!(compiled.expr("amount > 5000").fields(), compiled.expr("\"Claim \" + amount").fields());
    assert_eq!(check(&compiled.flow), []);
}

#[test]
fn each_fault_is_placed_at_its_node() {
    for (pointer, key, value, code, node) in [
        ("/nodes", "", json!({"id": "boss", "type": "end"}), Code::NodeId, "boss"),
        ("/nodes", "", json!({"id": "again", "type": "start"}), Code::Start, "start"),
        ("/nodes", "", json!({"id": "lost", "type": "end"}), Code::Unreachable, "lost"),
        ("/edges", "", json!({"from": "boss", "to": "start", "on": "reject"}), Code::Start, "start"),
        ("/edges", "", json!({"from": "boss", "to": "nowhere"}), Code::Links, "boss"),
        ("/edges", "", json!({"from": "boss", "to": "end"}), Code::Links, "boss"),
        ("/edges", "", json!({"from": "boss", "to": "end", "on": "error"}), Code::Links, "boss"),
        ("/edges", "", json!({"from": "boss", "to": "end", "on": "timeout"}), Code::Links, "boss"),
        ("/edges", "", json!({"from": "pay", "to": "end", "on": "reject"}), Code::Links, "pay"),
        ("/edges", "", json!({"from": "size", "to": "end"}), Code::Default, "size"),
        ("/edges", "", json!({"from": "size", "to": "size", "when": "amount > 1"}), Code::GatewayLoop, "size"),
        ("/edges/3", "when", json!("amount < 1"), Code::Default, "size"),
        ("/edges/1", "when", json!("amount < 1"), Code::Default, "boss"),
        ("/edges/2", "when", json!("amount"), Code::Expression, "size"),
        ("/edges/5", "to", json!("size"), Code::Unreachable, "end"),
        ("/edges/4", "to", json!("books"), Code::Stuck, "books"),
        ("/nodes/1", "deadline", json!({"after": "8h", "then": "timeout"}), Code::Links, "boss"),
        ("/nodes/1", "assignees", json!([]), Code::Assignees, "boss"),
        ("/nodes/1", "assignees", json!([{"field": "amount"}]), Code::Assignees, "boss"),
        ("/nodes/1", "assignees", json!([{"handler": "books"}]), Code::Assignees, "boss"),
        ("/nodes/1", "assignees", json!([{"expression": "amount"}]), Code::Expression, "boss"),
        ("/nodes/1", "not", json!(["pay"]), Code::Assignees, "boss"),
        ("/nodes/1", "mode", json!("vote"), Code::Step, "boss"),
        ("/nodes/1", "fields", json!({"sum": "edit"}), Code::Step, "boss"),
        ("/nodes/1", "todo", json!(["Replace the script"]), Code::Todo, "boss"),
        ("/nodes/2", "when", json!("amount > 1"), Code::Step, "size"),
        ("/nodes/2", "type", json!("race"), Code::Default, "size"),
        ("/nodes/4", "input", json!({"x": "sum"}), Code::Expression, "pay"),
    ] {
        let problems = CompiledFlow::new(changed(pointer, key, value.clone())).unwrap_err();
        assert_eq!((problems[0].code, problems[0].nodes[0].as_str()), (code, node), "{value}: {problems:?}");
    }
}

#[test]
fn a_doubled_step_comes_with_its_run_and_a_stored_version_is_not_searched() {
    let mut flow = changed("/nodes/2", "type", json!("parallel"));
    flow.edges[2].when = None;
    let problem = &check(&flow)[0];
    assert_eq!(
        (problem.code, json!(problem.run)),
        (Code::Doubled, json!(["start", "boss", "size", "books", "pay", "pay"]))
    );
    assert!(CompiledFlow::published(flow).is_ok());
}

#[test]
fn an_edit_after_an_approval_is_a_warning() {
    let flow = changed("/nodes/3", "fields", json!({"amount": "edit"}));
    let problem = &check(&flow)[0];
    assert_eq!((problem.code, json!(problem.nodes)), (Code::EditAfterApproval, json!(["books", "boss"])));
    assert!(CompiledFlow::new(flow).is_ok());
    assert_eq!(check(&changed("/nodes/1", "fields", json!({"amount": "edit"}))), []);
}

#[test]
fn the_company_is_checked_too() {
    let World { directory, reference, .. } = World::new();
    let flow = changed("/nodes/4", "when", json!("lookup(\"rates\", initiator.stie, \"fee\") > 1"));
    let problems = against(&flow, &directory, &reference);
    assert_eq!(
        problems.iter().map(|problem| problem.message.get(Language::English)).collect::<Vec<_>>(),
        [
            "“Manager”: 3 people who can start this have no manager: “Ben Ode”, “王伟”, “王伟”.",
            "“Finance”: Nobody holds the role Auditor.",
            "“pay”: The lookup table “rates” has no column “fee”.",
            "“pay”: Nobody has an attribute called `stie`.",
        ]
    );
}

#[test]
fn a_file_that_cannot_be_read_says_where_and_why() {
    let text = serde_json::to_string_pretty(&expense()).unwrap();
    assert!(read(&format!("\u{FEFF}{}", text.replace('\n', "\r\n"))).is_ok());
    for (from, to, words) in [
        ("\"topic\"", "\"topik\"", "at nodes[4]: unknown key `topik`"),
        ("\"label\"", "\"lable\"", "at form[0]: unknown key `lable`"),
        ("\"format\": 1", "\"format\": 2, \"new\": 1", "upgrade Baton"),
        ("\"format\": 1,", "\"format\": 1", "line "),
    ] {
        let error = read(&text.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
