//! BPMN 2.0 XML to and from Baton's flows.
//!
//! An import never fails on what a process means: what Baton cannot run becomes a to-do on its node, and
//! what it leaves out becomes a note. An export carries each node's whole definition in an extension
//! element, so that importing it gives an equal flow.

mod export;
mod import;
mod notation;
mod xml;

pub use export::{Export, export};
pub use import::{Import, Pool, import};
pub use xml::MAX_BYTES;
