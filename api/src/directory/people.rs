//! People, as admins and as pickers see them.

use std::collections::BTreeMap;

use baton_engine::directory::Person;
use baton_engine::ids::{DepartmentKey, RoleKey, Username};
use baton_engine::is_default;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// All that the directory says of a person.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct User {
    pub username: Username,
    pub name: String,
    pub email: Option<String>,
    pub department: Option<DepartmentKey>,
    pub other_departments: Vec<DepartmentKey>,
    pub manager: Option<Username>,
    pub roles: Vec<RoleKey>,
    pub active: bool,
    pub attributes: BTreeMap<String, String>,
    pub source: Source,
}

/// Where an account comes from, and so how it signs in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    #[default]
    Local,
    Ldap,
    /// A program, which uses tokens.
    Service,
}

impl User {
    pub fn new(username: Username) -> Self {
        Self { username, active: true, ..Self::default() }
    }
}

impl From<User> for Person {
    fn from(user: User) -> Self {
        let User { username, name, department, other_departments, manager, roles, active, attributes, .. } = user;
        Self { username, name, department, other_departments, manager, roles, inactive: !active, attributes }
    }
}

/// The answer of `GET /users/{username}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct UserDetail {
    #[serde(flatten)]
    pub user: User,
    pub has_password: bool,
    pub has_second_factor: bool,
    pub last_sign_in: Option<Timestamp>,
}

/// The query of `GET /users`, which lists the people whom the caller may edit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct UsersQuery {
    /// Part of a name or username; or, with an `@`, of a mail address.
    #[serde(default, skip_serializing_if = "is_default")]
    pub q: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Option<RoleKey>,
    /// A department and those below it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub department: Option<DepartmentKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub active: Option<bool>,
    /// The `next` of the page before.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: Option<Username>,
    /// 50 by default, and 200 at most.
    #[serde(default, skip_serializing_if = "is_default")]
    pub limit: Option<usize>,
}

/// By username.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct UserPage {
    pub items: Vec<User>,
    /// On all pages together.
    pub total: usize,
    pub next: Option<Username>,
}

/// The query of `GET /people`, which any person who is signed in may ask.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct PeopleQuery {
    /// Part of a name or username.
    #[serde(default, skip_serializing_if = "is_default")]
    pub q: Option<String>,
    /// Exactly these people, active or not: usernames with commas between.
    #[serde(default, skip_serializing_if = "is_default")]
    pub usernames: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Option<RoleKey>,
    /// A department and those below it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub department: Option<DepartmentKey>,
    /// 20 by default, and 200 at most.
    #[serde(default, skip_serializing_if = "is_default")]
    pub limit: Option<usize>,
}

/// A person as a picker shows them. `GET /people` answers with a list of these, best match first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PersonCard {
    pub username: Username,
    pub name: String,
    /// The department's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub department: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub inactive: bool,
}
