//! `cargo run -p baton-bundle --example bundle FOLDER`, from the workspace: rebuilds the browser application alone.
//! A debug server built with `BATON_UI_DIR=FOLDER` serves the result without a restart.

use anyhow::{Context, Result};
use baton_bundle::Bundle;

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).context("name the folder to write to")?;
    Bundle { workspace: std::env::current_dir()?, own_target_dir: None, release: false }.write_to(folder.as_ref())
}
