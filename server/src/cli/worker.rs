//! `baton worker`

use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::serve::Signals;
use crate::node::Node;
use crate::settings::Settings;
use crate::{jobs, steps};

/// It takes the server's own settings, for the database, the files and mail.
#[derive(clap::Args)]
pub struct Worker {
    #[command(flatten)]
    settings: Settings,
}

impl Worker {
    pub async fn run(self) -> Result<ExitCode> {
        self.settings.logging.start();
        let (signals, topics) = (Signals::catch()?, Vec::from_iter(self.settings.topics.names()));
        ensure!(!topics.is_empty(), "name at least one topic with --topics");
        let storage = &self.settings.storage;
        ensure!(
            storage.database_url.is_some() || storage.data_dir.join("baton.db").exists(),
            "there is no installation in {}: give the server's BATON_DATABASE_URL or BATON_DATA_DIR",
            storage.data_dir.display()
        );
        let node = Node::open(self.settings).await?;
        jobs::background(&node);
        steps::background(&node);
        crate::messages::meet_new_waits(&node);
        println!("Working on {}", topics.join(", "));
        signals.finish(&node).await
    }
}
