//! Changes to the directory. In a `PUT`, what is left out stays as it is, and `null` clears.

use std::collections::BTreeMap;

use baton_engine::ids::{DepartmentKey, RoleKey, Username};
use baton_engine::is_default;
use serde::{Deserialize, Deserializer, Serialize};

/// The body of `PUT /users/{username}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct PutUser {
    pub name: String,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "is_default")]
    pub email: Option<Option<String>>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "is_default")]
    pub department: Option<Option<DepartmentKey>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_departments: Option<Vec<DepartmentKey>>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "is_default")]
    pub manager: Option<Option<Username>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub roles: Option<Vec<RoleKey>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub active: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: Option<BTreeMap<String, String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub password: Option<String>,
}

/// The body of `PUT /roles/{key}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct PutRole {
    pub name: String,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "is_default")]
    pub parent: Option<Option<RoleKey>>,
}

/// The body of `PUT /departments/{key}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct PutDepartment {
    pub name: String,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "is_default")]
    pub parent: Option<Option<DepartmentKey>>,
    #[serde(default, deserialize_with = "nullable", skip_serializing_if = "is_default")]
    pub head: Option<Option<Username>>,
}

/// The body of `POST /assignments`: one change for many people, made for all or for none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    pub usernames: Vec<Username>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub add_roles: Vec<RoleKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remove_roles: Vec<RoleKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub department: Option<DepartmentKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub manager: Option<Username>,
}

/// Tells `null` from a key that is left out.
fn nullable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
