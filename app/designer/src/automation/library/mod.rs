//! The step library: defining a step, offering it in the palette, and filling in its parameters.

mod arguments;
mod editor;
mod list;

use baton_api::automation::LibraryStep;
use baton_kit::prelude::*;

pub use self::arguments::settings;
pub use self::editor::{StepEditor, is_being_defined};
pub use self::list::StepList;

/// The steps that the palette offers.
#[derive(Clone, Copy)]
pub struct Library(Remote<Vec<LibraryStep>>);

impl Library {
    pub fn provide() {
        provide_context(Self(load(|| http::get("/steps"))));
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn steps(self) -> Vec<LibraryStep> {
        self.0.get().unwrap_or_default()
    }
}

/// A step in the palette, or in the menu of a plus.
pub fn face(LibraryStep { key, definition, .. }: &LibraryStep) -> AnyView {
    let (name, hint) = (tr(&definition.node.name), tr(&definition.description));
    view! { <FlowIcon name=definition.icon.clone() seed=key.clone() /><span class="grow">{name}" "<small class="truncate">{hint}</small></span> }.into_any()
}
