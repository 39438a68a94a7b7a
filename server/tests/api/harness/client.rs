use std::sync::Arc;
use std::time::Duration;

use reqwest::RequestBuilder;
use reqwest::cookie::{CookieStore, Jar};
use reqwest::header::HeaderMap;
use serde_json::Value;

pub const PASSWORD: &str = "paper lantern over the bridge";

/// One person's browser or script. It keeps its cookies, and its clones share them.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    cookies: Arc<Jar>,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    /// The JSON, or else the text as a string.
    pub body: Value,
}

impl Client {
    pub fn new(url: &str) -> Self {
        Self::with_cookies(url, Arc::default())
    }

    fn with_cookies(url: &str, cookies: Arc<Jar>) -> Self {
        baton::choose_tls_provider();
        let builder = reqwest::Client::builder().cookie_provider(cookies.clone()).no_proxy().tls_certs_only([]);
        let builder = builder.redirect(reqwest::redirect::Policy::none()).timeout(Duration::from_secs(90));
        Self { http: builder.build().unwrap(), url: url.into(), cookies }
    }

    /// The same person, with the same cookies, calling another node.
    pub fn at(&self, url: &str) -> Self {
        Self { url: url.into(), ..self.clone() }
    }

    /// A client that goes on sending today's cookie after this one has been told to drop it.
    pub fn with_a_copy_of_its_cookies(&self) -> Self {
        let (copy, url) = (Jar::default(), self.url.parse().unwrap());
        for cookie in self.cookies.cookies(&url).unwrap().to_str().unwrap().split("; ") {
            copy.add_cookie_str(cookie, &url);
        }
        Self::with_cookies(&self.url, copy.into())
    }

    /// A request under `/api/v1`, to add to and pass to [`Answer::to`].
    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        self.request_at_root(method, &format!("/api/v1{path}"))
    }

    pub fn request_at_root(&self, method: &str, path: &str) -> RequestBuilder {
        self.http.request(method.parse().unwrap(), format!("{}{path}", self.url))
    }

    /// `Value::Null` sends no body.
    pub async fn call(&self, method: &str, path: &str, body: Value) -> Answer {
        let request = self.request(method, path);
        Answer::to(if body.is_null() { request } else { request.json(&body) }).await
    }

    /// The body of an answer that must be a success.
    pub async fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        let answer = self.call(method, path, body).await;
        assert!(answer.status < 300, "{method} {path} answered {}: {}", answer.status, answer.body);
        answer.body
    }

    pub async fn get(&self, path: &str) -> Value {
        self.ok("GET", path, Value::Null).await
    }
}

impl Answer {
    pub async fn to(request: RequestBuilder) -> Self {
        Self::try_to(request).await.unwrap()
    }

    pub async fn try_to(request: RequestBuilder) -> reqwest::Result<Self> {
        let response = request.send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await?;
        Ok(Self { status, headers, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) })
    }

    /// Asserts that this is a problem document of that status and code, and gives its detail.
    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> &str {
        assert_eq!((self.status, self.body["code"].as_str()), (status, Some(code)), "{}", self.body);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        self.body["detail"].as_str().unwrap()
    }
}
