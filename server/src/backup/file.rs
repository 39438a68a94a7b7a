//! The backup file: lines of JSON, gzipped. It ends with [`Line::End`], so a cut-off file is noticed.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::NamedTempFile;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Line {
    BatonBackup {
        migrations: Vec<String>,
    },
    /// The rows that follow belong to it.
    Table {
        name: String,
        columns: Vec<String>,
    },
    Rows(Vec<Vec<Value>>),
    /// The chunks that follow belong to it.
    Attachment(String),
    /// Base64.
    Chunk(String),
    End,
}

/// Writes beside the destination, which appears only when it is complete and on disk.
pub struct Writer {
    lines: BufWriter<GzEncoder<NamedTempFile>>,
    destination: PathBuf,
}

impl Writer {
    pub fn create(destination: &Path) -> Result<Self> {
        ensure!(!destination.exists(), "{} exists already; remove it or choose another name", destination.display());
        let destination = std::path::absolute(destination)?;
        let folder = destination.parent().context("name a file to write to")?;
        let file = NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
        Ok(Self { lines: BufWriter::new(GzEncoder::new(file, Compression::fast())), destination })
    }

    pub fn write(&mut self, line: &Line) -> Result<()> {
        serde_json::to_writer(&mut self.lines, line)?;
        Ok(self.lines.write_all(b"\n")?)
    }

    pub fn finish(mut self) -> Result<()> {
        self.write(&Line::End)?;
        let file = self.lines.into_inner().map_err(|error| error.into_error())?.finish()?;
        file.as_file().sync_all()?;
        file.persist_noclobber(&self.destination)?;
        Ok(())
    }
}

pub struct Reader(std::io::Lines<BufReader<GzDecoder<File>>>);

const DAMAGED: &str = "the file is not a Baton backup, or is damaged or cut off";

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self(BufReader::new(GzDecoder::new(file)).lines()))
    }

    pub fn next(&mut self) -> Result<Line> {
        let line = serde_json::from_str(&self.0.next().context(DAMAGED)?.context(DAMAGED)?).context(DAMAGED)?;
        // Reading past the end is what checks gzip's checksum.
        ensure!(!matches!(line, Line::End) || self.0.next().is_none(), DAMAGED);
        Ok(line)
    }
}
