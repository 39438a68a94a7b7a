//! The form builder and the grid of rights. Both show a flow, and hand each edit back as a new one.

mod canvas;
mod edit;
mod inputs;
mod kinds;
mod options;
mod properties;
mod rename;
mod rights;

use baton_engine::flow::Flow;
use baton_engine::form::{Data, Field as FormField, FieldKind};
use baton_engine::ids::FieldKey;
use baton_kit::prelude::*;

pub use rights::RightsGrid;

use crate::{FormState, FormView, Setup};
use edit::Place;

#[component]
pub fn FormBuilder(#[prop(into)] flow: Signal<Flow>, #[prop(into)] on_change: Callback<Flow>) -> AnyView {
    let form = Memo::new(move |_| flow.read().form.clone());
    let (selected, dragged, unnamed) = (RwSignal::new(None), RwSignal::new(None), StoredValue::new(Vec::new()));
    let builder = Builder { flow, on_change, form, selected, dragged, unnamed };
    let trying = RwSignal::new(false);
    let sheet = move || if trying.get() { trial(builder) } else { canvas::canvas(builder) };
    view! {
        <div class="builder-frame">
            <div class="builder">
                {palette(builder)}
                <div class="builder-stage">
                    <div class="row spread">
                        <span class="muted small">{t!("The form as its initiator sees it", "发起人看到的表单")}</span>
                        <Switch value=trying label=t!("Try it", "试填") />
                    </div>
                    <div class="builder-sheet">{sheet}</div>
                </div>
                {properties::panel(builder)}
            </div>
        </div>
    }
    .into_any()
}

#[derive(Clone, Copy)]
struct Builder {
    flow: Signal<Flow>,
    on_change: Callback<Flow>,
    form: Memo<Vec<FormField>>,
    selected: RwSignal<Option<Place>>,
    dragged: RwSignal<Option<Dragged>>,
    /// The keys made here, which follow their first label. Any other may be known to outside systems.
    unnamed: StoredValue<Vec<FieldKey>>,
}

#[derive(Clone)]
enum Dragged {
    New(Box<FormField>),
    Placed(Place),
}

impl Builder {
    /// Makes an edit, and selects the place that it gives.
    fn edit(self, edit: impl FnOnce(&mut Flow) -> Option<Place>) {
        let mut flow = self.flow.get_untracked();
        let place = edit(&mut flow);
        if self.flow.read_untracked() != flow {
            self.on_change.run(flow);
        }
        if self.selected.get_untracked() != place {
            self.selected.set(place);
        }
    }

    fn add(self, place: Place, field: FormField) {
        self.edit(|flow| {
            let place = edit::insert(flow, place, field)?;
            let field = place.of(&flow.form)?;
            self.unnamed.write_value().extend(field.columns().iter().chain([field]).map(|field| field.key.clone()));
            Some(place)
        });
    }

    fn field(self, place: Place) -> Bind<FormField> {
        let read =
            move || place.of(&self.form.read()).cloned().unwrap_or_else(|| FormField::new("", FieldKind::Text {}));
        let write = move |field| {
            let selected = self.selected.get_untracked();
            self.edit(|flow| place.of_mut(&mut flow.form).map(|own| *own = field).and(selected));
        };
        Bind::new(read, write)
    }
}

/// A click adds the field after the selected one, and a drag puts it anywhere.
fn palette(builder: Builder) -> AnyView {
    let entry = |sample: FormField| {
        let (icon, name) = kinds::describe(&sample.kind);
        let dragged = Dragged::New(Box::new(sample.clone()));
        let add = move |_| {
            let last = Place { field: builder.form.read_untracked().len(), column: None };
            let beside = builder.selected.get_untracked().unwrap_or(last);
            let beside = if beside.takes(&sample.kind) { beside } else { Place { column: None, ..beside } };
            builder.add(beside.at(beside.position() + 1), sample.clone());
        };
        view! {
            <button
                type="button"
                class="button"
                draggable="true"
                on:click=add
                on:dragstart=move |event| canvas::pick_up(builder, &event, dragged.clone())
                on:dragend=move |_| builder.dragged.set(None)
            >
                <Icon icon />
                {name}
            </button>
        }
    };
    let label = t!("Add a field", "添加字段");
    view! {
        <div class="builder-palette" role="group" aria-label=label.clone()>
            <h2 class="section-title">{label.clone()}</h2>
            {kinds::samples().into_iter().map(entry).collect_view()}
        </div>
    }
    .into_any()
}

/// The real form, with its formulas, conditions and checks. What is typed outlives an edit.
fn trial(builder: Builder) -> AnyView {
    let typed = StoredValue::new(Data::new());
    let filled = move || {
        let form = FormState::new(Setup::start(&builder.flow.read(), me().username, typed.get_value()).unpublished());
        Effect::new(move |_| typed.set_value(form.edits()));
        let check = move || {
            if form.check() {
                toast(t!("The form can be sent like this.", "这样填写可以提交。"));
            }
        };
        view! { <div class="stack"><FormView form /><div><Button on_click=check>{t!("Check", "校验")}</Button></div></div> }
    };
    filled.into_any()
}
