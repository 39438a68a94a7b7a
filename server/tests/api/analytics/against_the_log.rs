//! The figures of the sample company, against values worked out here from its exported log alone.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

use super::{Event, by, exported, found};
use crate::harness::{Client, eventually};

/// One case's events.
struct Case(Vec<Event>);

impl Case {
    fn all(&self, kind: &str, step: Option<&str>) -> impl Iterator<Item = &Event> {
        self.0.iter().filter(move |event| event["event"] == kind && step.is_none_or(|step| event["step"] == step))
    }

    fn has(&self, kind: &str, step: Option<&str>) -> bool {
        self.all(kind, step).next().is_some()
    }

    fn outcome(&self) -> &str {
        self.all("ended", None).next().map_or("running", |end| &end["result"])
    }

    fn took(&self) -> Option<f64> {
        self.all("ended", None).next().map(|end| seconds(end) - seconds(&self.0[0]))
    }

    /// From each opening to the finish or return that follows it, unless the step is undone first.
    fn waits(&self, step: &str) -> Vec<f64> {
        let turns = ["opened", "finished", "returned", "undone"];
        let own: Vec<_> = self.0.iter().filter(|it| it["step"] == step && turns.contains(&&*it["event"])).collect();
        let pairs =
            own.windows(2).filter(|pair| pair[0]["event"] == "opened" && turns[1..3].contains(&&*pair[1]["event"]));
        pairs.map(|pair| seconds(pair[1]) - seconds(pair[0])).collect()
    }

    /// Each decision or return by a person, and the hours that it counts for.
    fn handling(&self) -> impl Iterator<Item = (&str, f64)> {
        let acts: Vec<_> = self
            .0
            .iter()
            .filter(|it| ["asked", "claimed", "decided", "returned", "opened"].contains(&&*it["event"]))
            .collect();
        (0..acts.len()).filter_map(move |at| {
            let (act, before) = (acts[at], acts[..at].iter().rfind(|it| it["step"] == acts[at]["step"])?);
            // Nobody is asked for an approval that is skipped as a repeat.
            let by_hand = ["decided", "returned"].contains(&&*act["event"]) && before["event"] != "opened";
            let hours =
                if before["event"] == "claimed" { (seconds(act) - seconds(before)) / 3600.0 } else { 10.0 / 60.0 };
            by_hand.then_some((act["org:resource"].as_str(), hours))
        })
    }

    fn id(&self) -> String {
        self.0[0]["case:concept:name"].clone()
    }
}

fn seconds(event: &Event) -> f64 {
    event["time:timestamp"].parse::<Timestamp>().unwrap().as_millisecond() as f64 / 1000.0
}

async fn cases(admin: &Client, query: &str) -> Vec<Case> {
    let events = exported(admin, query).await;
    events.chunk_by(|a, b| a["case:concept:name"] == b["case:concept:name"]).map(|own| Case(own.into())).collect()
}

/// What differs between a page and the log.
#[derive(Default)]
struct Differences(Vec<String>);

impl Differences {
    fn near(&mut self, what: &str, given: &Value, right: f64, error: f64) {
        let number = given.as_f64().or_else(|| given.as_str()?.parse().ok()).unwrap_or(f64::NAN);
        let is_near = (number - right).abs() <= right * error + 0.006;
        self.0.extend((!is_near).then(|| format!("{what} is {given}, and should be {right}")));
    }

    fn count(&mut self, page: &Value, pointer: &str, right: usize) {
        self.near(pointer, page.pointer(pointer).unwrap_or(&Value::Null), right as f64, 0.0);
    }

    fn spread(&mut self, given: &Value, mut all: Vec<f64>) {
        if all.is_empty() {
            return self.0.extend((!given.is_null()).then(|| format!("{given} is of no durations")));
        }
        all.sort_by(f64::total_cmp);
        self.near("a median", &given["median"], all[all.len().div_ceil(2) - 1], 0.022);
        self.near("a 90th percentile", &given["p90"], all[(all.len() * 9).div_ceil(10) - 1], 0.022);
        self.near("a mean", &given["mean"], all.iter().sum::<f64>() / all.len() as f64, 0.0);
    }

    fn of_cases(&mut self, page: &Value, cases: &[Case]) {
        let those = |test: &dyn Fn(&Case) -> bool| cases.iter().filter(|case| test(case)).count();
        self.count(page, "/cases/started", cases.len());
        for (name, outcome) in
            [("running", "running"), ("completed", "completed"), ("rejected", "rejected"), ("stopped", "cancelled")]
        {
            self.count(page, &format!("/cases/outcomes/{name}"), those(&|case| case.outcome() == outcome));
        }
        self.count(page, "/cases/timed", those(&|case| case.has("ended", None)));
        self.count(page, "/cases/on_time", those(&|case| case.has("ended", None) && !case.has("overdue", None)));
        self.count(page, "/cases/reworked", those(&|case| case.has("returned", None)));
        self.spread(&page["cases"]["duration"], cases.iter().filter_map(Case::took).collect());
        for column in page["volume"].as_array().unwrap() {
            let days = column["days"]["from"].as_str().unwrap()..=column["days"]["to"].as_str().unwrap();
            let completed =
                those(&|case| days.contains(&&case.0[0]["time:timestamp"][..10]) && case.outcome() == "completed");
            self.count(column, "/outcomes/completed", completed);
        }
    }

    fn of_report(&mut self, report: &Value, cases: &[Case]) {
        self.of_cases(report, cases);
        for band in report["durations"].as_array().unwrap() {
            let within = band["from"].as_f64().unwrap()..band["below"].as_f64().unwrap();
            self.count(
                band,
                "/cases",
                cases.iter().filter_map(Case::took).filter(|took| within.contains(took)).count(),
            );
        }
        let steps: BTreeSet<_> =
            cases.iter().flat_map(|case| case.all("opened", None)).map(|event| &event["step"]).collect();
        for step in steps.into_iter().filter(|step| *step != "start") {
            let (given, events) = (by(&report["steps"], "step", step), |kind| {
                cases.iter().flat_map(move |case| case.all(kind, Some(step)))
            });
            self.count(given, "/visits", events("opened").count());
            self.count(given, "/approved", events("finished").filter(|event| event["result"] == "done").count());
            self.count(given, "/rejected", events("finished").filter(|event| event["result"] == "rejected").count());
            self.count(given, "/returns", events("returned").count());
            self.count(given, "/overdue", events("overdue").count());
            self.spread(&given["wait"], cases.iter().flat_map(|case| case.waits(step)).collect());
        }
        let handling = || cases.iter().flat_map(Case::handling);
        self.near("the hours", &report["handling"]["hours"], handling().map(|(_, hours)| hours).sum(), 0.0);
        let cost = handling().map(|(who, hours)| hours * if ["james", "sunli"].contains(&who) { 55.5 } else { 30.0 });
        self.near("the cost", &report["handling"]["cost"], cost.sum(), 0.0);
    }
}

async fn compare(admin: &Client) -> Differences {
    let (mut differences, today) = (Differences::default(), Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC).date());
    let odd_days = format!("flow=expense&from={}&to={}", today - 73.days(), today - 9.days());
    for query in [
        "flow=expense&days=365",
        "flow=expense&version=1&days=120",
        "flow=purchase&department=sales",
        "flow=leave&days=30",
        &odd_days,
    ] {
        differences.of_report(&admin.get(&format!("/insights/report?{query}")).await, &cases(admin, query).await);
    }
    let all = cases(admin, "days=365").await;
    differences.of_cases(&admin.get("/insights/overview?days=365").await, &all);
    let (workload, mut handled) = (admin.get("/insights/workload?days=365").await, BTreeMap::<_, usize>::new());
    all.iter().flat_map(Case::handling).for_each(|(who, _)| *handled.entry(who).or_default() += 1);
    handled.iter().for_each(|(who, count)| differences.count(by(&workload["people"], "key", who), "/handled", *count));
    differences.count(by(&workload["roles"], "key", "accountant"), "/handled", handled["james"] + handled["sunli"]);
    differences
}

on_both_databases! {
    async fn the_figures_are_those_of_the_log(server, "BATON_DEMO" = "true", "BATON_DEMO_CASES" = "160") {
        let admin = server.admin().await;
        let rates = json!({"currency": "EUR", "minutes_per_item": 10, "other": 30, "roles": {"accountant": "55.5"}});
        admin.ok("PUT", "/insights/rates", rates).await;
        eventually("all cases to be counted", async || {
            (admin.get("/insights/overview?days=365").await["cases"]["started"].as_u64() > Some(160)).then_some(())
        }).await;
        // The sample cases run on, and a deadline can pass between reading a page and reading the log.
        let agreed = async || Some(compare(&admin).await.0).inspect(|it| eprintln!("{it:#?}")).filter(Vec::is_empty);
        eventually("the figures to agree with the log", agreed).await;

        let query = "flow=expense&days=365";
        let (report, cases) = (admin.get(&format!("/insights/report?{query}")).await, cases(&admin, query).await);
        assert!(cases.len() > 50 && report["sample"] == true && report["cases"]["reworked"].as_u64() > Some(3), "{report}");
        let finding = by(&report["findings"], "kind", "always-approves");
        assert!(finding["text"].as_str().unwrap().starts_with("“Finance lead” approved 100% of "), "{report}");

        let ids = |test: &dyn Fn(&Case) -> bool| cases.iter().filter(|case| test(case)).map(Case::id).collect::<Vec<_>>();
        let behind = async |what: &str| found(&admin, &format!("/insights/cases?{query}&{what}")).await;
        assert_eq!(behind("").await, ids(&|_| true));
        assert_eq!(behind("that=rejected").await, ids(&|case| case.outcome() == "rejected"));
        let returned = ids(&|case| case.has("returned", Some("accounts")));
        assert_eq!(behind("that=returned&step=accounts").await, returned);
        assert_eq!(found(&admin, &format!("/insights/events?{query}&event=returned&step=accounts")).await, returned);
        let slow = ids(&|case| case.took().is_some_and(|took| (86_400.0..345_600.0).contains(&took)));
        assert_eq!(behind("took_from=86400&took_below=345600").await, slow);

        let mut total = 0.0;
        for id in ids(&|case| case.outcome() == "completed") {
            total += admin.get(&format!("/cases/{id}")).await["data"]["total"].as_str().unwrap().parse::<f64>().unwrap();
        }
        assert_eq!(report["totals"][0]["total"], format!("{total:.2}"));

        // A new case waits at the manager, as each completed one did after its last submission.
        let lines = json!([{"date": "2027-01-04", "kind": "meals", "amount": 20}]);
        let new = server.sign_in("alice").await.ok("POST", "/cases", json!({"flow": "expense", "data": {"purpose": "Tea", "lines": lines}})).await;
        let finish = admin.get(&format!("/cases/{}/likely-finish", new["id"].as_str().unwrap())).await;
        let completed = cases.iter().filter(|case| case.outcome() == "completed");
        let rest = |case: &Case| seconds(case.0.last().unwrap()) - seconds(case.all("opened", Some("manager")).last().unwrap());
        let at = |time: &Value| time.as_str().unwrap().parse::<Timestamp>().unwrap().as_second();
        let (mut rest, mut differences): (Vec<_>, _) = (completed.map(rest).collect(), Differences::default());
        rest.sort_by(f64::total_cmp);
        differences.near("the finish", &json!(at(&finish["likely"]) - at(&new["started"])), rest[rest.len().div_ceil(2) - 1], 0.023);
        assert_eq!(differences.0, [""; 0]);
    }
}
