use baton_editor::locks::Breach;
use baton_editor::{Addition, Edit, Editor, Path, Refusal};
use baton_engine::flow::{Flow, Kind, On, Right};
use baton_engine::ids::NodeId;

use crate::{edge, expense};

fn locked() -> Flow {
    let mut flow = expense();
    flow.nodes[3].locked = true;
    flow
}

fn books() -> NodeId {
    "books".into()
}

/// How an edit fares for someone who is not the owner. The owner may make any of them.
fn tried<T>(make: impl Fn(&mut Edit) -> Result<T, Refusal>) -> Option<Breach> {
    Editor::new(locked(), true, 1).apply(&make).unwrap();
    match Editor::new(locked(), false, 1).apply(make) {
        Ok(_) => None,
        Err(Refusal::Locked(breach)) => Some(breach),
        Err(other) => panic!("{other:?}"),
    }
}

#[test]
fn a_team_may_build_round_a_locked_step() {
    for link in 0..locked().edges.len() {
        for addition in [Addition::Approval, Addition::Condition, Addition::Parallel, Addition::Loop] {
            assert_eq!(tried(|edit| edit.insert(link, addition)), None, "{addition:?} on {link}");
        }
    }
    assert_eq!(tried(|edit| edit.delete(&["boss".into()])), None);
    assert_eq!(tried(|edit| edit.set_path(&"boss".into(), On::Reject, Path::Own)), None);
}

#[test]
fn a_team_cannot_remove_or_change_it() {
    let title = || "books".into();
    assert_eq!(tried(|edit| edit.delete(&["size".into()])), Some(Breach::Removed(title())));
    assert_eq!(tried(|edit| edit.node(&books()).map(|it| it.locked = false)), Some(Breach::Changed(title())));
    assert_eq!(
        tried(|edit| edit.node(&books()).map(|it| it.when = Some("false".into()))),
        Some(Breach::Changed(title()))
    );
    assert_eq!(tried(|edit| Ok(edit.flow.owner.replace("me".into()))), Some(Breach::People));
}

#[test]
fn a_team_cannot_bypass_it() {
    let bypassed = Some(Breach::Bypassed("books".into()));
    let guard = edge(&locked(), "size", "books");
    assert_eq!(tried(|edit| edit.edge(guard).map(|it| it.when = Some("amount > 999999".into()))), bypassed);
    assert_eq!(tried(|edit| edit.set_path(&"boss".into(), On::Reject, Path::To("pay".into()))), bypassed);
    assert_eq!(tried(|edit| edit.set_path(&books(), On::Reject, Path::To("pay".into()))), bypassed);
    assert_eq!(tried(|edit| edit.move_to(&["pay".into()], 0)), bypassed, "paying before the approval");
    let under_a_condition = |edit: &mut Edit| {
        let choice = edit.insert(guard, Addition::Condition)?;
        let branch = edit.flow.edges.iter().position(|edge| edge.from == choice).unwrap();
        edit.move_to(&[books()], branch)
    };
    assert_eq!(tried(under_a_condition), bypassed);
}

#[test]
fn a_team_cannot_rig_the_field_that_leads_to_it() {
    let rigged = Some(Breach::Field { step: "books".into(), field: "amount".into() });
    assert_eq!(tried(|edit| Ok(edit.flow.form[0].formula.replace("1".into()))), rigged);
    let by_a_step = |edit: &mut Edit| {
        let step = edit.insert(0, Addition::Set)?;
        let Kind::Set(assign) = &mut edit.node(&step)?.kind else { unreachable!() };
        Ok(assign.values.insert("amount".into(), "1".into()))
    };
    assert_eq!(tried(by_a_step), rigged);
    let by_hiding_it = |edit: &mut Edit| {
        let Kind::Start(start) = &mut edit.node(&"start".into())?.kind else { unreachable!() };
        Ok(start.fields.insert("amount".into(), Right::Hidden))
    };
    assert_eq!(tried(by_hiding_it), rigged);
    assert_eq!(tried(|edit| Ok(edit.flow.form[1].default.replace("\"Hello\"".into()))), None);
}
