//! From a thread that writes a file to the response that sends it.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::body::Body;
use bytes::Bytes;
use futures_util::stream;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

/// How long a reader may take nothing.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Pipe {
    /// None marks the proper end. A body that stops without it is broken off, so nobody takes it for whole.
    chunks: mpsc::Sender<Option<Bytes>>,
    broken: Arc<AtomicBool>,
}

pub fn open() -> (Pipe, Body) {
    let (chunks, mut taken) = mpsc::channel(4);
    let body = stream::poll_fn(move |context| {
        taken
            .poll_recv(context)
            .map(|chunk| chunk.ok_or_else(|| io::Error::other("the export was broken off")).transpose())
    });
    (Pipe { chunks, broken: Arc::default() }, Body::from_stream(body))
}

impl Pipe {
    pub fn is_open(&self) -> bool {
        !self.broken.load(Ordering::Relaxed)
    }

    pub fn writer(&self) -> impl Write + Send + 'static {
        BufWriter::with_capacity(1 << 16, self.clone())
    }

    pub fn close(&self, outcome: anyhow::Result<()>) {
        match outcome {
            Ok(()) => self.send(None),
            Err(error) => tracing::warn!("an export failed: {error:#}"),
        }
    }

    fn send(&self, chunk: Option<Bytes>) {
        if self.is_open() && Handle::current().block_on(self.chunks.send_timeout(chunk, PATIENCE)).is_err() {
            self.broken.store(true, Ordering::Relaxed);
        }
    }
}

/// It never fails: a reader who leaves is no error. Ask [`Pipe::is_open`] between rows.
impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(Some(Bytes::copy_from_slice(bytes)));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
