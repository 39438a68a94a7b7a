//! What a node counts about itself, for Prometheus.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub struct Metrics {
    /// By the first digit of the status, from 1xx.
    answers: [Counter; 5],
    seconds: Histogram,
    commits: Counter,
    conflicts: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        let seconds = Histogram::new(exponential_buckets(0.0005, 2.0, 15));
        Self { answers: Default::default(), seconds, commits: Counter::default(), conflicts: Counter::default() }
    }
}

impl Metrics {
    pub fn request(&self, status: u16, took: Duration) {
        self.answers[usize::from(status / 100).clamp(1, 5) - 1].inc();
        self.seconds.observe(took.as_secs_f64());
    }

    pub fn commit(&self, stood: bool) {
        if stood { &self.commits } else { &self.conflicts }.inc();
    }

    pub fn requests(&self) -> u64 {
        self.answers.iter().map(Counter::get).sum()
    }

    pub fn failures(&self) -> u64 {
        self.answers[4].get()
    }

    pub fn changes(&self) -> u64 {
        self.commits.get()
    }

    pub fn registry(&self) -> Registry {
        let answers = Family::<[(&str, String); 1], Counter>::default();
        for (count, class) in self.answers.iter().zip(1..) {
            answers.get_or_create(&[("status", format!("{class}xx"))]).inc_by(count.get());
        }
        let mut registry = Registry::with_prefix("baton");
        registry.register("requests", "Requests answered", answers);
        registry.register("request_duration_seconds", "Time until the answer began", self.seconds.clone());
        registry.register("changes", "Changes to cases that were committed", self.commits.clone());
        registry.register(
            "conflicts",
            "Changes that were decided again because their case had moved on",
            self.conflicts.clone(),
        );
        registry
    }
}
