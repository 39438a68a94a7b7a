//! Binds inputs to the parts of a flow, so that each input is one line and each change an edit.

use baton_engine::flow::{Edge, EdgeIx, Flow, Node};
use baton_engine::ids::NodeId;
use baton_kit::prelude::*;

use crate::studio::Studio;

pub trait Value: Clone + PartialEq + Send + Sync + 'static {}

impl<T: Clone + PartialEq + Send + Sync + 'static> Value for T {}

/// A field of a bound struct: `part!(task.mode)`.
macro_rules! part {
    ($whole:ident . $field:tt) => {
        $crate::lens::within($whole, |it| Some(it.$field.clone()), |it, value| it.$field = value)
    };
}

/// What one variant of a bound enum holds: `variant!(kind, Kind::Task)`.
macro_rules! variant {
    ($whole:expr, $($variant:ident)::+) => {
        $crate::lens::within(
            $whole,
            |it| if let $($variant)::+(inner) = it { Some(inner.clone()) } else { None },
            |it, value| *it = $($variant)::+(value),
        )
    };
}

/// A field of the flow itself: `setting!(studio.name)`.
macro_rules! setting {
    ($studio:ident . $field:ident) => {
        $crate::lens::of_flow($studio, |flow| Some(flow.$field.clone()), |flow, value| flow.$field = value)
    };
}

pub(crate) use {part, setting, variant};

pub fn within<T: Value, U: Value>(
    whole: Bind<T>,
    get: impl Fn(&T) -> Option<U> + Send + Sync + 'static,
    put: impl Fn(&mut T, U) + Send + Sync + 'static,
) -> Bind<U> {
    lasting(move || get(&whole.get()), move |value| update(whole, |whole| put(whole, value)))
}

pub fn of_flow<U: Value>(
    studio: Studio,
    get: impl Fn(&Flow) -> Option<U> + Send + Sync + 'static,
    put: impl Fn(&mut Flow, U) + Send + Sync + 'static,
) -> Bind<U> {
    lasting(move || get(&studio.flow.read()), move |value| _ = studio.change(|edit| put(&mut edit.flow, value)))
}

pub fn of_node(studio: Studio, id: NodeId) -> Bind<Node> {
    let put = |flow: &mut Flow, node: Node| {
        flow.nodes.iter_mut().filter(|it| it.id == node.id).for_each(|it| *it = node.clone());
    };
    of_flow(studio, move |flow| flow.node(&id).cloned(), put)
}

pub fn of_edge(studio: Studio, edge: EdgeIx) -> Bind<Edge> {
    let put =
        move |flow: &mut Flow, new| flow.edges.get_mut(edge).into_iter().zip([new]).for_each(|(it, new)| *it = new);
    of_flow(studio, move |flow| flow.edges.get(edge).cloned(), put)
}

pub fn nth<T: Value>(list: Bind<Vec<T>>, nth: usize) -> Bind<T> {
    let put = move |list: &mut Vec<T>, new| list.get_mut(nth).into_iter().zip([new]).for_each(|(it, new)| *it = new);
    within(list, move |list| list.get(nth).cloned(), put)
}

/// Whether a list has an entry.
pub fn has<T: Value>(list: Bind<Vec<T>>, entry: T) -> Bind<bool> {
    let wanted = entry.clone();
    let put = move |list: &mut Vec<T>, has: bool| {
        list.retain(|other| *other != entry);
        list.extend(has.then(|| entry.clone()));
    };
    within(list, move |list| Some(list.contains(&wanted)), put)
}

/// A text that is left out while it is blank.
pub fn blank_as_none(text: Bind<Option<String>>) -> Bind<String> {
    text.map(Option::unwrap_or_default, |text| Some(text).filter(|text| !text.is_empty()))
}

/// A key that is blank while nothing is picked.
pub fn picked<K: Value + Default>(key: Bind<K>) -> Bind<Option<K>> {
    key.map(|key| Some(key).filter(|key| *key != K::default()), Option::unwrap_or_default)
}

pub fn update<T: Value>(bind: Bind<T>, change: impl FnOnce(&mut T)) {
    let mut value = untrack(|| bind.get());
    change(&mut value);
    bind.set(value);
}

/// One view for each entry of a list. Rows stay in place while their entries are edited.
pub fn rows<T: Value>(list: Bind<Vec<T>>, row: impl Fn(usize, Bind<T>) -> AnyView + Clone + Send + 'static) -> AnyView {
    view! { <For each=move || 0..list.get().len() key=|at| *at children=move |at| row(at, nth(list, at)) /> }.into_any()
}

/// The part must be there at first. Once it is gone, its view still reads the last value until that goes too.
fn lasting<U: Value>(
    read: impl Fn() -> Option<U> + Send + Sync + 'static,
    write: impl Fn(U) + Send + Sync + 'static,
) -> Bind<U> {
    let first = untrack(&read).expect("a view binds only what it has just seen");
    let value = Memo::new(move |last: Option<&U>| read().unwrap_or_else(|| last.unwrap_or(&first).clone()));
    Bind::new(move || value.get(), write)
}
