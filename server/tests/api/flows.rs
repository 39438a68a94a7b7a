//! Publishing, versions and the catalogue.

use serde_json::json;

use crate::harness::office::{Office, in_a_row, purchase, task, texts};

on_both_databases! {
    async fn each_publication_is_the_next_version_and_running_cases_keep_theirs(server) {
        let office = Office::open(&server).await;
        let old = office.start("purchase", json!({"what": "Pens", "amount": 5})).await;
        let publish = || office.admin.ok("POST", "/flows?note=Again", purchase());
        let (a, b) = tokio::join!(publish(), publish());
        assert_eq!(a["version"].as_u64().unwrap() + b["version"].as_u64().unwrap(), 2 + 3);
        let new = office.start("purchase", json!({"what": "Pens", "amount": 5})).await;
        for (case, version) in [(old, 1), (new, 3)] {
            assert_eq!(office.admin.get(&format!("/cases/{case}")).await["flow"]["version"], version);
        }
        let versions = office.admin.get("/flows/purchase/versions").await;
        let told = |index: usize| ["version", "running", "note"].map(|key| versions[index][key].clone());
        assert_eq!(json!([told(0), told(1), told(2)]), json!([[3, 1, "Again"], [2, 0, "Again"], [1, 1, null]]));
    }

    async fn a_flow_that_is_not_nested_gets_positions_when_asked(server) {
        let office = Office::open(&server).await;
        let mut crossed = in_a_row("crossed", &[]);
        let gateways = ["split", "middle", "meet", "join"].map(|id| json!({"id": id, "type": "parallel"}));
        crossed["nodes"].as_array_mut().unwrap().extend(gateways.into_iter().chain(["a", "b", "c", "d"].map(|id| task(id, "zoe"))));
        let links = "start-split split-a split-b a-middle middle-c middle-meet b-meet meet-d c-join d-join join-end".split(' ');
        crossed["edges"] = links.filter_map(|link| link.split_once('-')).map(|(from, to)| json!({"from": from, "to": to})).collect();
        office.publish(crossed).await;
        let case = office.start("crossed", json!({})).await;
        let positions = async |path: &str| office.admin.get(path).await.to_string().matches(r#""position""#).count();
        assert_eq!(positions(&format!("/cases/{case}/flow?laid_out=true")).await, 10);
        assert_eq!(positions("/flows/crossed?laid_out=true").await, 10);
        assert_eq!(positions("/flows/crossed").await + positions("/flows/purchase?laid_out=true").await, 0);
    }

    async fn a_faulty_flow_is_refused_with_its_cause(server) {
        let office = Office::open(&server).await;
        let mut stuck = purchase();
        stuck["nodes"][3]["type"] = "choice".into();
        let answer = office.admin.call("POST", "/flows", stuck).await;
        answer.refused(422, "flow-has-problems");
        assert_eq!(answer.body["problems"][0]["severity"], "error");
        let mut misspelt = purchase();
        misspelt["nodes"][1]["asignees"] = json!([]);
        assert!(office.admin.call("POST", "/flows", misspelt).await.refused(422, "invalid-request").contains("asignees"));
        office.person("ann").await.call("POST", "/flows", purchase()).await.refused(403, "forbidden");
        assert_eq!(office.admin.get("/flows/purchase").await["version"], 1);
    }

    async fn the_catalogue_holds_what_i_may_start(server) {
        let office = Office::open(&server).await;
        let mut closed = in_a_row("audit", &[task("look", "zoe")]);
        closed["starters"] = json!([{"role": "finance"}]);
        office.publish(closed).await;
        let (ann, fay) = (office.person("ann").await, office.person("fay").await);
        assert_eq!(texts(&ann.get("/flows").await, "key"), ["purchase"]);
        ann.call("POST", "/cases", json!({"flow": "audit"})).await.refused(403, "may-not-start");

        office.admin.ok("PUT", "/flows/purchase/retired", json!({"retired": true})).await;
        assert_eq!(texts(&fay.get("/flows").await, "key"), ["audit"]);
        ann.call("POST", "/cases", json!({"flow": "purchase"})).await.refused(409, "flow-retired");
        ann.call("POST", "/cases", json!({"flow": "nothing"})).await.refused(404, "flow-not-found");
    }
}
