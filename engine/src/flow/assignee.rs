//! The rules that say who is asked.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::ids::{DepartmentKey, FieldKey, NodeId, RoleKey, Username};
use crate::is_default;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Rule {
    #[serde(flatten)]
    pub who: Who,
    /// With `role`: the roles under it too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub below: bool,
    /// With `role`: only its members in the initiator's department.
    #[serde(default, skip_serializing_if = "is_default")]
    pub own_department: bool,
    /// With `role`: only the member with the fewest open items.
    #[serde(default, skip_serializing_if = "is_default")]
    pub least_loaded: bool,
    /// In a vote, what each of these people counts for. One, if not given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Who {
    User(Username),
    Role(RoleKey),
    /// The initiator's n-th manager.
    Manager(u8),
    /// The initiator's managers, from the first up to the n-th.
    Managers(u8),
    /// The head of the initiator's department (1), of the one above it (2), and so on.
    Head(u8),
    /// The heads from the initiator's department up to the n-th.
    Heads(u8),
    /// The head of this department.
    Department(DepartmentKey),
    Initiator(bool),
    /// The person in a `user` field, or the head of the department in a `department` field.
    Field(FieldKey),
    /// Whoever handled an earlier step.
    Handler(NodeId),
    Picked(Pick),
    /// The person or people that an expression gives, such as a look-up in a table.
    Expression(String),
}

/// People who are chosen while the case runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Pick {
    pub by: Picker,
    /// The allowed range. Anyone, if there is none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Vec<super::Group>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub many: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Picker {
    Initiator,
    /// Whoever finishes the step before.
    Previous,
}

impl From<Who> for Rule {
    fn from(who: Who) -> Self {
        Self { who, below: false, own_department: false, least_loaded: false, weight: None }
    }
}

// Derived, a flattened enum would not name the key that it does not know.
impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        fn take<T: DeserializeOwned + Default, E: Error>(keys: &mut Map<String, Value>, key: &str) -> Result<T, E> {
            let value = keys.remove(key).map(serde_json::from_value).transpose();
            Ok(value.map_err(|error| E::custom(format_args!("`{key}`: {error}")))?.unwrap_or_default())
        }
        let mut keys = Map::deserialize(deserializer)?;
        let (below, own_department) = (take(&mut keys, "below")?, take(&mut keys, "own_department")?);
        let (least_loaded, weight) = (take(&mut keys, "least_loaded")?, take(&mut keys, "weight")?);
        if keys.len() != 1 {
            let found: Vec<_> = keys.keys().collect();
            return Err(Error::custom(format_args!("an assignee rule says who in one way, but this has {found:?}")));
        }
        let who = Who::deserialize(Value::Object(keys)).map_err(Error::custom)?;
        Ok(Self { who, below, own_department, least_loaded, weight })
    }
}
