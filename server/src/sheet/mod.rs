//! Spreadsheet files: CSV and XLSX, read as people save them and written so that text stays text.

mod read;
mod write;

pub use read::{Row, Sheet, read};
pub use write::{Cell, Table, csv_rows, download, saved_as, stream, write};

/// Whether a spreadsheet would take a CSV cell for a formula, were its leading apostrophes gone.
/// Such a cell gets one more apostrophe on the way out, and loses one on the way in.
fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}
