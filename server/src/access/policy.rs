//! What admins have decided: the function tree, and the grants of each role.

use std::collections::BTreeMap;
use std::iter::{once, successors};

use baton_api::access::{Function, FunctionNode, Grant, Permission, Within};
use baton_engine::directory::{Directory, Person};
use baton_engine::ids::RoleKey;
use sea_orm::{ConnectionTrait, EntityTrait};

use super::Scope;
use super::tables::{functions, role_grants};
use crate::http::Result;

#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    pub functions: BTreeMap<String, FunctionNode>,
    pub grants: BTreeMap<RoleKey, Vec<Grant>>,
}

/// One function that a grant gives, with the grant's limits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Allowance {
    pub function: Function,
    pub within: Option<Within>,
    pub category: Option<String>,
}

impl Allowance {
    /// The most that it can come to, whoever holds it.
    pub fn widest(&self) -> Scope {
        let department = match &self.within {
            Some(Within::Department(key)) => Some(key.clone()),
            Some(Within::Own) | None => None,
        };
        Scope { function: self.function, department, category: self.category.clone() }
    }
}

impl Default for Policy {
    fn default() -> Self {
        let functions = FunctionNode::defaults().into_iter().map(|node| (node.key.clone(), node)).collect();
        Self { functions, grants: BTreeMap::new() }
    }
}

impl Policy {
    pub async fn load(db: &impl ConnectionTrait) -> Result<Self> {
        let mut policy = Self::default();
        for row in functions::Entity::find().all(db).await? {
            let node = FunctionNode { key: row.key, name: serde_json::from_str(&row.name)?, parent: row.parent };
            policy.functions.insert(node.key.clone(), node);
        }
        for row in role_grants::Entity::find().all(db).await? {
            policy.grants.insert(row.role.into(), serde_json::from_str(&row.grants)?);
        }
        Ok(policy)
    }

    /// The functions under a grant's node that can take its limits.
    pub fn allowances(&self, grant: &Grant) -> impl Iterator<Item = Allowance> {
        let given = |function: &&Function| {
            function.takes(grant) && self.upward(function.key()).any(|key| key == grant.function)
        };
        Function::ALL.iter().filter(given).map(|&function| Allowance {
            function,
            within: grant.within.clone(),
            category: grant.category.clone(),
        })
    }

    /// Every way in which `person` holds a function.
    pub fn explain(&self, directory: &Directory, person: &Person) -> Vec<Permission> {
        let mut found = Vec::new();
        for (role, grants) in &self.grants {
            let upward: Vec<_> = once(role).chain(directory.roles_above(role)).collect();
            let Some(own) = upward.iter().position(|key| person.roles.contains(key)) else { continue };
            let roles: Vec<_> = upward[..=own].iter().rev().map(|&key| key.clone()).collect();
            for grant in grants {
                found.extend(self.allowances(grant).map(|Allowance { function, .. }| {
                    let below = self.upward(function.key()).take_while(|&key| key != grant.function);
                    let mut nodes: Vec<_> = below.chain([grant.function.as_str()]).map(String::from).collect();
                    nodes.reverse();
                    Permission { function, roles: roles.clone(), nodes, grant: grant.clone() }
                }));
            }
        }
        found.sort_by_key(|permission| permission.function);
        found
    }

    /// A node of the function tree, then those over it.
    fn upward<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        successors(Some(key), |key| self.functions.get(*key)?.parent.as_deref()).take(self.functions.len())
    }
}
