//! Import and export, through the crate's two functions.

mod export;
mod fuzz;
mod import;

const LEAVE: &str = include_str!("../files/leave.bpmn");
const EVERYTHING: &str = include_str!("../files/everything.json");
