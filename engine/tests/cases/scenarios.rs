//! Plays the shared scenarios, and those that need steps which exist only in memory.

use std::path::Path;

use baton_engine::scenario::Scenario;

#[test]
fn every_scenario_plays_as_written() {
    let folders =
        ["../scenarios", "tests/cases/scenarios"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|file| file.unwrap().path());
    let read = |file| -> Vec<Scenario> { serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap() };
    let scenarios: Vec<_> = files.flat_map(read).collect();
    let now = "2027-01-04T09:00:00Z".parse().unwrap();
    let failures: Vec<_> = scenarios
        .iter()
        .filter_map(|scenario| Some(format!("{}: {}", scenario.name, scenario.play(now).err()?)))
        .collect();
    assert!(scenarios.len() > 130, "only {} scenarios were found", scenarios.len());
    assert!(failures.is_empty(), "{failures:#?}");
}
