use baton_api::Problem;
use baton_api::directory::PersonCard;
use baton_engine::flow::Group;
use baton_engine::ids::{DepartmentKey, RoleKey, Username};
use leptos::prelude::*;

use super::names::{Tree, Unit, learn};
use super::{Avatar, group_name};
use crate::http::{self, Reply};
use crate::widgets::{Bind, Candidate, Candidates, Icon, Picker};
use crate::{icons, t};

const MOST_OFFERED: usize = 50;

macro_rules! pickers {
    ($($name:ident: $holder:ident<$key:ty>, many: $many:literal, $kinds:expr, $into_group:expr, $pattern:pat => $found:expr;)*) => {$(
        #[component]
        pub fn $name(
            #[prop(into)] value: Bind<$holder<$key>>,
            #[prop(optional, into)] label: Option<String>,
            #[prop(optional, into)] placeholder: Option<String>,
            #[prop(optional, into)] disabled: Signal<bool>,
            /// Offers only the people in these groups, if there are any.
            #[prop(optional)] within: Vec<Group>,
        ) -> AnyView {
            let value = value.map(
                |chosen| chosen.into_iter().map($into_group).map(|group| key_of(&group)).collect(),
                |keys: Vec<String>| {
                    let chosen = keys.iter().filter_map(|key| match Some(group_of(key)) {
                        $pattern => Some($found),
                        _ => None,
                    });
                    Holder::of(chosen.collect())
                },
            );
            view! { <Picker value among=candidates($kinds, within) many=$many label placeholder disabled /> }.into_any()
        }
    )*};
}

pickers! {
    PersonPicker: Option<Username>, many: false, &[Kind::Person], Group::User, Some(Group::User(it)) => it;
    PeoplePicker: Vec<Username>, many: true, &[Kind::Person], Group::User, Some(Group::User(it)) => it;
    RolePicker: Option<RoleKey>, many: false, &[Kind::Role], Group::Role, Some(Group::Role(it)) => it;
    RolesPicker: Vec<RoleKey>, many: true, &[Kind::Role], Group::Role, Some(Group::Role(it)) => it;
    DepartmentPicker: Option<DepartmentKey>, many: false, &[Kind::Department], Group::Department, Some(Group::Department(it)) => it;
    DepartmentsPicker: Vec<DepartmentKey>, many: true, &[Kind::Department], Group::Department, Some(Group::Department(it)) => it;
    GroupsPicker: Vec<Group>, many: true, &[Kind::Role, Kind::Department, Kind::Person], |group| group, Some(it) => it;
}

/// Holds one choice, or several.
trait Holder<T> {
    fn of(chosen: Vec<T>) -> Self;
}

impl<T> Holder<T> for Vec<T> {
    fn of(chosen: Vec<T>) -> Self {
        chosen
    }
}

impl<T> Holder<T> for Option<T> {
    fn of(mut chosen: Vec<T>) -> Self {
        chosen.pop()
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Person,
    Role,
    Department,
}

fn key_of(group: &Group) -> String {
    match group {
        Group::User(username) => format!("user:{username}"),
        Group::Role(key) => format!("role:{key}"),
        Group::Department(key) => format!("department:{key}"),
    }
}

fn group_of(key: &str) -> Group {
    match key.split_once(':').unwrap_or_default() {
        ("role", key) => Group::Role(key.into()),
        ("department", key) => Group::Department(key.into()),
        (_, username) => Group::User(username.into()),
    }
}

fn candidates(kinds: &'static [Kind], within: Vec<Group>) -> Candidates {
    let search = move |text: String| -> Reply<Vec<Candidate>> {
        let within = within.clone();
        Box::pin(async move {
            let mut found = Vec::new();
            for kind in kinds {
                found.extend(match kind {
                    Kind::Person => people(&text, &within).await?,
                    Kind::Role => units(Tree::Roles, &text).await?,
                    Kind::Department => units(Tree::Departments, &text).await?,
                });
            }
            Ok(found)
        })
    };
    let mark = |key: String| match group_of(&key) {
        Group::User(user) => view! { <Avatar user /> }.into_any(),
        Group::Role(_) => view! { <Icon icon=icons::LuUsers /> }.into_any(),
        Group::Department(_) => view! { <Icon icon=icons::LuBuilding /> }.into_any(),
    };
    let name = |key: String| group_name(&group_of(&key));
    Candidates { search: Callback::new(search), name: Callback::new(name), mark: Callback::new(mark) }
}

async fn people(text: &str, within: &[Group]) -> Result<Vec<Candidate>, Problem> {
    let mut limits: Vec<_> = (within.iter())
        .map(|group| match group {
            Group::User(username) => ("usernames", username.as_str()),
            Group::Role(key) => ("role", key.as_str()),
            Group::Department(key) => ("department", key.as_str()),
        })
        .collect();
    if limits.is_empty() {
        limits.push(("role", ""));
    }
    let mut cards: Vec<PersonCard> = Vec::new();
    for limit in limits {
        for card in http::get::<Vec<PersonCard>>(&format!("/people{}", http::query(&[("q", text), limit]))).await? {
            if !card.inactive && !cards.contains(&card) {
                cards.push(card);
            }
        }
    }
    learn(&cards);
    let candidate = |PersonCard { username, name, department, .. }| Candidate {
        detail: department.unwrap_or_default(),
        key: key_of(&Group::User(username)),
        name,
    };
    Ok(cards.into_iter().map(candidate).collect())
}

async fn units(tree: Tree, text: &str) -> Result<Vec<Candidate>, Problem> {
    let (units, text) = (tree.units().await?, text.to_lowercase());
    let matching = units.iter().filter(|unit| unit.name.to_lowercase().contains(&text) || unit.key.contains(&text));
    let candidate = |unit: &Unit| {
        let (group, detail) = match tree {
            Tree::Roles => (Group::Role(unit.key.as_str().into()), t!("Role", "角色")),
            Tree::Departments => {
                let parent = units.iter().find(|parent| Some(&parent.key) == unit.parent.as_ref());
                let detail = parent.map_or_else(|| t!("Department", "部门"), |parent| parent.name.clone());
                (Group::Department(unit.key.as_str().into()), detail)
            }
        };
        Candidate { key: key_of(&group), name: unit.name.clone(), detail }
    };
    Ok(matching.take(MOST_OFFERED).map(candidate).collect())
}
