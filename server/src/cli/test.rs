//! `baton test`: plays scenario files in memory.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use baton_engine::scenario::Scenario;
use jiff::Timestamp;

#[derive(clap::Args)]
pub struct Test {
    /// Each a JSON list of scenarios
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

impl Test {
    /// Exit 0: all passed; 1: some failed; 2: a file could not be read.
    pub fn run(&self) -> ExitCode {
        let (mut passed, mut failed, mut unread) = (0, 0, false);
        for file in &self.files {
            let scenarios = read(file).unwrap_or_else(|error| {
                eprintln!("error: {}: {error:#}", file.display());
                unread = true;
                Vec::new()
            });
            for scenario in scenarios {
                match scenario.play(Timestamp::now()) {
                    Ok(()) => passed += 1,
                    Err(mismatch) => {
                        failed += 1;
                        println!("FAIL {}: {}: {mismatch}", file.display(), scenario.name);
                    }
                }
            }
        }
        println!("{passed} passed, {failed} failed");
        ExitCode::from(if unread { 2 } else { u8::from(failed > 0) })
    }
}

fn read(file: &Path) -> Result<Vec<Scenario>> {
    let bytes = std::fs::read(file)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let scenarios: Vec<Scenario> = serde_json::from_str(&text).context("it is not a list of scenarios")?;
    anyhow::ensure!(!scenarios.is_empty(), "it has no scenarios");
    Ok(scenarios)
}
