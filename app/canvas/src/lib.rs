//! Draws a flow's scene as SVG.
//!
//! [`Diagram`] is the whole of it for a page that only shows a flow. The designer builds on its parts.

mod diagram;
mod drawing;
mod faces;
mod look;
mod marks;
mod stage;
mod viewport;

pub use baton_diagram::Scene;
pub use diagram::Diagram;
pub use drawing::{Drawing, Target, line};
pub use faces::words;
pub use look::{Glyph, KindLook};
pub use marks::{Mark, Marks, State};
pub use stage::{Stage, ZoomButtons};
pub use viewport::Viewport;
