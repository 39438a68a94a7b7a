//! Bringing a directory in from spreadsheets, and taking it out.

use baton_engine::is_default;
use serde::{Deserialize, Serialize};

use crate::sheet::{Encoding, Format};

/// The query of `POST /directory/import`, whose body is a CSV or XLSX file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct ImportQuery {
    #[serde(default, skip_serializing_if = "is_default")]
    pub encoding: Encoding,
    /// Without it nothing changes, and the answer is a preview.
    #[serde(default, skip_serializing_if = "is_default")]
    pub apply: bool,
}

/// The query of `GET /directory/export`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct ExportQuery {
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Format,
    /// Without it, an XLSX file holds all three, and a CSV file the people.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only: Option<RecordKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum RecordKind {
    People,
    Departments,
    Roles,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ImportReport {
    pub applied: bool,
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
    /// The first 200, changes before additions.
    pub changes: Vec<ImportChange>,
    pub error_count: usize,
    /// The first 200.
    pub errors: Vec<ImportError>,
    /// Sheets and columns that were not read.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ImportChange {
    pub kind: RecordKind,
    pub key: String,
    pub name: String,
    pub added: bool,
    pub cells: Vec<CellChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CellChange {
    pub column: String,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ImportError {
    /// Empty for a CSV file.
    pub sheet: String,
    /// As the spreadsheet numbers it.
    pub row: Option<usize>,
    pub detail: String,
}
