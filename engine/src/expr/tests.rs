use serde_json::{Value, json};

use super::*;
use crate::form::sample::World;
use crate::text::Language;

fn form() -> Vec<Field> {
    serde_json::from_value(json!([
        {"key": "amount", "type": "money", "currency": "CNY", "label": "Amount"},
        {"key": "dollars", "type": "money", "currency": "USD"},
        {"key": "tip", "type": "money", "currency": "CNY", "label": "Tip"},
        {"key": "金额", "type": "number"},
        {"key": "cost-centre", "type": "text"},
        {"key": "kind", "type": "choice", "options": [{"value": "travel"}, {"value": "meals"}]},
        {"key": "urgent", "type": "boolean"},
        {"key": "leave", "type": "date-range"},
        {"key": "owner", "type": "user"},
        {"key": "lines", "type": "table", "columns": [
            {"key": "price", "type": "money", "currency": "CNY"}, {"key": "count", "type": "number"}]},
    ]))
    .unwrap()
}

fn eval(source: &str) -> Result<Value, String> {
    let data = json!({
        "amount": "6000.10", "金额": "0.1", "cost-centre": "R1", "kind": "meals", "owner": "ben",
        "leave": {"from": "2027-01-01", "to": "2027-01-11"},
        "lines": [{"price": "10.50", "count": "2"}, {"price": "4.00", "count": "3"}, {"count": "1"}],
    });
    let (world, data) = (World::new(), serde_json::from_value(data).unwrap());
    let expr = Expr::new(source, &form()).unwrap_or_else(|error| panic!("{source}: {error:?}"));
    expr.eval(&world.scope(&data)).map_err(|error| error.message(Language::English))
}

#[test]
fn gives_values() {
    for (source, expected) in [
        ("amount > 5000 and kind in [\"travel\", \"meals\"]", json!(true)),
        ("金额 + 0.2 == 0.3", json!(true)),
        ("（金额 ＞ ０） and kind ＝ “meals”", json!(true)),
        ("1 + 2 * 3 - -1", json!("8")),
        ("7 / 2", json!("3.5")),
        ("10 - 3 - 2", json!("5")),
        ("not amount < 1 and not urgent", json!(true)),
        ("urgent == false and empty(urgent)", json!(true)),
        ("kind not in [\"travel\"]", json!(true)),
        ("sum(lines.price * lines.count)", json!("33.00")),
        ("SUM(if(lines.count > 1, lines.count, 0))", json!("5")),
        ("[count(lines), count(lines.price), count(lines.count > 2)]", json!(["3", "2", "1"])),
        ("[min(lines.price), max(amount, 7000), average(lines.price)]", json!(["4.00", "7000", "7.25"])),
        ("any(lines.count > 2) and not all(lines.count > 2) and 3 in lines.count", json!(true)),
        (
            "[round(2.5), round(-2.5), round(1.005, 2), floor(1.9), ceiling(1.1), abs(-1)]",
            json!(["3", "-3", "1.01", "1", "2", "1"]),
        ),
        ("amount + tip", Value::Null),
        ("amount + coalesce(tip, 0)", json!("6000.10")),
        ("empty(tip) or tip > 5", json!(true)),
        ("if(empty(tip), 0, 1 / 0)", json!("0")),
        ("initiator + \" for \" + owner + \": \" + amount + tip", json!("Amy Li for Ben Ode: 6000.10")),
        ("[text(owner), lower(`cost-centre`), join(initiator.roles, \"/\")]", json!(["ben", "r1", "staff"])),
        ("contains(kind, \"ea\") and starts_with(kind, \"m\") and length(\"请假\") == 2", json!(true)),
        ("[days(leave), working_days(leave), leave.to - leave.from]", json!(["11", "7", "10"])),
        ("today() + 30", json!("2027-02-01")),
        ("today() in leave and leave.from >= \"2027/1/1\" and weekday(today()) == 6", json!(true)),
        ("initiator.site == \"Shanghai\" and \"staff\" in initiator.roles", json!(true)),
        ("within(initiator.department, \"company\") and initiator.department.head == owner", json!(true)),
        ("lookup(\"limits\", amount, \"approver\")", json!("ben")),
        ("number(amount) * lookup(\"rates\", \"USD\", \"rate\")", json!("42600.710")),
    ] {
        assert_eq!(eval(source), Ok(expected), "{source}");
    }
}

#[test]
fn a_failure_is_never_false_and_quotes_no_value() {
    for (source, expected) in [
        ("amount + tip > 5", "A value that is needed is empty (see “Tip”)."),
        ("not (tip <= 5)", "A value that is needed is empty (see “Tip”)."),
        ("any(lines.price > 100)", "A value that is needed is empty (see “lines”)."),
        ("amount / 0 > 1", "A number is divided by zero (see “Amount”)."),
        ("79228162514264337593543950335 * 2", "A result is out of range."),
        ("lookup(\"rates\", amount, \"rate\")", "The lookup table “rates” has no row that fits (see “Amount”)."),
        ("lookup(\"rates\", \"USD\", \"rate\") == \"7.1\"", "A value is not of the kind that is needed."),
    ] {
        assert_eq!(eval(source), Err(expected.into()), "{source}");
    }
}

#[test]
fn totals_within_totals_run_out_of_steps() {
    let source = (0..14).fold("1".to_owned(), |inner, _| format!("sum(lines.count + {inner})"));
    assert!(eval(&source).unwrap_err().contains("too many steps"));
}

#[test]
fn faults_point_at_their_cause() {
    for (source, culprit, words) in [
        ("amonut > 1", "amonut", "Is `amount` meant?"),
        ("1 > 0 and amount + dollars > 1", "amount + dollars", "mixes an amount in CNY with an amount in USD"),
        ("amount > dollars", "amount > dollars", "mixes"),
        ("max(amount, dollars)", "dollars", "mixes"),
        ("amount * tip", "amount * tip", "cannot be done"),
        ("amount > \"5\"", "amount > \"5\"", "cannot be done"),
        ("kind in [\"travel\", \"meal\"]", "\"meal\"", "has no option"),
        ("amount and urgent", "amount", "a yes or no is needed"),
        ("amount > 5,000", ",", "without commas"),
        ("1 < 金额 < 5", "<", "Join two comparisons"),
        ("leave.from > \"01/02/2027\"", "\"01/02/2027\"", "which is the day"),
        ("round()", "round()", "round(number, places)"),
        ("(1 + 2", "", "closing `)`"),
        ("kind == \"meals", "\"", "never closed"),
        (&format!("{}1{}", "(".repeat(40), ")".repeat(40)), "(", "32 levels"),
        (&["1"; 300].join("+"), "+", "200 operators"),
    ] {
        let error = Expr::new(source, &form()).unwrap_err();
        assert_eq!(&source[error.span.clone()], culprit, "{source}");
        assert!(error.message.get(Language::English).contains(words), "{source}: {error:?}");
    }
}

#[test]
fn the_longest_chain_fits_the_stack() {
    assert_eq!(eval(&["1"; 201].join("+")), Ok(json!("201")));
}

#[test]
fn a_tree_prints_as_source_for_the_same_tree() {
    for source in
        ["(a or b) and not (c == 1)", "a - (b - c) * -d", "(a == b) == (not c)", "`in`.x not in [\"q\\\"\", -1.50]"]
    {
        assert_eq!(parse(source).unwrap().to_string(), source);
    }
}

#[test]
fn renaming_touches_only_that_name() {
    let source = "count>1 and count(lines.count) > 0 and t == \"count\"";
    assert_eq!(rename(source, &["count"], "my count"), "`my count`>1 and count(lines.count) > 0 and t == \"count\"");
    assert_eq!(rename(source, &["lines", "count"], "数量"), "count>1 and count(lines.数量) > 0 and t == \"count\"");
}

#[test]
fn every_completion_compiles_to_its_type() {
    for Completion { source, kind, .. } in completions(&form(), &["site".into()]) {
        let found = Expr::new(&source, &form()).unwrap().kind;
        assert!(found == kind || found == kind.list(), "{source}");
    }
}

#[test]
fn reads_and_look_ups_are_listed() {
    let source =
        "lookup(\"rates\", \"USD\", \"rate\") * lookup(\"rates\", \"USD\", \"rate\") + sum(lines.count) + 金额";
    let (expr, world, data) = (Expr::new(source, &form()).unwrap(), World::new(), Data::new());
    assert_eq!(expr.fields(), ["lines".into(), "金额".into()]);
    let scope = world.scope(&data);
    expr.eval(&scope).unwrap();
    assert_eq!(
        json!(scope.looked_up.take()),
        json!([{"table": "rates", "key": "USD", "column": "rate", "value": "7.1"}])
    );
}
