//! Another system: it records what it is sent, and answers as it is told to.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use tokio::net::TcpListener;

use super::eventually;

#[derive(Clone, Default)]
pub struct Outside {
    pub url: String,
    answers: Arc<Mutex<VecDeque<(u16, &'static str)>>>,
    heard: Arc<Mutex<VecDeque<Heard>>>,
}

pub struct Heard {
    /// Such as `POST /orders?page=2`.
    pub line: String,
    pub headers: HeaderMap,
    pub body: String,
}

impl Outside {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let outside = Self { url: format!("http://{}", listener.local_addr().unwrap()), ..Self::default() };
        let own = outside.clone();
        let answer = move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            own.heard.lock().unwrap().push_back(Heard { line: format!("{method} {uri}"), headers, body });
            let (status, body) = own.answers.lock().unwrap().pop_front().unwrap_or((200, "{}"));
            std::future::ready((StatusCode::from_u16(status).unwrap(), [("location", "/elsewhere")], body))
        };
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
        outside
    }

    /// Its next answer. Unless told, it says 200.
    pub fn will_answer(&self, status: u16, body: &'static str) {
        self.answers.lock().unwrap().push_back((status, body));
    }

    pub async fn next(&self) -> Heard {
        eventually("a call", async || self.heard.lock().unwrap().pop_front()).await
    }

    pub fn has_heard_no_more(&self) -> bool {
        self.heard.lock().unwrap().is_empty()
    }
}
