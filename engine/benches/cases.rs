//! What an approval costs in the engine: read the document, decide, write it, and draw the page.
//!
//!     cargo bench -p baton-engine --bench cases

use std::hint::black_box;
use std::time::Instant;

use baton_engine::case::{self, Action, Case, Context, Decision, NewCase};
use baton_engine::compiled::CompiledFlow;
use baton_engine::directory::{Directory, Person};
use baton_engine::ids::Username;
use baton_engine::reference::Reference;
use baton_engine::scenario::sample_company;
use serde_json::json;

const ROUNDS: usize = 201;

fn main() {
    let ben = json!({"assignees": [{"user": "ben"}]});
    measure("a new case", &[ben.clone(), ben.clone()], 0, 0);
    measure("100 visits behind it", &vec![ben.clone(); 102], 100, 0);
    measure("1,000 visits behind it", &vec![ben; 1002], 1000, 0);
    for voters in [100, 1000] {
        let vote = json!({"assignees": [{"role": "auditor"}], "mode": "all"});
        measure(&format!("{voters} seats, half decided"), &[vote], voters / 2, voters);
    }
}

fn measure(name: &str, tasks: &[serde_json::Value], approvals_before: usize, auditors: usize) {
    let mut nodes = vec![json!({"id": "start", "type": "start"})];
    for (at, mut task) in tasks.iter().cloned().enumerate() {
        (task["id"], task["type"]) = (json!(format!("task{at}")), json!("task"));
        nodes.push(task);
    }
    nodes.push(json!({"id": "end", "type": "end"}));
    let edges: Vec<_> = nodes.windows(2).map(|pair| json!({"from": pair[0]["id"], "to": pair[1]["id"]})).collect();
    let form = json!([{"key": "title", "type": "text"}, {"key": "amount", "type": "money"}]);
    let file = json!({"format": 1, "key": "line", "name": "Line", "form": form, "nodes": nodes, "edges": edges});
    let flow = CompiledFlow::new(serde_json::from_value(file).unwrap()).unwrap();
    let mut company = sample_company();
    let auditor =
        |n| Person { username: format!("auditor{n}").into(), roles: vec!["auditor".into()], ..Person::default() };
    company.people.extend((0..auditors).map(auditor));
    let (directory, reference) = (Directory::from(company), Reference::default());
    let cx = Context::new(&directory, &reference, jiff::Timestamp::now());

    let next = |case: &Case| {
        let item = case::view(&flow, case, &Context { may: &|power| power == case::Power::Read, ..cx })
            .unwrap()
            .items
            .remove(0);
        (
            item.asked.people[0].username.clone(),
            Action::Approve(Decision { item: item.id, ..Decision::default() }).into(),
        )
    };
    let decide = |case: &Case, (person, command): &(Username, case::Command)| {
        case::decide(&flow, case, command, &Context { actor: Some(person), ..cx }).unwrap().case
    };
    let data = serde_json::from_value(json!({"title": "Laptops for the team", "amount": 5200})).unwrap();
    let new = case::start(&flow, NewCase { initiator: "amy".into(), data, ..NewCase::default() }, &cx).unwrap().case;
    let case = (0..approvals_before).fold(new, |case, _| decide(&case, &next(&case)));
    let (document, turn) = (serde_json::to_vec(&case).unwrap(), next(&case));
    let round = |_| {
        let began = Instant::now();
        let after = decide(&serde_json::from_slice(&document).unwrap(), &turn);
        black_box(serde_json::to_vec(&after).unwrap());
        black_box(serde_json::to_vec(&case::view(&flow, &after, &Context { actor: Some(&turn.0), ..cx })).unwrap());
        began.elapsed()
    };
    let mut times: Vec<_> = (0..ROUNDS).map(round).collect();
    times.sort();
    println!("{name:24} median {:>9.1?}, document {} bytes", times[ROUNDS / 2], document.len());
}
