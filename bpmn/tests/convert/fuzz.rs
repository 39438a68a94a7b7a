//! Seeded mutations of sample files: no reader, nor anything after it, may panic. `BATON_ROUNDS` runs more.

use baton_bpmn::{export, import};
use baton_engine::check::check;
use baton_engine::directory::Directory;
use baton_engine::expr::{Expr, Scope, parse, rename};
use baton_engine::flow::{Flow, read};
use baton_engine::form::{Data, Form, typed};
use baton_engine::reference::Reference;
use baton_engine::text::Language::English;
use fastrand::Rng;
use serde_json::json;

use crate::{EVERYTHING, LEAVE};

#[test]
fn flow_files() {
    let words = [
        "\"task\"",
        "\"parallel\"",
        "\"race\"",
        "\"end\"",
        "\"\"",
        "null",
        "-1",
        "1e999",
        "\"reject\"",
        "\"\\u0001\"",
        "\"start\"",
    ];
    let readable =
        mutations(600, &[EVERYTHING], &words).filter_map(|text| read(&text).ok()).map(|flow| go_on(&flow)).count();
    assert!(readable > 50, "{readable}");
}

#[test]
fn bpmn_files() {
    let exported = export(&read(EVERYTHING).unwrap(), English).xml;
    let foreign = exported.replace("urn:baton:bpmn:1", "urn:other");
    let nested = foreign.replacen("<startEvent", "<subProcess id=\"clerk\"><startEvent", 1).replacen(
        "<sequenceFlow",
        "</subProcess><sequenceFlow",
        1,
    );
    let words = ["\"\"", "\"NaN\"", "\"1e300\"", "\"start\"", "\"pay\"", "\"${é}\"", "\"true\"", "\"审批\""];
    let samples = [LEAVE, &exported, &foreign, &nested];
    let imports = mutations(600, &samples, &words).filter_map(|text| import(text.as_bytes(), None).ok());
    let readable = imports.map(|import| go_on(&import.flow)).count();
    assert!(readable > 50, "{readable}");
}

#[test]
fn expressions_and_typed_values() {
    let samples = [
        "amount > 100 and not ( kind in [ \"a\" , \"b\" ] ) or - amount / 3 <= round ( amount * 2 , 1 )",
        "if ( empty ( kind ) , sum ( lines.price * lines.price ) , max ( amount , 1 ) ) + 1",
        "initiator + \"：\" + text ( today ( ) + 30 ) + working_days ( date ( \"2027-01-02\" ) , today ( ) - 5 )",
        "2027 年 1 月 31 日 15:30",
        "¥ 1 , 234 . 50 万",
    ];
    let words = [
        "79228162514264337593543950335",
        "0",
        "0.0000000000000000000000000001",
        "-",
        "（",
        "`é`",
        "\"\"",
        "9999999",
        "lines",
        "²",
        "not",
    ];
    let (fields, directory, reference, initiator) =
        (read(EVERYTHING).unwrap().form, Directory::default(), Reference::default(), "amy".into());
    let data: Data = serde_json::from_value(json!({"amount": "12.50", "lines": [{"price": "3"}, {}]})).unwrap();
    let (scope, form) = (
        Scope::new(&data, &initiator, &directory, &reference, jiff::Timestamp::UNIX_EPOCH),
        Form::new(&fields).unwrap(),
    );
    let mut evaluated = 0;
    for source in mutations(10_000, &samples, &words) {
        if let Ok(term) = parse(&source) {
            assert_eq!(parse(&term.to_string()).as_ref(), Ok(&term), "{source}");
        }
        match Expr::new(&source, &fields) {
            Ok(expr) => evaluated += usize::from(expr.eval(&scope).is_ok()),
            Err(error) => assert!(source.get(error.span).is_some(), "{source}"),
        }
        assert_eq!(parse(&rename(&source, &["amount"], "a b")).is_ok(), parse(&source).is_ok(), "{source}");
        drop((typed::date_range(&source), typed::date(&source), typed::instant(&source, None)));
        drop(form.settle(&scope, &[("amount".into(), source.replace(' ', "").into())].into()));
    }
    assert!(evaluated > 100, "{evaluated}");
}

fn go_on(flow: &Flow) {
    check(flow);
    let xml = export(flow, English).xml;
    assert!(flow.nodes.is_empty() || import(xml.as_bytes(), None).is_ok(), "{xml}");
}

/// Samples with a few of their words, quoted values or lines dropped, repeated, swapped or replaced.
fn mutations<'a>(rounds: u64, samples: &'a [&str], words: &'a [&str]) -> impl Iterator<Item = String> {
    let rounds = std::env::var("BATON_ROUNDS").map_or(rounds, |rounds| rounds.parse().unwrap());
    (0..rounds).map(move |seed| {
        let mut rng = Rng::with_seed(seed);
        let mut text = samples[rng.usize(..samples.len())].to_owned();
        for _ in 0..rng.usize(1..4) {
            let mark = if text.contains('\n') { ["\n", "\"", "\""][rng.usize(..3)] } else { " " };
            let mut parts: Vec<_> = text.split(mark).collect();
            // Between quotation marks, the odd parts are the values.
            let mut place = || (rng.usize(..parts.len()) | usize::from(mark == "\"")).min(parts.len() - 1);
            let (at, other) = (place(), place());
            match (rng.u8(..4), mark) {
                (0, _) => parts[at] = parts[other],
                (1, _) => parts.swap(at, other),
                (2, "\n" | " ") => parts[at] = "",
                (_, "\n") => parts.insert(at, parts[at]),
                (_, "\"") => parts[at] = words[rng.usize(..words.len())].trim_matches('"'),
                _ => parts[at] = words[rng.usize(..words.len())],
            }
            text = parts.join(mark);
        }
        text
    })
}
