//! A PostgreSQL and a Redis of one test's own, which it may crash.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

pub struct Services {
    home: PathBuf,
    ports: [u16; 2],
}

impl Services {
    pub async fn start() -> Self {
        let probes = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let ports = probes.map(|probe| probe.local_addr().unwrap().port());
        let services =
            Self { home: std::env::temp_dir().join(format!("baton-faults-{:x}", rand::random::<u64>())), ports };
        services.run(&["start"]).await;
        services
    }

    pub fn postgres_url(&self) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres", self.ports[0])
    }

    pub fn redis_url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.ports[1])
    }

    /// `crash` or `revive`, then `postgres` or `redis`.
    pub async fn run(&self, words: &[&str]) {
        assert!(tokio::process::Command::from(self.script(words)).status().await.unwrap().success(), "{words:?}");
    }

    fn script(&self, words: &[&str]) -> Command {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/services"));
        script.args(words).env("SERVICES_HOME", &self.home);
        script.env("POSTGRES_PORT", self.ports[0].to_string()).env("REDIS_PORT", self.ports[1].to_string());
        script
    }
}

impl Drop for Services {
    fn drop(&mut self) {
        let _ = self.script(&["stop"]).status();
    }
}
