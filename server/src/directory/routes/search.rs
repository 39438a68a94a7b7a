//! Finding people. The snapshot is scanned, which takes a few milliseconds for 50,000.

use std::collections::HashSet;

use axum::extract::State;
use baton_api::access::Function;
use baton_api::directory::{PeopleQuery, PersonCard, UserPage, UsersQuery};
use baton_engine::directory::Person;
use baton_engine::ids::{DepartmentKey, RoleKey, Username};
use sea_orm::{EntityTrait, QuerySelect};
use utoipa_axum::routes;

use crate::directory::store;
use crate::directory::tables::people;
use crate::http::{Access, Json, Query, Result, Routes};
use crate::node::Node;
use crate::sessions::Caller;
use crate::snapshot::Snapshot;

const MAX_LIMIT: usize = 200;

pub fn routes() -> Routes {
    Routes::new()
        .add(Access::SignedIn, routes!(search_people))
        .add(Access::Function(Function::People), routes!(list_users))
}

/// Find active people by name, for a picker
#[utoipa::path(get, path = "/people", tag = "directory", params(PeopleQuery),
    responses((status = 200, body = Vec<PersonCard>)))]
async fn search_people(caller: Caller, Query(query): Query<PeopleQuery>) -> Json<Vec<PersonCard>> {
    let directory = &caller.snapshot.directory;
    let card = |person: &Person| PersonCard {
        username: person.username.clone(),
        name: person.name.clone(),
        department: person.department.as_ref().and_then(|key| directory.department(key)).map(|unit| unit.name.clone()),
        inactive: person.inactive,
    };
    if let Some(usernames) = &query.usernames {
        return Json(usernames.split(',').filter_map(|name| directory.person(&name.into())).map(card).collect());
    }
    let words = folded(query.q.as_deref());
    let people =
        among(&caller.snapshot, query.role.as_ref(), query.department.as_ref()).filter(|person| !person.inactive);
    let ranked = people.filter_map(|person| Some((rank(person, &words)?, &person.name, &person.username)));
    let best = least(ranked.collect(), query.limit.unwrap_or(20));
    Json(best.into_iter().filter_map(|(_, _, username)| directory.person(username)).map(card).collect())
}

/// List the people whom I may edit
#[utoipa::path(get, path = "/users", tag = "directory", params(UsersQuery), responses((status = 200, body = UserPage)))]
async fn list_users(
    State(node): State<Node>,
    caller: Caller,
    Query(query): Query<UsersQuery>,
) -> Result<Json<UserPage>> {
    let (directory, words) = (&caller.snapshot.directory, folded(query.q.as_deref()));
    let by_mail = if words.contains('@') { with_mail_like(&node, &words).await? } else { HashSet::new() };
    let matching = among(&caller.snapshot, query.role.as_ref(), query.department.as_ref())
        .filter(|person| query.active.is_none_or(|active| active != person.inactive))
        .filter(|person| rank(person, &words).is_some() || by_mail.contains(&person.username))
        .filter(|person| caller.rights.over_department(directory, Function::People, person.department.as_ref()));
    let mut usernames: Vec<_> = matching.map(|person| &person.username).collect();
    let total = usernames.len();
    usernames.retain(|&username| query.after.as_ref().is_none_or(|after| username > after));
    let remaining = usernames.len();
    let page: Vec<_> = least(usernames, query.limit.unwrap_or(50)).into_iter().cloned().collect();
    let next = page.last().filter(|_| remaining > page.len()).cloned();
    Ok(Json(UserPage { items: store::named(&node.db, &page).await?, total, next }))
}

/// People, without service accounts.
fn among<'a>(
    snapshot: &'a Snapshot,
    role: Option<&'a RoleKey>,
    department: Option<&DepartmentKey>,
) -> impl Iterator<Item = &'a Person> {
    let directory = &snapshot.directory;
    let below = department.map(|top| {
        let keys = directory.departments().map(|unit| &unit.key);
        keys.filter(|key| directory.department_chain(key).any(|unit| unit.key == *top)).collect::<HashSet<_>>()
    });
    directory.people().filter(move |person| {
        role.is_none_or(|role| person.roles.contains(role))
            && below.as_ref().is_none_or(|below| person.departments().any(|key| below.contains(key)))
            && !snapshot.permissions.is_service(&person.username)
    })
}

fn folded(words: Option<&str>) -> String {
    words.unwrap_or_default().trim().to_lowercase()
}

/// Lower is better: the whole name, the start of one of its words, anywhere in it.
fn rank(person: &Person, words: &str) -> Option<u8> {
    if words.is_empty() {
        return Some(0);
    }
    let rank_in = |text: &str| {
        let text = text.to_lowercase();
        let starts_a_word = text.find(words).map(|at| !text[..at].ends_with(char::is_alphanumeric))?;
        Some(u8::from(text != words) + u8::from(!starts_a_word))
    };
    [person.name.as_str(), person.username.as_str()].into_iter().filter_map(rank_in).min()
}

/// The first few in order, without sorting the rest.
fn least<T: Ord>(mut all: Vec<T>, limit: usize) -> Vec<T> {
    let limit = limit.clamp(1, MAX_LIMIT);
    if all.len() > limit {
        all.select_nth_unstable(limit);
        all.truncate(limit);
    }
    all.sort_unstable();
    all
}

async fn with_mail_like(node: &Node, words: &str) -> Result<HashSet<Username>> {
    let columns = people::Entity::find().select_only().columns([people::Column::Username, people::Column::Email]);
    let rows: Vec<(String, Option<String>)> = columns.into_tuple().all(&node.db).await?;
    let like = rows.into_iter().filter(|(_, email)| folded(email.as_deref()).contains(words));
    Ok(like.map(|(username, _)| username.into()).collect())
}
