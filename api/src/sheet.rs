//! Choices about spreadsheet files.

use serde::{Deserialize, Serialize};

/// How a CSV file's text is saved. A byte-order mark overrules the choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Encoding {
    #[default]
    #[serde(rename = "utf-8")]
    Utf8,
    /// What Excel saves on a Chinese computer.
    #[serde(rename = "gb18030")]
    Gb18030,
    /// What Excel saves on a Western one.
    #[serde(rename = "windows-1252")]
    Windows1252,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Csv,
    #[default]
    Xlsx,
}

impl Encoding {
    pub const ALL: [Self; 3] = [Self::Utf8, Self::Gb18030, Self::Windows1252];

    pub fn label(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Gb18030 => "gb18030",
            Self::Windows1252 => "windows-1252",
        }
    }
}
