//! Seeded runs of random gestures.

use baton_diagram::Scene;
use baton_editor::{Addition, Edit, Editor, Path, Piece, Refusal, templates};
use baton_engine::check::{Code, check};
use baton_engine::flow::{Flow, Kind, On, Point};
use fastrand::Rng;

#[test]
fn edits_on_links_never_make_a_flow_unsound_or_overlap() {
    let mut made = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut editor = Editor::new(first_flow(&mut rng), true, seed);
        // Taking the last step out of a loop leaves a loop of gateways, so these runs either loop or remove.
        let loops = seed % 3 == 0 && editor.flow().nodes.len() == 2;
        for turn in 0..25 {
            let gesture = rng.u8(..if loops { 6 } else { 12 });
            made += usize::from(editor.apply(|edit| guided(edit, &mut rng, gesture, loops)).is_ok());
            let flow = editor.flow();
            let is_unfilled = |code| matches!(code, Code::Expression | Code::Step | Code::Assignees);
            let faults: Vec<_> = check(flow).into_iter().filter(|it| it.is_error() && !is_unfilled(it.code)).collect();
            assert_eq!(faults, [], "seed {seed}, turn {turn}, gesture {gesture}: {:?}", links(flow));
            let shapes = Scene::of(flow).shapes;
            let overlap = (0..shapes.len()).find(|&nth| shapes[..nth].iter().any(|other| other.overlaps(shapes[nth])));
            assert_eq!(overlap, None, "seed {seed}, turn {turn}");
        }
    }
    assert!(made > 2_000, "only {made} gestures were accepted");
}

#[test]
fn undo_and_redo_restore_exactly() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut editor = Editor::new(first_flow(&mut rng), true, seed);
        let mut states = vec![Flow::clone(editor.flow())];
        for _ in 0..30 {
            let gesture = rng.u8(..18);
            let made = editor.apply(|edit| free(edit, &mut rng, gesture));
            assert!(made.is_ok() || Some(&**editor.flow()) == states.last(), "seed {seed}");
            states.push(Flow::clone(editor.flow()));
            states.dedup();
        }
        for state in states.iter().rev() {
            assert_eq!(**editor.flow(), *state, "seed {seed}");
            editor.undo();
        }
        for state in &states {
            assert_eq!(**editor.flow(), *state, "seed {seed}");
            editor.redo();
        }
    }
}

fn first_flow(rng: &mut Rng) -> Flow {
    match rng.u8(..4) {
        0 => crate::expense(),
        1 => templates::all().swap_remove(2),
        _ => templates::blank("new".into(), "New".into()),
    }
}

fn guided(edit: &mut Edit, rng: &mut Rng, gesture: u8, loops: bool) -> Result<(), Refusal> {
    let edge = rng.usize(..edit.flow.edges.len().max(1));
    let node = edit.flow.nodes[rng.usize(..edit.flow.nodes.len())].clone();
    let ids = [node.id.clone()];
    let splits = !node.kind.is_step() && edit.flow.edges.iter().filter(|edge| edge.from == node.id).count() > 1;
    match gesture {
        0..4 => match Addition::ALL[rng.usize(..Addition::ALL.len())] {
            Addition::Loop if !loops => Ok(()),
            addition => edit.insert(edge, addition).map(drop),
        },
        4 if splits => edit.add_branch(&node.id).map(drop),
        5 if node.task().is_some_and(|task| !task.work) => edit.set_path(&node.id, On::Reject, Path::Own),
        4 | 5 => edit.shift_branch(edge, 1).map(drop),
        6 | 7 => edit.delete(&ids),
        8 => edit.delete_link(edge),
        9 => edit.move_to(&ids, edge),
        10 => edit.paste(edge, &Piece::copy(&edit.flow, &ids)?).map(drop),
        _ if splits && node.kind.is_gateway() => edit.change_branching(
            &node.id,
            [Kind::Choice {}, Kind::Parallel {}, Kind::Inclusive {}][rng.usize(..3)].clone(),
        ),
        _ => Ok(()),
    }
}

fn free(edit: &mut Edit, rng: &mut Rng, gesture: u8) -> Result<(), Refusal> {
    let [one, other] = [(); 2].map(|()| edit.flow.nodes[rng.usize(..edit.flow.nodes.len())].id.clone());
    let at = Point { x: rng.i32(-400..400), y: rng.i32(-400..400) };
    match gesture {
        12 => edit.nudge(&[one, other], at),
        13 => edit.tidy_up(),
        14 => drop(edit.connect(&one, &other)?),
        15 => edit.reconnect(rng.usize(..20), &one, &other)?,
        16 => drop(edit.place(Addition::Approval, at)?),
        17 => edit.node(&one)?.name = other.as_str().into(),
        _ => guided(edit, rng, gesture, true)?,
    }
    Ok(())
}

fn links(flow: &Flow) -> Vec<String> {
    let kind = |id| flow.node(id).unwrap().kind.name(Default::default());
    flow.edges
        .iter()
        .map(|edge| format!("{} {} > {} {}", kind(&edge.from), edge.from, kind(&edge.to), edge.to))
        .collect()
}
