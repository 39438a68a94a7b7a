use baton_api::design::{Act, Input};
use baton_editor::rehearsal::{Rehearsal, Setting};
use baton_engine::case::Status;
use baton_engine::compiled::CompiledFlow;
use baton_engine::directory::{Company, Person};
use serde_json::json;

#[test]
fn whatever_no_person_does_can_be_played_and_played_again() {
    let nodes = json!([
        {"id": "start", "type": "start"},
        {"id": "job", "type": "service", "topic": "pay"},
        {"id": "pause", "type": "wait", "duration": "48h"},
        {"id": "reply", "type": "wait", "message": {"channel": "bank", "key": "\"k\""}},
        {"id": "child", "type": "subflow", "flow": "other"},
        {"id": "end", "type": "end"}
    ]);
    let edges: Vec<_> =
        nodes.as_array().unwrap().windows(2).map(|two| json!({"from": two[0]["id"], "to": two[1]["id"]})).collect();
    let file = json!({"format": 1, "key": "k", "name": "K", "nodes": nodes, "edges": edges});
    let flow = CompiledFlow::new(serde_json::from_value(file).unwrap()).unwrap();
    let company =
        Company { people: vec![Person { username: "amy".into(), ..Person::default() }], ..Company::default() };
    let setting = Setting {
        flow: &flow,
        directory: &company.into(),
        reference: &Default::default(),
        language: Default::default(),
    };

    let mut rehearsal = Rehearsal::new("2027-01-04T09:00:00Z".parse().unwrap());
    rehearsal.play(setting, Act::Start { by: "amy".into(), input: Input::default() }).unwrap();
    for step in ["job", "pause", "reply", "child"] {
        assert_eq!(rehearsal.moves.last().unwrap().open, [step.into()]);
        rehearsal.play(setting, rehearsal.awaited(setting).remove(0)).unwrap();
    }
    assert_eq!((rehearsal.moves[4].status, rehearsal.awaited(setting)), (Status::Completed, vec![]));
    assert_eq!(Rehearsal::replay(setting, &rehearsal.saved("All".into())).unwrap().moves, rehearsal.moves);
}
