//! The sign-in cookie, and where a request comes from.

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::{IntoResponseParts, ResponseParts};
use base64::prelude::*;
use jiff::SignedDuration;
use tower_sessions::cookie::{Cookie, SameSite};

use crate::http::Error;
use crate::http::edge::text;
use crate::node::Node;

pub const COOKIE: &str = "baton";
/// Outlives the sign-in, and tells the throttle that the person has signed in with this browser before.
pub const BROWSER_COOKIE: &str = "baton-browser";

/// A part of an answer that sets or clears the sign-in cookie.
pub struct SetCookie(Cookie<'static>);

pub struct Visitor {
    /// The client's IP address.
    pub address: String,
    pub agent: String,
    /// Whether the browser reaches Baton over HTTPS.
    pub secure: bool,
    /// The value of [`BROWSER_COOKIE`].
    pub browser: Option<String>,
}

impl SetCookie {
    pub(super) fn keeping(secret: &str, lifetime: SignedDuration, secure: bool) -> Self {
        Self::named(COOKIE, secret, lifetime, secure)
    }

    pub fn named(name: &'static str, secret: &str, lifetime: SignedDuration, secure: bool) -> Self {
        let cookie = Cookie::build((name, secret.to_owned())).path("/").http_only(true).same_site(SameSite::Lax);
        Self(cookie.secure(secure).max_age(time::Duration::seconds(lifetime.as_secs())).build())
    }

    pub fn cleared() -> Self {
        Self::keeping("", SignedDuration::ZERO, false)
    }
}

impl IntoResponseParts for SetCookie {
    type Error = Error;

    fn into_response_parts(self, mut parts: ResponseParts) -> Result<ResponseParts, Error> {
        let value = HeaderValue::try_from(self.0.to_string()).map_err(Error::internal)?;
        parts.headers_mut().append(header::SET_COOKIE, value);
        Ok(parts)
    }
}

pub(super) fn new_secret() -> String {
    BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>())
}

pub(super) fn secret(headers: &HeaderMap) -> Option<&str> {
    read_cookie(headers, COOKIE)
}

/// Read as bytes: other applications on the same host may set cookies that are not ASCII.
pub fn read_cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let mut pairs = headers.get_all(header::COOKIE).iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    pairs.find_map(|pair| str::from_utf8(pair).ok()?.trim().strip_prefix(name)?.strip_prefix('='))
}

impl FromRequestParts<Node> for Visitor {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, node: &Node) -> Result<Self, Infallible> {
        let headers = &parts.headers;
        // A client can write anything at the front of the list; the proxy adds the last entry.
        let last_line = headers.get_all("x-forwarded-for").iter().next_back().filter(|_| node.settings.behind_proxy);
        let forwarded = last_line.and_then(|line| line.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        let peer = parts.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip());
        let public_scheme = node.settings.public_url.as_ref().map(url::Url::scheme);
        Ok(Self {
            address: forwarded.or(peer).map(|address: IpAddr| address.to_canonical().to_string()).unwrap_or_default(),
            agent: text(headers, header::USER_AGENT).unwrap_or_default().chars().take(300).collect(),
            secure: public_scheme.or(text(headers, "x-forwarded-proto")) == Some("https"),
            browser: read_cookie(headers, BROWSER_COOKIE).map(Into::into),
        })
    }
}
