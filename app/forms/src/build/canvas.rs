//! The form being built: each field as it will look, to select and to drag.

use baton_engine::form::{FieldKind, Form};
use baton_kit::prelude::*;
use leptos::ev::DragEvent;
use wasm_bindgen::JsCast;

use super::edit::{self, Place};
use super::{Builder, Dragged, kinds};
use crate::{FormState, FormView, Setup};

#[derive(Clone, Copy)]
struct Canvas {
    builder: Builder,
    /// The gap that a drop would fill.
    gap: RwSignal<Option<Place>>,
    /// What is wrong, by the key of the field.
    faults: Memo<Vec<(String, String)>>,
}

pub fn canvas(builder: Builder) -> AnyView {
    let faults = Memo::new(move |_| {
        Form::lenient(&builder.form.read())
            .1
            .into_iter()
            .map(|fault| (fault.key().to_string(), tr(&fault.message)))
            .collect()
    });
    let canvas = Canvas { builder, gap: RwSignal::new(None), faults };
    let count = Memo::new(move |_| builder.form.read().len());
    let end = move || Place { field: count.get(), column: None };
    let empty = move || {
        let hint = t!("Click a kind of field, or drag it here.", "点击左侧的字段类型，或把它拖到这里。");
        (count.get() == 0).then(|| view! { <Empty icon=icons::LuTextCursorInput title=t!("The form has no fields yet", "表单还没有字段") hint /> })
    };
    view! {
        <div class="builder-fields" on:dragover=move |event| canvas.aim(&event, end()) on:drop=move |event| canvas.drop(&event)>
            <For each=move || 0..count.get() key=|at| *at children=move |field| canvas.field(Place { field, column: None }) />
            <div class="builder-end" class:gap=move || canvas.is_gap(end())>{empty}</div>
        </div>
    }
    .into_any()
}

pub fn pick_up(builder: Builder, event: &DragEvent, dragged: Dragged) {
    event.stop_propagation();
    // Firefox starts no drag that carries nothing.
    event.data_transfer().map(|data| data.set_data("application/x-baton-field", ""));
    builder.dragged.set(Some(dragged));
}

impl Canvas {
    fn field(self, place: Place) -> AnyView {
        let builder = self.builder;
        let field = Memo::new(move |_| place.of(&builder.form.read()).cloned());
        let looks = move || field.get().map(|field| view! { <FormView form=FormState::new(Setup::sketch(field)) /> });
        let name = move || field.read().as_ref().map(|field| tr(&field.title()));
        let marks = move || {
            let field = field.get()?;
            let formula = field.formula.map(|source| view! { <Badge icon=icons::LuSigma>{source}</Badge> });
            let when = field.when.map(|source| view! { <Badge icon=icons::LuEye>{source}</Badge> });
            let faults = self.faults.get().into_iter().filter(|(key, _)| key == field.key.as_str());
            let faults = faults.map(|(_, fault)| view! { <p class="field-error">{fault}</p> }).collect_view();
            Some(view! { {formula}{when}{faults} })
        };
        let is_table = Memo::new(move |_| matches!(field.get().map(|field| field.kind), Some(FieldKind::Table { .. })));
        view! {
            <div
                class="builder-field"
                class:gap=move || self.is_gap(place)
                draggable="true"
                on:dragstart=move |event| pick_up(builder, &event, Dragged::Placed(place))
                on:dragend=move |_| builder.dragged.set(None)
                on:dragover=move |event| self.aim_beside(&event, place)
            >
                <button
                    type="button"
                    class="builder-select"
                    aria-label=name
                    aria-pressed=move || (builder.selected.get() == Some(place)).to_string()
                    on:click=move |_| builder.selected.set(Some(place))
                >
                    <Icon icon=icons::LuGripVertical />
                </button>
                <div inert>{looks}</div>
                {move || is_table.get().then(|| self.columns(place.field))}
                <div class="builder-marks">{marks}</div>
            </div>
        }
        .into_any()
    }

    fn columns(self, field: usize) -> AnyView {
        let (builder, first) = (self.builder, Place { field, column: Some(0) });
        let count = Memo::new(move |_| first.siblings(&builder.form.read()).len());
        let chip = move |column: usize| {
            let place = first.at(column);
            let label = move || {
                let column = place.of(&builder.form.read()).cloned()?;
                Some(view! { <Icon icon=kinds::describe(&column.kind).0 />{tr(&column.title())} })
            };
            view! {
                <button
                    type="button"
                    class="button small"
                    class:gap=move || self.is_gap(place)
                    draggable="true"
                    aria-pressed=move || (builder.selected.get() == Some(place)).to_string()
                    on:click=move |_| builder.selected.set(Some(place))
                    on:dragstart=move |event| pick_up(builder, &event, Dragged::Placed(place))
                    on:dragover=move |event| self.aim_beside(&event, place)
                >
                    {label}
                </button>
            }
        };
        let end = move || first.at(count.get());
        let kind = move |sample: baton_engine::form::Field| {
            let (icon, name) = kinds::describe(&sample.kind);
            view! { <MenuItem icon on_click=move || builder.add(end(), sample.clone())>{name}</MenuItem> }
        };
        view! {
            <div class="builder-columns" on:dragover=move |event| self.aim(&event, end())>
                <For each=move || 0..count.get() key=|at| *at children=chip />
                <span class:gap=move || self.is_gap(end())>
                    <Menu label=t!("Add a column", "添加列") icon=icons::LuPlus text=true>
                        {kinds::samples().into_iter().filter(|sample| first.takes(&sample.kind)).map(kind).collect_view()}
                    </Menu>
                </span>
            </div>
        }
        .into_any()
    }

    fn is_gap(self, place: Place) -> bool {
        self.builder.dragged.read().is_some() && self.gap.get() == Some(place)
    }

    /// At the gap before or after `place`, whichever the pointer is nearer.
    fn aim_beside(self, event: &DragEvent, place: Place) {
        let Some(target) = event.current_target() else { return };
        let bounds = target.unchecked_into::<web_sys::Element>().get_bounding_client_rect();
        let after = match place.column {
            Some(_) => f64::from(event.client_x()) > bounds.left() + bounds.width() / 2.0,
            None => f64::from(event.client_y()) > bounds.top() + bounds.height() / 2.0,
        };
        self.aim(event, place.at(place.position() + usize::from(after)));
    }

    /// A gap that cannot take what is dragged leaves the event to the one around it.
    fn aim(self, event: &DragEvent, gap: Place) {
        let fits = self.builder.dragged.read_untracked().as_ref().is_some_and(|dragged| match dragged {
            Dragged::New(field) => gap.takes(&field.kind),
            Dragged::Placed(from) => from.at(0) == gap.at(0),
        });
        if fits {
            event.prevent_default();
            event.stop_propagation();
            self.gap.set(Some(gap));
        }
    }

    fn drop(self, event: &DragEvent) {
        event.prevent_default();
        let dropped = (self.builder.dragged.write().take(), self.gap.write().take());
        match dropped {
            (Some(Dragged::New(field)), Some(gap)) => self.builder.add(gap, *field),
            (Some(Dragged::Placed(from)), Some(gap)) => self.builder.edit(|flow| edit::shift(flow, from, gap)),
            _ => {}
        }
    }
}
