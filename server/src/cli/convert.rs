//! `baton convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use baton_engine::check::check;
use baton_engine::text::Language;

use super::check::report;
use super::flow_file::{self, UNREADABLE};

#[derive(clap::Args)]
pub struct Convert {
    /// A flow file, in JSON or BPMN
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: .json, or .bpmn or .xml
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The pool to read from a BPMN file that has several, by name or process id
    #[arg(long)]
    pool: Option<String>,
    /// The language of the names in a BPMN diagram
    #[arg(long, default_value = "en", value_parser = ["en", "zh"])]
    language: String,
}

impl Convert {
    pub fn run(self) -> Result<ExitCode> {
        let (flow, mut notes) = match flow_file::read(&self.input, self.pool.as_deref()) {
            Ok(read) => read,
            Err(error) => {
                eprintln!("{}: error: {error:#}", self.input.display());
                return Ok(UNREADABLE.into());
            }
        };
        let extension = self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let text = match extension.as_str() {
            "json" => serde_json::to_string_pretty(&flow)? + "\n",
            "bpmn" | "xml" => {
                let export = baton_bpmn::export(&flow, Language::from_tag(&self.language));
                notes.extend(export.notes);
                export.xml
            }
            _ => bail!("{} must end in .json, .bpmn or .xml, to say what to write", self.output.display()),
        };
        std::fs::write(&self.output, text).with_context(|| format!("cannot write {}", self.output.display()))?;
        report(&self.output, &check(&flow), &notes)?;
        println!("Wrote {}", self.output.display());
        Ok(ExitCode::SUCCESS)
    }
}
