use baton_api::sheet::Encoding;
use futures_util::{StreamExt, stream};
use serde_json::json;

use crate::harness::office::Office;
use crate::harness::{Client, eventually};

/// The rows of an export, its header first.
pub async fn exported(client: &Client, path: &str) -> Vec<Vec<String>> {
    let answer = client.request("GET", &format!("/export/{path}")).send().await.unwrap();
    assert_eq!(answer.status(), 200);
    let mut sheets = baton::sheet::read(&answer.bytes().await.unwrap(), Encoding::Utf8).unwrap();
    sheets.remove(0).rows.into_iter().map(|row| row.cells).collect()
}

pub async fn wait_to_find(client: &Client, list: &str, count: usize) -> Vec<String> {
    eventually(list, async || Some(client.cases(list).await).filter(|found| found.len() == count)).await
}

on_both_databases! {
    async fn cases_are_found_by_the_words_that_they_have_now(server) {
        let office = Office::with_claims(&server).await;
        let (ann, ben, admin) = (office.person("ann").await, office.person("ben").await, &office.admin);
        let taxi = office.start("claim", json!({"what": "Taxi to the airport", "secret": "flu"})).await;
        let trip = office.start("claim", json!({"what": "上海出差", "lines": [{"item": "Airport hotel"}]})).await;
        assert_eq!(wait_to_find(&ben, "/worklist/pending?q=AIRP&limit=1", 2).await, [trip.as_str(), taxi.as_str()]);
        let serial = admin.get(&format!("/cases/{taxi}")).await["serial"].as_str().unwrap().to_owned();
        for (words, case) in [("出差", &trip), ("海", &trip), ("hotel+ann", &trip), ("ｔａｘｉ+报销", &taxi), (&serial, &taxi)] {
            assert_eq!(ann.cases(&format!("/worklist/submitted?q={words}")).await, [case.as_str()], "{words}");
            assert_eq!(admin.cases(&format!("/cases?q={words}")).await, [case.as_str()], "{words}");
        }
        for path in ["/worklist/submitted?q=taxi+hotel", "/worklist/submitted?q=%25", "/worklist/completed?q=taxi", "/cases?q=taxi"] {
            assert!(ann.cases(path).await.is_empty(), "{path}");
        }

        ben.act(&taxi, json!({"action": "approve", "item": ben.item(&taxi, "boss").await, "data": {"secret": "measles"}})).await;
        wait_to_find(&ann, "/worklist/submitted?q=measles+taxi", 1).await;
        assert!(ann.cases("/worklist/submitted?q=flu").await.is_empty());
    }

    async fn a_long_list_is_searched_and_exported_whole(server) {
        let office = Office::with_claims(&server).await;
        let ann = office.person("ann").await;
        let start = |number: u32| office.start("claim", json!({"what": format!("=1+1 {}", ["odd", "even"][(1 - number % 2) as usize]), "amount": number}));
        stream::iter(1..=300).map(start).buffer_unordered(16).count().await;
        wait_to_find(&ann, "/worklist/submitted?q=even&limit=70", 150).await;
        wait_to_find(&office.admin, "/cases?q=odd&limit=70", 150).await;

        for (client, path) in [(&ann, "xlsx/worklist/submitted?flow=claim"), (&office.admin, "csv/cases?flow=claim")] {
            let rows = exported(client, path).await;
            assert_eq!(rows[0][8..11], ["What", "Diagnosis", "Amount (USD)"]);
            assert_eq!(rows[1..].iter().map(|row| row[10].parse::<f64>().unwrap()).sum::<f64>(), 45_150.0);
            assert!(rows[1][8].starts_with("=1+1 "));
        }
        let csv = ann.get("/export/csv/worklist/submitted?q=odd").await;
        assert_eq!(csv.as_str().unwrap().matches(",'=1+1 odd,").count(), 150);
        ann.call("GET", "/export/csv/worklist/submitted?after=x", json!(null)).await.refused(422, "invalid-cursor");
    }
}
