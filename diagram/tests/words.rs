use baton_diagram::{Names, Words};
use baton_engine::ids::{DepartmentKey, RoleKey, Username};
use baton_engine::text::Language;

const FLOW: &str = r#"{"format": 1, "key": "k", "name": "K", "edges": [],
  "form": [
    {"key": "amount", "type": "money", "label": {"en": "Amount", "zh": "金额"}},
    {"key": "kind", "type": "choice", "label": "Kind", "options": [{"value": "t", "label": "Travel"}]}],
  "nodes": [{"id": "vote", "type": "task", "mode": "vote", "pass": "60%", "when": "amount >= 100",
             "assignees": [{"manager": 1}, {"role": "legal", "own_department": true}]}]}"#;

struct Capitals;

impl Names for Capitals {
    fn person(&self, username: &Username) -> String {
        username.as_str().to_uppercase()
    }

    fn role(&self, key: &RoleKey) -> String {
        key.as_str().to_uppercase()
    }

    fn department(&self, key: &DepartmentKey) -> String {
        key.as_str().to_uppercase()
    }
}

#[test]
fn cards_and_conditions_are_said_in_plain_words() {
    let flow = baton_engine::flow::read(FLOW).unwrap();
    let words = Words { flow: &flow, language: Language::English, names: &Capitals };
    let said = ["Direct manager, LEGAL (same department)", "If Amount ≥ 100 · Vote: 60% must approve"];
    assert_eq!(words.summary(&flow.nodes[0]), said);
    for (source, said) in [
        (r#"amount > 1250000.5 and kind == "t""#, "Amount > 1,250,000.5 and Kind is Travel"),
        (r#"(amount < 1 or empty(kind)) and initiator == "amy""#, "(Amount < 1 or Kind is empty) and Initiator is AMY"),
        (r#""legal" in initiator.roles"#, "Initiator › roles includes LEGAL"),
        ("(amount + 1) * 2 - (3 - 4) > 0", "(Amount + 1) × 2 - (3 - 4) > 0"),
        ("amount >", "amount >"),
    ] {
        assert_eq!(words.expression(source), said);
    }
    assert_eq!(Words { language: Language::Chinese, ..words }.expression("amount <= 5000"), "金额 ≤ 5,000");
}
