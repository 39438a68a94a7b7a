mod against_the_log;
mod following;
mod permissions;

use std::collections::HashMap;

use serde_json::Value;

use crate::harness::{Client, eventually};

type Event = HashMap<String, String>;

/// The rows of the log as CSV, by their columns' names.
async fn exported(client: &Client, query: &str) -> Vec<Event> {
    let file = client.get(&format!("/insights/events/export?format=csv&{query}")).await;
    csv::Reader::from_reader(file.as_str().unwrap().as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// A page, once the figure at `pointer` has reached `value`.
async fn once(client: &Client, path: &str, pointer: &str, value: u64) -> Value {
    let has = |page: &Value| page.pointer(pointer).is_some_and(|figure| *figure == value);
    eventually(&format!("{pointer} of {path} to be {value}"), async || Some(client.get(path).await).filter(has)).await
}

/// The cases of all pages of `/insights/cases?…` or `/insights/events?…`.
async fn found(client: &Client, path: &str) -> Vec<String> {
    let rows = client.rows(path).await;
    rows.as_array().unwrap().iter().map(|found| found["row"]["case"].as_str().unwrap().into()).collect()
}

fn by<'a>(list: &'a Value, key: &str, value: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|entry| entry[key] == value).unwrap_or(&Value::Null)
}
