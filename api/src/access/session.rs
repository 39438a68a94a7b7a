//! Signing in.

use baton_engine::ids::{DepartmentKey, RoleKey, Username};
use baton_engine::is_default;
use baton_engine::text::Language;
use serde::{Deserialize, Serialize};

use super::Function;

/// The body of `POST /session`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct SignIn {
    pub username: String,
    pub password: String,
    /// From the authenticator app, for a person who has set one up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub code: Option<String>,
}

/// Who I am: the answer of `GET /session` and `POST /session`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Me {
    pub username: Username,
    pub name: String,
    pub department: Option<DepartmentKey>,
    pub roles: Vec<RoleKey>,
    /// Those that I hold anywhere, limited or not.
    pub functions: Vec<Function>,
    /// Whether there is a flow that I may design or publish, by a function or by the flow's own say.
    #[serde(default)]
    pub designs: bool,
    /// The browser's, if there is none.
    pub language: Option<Language>,
    /// An IANA name. The browser's, if there is none.
    pub time_zone: Option<String>,
}

impl Me {
    pub fn may(&self, function: Function) -> bool {
        self.functions.contains(&function)
    }

    pub fn may_any(&self, functions: &[Function]) -> bool {
        functions.iter().any(|&function| self.may(function))
    }
}

/// The body of `PUT /account/preferences`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Preferences {
    pub language: Option<Language>,
    pub time_zone: Option<String>,
}
