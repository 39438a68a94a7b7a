//! Lays a flow out as a plain [`Scene`], and says in plain words what its cards show.
//!
//! Nothing here knows how the scene is drawn: the browser makes SVG of it, and the BPMN export a diagram.

mod by_hand;
mod detour;
mod fit;
mod geometry;
mod layered;
mod nested;
mod outline;
mod scene;
mod sentence;
mod words;

pub use fit::{fit, text_width};
pub use geometry::{Rect, Size};
pub use outline::{Branch, Item, Next, Outline};
pub use scene::{Arrangement, Figure, Link, Scene};
pub use words::{Names, Words};
