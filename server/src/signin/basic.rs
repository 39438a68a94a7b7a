//! HTTP Basic, which workers use. Its password is a token, or the password of a person without a second factor.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, header};
use axum::middleware::Next;
use axum::response::Response;
use base64::prelude::*;
use baton_api::access::SignIn;
use baton_api::directory::Source;
use baton_engine::ids::Username;
use jiff::Timestamp;

use super::proof::{Refusal, prove};
use crate::access::{TOKEN_PREFIX, secret};
use crate::credentials::account;
use crate::credentials::throttle::Attempt;
use crate::directory::find_user;
use crate::http::edge::text;
use crate::http::{Error, Result};
use crate::node::Node;
use crate::sessions::{Caller, Visitor};

/// A worker sends its password with every request, which is too often to hash it each time. This holds a digest of
/// each person's last right password together with their stored hash, so a new password makes it worthless.
static VERIFIED: LazyLock<Mutex<HashMap<Username, String>>> = LazyLock::new(Mutex::default);

pub async fn basic(State(node): State<Node>, visitor: Visitor, mut request: Request, next: Next) -> Result<Response> {
    if let Some(sent) = basic_credentials(request.headers()) {
        let snapshot = node.snapshot().await?;
        let (directory, permissions) = (&snapshot.directory, &snapshot.permissions);
        let rights = match permissions.bearer(directory, &sent.password, Timestamp::now()) {
            Some(rights) => Ok(rights),
            None if sent.password.starts_with(TOKEN_PREFIX) => Err(Refusal::WrongPassword),
            None => person(&node, &visitor, &sent).await?.map(|username| permissions.rights(directory, &username)),
        };
        let rights = rights.map_err(|refusal| Error::unauthorized(refusal.code(), refusal.detail()))?;
        request.extensions_mut().insert(Caller { username: rights.username.clone(), rights, sign_in: None, snapshot });
    }
    Ok(next.run(request).await)
}

pub fn basic_credentials(headers: &HeaderMap) -> Option<SignIn> {
    let (scheme, encoded) = text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
    let (username, password) = pair.split_once(':').filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
    Some(SignIn { username: username.into(), password: password.into(), code: None })
}

async fn person(node: &Node, visitor: &Visitor, sent: &SignIn) -> Result<Result<Username, Refusal>> {
    let verified = || VERIFIED.lock().unwrap_or_else(PoisonError::into_inner);
    let mut fingerprint = None;
    if let Some(user) =
        find_user(&node.db, &sent.username).await?.filter(|user| user.active && user.source == Source::Local)
    {
        let account = account::load(&node.db, &user.username).await?;
        let hash = account.password_hash.filter(|_| account.totp_secret.is_none());
        fingerprint = hash.map(|hash| secret::digest(&format!("{hash} {}", sent.password)));
        if fingerprint.is_some() && verified().get(&user.username) == fingerprint.as_ref() {
            // Or a guesser who is being refused could still tell the right password by its answer.
            Attempt::begin(&node.db, &sent.username.to_lowercase(), &visitor.address, None).await?;
            return Ok(Ok(user.username));
        }
    }
    let username = prove(node, visitor, sent).await?.map(|proved| proved.user.username);
    verified().extend(username.clone().ok().zip(fingerprint));
    Ok(username)
}
