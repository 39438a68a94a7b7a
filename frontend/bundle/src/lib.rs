//! Builds the browser application into a folder of static files.
//!
//! cargo-leptos and trunk download tools when they run, and `cargo install` cannot call them; so this
//! runs a nested cargo and calls wasm-bindgen as a library.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

const TARGET: &str = "wasm32-unknown-unknown";
const BUILDS: [&str; 2] = ["everyday", "whole"];

/// What a change to the browser application can be made in, relative to the workspace.
pub const SOURCES: [&str; 7] = ["api", "app", "diagram", "engine", "frontend", "style", "Cargo.lock"];

pub struct Bundle {
    pub workspace: PathBuf,
    /// Where the nested cargo works. Inside a build script it needs a folder of its own, or it waits
    /// for ever on the outer cargo's lock.
    pub own_target_dir: Option<PathBuf>,
    /// Optimises for size, and writes `.br` and `.gz` beside each file.
    pub release: bool,
}

impl Bundle {
    pub fn write_to(&self, folder: &Path) -> Result<()> {
        let compiled = self.compile()?;
        fs::create_dir_all(folder)?;
        let page = fs::read_to_string(self.workspace.join("frontend/page.html"))?;
        for build in BUILDS {
            wasm_bindgen_cli_support::Bindgen::new()
                .input_path(compiled.join(format!("baton_{build}.wasm")))
                .out_name(build)
                .web(true)?
                .omit_default_module_path(false)
                .typescript(false)
                // The names would double a debug build, which every browser test loads.
                .remove_name_section(true)
                .remove_producers_section(true)
                .generate(folder)?;
            fs::write(folder.join(format!("{build}.html")), page.replace("{build}", build))?;
        }
        fs::write(folder.join("baton.css"), self.stylesheet()?)?;
        for file in files_in(&self.workspace.join("frontend/static"))? {
            fs::copy(&file, folder.join(file.file_name().context("a static file has no name")?))?;
        }
        if self.release {
            let plain = |file: &&PathBuf| !file.extension().is_some_and(|ending| ending == "br" || ending == "gz");
            files_in(folder)?.iter().filter(plain).try_for_each(|file| compress(file))?;
        }
        Ok(())
    }

    /// Gives the folder of the WASM files.
    fn compile(&self) -> Result<PathBuf> {
        let profile = if self.release { "wasm-release" } else { "wasm-dev" };
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo
            .current_dir(&self.workspace)
            .args(["build", "--locked", "--target", TARGET, "--profile", profile])
            .args(BUILDS.map(|build| format!("--package=baton-{build}")))
            .env("CARGO_ENCODED_RUSTFLAGS", "--cfg=erase_components");
        if let Some(folder) = &self.own_target_dir {
            cargo.env("CARGO_BUILD_BUILD_DIR", folder).env_remove("RUSTC_WORKSPACE_WRAPPER").env_remove("CLIPPY_ARGS");
        }
        let target_dir = self.own_target_dir.clone().unwrap_or_else(|| self.workspace.join("target"));
        let status = cargo.arg("--target-dir").arg(&target_dir).status()?;
        ensure!(status.success(), "the browser application did not build; it needs `rustup target add {TARGET}`");
        Ok(target_dir.join(TARGET).join(profile))
    }

    /// `style/base` first, so that every other folder can build on it.
    fn stylesheet(&self) -> Result<String> {
        let root = self.workspace.join("style");
        let mut files = files_in(&root)?;
        files.sort_by_key(|file| (!file.starts_with(root.join("base")), !file.starts_with(root.join("kit"))));
        files.iter().map(|file| Ok(fs::read_to_string(file)?)).collect()
    }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        files.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    Ok(files)
}

fn compress(file: &Path) -> Result<()> {
    let bytes = fs::read(file)?;
    brotli::CompressorWriter::new(fs::File::create(file.with_added_extension("br"))?, 4096, 11, 24)
        .write_all(&bytes)?;
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    gzip.write_all(&bytes)?;
    Ok(fs::write(file.with_added_extension("gz"), gzip.finish()?)?)
}
