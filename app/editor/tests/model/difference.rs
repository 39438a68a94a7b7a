use baton_editor::difference::between;
use baton_editor::{Addition, Edit, Editor, Refusal};
use baton_engine::text::Language::English;

use crate::{edge, expense};

fn differences<T>(make: impl FnOnce(&mut Edit) -> Result<T, Refusal>) -> Vec<String> {
    let mut editor = Editor::new(expense(), true, 1);
    editor.apply(make).unwrap();
    let found = between(&expense(), editor.flow());
    found.iter().map(|it| format!("{}: {}", it.subject(English), it.detail(English))).collect()
}

#[test]
fn names_what_changed_and_leaves_the_neighbours_out() {
    assert_eq!(differences(|edit| edit.insert(0, Addition::Notice)), ["Notice: added"]);
    assert_eq!(differences(|edit| edit.delete(&["boss".into()])), ["boss: removed"]);
    let guard = edge(&expense(), "size", "books");
    assert_eq!(
        differences(|edit| edit.edge(guard).map(|it| it.when = Some("amount > 1".into()))),
        ["Condition: conditions"]
    );
    assert_eq!(differences(|edit| Ok(edit.flow.form.pop())), ["Field “note”: removed"]);
    assert_eq!(differences(|edit| Ok(edit.flow.owner.take())), ["The flow's settings: people"]);
}

#[test]
fn a_move_counts_but_a_place_on_the_canvas_does_not() {
    assert!(differences(|edit| edit.move_to(&["boss".into()], 5)).contains(&"boss: what follows".to_owned()));
    let arranged = |edit: &mut Edit| {
        edit.arrange_by_hand();
        Ok(())
    };
    assert!(differences(arranged).is_empty());
}
