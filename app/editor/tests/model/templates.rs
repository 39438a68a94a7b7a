use baton_diagram::{Arrangement, Scene};
use baton_editor::condition::{Condition, subjects};
use baton_editor::templates;
use baton_engine::check::check;
use serde_json::Value;

#[test]
fn every_file_is_in_the_gallery_and_can_be_published_without_a_warning() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../templates")).unwrap();
    let files = files.filter(|file| file.as_ref().unwrap().path().extension().is_some_and(|it| it == "json"));
    assert_eq!(templates::all().len(), files.count());
    for flow in templates::all() {
        assert_eq!(check(&flow), [], "{}", flow.key);
        assert_eq!(Scene::of(&flow).arrangement, Arrangement::Nested, "{}", flow.key);
    }
}

#[test]
fn every_name_is_in_both_languages() {
    fn walk(value: &Value, flow: &str) {
        for (key, inner) in value.as_object().into_iter().flatten() {
            let is_text =
                ["name", "label", "goal", "guidelines", "category", "instructions", "help"].contains(&key.as_str());
            assert!(!is_text || inner["en"].is_string() && inner["zh"].is_string(), "{flow}: {key} is {inner}");
            inner.as_array().into_iter().flatten().for_each(|entry| walk(entry, flow));
        }
    }
    templates::all().iter().for_each(|flow| walk(&serde_json::to_value(flow).unwrap(), flow.key.as_str()));
}

#[test]
fn the_builder_shows_every_condition_and_writes_it_back_unchanged() {
    for flow in templates::all() {
        let subjects = subjects(&flow.form, &[]);
        for source in flow.edges.iter().flat_map(|edge| &edge.when).chain(flow.nodes.iter().flat_map(|node| &node.when))
        {
            assert_eq!(Condition::read(source, &subjects).map(|it| it.source()).as_ref(), Some(source));
        }
    }
}
