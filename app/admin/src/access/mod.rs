//! Grants, tokens, providers and sign-ins.

mod grants;
mod ldap;
mod online;
mod providers;
mod tokens;

pub use grants::{Functions, GrantList, limits};
pub use online::{online, sign_ins};
pub use providers::providers;
pub use tokens::tokens;
