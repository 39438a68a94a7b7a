//! What people are shown.

use baton_engine::case::{self, Asked, Command, NewCase, Verb};
use baton_engine::directory::StandIn;
use baton_engine::scenario::sample_company;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::office::{Office, flow, paths, task};

fn told(steps: &[Asked]) -> Vec<String> {
    let names = |asked: &Asked| {
        asked
            .people
            .iter()
            .map(|person| person.name.clone())
            .chain(asked.roles.iter().map(|role| role.name.clone()))
            .collect::<Vec<_>>()
    };
    steps.iter().map(|asked| format!("{}: {}", asked.name, names(asked).join(" "))).collect()
}

fn timeline(office: &Office, reader: &str) -> Value {
    let file = &office.cases[0];
    json!(office.with(reader, |cx| case::history(&file.flow, &file.case, &file.entries, cx)))
}

#[test]
fn a_preview_says_what_reopens_stays_and_closes() {
    let gateway = |id| json!({"id": id, "type": "parallel"});
    let books = json!({"id": "Finance", "type": "task", "assignees": [{"role": "accountant"}]});
    let nodes = json!([gateway("fork"), books, task("Legal", "jon"), gateway("join"), task("Sign", "dee")]);
    let mut office = Office::start(
        &[flow(nodes, json!({"edges": paths(&["start fork Finance join Sign end", "fork Legal join"])}))],
        json!({}),
    );
    ["gus", "jon"].into_iter().for_each(|person| office.approve(0, person));
    let change = office.attempt(0, "dee", json!({"action": "return", "item": "mine", "to": "Finance"})).unwrap();
    let file = &office.cases[0];
    let preview = office.with("dee", |cx| case::preview((&file.flow, &file.case), (&file.flow, &change), cx));
    assert_eq!(
        [told(&preview.opens), told(&preview.keeps), told(&preview.closes)],
        [["Finance: Gus"], ["Legal: Jon"], ["Sign: Dee"]]
    );
}

#[test]
fn an_unavailable_action_says_why() {
    let mut office = Office::start(
        &[flow(json!([task("First", "ben"), task("Second", "cai"), task("Third", "dee")]), json!({}))],
        json!({}),
    );
    ["ben", "cai"].into_iter().for_each(|person| office.approve(0, person));
    let withdrawal = |person| {
        office.view(0, person).unwrap().actions.into_iter().find(|choice| choice.action == Verb::Withdraw).unwrap()
    };
    assert_eq!(withdrawal("cai").unavailable, None);
    assert_eq!(withdrawal("ben").unavailable.unwrap(), "It is too late: “Second” has already been taken up.");
}

#[test]
fn an_edit_marks_the_approvals_that_fell_and_shows_the_change() {
    let editor = json!({"id": "books", "type": "task", "assignees": [{"user": "gus"}], "fields": {"amount": "edit"}});
    let form = json!({"form": [{"key": "amount", "type": "money"}]});
    let mut office =
        Office::start(&[flow(json!([task("boss", "ben"), editor, task("last", "zoe")]), form)], json!({"amount": 1}));
    office.approve(0, "ben");
    office.act(0, "gus", json!({"action": "approve", "item": "mine", "data": {"amount": "1,200.5"}}));
    let page = office.view(0, "zoe").unwrap();
    assert_eq!(page.fallen.iter().map(|fallen| fallen.by.name.as_str()).collect::<Vec<_>>(), ["Ben"]);
    assert_eq!(json!(page.changes), json!([{"field": "amount", "before": "1.00", "after": "1200.50"}]));
    let file = &office.cases[0];
    assert_eq!(office.with("zoe", |cx| case::summary(&file.flow, &file.case, cx)).unwrap().fields[0].value, "1,200.50");
}

#[test]
fn a_hidden_field_stays_out_of_titles_history_and_errors() {
    let blind = json!({"id": "boss", "type": "task", "assignees": [{"user": "ben"}], "fields": {"secret": "hidden"}});
    let editor = json!({"id": "books", "type": "task", "assignees": [{"user": "gus"}], "fields": {"secret": "edit"}});
    let nodes = json!([blind, editor, {"id": "pay", "type": "service", "topic": "pay"}]);
    let mut office = Office::start(
        &[flow(nodes, json!({"form": [{"key": "secret", "type": "text"}], "title": "secret"}))],
        json!({"secret": "tiger one"}),
    );
    office.approve(0, "ben");
    office.act(0, "gus", json!({"action": "approve", "item": "mine", "data": {"secret": "tiger two"}}));
    let ticket = office.index(0).jobs[0].ticket;
    office.signal(0, Command::JobFailed { ticket, message: "no account for tiger two".into(), spent: true }).unwrap();
    let shown = |reader| format!("{} {}", json!(office.view(0, reader)), timeline(&office, reader));
    assert!(shown("admin").contains("no account for tiger two"));
    assert!(!shown("ben").contains("tiger") && !shown("ben").contains("secret"), "{}", shown("ben"));
}

#[test]
fn a_stand_in_acts_for_the_absent_but_never_twice_on_a_step() {
    let mut company = sample_company();
    let stand_in = |(absent, deputy): (&str, &str)| StandIn {
        absent: absent.into(),
        deputy: deputy.into(),
        from: Timestamp::UNIX_EPOCH,
        until: Timestamp::MAX,
        flows: Vec::new(),
    };
    company.stand_ins = [("cai", "max"), ("dee", "max"), ("dee", "amy")].map(stand_in).into();
    let joint = json!({"id": "Review", "type": "task", "assignees": [{"user": "cai"}, {"user": "dee"}], "mode": "all"});
    let mut office = Office::start_in(company, &[flow(json!([joint]), json!({}))], json!({}));
    office.approve(0, "max");
    assert_eq!(timeline(&office, "amy")[1]["lines"][0]["text"], "Max, for 蔡明, approved “Review”.");
    for refused in ["max", "amy"] {
        assert!(office.attempt(0, refused, json!({"action": "approve", "item": "mine"})).is_err());
    }
}

#[test]
fn a_deadline_counts_working_time_and_pauses_in_a_suspension() {
    let timed = json!({"id": "boss", "type": "task", "assignees": [{"user": "ben"}], "deadline": {"after": "10h"}});
    let mut office = Office::start(&[flow(json!([timed]), json!({}))], json!({}));
    assert_eq!(office.index(0).timers[0].due.to_string(), "2027-01-05T11:00:00Z");
    office.act(0, "admin", json!({"action": "suspend"}));
    assert!(office.index(0).timers.is_empty());
    office.now += SignedDuration::from_hours(4 * 24);
    office.act(0, "admin", json!({"action": "resume"}));
    assert_eq!(office.index(0).timers[0].due.to_string(), "2027-01-11T11:00:00Z");
}

#[test]
fn a_forecast_follows_the_form_as_far_as_it_is_filled_in() {
    let mut edges = paths(&["start boss size end", "books end"]);
    edges.push(json!({"from": "size", "to": "books", "when": "amount > 100"}));
    let asking = |id, rule| json!({"id": id, "type": "task", "assignees": [rule]});
    let nodes = json!([asking("boss", json!({"manager": 1})), {"id": "size", "type": "choice"}, asking("books", json!({"role": "legal"}))]);
    let flow = flow(nodes, json!({"form": [{"key": "amount", "type": "money", "required": true}], "edges": edges}));
    let office = Office::start(std::slice::from_ref(&flow), json!({"amount": 1}));
    let route = |data| {
        let new =
            NewCase { initiator: "amy".into(), data: serde_json::from_value(data).unwrap(), ..NewCase::default() };
        let forecast = office.with("amy", |cx| case::forecast(&flow, new, cx));
        (told(&forecast.steps).join(", "), forecast.stopped.is_some())
    };
    assert_eq!(route(json!({})), ("boss: Ben".into(), true));
    assert_eq!(route(json!({"amount": 500})), ("boss: Ben, books: Legal".into(), false));
}
