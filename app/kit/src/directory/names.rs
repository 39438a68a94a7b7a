//! A cache of names. Reading one in a view asks for it, and the view follows when it arrives.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::Duration;

use baton_api::Problem;
use baton_api::directory::PersonCard;
use baton_engine::flow::Group;
use baton_engine::ids::{DepartmentKey, RoleKey, Username};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;

use crate::http;

/// How many people one request asks about.
const BATCH: usize = 100;
const ON_ITS_WAY: &str = "…";

thread_local! {
    /// `None` for a person who has been asked about.
    static PEOPLE: RefCell<BTreeMap<Username, Option<String>>> = const { RefCell::new(BTreeMap::new()) };
    static WANTED: RefCell<Vec<Username>> = const { RefCell::new(Vec::new()) };
    static UNITS: [RefCell<Option<Vec<Unit>>>; 2] = const { [RefCell::new(None), RefCell::new(None)] };
    static UNITS_ASKED: [Cell<bool>; 2] = const { [Cell::new(false), Cell::new(false)] };
    static ARRIVED: ArcTrigger = ArcTrigger::new();
}

pub fn person_name(username: &Username) -> String {
    ARRIVED.with(Track::track);
    let known = PEOPLE.with_borrow(|people| people.get(username).cloned());
    if known.is_none() {
        PEOPLE.with_borrow_mut(|people| people.insert(username.clone(), None));
        if WANTED.with_borrow(Vec::is_empty) {
            set_timeout(fetch_wanted, Duration::ZERO);
        }
        WANTED.with_borrow_mut(|wanted| wanted.push(username.clone()));
    }
    known.flatten().unwrap_or_else(|| ON_ITS_WAY.into())
}

pub fn role_name(key: &RoleKey) -> String {
    Tree::Roles.name(key.as_str())
}

pub fn department_name(key: &DepartmentKey) -> String {
    Tree::Departments.name(key.as_str())
}

pub fn group_name(group: &Group) -> String {
    match group {
        Group::User(username) => person_name(username),
        Group::Role(key) => role_name(key),
        Group::Department(key) => department_name(key),
    }
}

/// To be called after a change to the directory.
pub fn forget_names() {
    PEOPLE.take();
    UNITS.with(|trees| trees.iter().for_each(|tree| _ = tree.take()));
    UNITS_ASKED.with(|trees| trees.iter().for_each(|asked| asked.set(false)));
    ARRIVED.with(Notify::notify);
}

pub(super) fn learn(cards: &[PersonCard]) {
    let names = cards.iter().map(|card| (card.username.clone(), Some(card.name.clone())));
    PEOPLE.with_borrow_mut(|people| people.extend(names));
    ARRIVED.with(Notify::notify);
}

fn fetch_wanted() {
    for batch in WANTED.take().chunks(BATCH).map(<[_]>::to_vec) {
        let usernames = batch.iter().map(Username::as_str).collect::<Vec<_>>().join(",");
        let query = http::query(&[("usernames", &usernames), ("limit", &BATCH.to_string())]);
        spawn_local(async move {
            let answer = http::get::<Vec<PersonCard>>(&format!("/people{query}")).await;
            PEOPLE.with_borrow_mut(|people| {
                for username in batch {
                    // After a failure the next reader asks again. Whom the directory lacks has only a username.
                    match answer {
                        Ok(_) => people.insert(username.clone(), Some(username.to_string())),
                        Err(_) => people.remove(&username),
                    };
                }
            });
            answer.iter().for_each(|cards| learn(cards));
        });
    }
}

#[derive(Clone, Copy)]
pub(super) enum Tree {
    Roles,
    Departments,
}

/// A role or a department.
#[derive(Clone, Deserialize)]
pub(super) struct Unit {
    pub key: String,
    pub name: String,
    pub parent: Option<String>,
}

impl Tree {
    pub async fn units(self) -> Result<Vec<Unit>, Problem> {
        if let Some(units) = UNITS.with(|trees| trees[self as usize].borrow().clone()) {
            return Ok(units);
        }
        let path = match self {
            Self::Roles => "/roles",
            Self::Departments => "/departments",
        };
        let units: Vec<Unit> = http::get(path).await?;
        UNITS.with(|trees| trees[self as usize].replace(Some(units.clone())));
        ARRIVED.with(Notify::notify);
        Ok(units)
    }

    pub fn name(self, key: &str) -> String {
        ARRIVED.with(Track::track);
        if !UNITS_ASKED.with(|trees| trees[self as usize].replace(true)) {
            spawn_local(async move {
                let fetched = self.units().await.is_ok();
                UNITS_ASKED.with(|trees| trees[self as usize].set(fetched));
            });
        }
        UNITS.with(|trees| match &*trees[self as usize].borrow() {
            Some(units) => units.iter().find(|unit| unit.key == key).map_or(key, |unit| &unit.name).to_owned(),
            None => ON_ITS_WAY.into(),
        })
    }
}
