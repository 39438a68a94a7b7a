//! Publishing, and a flow's versions.

mod differences;
mod migration;
mod publish;
mod trial;
mod versions;

use baton_api::design::Design;
use baton_kit::prelude::*;

pub use self::differences::Differences;
pub use self::publish::PublishDialog;
pub use self::versions::Versions;

/// What the server last said about the flow, beside its draft.
#[derive(Clone, Copy)]
pub struct Standing {
    pub version: RwSignal<Option<u32>>,
    pub retired: RwSignal<bool>,
    pub may_publish: bool,
    /// Starts the designer anew.
    pub reopen: Callback<Design>,
}

impl Standing {
    pub fn of(design: &Design, reopen: Callback<Design>) -> Self {
        let (version, retired) = (RwSignal::new(design.version), RwSignal::new(design.retired));
        Self { version, retired, may_publish: design.may_publish, reopen }
    }
}

/// The API's path for the published flow that is being designed.
fn flow_path() -> String {
    format!("/flows/{}", http::encode(crate::studio::studio().flow.read_untracked().key.as_str()))
}
