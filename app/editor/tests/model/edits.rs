use baton_editor::{Addition, Edit, Editor, Path, Piece, Refusal};
use baton_engine::flow::{Flow, Kind, On, Point};

use crate::{edge, expense};

/// The links after an edit, sorted, with `*` for each new node. Undo and redo are checked on the way.
fn after<T>(make: impl FnOnce(&mut Edit) -> Result<T, Refusal>) -> String {
    let mut editor = Editor::new(expense(), true, 1);
    editor.apply(make).unwrap();
    let edited = editor.flow().clone();
    editor.undo();
    assert_eq!(**editor.flow(), expense());
    editor.redo();
    assert_eq!(*editor.flow(), edited);
    let name = |id| expense().node(id).map_or("*".to_owned(), |node| node.id.to_string());
    let mut links: Vec<_> =
        edited.edges.iter().map(|edge| format!("{}>{}", name(&edge.from), name(&edge.to))).collect();
    links.sort();
    links.join(" ")
}

#[test]
fn deleting_heals_the_gap() {
    assert_eq!(after(|edit| edit.delete(&["boss".into()])), "books>pay pay>end size>books size>pay start>size");
    assert_eq!(after(|edit| edit.delete(&["size".into()])), "boss>pay pay>end start>boss");
    assert_eq!(after(|edit| edit.delete(&["pay".into()])), "*>end books>* boss>size size>* size>books start>boss");
    assert_eq!(
        after(|edit| edit.delete_link(edge(&expense(), "size", "pay"))),
        "books>pay boss>books pay>end start>boss"
    );
}

#[test]
fn a_block_moves_with_a_merge_of_its_own() {
    let moved = after(|edit| edit.move_to(&["size".into()], edge(&expense(), "start", "boss")));
    assert_eq!(moved, "*>boss books>* boss>pay pay>end size>* size>books start>size");
}

#[test]
fn a_refused_edit_leaves_nothing_behind() {
    let mut editor = Editor::new(expense(), true, 1);
    let inside = edge(&expense(), "size", "books");
    assert_eq!(editor.apply(|edit| edit.move_to(&["size".into()], inside)), Err(Refusal::IntoItself));
    assert_eq!(editor.apply(|edit| edit.delete(&["start".into()])), Err(Refusal::Start));
    assert_eq!(editor.apply(|edit| edit.delete(&["end".into()])), Err(Refusal::LastEnd));
    assert_eq!(editor.apply(|edit| edit.delete_link(0)), Err(Refusal::OnlyWayOn));
    assert_eq!(editor.apply(|edit| edit.insert(0, Addition::End)), Err(Refusal::NotHere));
    assert_eq!(editor.apply(|edit| edit.connect(&"end".into(), &"boss".into())), Err(Refusal::Direction));
    assert!(**editor.flow() == expense() && !editor.can_undo());
}

#[test]
fn a_new_branch_goes_before_the_default_and_can_change_places() {
    let mut editor = Editor::new(expense(), true, 1);
    let conditions = |flow: &Flow| -> Vec<_> {
        flow.edges
            .iter()
            .filter(|it| it.from.as_str() == "size")
            .map(|it| it.when.clone().unwrap_or("else".into()))
            .collect()
    };
    let added = editor.apply(|edit| edit.add_branch(&"size".into())).unwrap();
    assert_eq!(conditions(editor.flow()), ["amount > 5000", "", "else"]);
    editor.apply(|edit| edit.shift_branch(added, -1)).unwrap();
    assert_eq!(conditions(editor.flow()), ["", "amount > 5000", "else"]);
}

#[test]
fn a_rejection_s_own_path_goes_when_it_is_switched_off() {
    let mut editor = Editor::new(expense(), true, 1);
    editor.apply(|edit| edit.set_path(&"boss".into(), On::Reject, Path::Own)).unwrap();
    editor.apply(|edit| edit.insert(expense().edges.len(), Addition::Notice)).unwrap();
    assert_eq!(editor.flow().nodes.len(), 8);
    editor.apply(|edit| edit.set_path(&"boss".into(), On::Reject, Path::None)).unwrap();
    assert_eq!(**editor.flow(), expense());
}

#[test]
fn a_block_pasted_into_another_flow_brings_the_fields_that_it_reads() {
    let piece = Piece::copy(&expense(), &["size".into()]).unwrap();
    let mut editor = Editor::new(baton_editor::templates::blank("other".into(), "Other".into()), true, 1);
    let first = editor.apply(|edit| edit.paste(0, &piece)).unwrap();
    assert_eq!(editor.flow().node(&first).unwrap().kind, Kind::Choice {});
    assert_eq!((editor.flow().nodes.len(), &editor.flow().form[..]), (5, &expense().form[..1]));
}

#[test]
fn typing_is_one_undo_step() {
    let mut editor = Editor::new(expense(), true, 1);
    for name in ["B", "Bo", "Boss"] {
        editor.apply_within(Some(7), |edit| edit.node(&"boss".into()).map(|node| node.name = name.into())).unwrap();
    }
    editor.undo();
    assert!(**editor.flow() == expense() && !editor.can_undo());
}

#[test]
fn tidying_up_takes_back_a_free_arrangement() {
    let mut editor = Editor::new(expense(), true, 1);
    let mut change = |make: fn(&mut Edit)| {
        let made = |edit: &mut Edit| {
            make(edit);
            Ok(())
        };
        editor.apply(made).unwrap();
        editor.flow().clone()
    };
    let moved = change(|edit| edit.nudge(&["boss".into()], Point { x: 80, y: 0 }));
    assert_eq!(moved.nodes[1].position.unwrap().x - moved.nodes[0].position.unwrap().x, 80);
    assert_eq!(*change(Edit::tidy_up), expense());
}
