//! As much of the directory as a form needs, to be worked out in the browser.

use std::collections::BTreeSet;

use baton_engine::directory::{Company, Person};
use baton_engine::form::typed;
use baton_engine::say;
use utoipa_axum::routes;

use crate::http::edge::blocking;
use crate::http::{Access, Error, Json, Result, Routes, language};
use crate::sessions::Caller;

const MAX_NAMES: usize = 2000;

pub fn routes() -> Routes {
    Routes::new().add(Access::SignedIn, routes!(excerpt))
}

/// The departments, and the people of these names or usernames with their managers
#[utoipa::path(post, path = "/people/excerpt", tag = "directory", request_body = Vec<String>,
    responses((status = 200, body = Company)))]
async fn excerpt(caller: Caller, Json(names): Json<BTreeSet<String>>) -> Result<Json<Company>> {
    if names.len() > MAX_NAMES {
        let detail = say!(language(), "Ask for at most {MAX_NAMES} people.", "一次最多查询 {MAX_NAMES} 人。");
        return Err(Error::invalid("too-many", detail));
    }
    blocking(move || {
        let directory = &caller.snapshot.directory;
        let folded: BTreeSet<String> = names.iter().map(|name| typed::folded(typed::trim(name)).collect()).collect();
        let is_named = |person: &&Person| {
            [&person.name, person.username.as_str()]
                .iter()
                .any(|name| folded.contains(&typed::folded(name).collect::<String>()))
        };
        let named = directory.people().filter(is_named).map(|person| &person.username);
        let heads = directory.departments().filter_map(|unit| unit.head.as_ref());
        let wanted: BTreeSet<_> = named.flat_map(|name| directory.managers(name).chain([name])).chain(heads).collect();
        let people = wanted.into_iter().filter_map(|name| directory.person(name));
        Json(Company {
            people: people.map(as_colleagues_see).collect(),
            departments: directory.departments().cloned().collect(),
            ..Company::default()
        })
    })
    .await
}

fn as_colleagues_see(person: &Person) -> Person {
    Person { roles: Vec::new(), attributes: Default::default(), ..person.clone() }
}
