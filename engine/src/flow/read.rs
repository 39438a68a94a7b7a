//! Reads a flow file, and says where and why when it cannot.

use serde::Deserialize;

use super::{FORMAT, Flow};

pub const MAX_FILE_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", self.place())]
pub struct ReadError {
    /// From 1; 0 if the fault is in no one place.
    pub line: usize,
    pub column: usize,
    /// Such as `nodes[2].assignees[0]`.
    pub path: String,
    pub cause: String,
}

pub fn read(source: &str) -> Result<Flow, ReadError> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    if source.len() > MAX_FILE_BYTES {
        return Err(ReadError::whole(format!("a flow file may have {} MB", MAX_FILE_BYTES >> 20)));
    }
    let source = source.trim_start_matches('\u{FEFF}');
    if !source.trim_start().starts_with('{') {
        return Err(ReadError::whole("a flow file is a JSON object, which starts with `{`".into()));
    }
    // First, since a newer file's unknown keys are not its real fault.
    match parse::<Header>(source)?.format {
        FORMAT => parse(source),
        format if format > FORMAT => Err(ReadError::whole(format!(
            "the file has format {format}, and this release of Baton reads format {FORMAT}; upgrade Baton to open it"
        ))),
        format => Err(ReadError::whole(format!("there is no format {format}; write \"format\": {FORMAT}"))),
    }
}

fn parse<'a, T: Deserialize<'a>>(source: &'a str) -> Result<T, ReadError> {
    let mut json = serde_json::Deserializer::from_str(source);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        let path = error.path().to_string();
        ReadError::at(error.inner(), path.trim_matches(['.', '?']))
    })?;
    json.end().map(|()| value).map_err(|error| ReadError::at(&error, ""))
}

impl ReadError {
    fn whole(cause: String) -> Self {
        Self { line: 0, column: 0, path: String::new(), cause }
    }

    fn at(error: &serde_json::Error, path: &str) -> Self {
        let (line, column, text) = (error.line(), error.column(), error.to_string());
        let cause = text.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&text);
        // In a flow, a field is something else.
        let cause = cause.replace("unknown field", "unknown key").replace("missing field", "missing key");
        Self { line, column, path: path.into(), cause: cause.replace(", there are no fields", "") }
    }

    fn place(&self) -> String {
        match (self.line, self.path.as_str()) {
            (0, _) => String::new(),
            (line, "") => format!("line {line}: "),
            (line, path) => format!("line {line}, at {path}: "),
        }
    }
}
