use baton_bpmn::{Import, import};
use baton_engine::check::check;
use baton_engine::flow::{Flow, Point};
use baton_engine::text::Language::English;
use serde_json::{Value, json};

use crate::LEAVE;

/// A process of these elements, and of links written as `a>b` or `a>b?condition`.
fn process(elements: &str, links: &[&str]) -> Import {
    let link = |link: &&str| {
        let (ends, condition) = link.split_once('?').unwrap_or((link, ""));
        let (from, to) = ends.split_once('>').unwrap();
        format!(
            r#"<sequenceFlow id="{from}-{to}" sourceRef="{from}" targetRef="{to}"><conditionExpression><![CDATA[{condition}]]></conditionExpression></sequenceFlow>"#
        )
    };
    let links: String = links.iter().map(link).collect();
    let xml = format!(
        r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:x="http://camunda.org/schema/1.0/bpmn">
        <message id="m" name="replies"/><error id="e" errorCode="no-funds"/><process id="p">{elements}{links}</process></definitions>"#
    );
    import(xml.as_bytes(), None).unwrap()
}

fn links(flow: &Flow) -> Vec<String> {
    let lines = flow.edges.iter().map(|edge| {
        let on = edge.on.map(|on| format!("!{on:?}{}", edge.code.as_deref().unwrap_or_default()));
        let when = edge.when.as_ref().map(|when| format!("?{when}"));
        format!("{}>{}{}", edge.from, edge.to, on.or(when).unwrap_or_default())
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort();
    lines
}

fn node(flow: &Flow, id: &str) -> Value {
    json!(flow.node(&id.into()).unwrap())
}

fn todo(flow: &Flow, id: &str) -> String {
    flow.node(&id.into()).unwrap().todo.iter().map(|todo| todo.get(English)).collect()
}

#[test]
fn names_places_people_and_conditions_are_kept() {
    let Import { flow, pools, notes, .. } = import(LEAVE.as_bytes(), None).unwrap();
    assert_eq!(
        (flow.key.as_str(), flow.name.get(English), flow.guidelines.get(English)),
        ("time-off", "Time off", "Ask at least a week ahead.")
    );
    assert_eq!(
        links(&flow),
        ["length>record", "length>review?days > 3", "record>end", "review>record", "start>length"]
    );
    assert_eq!(json!(flow.form), json!([{"key": "days", "type": "number", "label": "Days", "required": true}]));
    let review = node(&flow, "review");
    assert_eq!([&review["name"], &review["instructions"]], ["Lead's review", "Check the rota."]);
    assert_eq!(
        (&review["assignees"], &review["position"]),
        (&json!([{"role": "teamLead"}]), &json!({"x": 840, "y": 140}))
    );
    assert_eq!(node(&flow, "record")["assignees"], json!([{"role": "people-team"}]));
    assert_eq!(flow.edges[2].bends, [Point { x: 504, y: 350 }]);
    assert!(todo(&flow, "review").contains("com.example.Notify"));
    assert_eq!(check(&flow).len(), 1);
    assert_eq!(
        (pools.len(), notes[0].get(English)),
        (2, "This is the pool “Company”. The file also has “Travel agency”.")
    );
}

#[test]
fn another_pool_gets_the_start_and_end_that_it_lacks() {
    let flow = import(LEAVE.as_bytes(), Some("Travel agency")).unwrap().flow;
    assert_eq!(links(&flow), ["book-start>book", "book>book-end"]);
    assert!(flow.nodes.iter().all(|node| node.position.is_none()));
}

#[test]
fn conditions_are_translated_or_become_to_dos() {
    let form = r#"<startEvent id="s"><extensionElements><x:formData><x:formField id="n" type="long"/><x:formField id="ok" type="boolean"/>
        <x:formField id="t"/><x:formField id="e" type="enum"><x:value id="true"/><x:value id="false"/></x:formField></x:formData></extensionElements></startEvent>
        <exclusiveGateway id="g" default="g-b"/><endEvent id="a"/><endEvent id="b"/>"#;
    for (theirs, ours) in [
        ("${n ge 5 && (t == 'a gt b' || !ok)}", "n >= 5 and (t == \"a gt b\" or not ok)"),
        ("#{ok == 'true' and n != '5'}", "ok == true and n != 5"),
        ("${!e or e == false}", "not (e == \"true\") or e == \"false\""),
        ("${not empty t and n != null}", "not empty(t) and not empty(n)"),
        ("${t.equals('x')}", "t == \"x\""),
        ("= not(ok)", "not ok"),
        ("bpmn:getDataObject('t') = 'no'", "t == \"no\""),
        ("${orders.isLarge(execution)}", ""),
        ("${t == 'a' ? 1 : 2}", ""),
        ("Approved", ""),
    ] {
        let flow = process(form, &["s>g", &format!("g>a?{theirs}"), "g>b"]).flow;
        assert_eq!(flow.edges[1].when.as_deref(), Some(ours), "{theirs}");
        assert_eq!(todo(&flow, "g").contains(theirs), ours.is_empty(), "{theirs}");
    }
}

#[test]
fn an_undeclared_decision_is_made_at_the_step_before() {
    let elements = r#"<startEvent id="s"/><userTask id="t" x:assignee="ben"/><exclusiveGateway id="g"/><endEvent id="a"/><endEvent id="b"/>"#;
    let flow = process(elements, &["s>t", "t>g", "g>a?${verdict == '同意'}", "g>b?${verdict == '拒绝'}"]).flow;
    assert_eq!(
        json!(flow.form[0]),
        json!({"key": "verdict", "type": "choice", "options": [{"value": "同意"}, {"value": "拒绝"}], "required": true})
    );
    assert_eq!([&node(&flow, "s")["fields"]["verdict"], &node(&flow, "t")["fields"]["verdict"]], ["read", "edit"]);
    assert_eq!((links(&flow)[1].as_str(), check(&flow)), ("g>b", Vec::new()));

    let flow = process(elements, &["s>t", "t>g", "g>a?${n > 5}", "g>b?${n < 5}"]).flow;
    assert_eq!(links(&flow)[..3], ["g>a?n > 5", "g>b?n < 5", "g>g-none"], "five fails, as it did before");

    let flow = process(elements, &["s>t", "t>g", "g>a", "g>b"]).flow;
    assert!(todo(&flow, "g").contains("no condition"));
}

#[test]
fn a_field_that_no_step_fills_in_is_open_at_the_start() {
    let elements = r#"<startEvent id="s"/><userTask id="t"><extensionElements>
        <x:formProperty id="sum" type="double" writable="false"/><x:formProperty id="note"/></extensionElements></userTask>"#;
    assert_eq!(node(&process(elements, &["s>t"]).flow, "s")["fields"], json!({"note": "read"}));
}

#[test]
fn implicit_splits_become_gateways() {
    let elements =
        r#"<startEvent id="s"/><task id="t" default="t-c"/><endEvent id="a"/><endEvent id="b"/><endEvent id="c"/>"#;
    let flow = process(elements, &["s>t", "s>a", "t>b?${n > 1}", "t>c"]).flow;
    assert_eq!(links(&flow), ["s-split>a", "s-split>t", "s>s-split", "t-split>b?n > 1", "t-split>c", "t>t-split"]);
    assert_eq!([&node(&flow, "s-split")["type"], &node(&flow, "t-split")["type"]], ["parallel", "inclusive"]);
}

#[test]
fn several_people_become_a_mode() {
    for (sequential, condition, mode, pass) in [
        (false, "", json!("all"), Value::Null),
        (true, "${nrOfCompletedInstances == nrOfInstances}", json!("sequence"), Value::Null),
        (false, "${nrOfCompletedInstances > 0}", Value::Null, Value::Null),
        (false, "${nrOfCompletedInstances >= 2}", json!("vote"), json!(2)),
        (false, "${nrOfCompletedInstances/nrOfInstances >= 0.6 }", json!("vote"), json!("60%")),
    ] {
        let elements = format!(
            r#"<userTask id="t" x:assignee="${{one}}"><multiInstanceLoopCharacteristics isSequential="{sequential}" x:collection="all" x:elementVariable="one">
            <completionCondition>{condition}</completionCondition></multiInstanceLoopCharacteristics></userTask>"#
        );
        let task = node(&process(&elements, &[]).flow, "t");
        assert_eq!([&task["mode"], &task["pass"], &task["todo"]], [&mode, &pass, &Value::Null], "{condition}");
        assert_eq!(task["assignees"], json!([{"picked": {"by": "initiator", "many": true}}]));
    }
}

#[test]
fn boundary_events_become_deadlines_outcomes_and_undos() {
    let elements = r#"<startEvent id="s"/><serviceTask id="pay" x:type="external" x:topic="payments"/>
        <serviceTask id="refund" isForCompensation="true" x:type="external" x:topic="refunds"/><endEvent id="z"/>
        <endEvent id="stop"><terminateEventDefinition/></endEvent>
        <boundaryEvent id="late" attachedToRef="pay"><timerEventDefinition><timeDuration>P2D</timeDuration></timerEventDefinition></boundaryEvent>
        <boundaryEvent id="oops" attachedToRef="pay"><errorEventDefinition errorRef="e"/></boundaryEvent>
        <boundaryEvent id="back" attachedToRef="pay"><compensateEventDefinition/></boundaryEvent><association sourceRef="back" targetRef="refund"/>"#;
    let all = ["s>pay", "pay>z", "late>z", "oops>stop"];
    let flow = process(elements, &all).flow;
    assert_eq!(links(&flow), ["pay>stop!Errorno-funds", "pay>z", "pay>z!Timeout", "s>pay"]);
    let pay = node(&flow, "pay");
    assert_eq!((&pay["deadline"]["after"], &pay["undo"]), (&json!("48h"), &json!({"job": {"topic": "refunds"}})));
    assert_eq!((&node(&flow, "stop")["terminate"], check(&flow)), (&json!(true), Vec::new()));

    let flow = process(&elements.replace(r#"id="late""#, r#"id="late" cancelActivity="false""#), &all).flow;
    assert!(todo(&flow, "late").contains("timer P2D") && links(&flow).contains(&"late>z".into()));
}

#[test]
fn a_sub_process_is_unfolded_and_its_errors_lead_to_their_catcher() {
    let elements = r#"<startEvent id="s"/><endEvent id="z"/><task id="mend"/><subProcess id="sub"><startEvent id="in"/><task id="t"/>
        <exclusiveGateway id="g" default="d"/><endEvent id="out"/><endEvent id="bad"><errorEventDefinition errorRef="e"/></endEvent>
        <sequenceFlow id="1" sourceRef="in" targetRef="t"/><sequenceFlow id="2" sourceRef="t" targetRef="g"/><sequenceFlow id="d" sourceRef="g" targetRef="out"/>
        <sequenceFlow id="3" sourceRef="g" targetRef="bad"><conditionExpression>${broke}</conditionExpression></sequenceFlow></subProcess>
        <boundaryEvent id="catch" attachedToRef="sub"><errorEventDefinition errorRef="e"/></boundaryEvent>"#;
    let flow = process(elements, &["s>sub", "sub>z", "catch>mend", "mend>sub"]).flow;
    assert_eq!(
        (links(&flow), flow.nodes.len()),
        (["g>mend?broke", "g>z", "mend>t", "s>t", "t>g"].map(String::from).into(), 5)
    );
}

#[test]
fn waits_calls_and_scripts_open_with_what_they_need() {
    let elements = r#"<startEvent id="s" x:initiator="me"/><eventBasedGateway id="g"/>
        <intermediateCatchEvent id="a"><messageEventDefinition messageRef="m"/></intermediateCatchEvent>
        <intermediateCatchEvent id="b"><timerEventDefinition><timeDuration>PT90M</timeDuration></timerEventDefinition></intermediateCatchEvent>
        <scriptTask id="run"><script>rm -rf orders</script></scriptTask>
        <callActivity id="call" calledElement="payment"><extensionElements><x:in source="me" target="payee"/><x:out source="paid" target="done"/></extensionElements></callActivity>"#;
    let flow = process(elements, &["s>g", "g>a", "g>b", "a>run", "b>call"]).flow;
    assert_eq!(
        [&node(&flow, "g")["type"], &node(&flow, "a")["message"]["channel"], &node(&flow, "b")["duration"]],
        ["race", "replies", "1h 30m"]
    );
    assert!(todo(&flow, "run").contains("rm -rf orders") && todo(&flow, "a").contains("key"));
    assert_eq!(
        node(&flow, "call"),
        json!({"id": "call", "type": "subflow", "flow": "payment", "input": {"payee": "initiator"}, "output": {"done": "paid"}})
    );
}

#[test]
fn any_declared_encoding_gives_the_same_flow() {
    let clean = import(LEAVE.as_bytes(), None).unwrap().flow;
    let chinese = encoding_rs::GBK.encode(&LEAVE.replace("UTF-8", "GBK")).0.into_owned();
    let wide: Vec<_> =
        format!("\u{FEFF}{}", LEAVE.replace("UTF-8", "UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [chinese, wide, format!("\u{FEFF}\r\n{}", LEAVE.replace('\n', "\r\n")).into_bytes()] {
        assert_eq!(import(&bytes, None).unwrap().flow, clean);
    }
}

#[test]
fn what_is_not_bpmn_or_is_past_a_limit_is_refused() {
    let entity = LEAVE.replace("<definitions", "<!DOCTYPE d [<!ENTITY x \"y\">]><definitions");
    for (bytes, words) in [
        (entity.into_bytes(), "DOCTYPE"),
        (encoding_rs::GBK.encode(LEAVE).0.into_owned(), "not UTF-8"),
        (LEAVE.as_bytes()[..700].to_vec(), "not well-formed"),
        (b"<html/>".to_vec(), "not BPMN"),
        ("<a>".repeat(100_000).into_bytes(), "64 elements deep"),
        (LEAVE.replace("<endEvent id=\"end\"/>", &"<task/>".repeat(12_000)).into_bytes(), "12000 nodes"),
        (vec![b' '; (16 << 20) + 1], "16 MB"),
    ] {
        let cause = import(&bytes, None).unwrap_err();
        assert!(cause.get(English).contains(words), "{cause:?}");
    }
}
