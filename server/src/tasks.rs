//! Background work that is allowed to finish when the node stops.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};
use tokio_util::task::TaskTracker;

use crate::http::Result;

/// The least rest after a round that failed, so that an outage does not flood the log.
const AFTER_FAILURE: Duration = Duration::from_secs(1);

#[derive(Clone, Default)]
pub struct Tasks {
    tracker: TaskTracker,
    stop: CancellationToken,
}

impl Tasks {
    /// Shutdown waits for `work`, so a loop must end on [`Tasks::stopping`].
    pub fn spawn<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
        self.tracker.spawn(work)
    }

    /// Runs `round` now, and again `pause` after each run, until the node stops. A failure is logged.
    pub fn every<F>(&self, name: &'static str, pause: Duration, mut round: impl FnMut() -> F + Send + 'static)
    where
        F: Future<Output = Result<()>> + Send,
    {
        let stop = self.stop.clone();
        self.spawn(async move {
            while !stop.is_cancelled() {
                let outcome = AssertUnwindSafe(round()).catch_unwind().await;
                if let Ok(Err(error)) = &outcome {
                    tracing::warn!(task = name, %error, "background work failed and will be tried again");
                }
                let rest = if matches!(outcome, Ok(Ok(()))) { pause } else { pause.max(AFTER_FAILURE) };
                stop.run_until_cancelled(tokio::time::sleep(rest)).await;
            }
        });
    }

    /// Ends when the node has been told to stop.
    pub fn stopping(&self) -> WaitForCancellationFutureOwned {
        self.stop.clone().cancelled_owned()
    }

    pub fn is_stopping(&self) -> bool {
        self.stop.is_cancelled()
    }

    pub async fn drain(&self) {
        self.stop.cancel();
        self.tracker.close();
        self.tracker.wait().await;
    }
}
