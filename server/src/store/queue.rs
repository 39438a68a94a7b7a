//! Gathers questions into batches. Nothing waits on a timer: a batch is whatever has queued up.

use anyhow::anyhow;
use tokio::sync::{mpsc, oneshot};

use crate::http::{Error, Result};

const LARGEST_BATCH: usize = 256;

pub struct Queue<Q, A>(mpsc::UnboundedSender<(Q, Reply<A>)>);

pub struct Waiting<Q, A>(mpsc::UnboundedReceiver<(Q, Reply<A>)>);

type Reply<A> = oneshot::Sender<Result<A>>;

/// Answers a batch of questions, in their order.
pub trait Batches: Send + 'static {
    type Question: Send + Sync;
    type Answer: Send;

    /// Its batches are long, so one that is waiting goes at once rather than grow.
    const IS_BOTTLENECK: bool = false;

    fn answer(&mut self, batch: &[Self::Question]) -> impl Future<Output = Result<Vec<Self::Answer>>> + Send;
}

impl<Q: Send + Sync + 'static, A: Send + 'static> Queue<Q, A> {
    pub fn new() -> (Self, Waiting<Q, A>) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Self(sender), Waiting(receiver))
    }

    pub fn served_by(worker: impl Batches<Question = Q, Answer = A>) -> Self {
        let (queue, waiting) = Self::new();
        tokio::spawn(waiting.serve(worker));
        queue
    }

    pub async fn ask(&self, question: Q) -> Result<A> {
        let (reply, answer) = oneshot::channel();
        // If the worker has gone, so has `reply`, and the wait below says so.
        let _ = self.0.send((question, reply));
        answer.await.map_err(|_| Error::internal(anyhow!("the store has stopped")))?
    }
}

impl<Q: Send + Sync, A: Send> Waiting<Q, A> {
    pub async fn serve<W: Batches<Question = Q, Answer = A>>(mut self, mut worker: W) {
        let mut arrived = Vec::new();
        loop {
            let was_behind = !self.0.is_empty();
            if self.0.recv_many(&mut arrived, LARGEST_BATCH).await == 0 {
                return;
            }
            if !(W::IS_BOTTLENECK && was_behind) {
                // Requests that are ready to run get to join this batch.
                tokio::task::yield_now().await;
            }
            while arrived.len() < LARGEST_BATCH
                && let Ok(more) = self.0.try_recv()
            {
                arrived.push(more);
            }
            let (questions, replies): (Vec<_>, Vec<_>) = arrived.drain(..).unzip();
            match worker.answer(&questions).await {
                Ok(answers) => {
                    replies.into_iter().zip(answers).for_each(|(reply, answer)| drop(reply.send(Ok(answer))))
                }
                Err(error) if error.is_unavailable() || questions.len() == 1 => {
                    replies.into_iter().for_each(|reply| drop(reply.send(Err(error.clone()))));
                }
                // One bad question must not fail the others.
                Err(_) => {
                    for (question, reply) in questions.chunks(1).zip(replies) {
                        let _ = reply.send(worker.answer(question).await.map(|mut answers| answers.remove(0)));
                    }
                }
            }
        }
    }
}
