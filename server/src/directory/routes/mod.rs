//! The directory's part of the API.

mod excerpt;
mod grants;
mod search;
mod tokens;
mod trees;
mod users;

use axum::http::StatusCode;
use baton_engine::say;
use serde::Deserialize;
use utoipa::IntoParams;

pub use users::{keeps_password, within_reach};

use crate::http::{Error, Result, Routes, language};

pub fn routes() -> Routes {
    users::routes()
        .merge(search::routes())
        .merge(trees::routes())
        .merge(grants::routes())
        .merge(tokens::routes())
        .merge(excerpt::routes())
}

pub fn not_found(key: impl std::fmt::Display) -> Error {
    Error::not_found("not-found", say!(language(), "There is no “{key}” here.", "找不到“{key}”。"))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Put {
    /// Refuses to change what is already there.
    #[serde(default)]
    new: bool,
}

impl Put {
    pub fn status(&self, key: impl std::fmt::Display, exists: bool) -> Result<StatusCode> {
        match (exists, self.new) {
            (true, true) => {
                Err(Error::conflict("key-taken", say!(language(), "“{key}” is already taken.", "“{key}”已被占用。")))
            }
            (true, false) => Ok(StatusCode::OK),
            (false, _) => Ok(StatusCode::CREATED),
        }
    }
}

/// What a `PUT` leaves out stays as it is.
fn update<T>(field: &mut T, sent: Option<T>) {
    if let Some(value) = sent {
        *field = value;
    }
}
