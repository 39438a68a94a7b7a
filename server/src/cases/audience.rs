//! Whom a worklist row is for, as the text that the database keeps.

use std::collections::BTreeSet;

use baton_engine::case::{self, Audience, Pool};
use baton_engine::directory::{Directory, Person};
use baton_engine::ids::{DepartmentKey, RoleKey, Username};

/// No name or key can hold it.
const BREAK: char = '\n';

pub fn of(audience: &Audience) -> String {
    match audience {
        Audience::Person(username) => person(username),
        Audience::Pool(Pool { role, department }) => pool(role, department.as_ref()),
    }
}

pub fn parse(text: &str) -> Audience {
    let Some(pool) = text.strip_prefix('#') else { return Audience::Person(text.get(1..).unwrap_or_default().into()) };
    let (role, department) = pool.split_once(BREAK).map_or((pool, None), |(role, unit)| (role, Some(unit.into())));
    Audience::Pool(Pool { role: role.into(), department })
}

pub fn person(username: &Username) -> String {
    ["@", username.as_str()].concat()
}

fn pool(role: &RoleKey, department: Option<&DepartmentKey>) -> String {
    department.map_or_else(|| ["#", role.as_str()].concat(), |department| format!("#{role}{BREAK}{department}"))
}

/// The person, and each pool that they are in.
pub fn all_of(directory: &Directory, username: &Username) -> impl Iterator<Item = String> + use<> {
    case::pending_audiences(directory, username).into_iter().map(|audience| of(&audience))
}

/// Each pool of the roles below the person's own.
pub fn team_of(directory: &Directory, lead: &Username) -> BTreeSet<String> {
    let mut pools = BTreeSet::new();
    for role in case::team_roles(directory, lead) {
        let members = directory.members(&role).iter().filter_map(|member| directory.person(member));
        let departments: BTreeSet<_> = members.flat_map(Person::departments).map(Some).collect();
        pools.extend([None].into_iter().chain(departments).map(|department| pool(&role, department)));
    }
    pools
}

/// The active people that an audience stands for.
pub fn members<'a>(directory: &'a Directory, audience: &'a str) -> impl Iterator<Item = &'a Username> {
    let named = audience.strip_prefix('@').and_then(|name| directory.person(&name.into()));
    let pooled = audience.strip_prefix('#').into_iter().flat_map(move |pool| {
        let (role, department) = pool.split_once(BREAK).map_or((pool, None), |(role, unit)| (role, Some(unit)));
        let members = directory.members(&role.into()).iter().filter_map(|member| directory.person(member));
        members.filter(move |member| department.is_none_or(|key| member.departments().any(|own| own.as_str() == key)))
    });
    named.into_iter().filter(|person| !person.inactive).chain(pooled).map(|person| &person.username)
}

/// Those whose Team list has an audience's rows.
pub fn leads<'a>(directory: &'a Directory, audience: &str) -> Vec<&'a Username> {
    let Audience::Pool(Pool { role, .. }) = parse(audience) else { return Vec::new() };
    directory.roles_above(&role).flat_map(|above| directory.members(above)).collect()
}

/// People as one text, in which that of any one of them can be searched for.
pub fn roll<'a>(people: impl IntoIterator<Item = &'a Username>) -> String {
    people.into_iter().flat_map(|name| [BREAK].into_iter().chain(name.as_str().chars())).chain([BREAK]).collect()
}
