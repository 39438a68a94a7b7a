//! Files in forms and comments.

use baton_engine::say;
use baton_engine::text::Language;
use serde::{Deserialize, Serialize};

/// The largest file that can be uploaded, in megabytes of 1024 × 1024 bytes.
pub const MAX_MEGABYTES: u64 = 100;
pub const MAX_BYTES: u64 = MAX_MEGABYTES << 20;

/// The answer of `POST /files`, and one entry in the value of a `files` field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Attachment {
    pub id: String,
    pub name: String,
    pub size: u64,
    /// Told from the file's first bytes: a kind of image, or else `application/octet-stream`.
    #[serde(rename = "type")]
    pub media_type: String,
}

impl Attachment {
    pub fn is_image(&self) -> bool {
        self.media_type.starts_with("image/")
    }
}

pub fn too_large(name: &str, language: Language) -> String {
    say!(
        language,
        "{name} is larger than {MAX_MEGABYTES} MB, the limit for one file.",
        "{name} 超过了单个文件 {MAX_MEGABYTES} MB 的上限。"
    )
}
