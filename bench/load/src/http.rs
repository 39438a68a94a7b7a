//! A keep-alive JSON connection to each node. It is bare hyper because it shares the cores with what it measures.

use anyhow::{Result, ensure};
use http_body_util::{BodyExt, Full};
use hyper::{Request, body::Bytes, client::conn::http1, header};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpStream;

pub struct Connection(Vec<http1::SendRequest<Full<Bytes>>>);

pub struct Answer {
    pub body: Value,
    pub cookies: String,
}

impl Connection {
    pub async fn open(ports: &[u16]) -> Result<Self> {
        let mut senders = Vec::new();
        for &port in ports {
            let stream = TcpStream::connect(("127.0.0.1", port)).await?;
            stream.set_nodelay(true)?;
            let (sender, connection) = http1::handshake(TokioIo::new(stream)).await?;
            tokio::spawn(connection);
            senders.push(sender);
        }
        Ok(Self(senders))
    }

    /// Any status but 2xx is an error, and ends the run.
    pub async fn call(&mut self, method: &str, path: &str, cookies: &str, body: Option<Value>) -> Result<Answer> {
        let request = Request::builder()
            .method(method)
            .uri(path)
            .header(header::HOST, "127.0.0.1")
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::COOKIE, cookies)
            .body(Full::from(body.map(|body| body.to_string()).unwrap_or_default()))?;
        self.0.rotate_left(1);
        self.0[0].ready().await?;
        let (head, body) = self.0[0].send_request(request).await?.into_parts();
        let bytes = body.collect().await?.to_bytes();
        ensure!(head.status.is_success(), "{method} {path}: {} {}", head.status, String::from_utf8_lossy(&bytes));
        let set = head.headers.get_all(header::SET_COOKIE).iter();
        let cookies: Vec<_> = set.filter_map(|line| line.to_str().ok()?.split(';').next()).collect();
        let body = if bytes.is_empty() { Value::Null } else { serde_json::from_slice(&bytes)? };
        Ok(Answer { body, cookies: cookies.join("; ") })
    }
}
