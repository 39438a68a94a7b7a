use baton_engine::case::{MAX_SEATS, MAX_VISITS_AT_ONCE, Status};
use baton_engine::directory::Person;
use baton_engine::scenario::sample_company;
use serde_json::json;

use crate::office::{Office, flow, paths, task};

fn vote_of(voters: usize) -> Office {
    let mut company = sample_company();
    let voter = |n| Person { username: format!("voter{n}").into(), roles: vec!["auditor".into()], ..Person::default() };
    company.people.extend((0..voters).map(voter));
    let vote = json!({"id": "vote", "type": "task", "assignees": [{"role": "auditor"}], "mode": "vote", "pass": 1});
    Office::start_in(company, &[flow(json!([vote]), json!({}))], json!({}))
}

#[test]
fn a_step_has_up_to_a_thousand_seats() {
    let mut office = vote_of(MAX_SEATS);
    assert_eq!(office.view(0, "amy").unwrap().items.len(), MAX_SEATS);
    office.approve(0, "voter7");
    assert_eq!(office.statuses(), [Status::Completed]);
    assert!(vote_of(MAX_SEATS + 1).cases[0].case.has_incident());
}

#[test]
fn a_loop_of_automatic_steps_raises_an_incident_and_then_reaches_the_limit_of_visits() {
    let mut edges = paths(&["start count more last end"]);
    edges.push(json!({"from": "more", "to": "count", "when": "n > 0"}));
    let nodes = json!([{"id": "count", "type": "set", "values": {"n": "n + 1"}}, {"id": "more", "type": "choice"}, task("last", "zoe")]);
    let mut office = Office::start(
        &[flow(nodes, json!({"form": [{"key": "n", "type": "number"}], "edges": edges}))],
        json!({"n": 0}),
    );
    let incident = |office: &Office| office.view(0, "amy").unwrap().incidents[0].message.clone();
    assert!(incident(&office).contains("loop"));
    assert_eq!(office.cases[0].case.data["n"], (MAX_VISITS_AT_ONCE / 2).to_string());
    (0..4).for_each(|_| office.act(0, "admin", json!({"action": "retry"})));
    assert!(incident(&office).contains("limit of visits"));
}

#[test]
fn a_jump_crosses_thirty_parallel_branches_of_ten_steps() {
    let (mut nodes, mut edges) = (
        vec![json!({"id": "fork", "type": "parallel"}), json!({"id": "join", "type": "parallel"}), task("last", "zoe")],
        Vec::new(),
    );
    for branch in 0..30 {
        let ids: Vec<_> = (0..10).map(|step| format!("s{branch}_{step}")).collect();
        nodes.extend(ids.iter().map(|id| task(id, "ben")));
        edges.extend(paths(&[&format!("fork {} join", ids.join(" "))]));
    }
    edges.extend(paths(&["start fork", "join last end"]));
    let mut office = Office::start(&[flow(json!(nodes), json!({"edges": edges}))], json!({}));
    office.act(0, "admin", json!({"action": "jump", "to": "last"}));
    assert_eq!(office.open_steps(0), "last");
}
