//! A caller who is taken to be signed in until the request's first query shows otherwise.
//!
//! The busiest routes save a round trip in this way. A presumed caller is given nothing and changes
//! nothing: a read confirms them first, and a commit stands only while their epochs hold.

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;

use super::Caller;
use crate::http::{Error, Result};
use crate::node::Node;
use crate::store::Epochs;

#[derive(Clone)]
pub struct Presumed {
    caller: Caller,
    epochs: Epochs,
    headers: HeaderMap,
}

impl Presumed {
    pub async fn new(node: &Node, headers: &HeaderMap) -> Result<Self> {
        let mut epochs = node.store.latest_epochs();
        let caller = match everyday(node, headers, epochs).await {
            Err(error) if error.is_refusal() => {
                epochs = node.store.epochs().await?;
                Box::pin(everyday(node, headers, epochs)).await?
            }
            presumed => presumed?,
        };
        Ok(Self { caller, epochs, headers: headers.clone() })
    }

    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// Who the caller is if these are still the epochs.
    pub fn guess(&self) -> (&Caller, Epochs) {
        (&self.caller, self.epochs)
    }

    /// Who the caller is, given the epochs that a query of this request has read.
    pub async fn confirm(&mut self, node: &Node, epochs: Epochs) -> Result<&Caller> {
        if epochs != self.epochs {
            (self.caller, self.epochs) = (Box::pin(everyday(node, &self.headers, epochs)).await?, epochs);
        }
        Ok(&self.caller)
    }
}

async fn everyday(node: &Node, headers: &HeaderMap, epochs: Epochs) -> Result<Caller> {
    let caller = Caller::identify_at(node, headers, epochs).await?;
    caller.require_everyday()?;
    Ok(caller)
}

impl FromRequestParts<Node> for Presumed {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &Node) -> Result<Self> {
        parts.extensions.remove().ok_or_else(|| Error::internal(anyhow::anyhow!("the route needs Access::Presumed")))
    }
}
