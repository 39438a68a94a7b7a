//! Reads a flow from a file, as JSON or as BPMN.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, anyhow};
use baton_engine::flow::{self, Flow};
use baton_engine::text::{Language, Text};

/// The exit code for a file that could not be read as a flow.
pub const UNREADABLE: u8 = 2;

/// The flow, with notes on what an import changed.
pub fn read(path: &Path, pool: Option<&str>) -> Result<(Flow, Vec<Text>)> {
    let mut bytes = Vec::new();
    File::open(path)?.take(baton_bpmn::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let (text, _, is_broken) = encoding_rs::UTF_8.decode(&bytes);
    if text.trim_start().starts_with('<') {
        let import = baton_bpmn::import(&bytes, pool).map_err(|cause| anyhow!("{}", cause.get(Language::English)))?;
        return Ok((import.flow, import.notes));
    }
    anyhow::ensure!(!is_broken, "the file is not UTF-8 text; save it as UTF-8");
    Ok((flow::read(&text)?, Vec::new()))
}
