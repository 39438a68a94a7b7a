//! Puts the browser application where the binary embeds it from: the folder named by `BATON_UI`.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use baton_bundle::{Bundle, SOURCES};

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed=BATON_UI_DIR");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let prebuilt = env::var_os("BATON_UI_DIR").map(PathBuf::from);
    let folder = prebuilt.clone().unwrap_or_else(|| out.join("ui"));
    println!("cargo::rustc-env=BATON_UI={}", folder.display());
    std::fs::create_dir_all(&folder)?;
    if prebuilt.is_some() || env::var_os("CLIPPY_ARGS").is_some() {
        return Ok(());
    }
    // Or files that an earlier build left there would be embedded too.
    std::fs::remove_dir_all(&folder)?;
    for source in SOURCES {
        println!("cargo::rerun-if-changed=../{source}");
    }
    // OUT_DIR is <profile>/build/<package>/out, and its name changes with the features in use.
    let profile_dir = out.ancestors().nth(3).context("OUT_DIR is not where cargo puts it")?;
    let workspace = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let release = env::var("PROFILE")? == "release";
    Bundle { workspace, own_target_dir: Some(profile_dir.join("ui")), release }.write_to(&folder)
}
