//! Warnings about a flow in the company as it is today.

use super::expressions::sites;
use super::steps::rules;
use super::{Code, Problem};
use crate::directory::{Directory, Person};
use crate::expr::Expr;
use crate::flow::{Flow, Group, Kind, Node, Overdue, Raiser, Rule, Who};
use crate::form::Form;
use crate::ids::{RoleKey, Username};
use crate::phrase;
use crate::phrase::quoted;
use crate::reference::Reference;
use crate::text::Text;

/// Only warnings, since the company can change without a new version of the flow.
pub fn against(flow: &Flow, directory: &Directory, reference: &Reference) -> Vec<Problem> {
    let may_start =
        |person: &&Person| flow.starters.is_empty() || directory.is_in_any(&person.username, &flow.starters);
    let mut starters: Vec<_> = directory.people().filter(|person| !person.inactive).filter(may_start).collect();
    starters.sort_by_key(|person| &person.name);
    let company = Company { directory, reference, starters };

    let raisers = flow.exceptions.iter().flat_map(|exception| &exception.by);
    let raisers =
        raisers.filter_map(|by| if let Raiser::Role(role) = by { Some(Group::Role(role.clone())) } else { None });
    let groups = [&flow.starters, &flow.designers, &flow.managers].into_iter().flatten().cloned();
    let groups = groups.chain(raisers).chain(flow.owner.clone().map(Group::User));
    let mut problems: Vec<_> = groups.filter_map(|group| company.group(&group)).collect();
    if company.starters.is_empty() && !flow.starters.is_empty() {
        problems.push(Problem::warning(Code::Nobody, phrase!("Nobody can start this flow.", "没有人可以发起此流程。")));
    }
    for node in &flow.nodes {
        let found = rules(node)
            .flat_map(|rule| company.rule(rule))
            .chain(named_people(node).filter_map(|name| company.user(name)));
        problems.extend(found.map(|problem| problem.at(node)));
    }
    for site in sites(flow) {
        let found = Expr::new(site.source, &flow.form).map(|expr| company.expression(&expr)).unwrap_or_default();
        problems.extend(found.into_iter().map(|problem| site.node.into_iter().fold(problem, Problem::at)));
    }
    let (form, _) = Form::lenient(&flow.form);
    for (field, expr) in form.expressions() {
        problems.extend(company.expression(expr).into_iter().map(|problem| problem.about(&field.key)));
    }
    for (field, table, _) in form.tables().filter(|(.., column)| column.is_none()) {
        problems.extend(company.table(table, None).map(|problem| problem.about(&field.key)));
    }
    problems.dedup();
    problems
}

fn named_people(node: &Node) -> impl Iterator<Item = &Username> {
    let start = if let Kind::Start(start) = &node.kind { Some(start) } else { None };
    let by_message = start.and_then(|start| Some(&start.message.as_ref()?.initiator));
    let by_schedule = start.and_then(|start| Some(&start.schedule.as_ref()?.initiator));
    let overdue = node
        .deadline
        .as_ref()
        .and_then(|deadline| if let Overdue::Reassign(name) = &deadline.then { Some(name) } else { None });
    [by_message, by_schedule, overdue].into_iter().flatten()
}

struct Company<'a> {
    directory: &'a Directory,
    reference: &'a Reference,
    starters: Vec<&'a Person>,
}

impl Company<'_> {
    fn rule(&self, rule: &Rule) -> Vec<Problem> {
        let directory = self.directory;
        let manager = |level: u8| {
            let lacking = if level <= 1 {
                phrase!("no manager", "没有直属上级")
            } else {
                phrase!("no manager {level} levels up", "没有第 {level} 级上级")
            };
            self.lacking(&lacking, |person| {
                directory.managers(&person.username).nth(usize::from(level.max(1)) - 1).is_none()
            })
        };
        let head = |levels: std::ops::Range<usize>| {
            self.lacking(&phrase!("no such department head", "没有对应的部门负责人"), |person| {
                let chain = person.department.iter().flat_map(|key| directory.department_chain(key));
                !chain.take(levels.end).skip(levels.start).any(|unit| unit.head.is_some())
            })
        };
        let problem = match &rule.who {
            Who::User(name) => self.user(name),
            Who::Role(role) => self.group(&Group::Role(role.clone())).or_else(|| self.empty_role(role, rule.below)),
            Who::Manager(level) => manager(*level),
            Who::Managers(_) => manager(1),
            Who::Head(level) => head(usize::from(*level).saturating_sub(1)..usize::from(*level)),
            Who::Heads(level) => head(0..usize::from(*level)),
            Who::Department(key) => match directory.department(key) {
                Some(unit) if unit.head.is_none() => {
                    let name = &unit.name;
                    Some(Problem::warning(Code::Nobody, phrase!("{name} has no head.", "{name}没有负责人。")))
                }
                _ => self.group(&Group::Department(key.clone())),
            },
            Who::Picked(pick) => return pick.from.iter().filter_map(|group| self.group(group)).collect(),
            Who::Initiator(_) | Who::Field(_) | Who::Handler(_) | Who::Expression(_) => None,
        };
        problem.into_iter().collect()
    }

    fn lacking(&self, what: &Text, lacks: impl Fn(&Person) -> bool) -> Option<Problem> {
        let people: Vec<_> = self.starters.iter().filter(|person| lacks(person)).collect();
        let names = quoted(people.iter().map(|person| person.name.as_str().into()));
        let message = match people.len() {
            0 => return None,
            1 => phrase!(
                "{names} can start this and has {what}.",
                "{names}可以发起此流程，但{what}。",
                names = names,
                what = what
            ),
            count => phrase!(
                "{count} people who can start this have {what}: {names}.",
                "可发起此流程的人中有 {count} 人{what}：{names}。",
                names = names,
                what = what
            ),
        };
        Some(Problem::warning(Code::Nobody, message))
    }

    fn empty_role(&self, role: &RoleKey, below: bool) -> Option<Problem> {
        let lower = if below { self.directory.roles_below(role) } else { Vec::new() };
        let name = &self.directory.role(role)?.name;
        let is_empty = lower.iter().chain([role]).all(|role| self.directory.members(role).is_empty());
        is_empty.then(|| {
            Problem::warning(Code::Nobody, phrase!("Nobody holds the role {name}.", "没有人担任角色“{name}”。"))
        })
    }

    fn user(&self, username: &Username) -> Option<Problem> {
        match self.directory.person(username) {
            None => Some(Problem::warning(
                Code::Unknown,
                phrase!("There is no user `{username}`.", "用户 `{username}` 不存在。"),
            )),
            Some(Person { inactive: true, name, .. }) => {
                Some(Problem::warning(Code::Nobody, phrase!("{name} is no longer active.", "{name}已停用。")))
            }
            Some(_) => None,
        }
    }

    fn group(&self, group: &Group) -> Option<Problem> {
        let message = match group {
            Group::User(username) => return self.user(username),
            Group::Role(key) if self.directory.role(key).is_none() => {
                phrase!("There is no role `{key}`.", "角色 `{key}` 不存在。")
            }
            Group::Department(key) if self.directory.department(key).is_none() => {
                phrase!("There is no department `{key}`.", "部门 `{key}` 不存在。")
            }
            Group::Role(_) | Group::Department(_) => return None,
        };
        Some(Problem::warning(Code::Unknown, message))
    }

    fn expression(&self, expr: &Expr) -> Vec<Problem> {
        let tables = expr.uses().lookups.iter().filter_map(|(table, column)| self.table(table, Some(column)));
        let attributes = expr.uses().attributes.iter();
        let unset =
            attributes.filter(|name| !self.directory.people().any(|person| person.attributes.contains_key(*name)));
        let unset =
            unset.map(|name| phrase!("Nobody has an attribute called `{name}`.", "没有人设置了属性 `{name}`。"));
        tables.chain(unset.map(|message| Problem::warning(Code::Unknown, message))).collect()
    }

    fn table(&self, key: &str, column: Option<&str>) -> Option<Problem> {
        let message = match self.reference.tables.get(key) {
            None => phrase!("There is no lookup table “{key}”.", "对照表“{key}”不存在。"),
            Some(table) => {
                let column = column.filter(|column| table.column(column).is_none())?;
                phrase!("The lookup table “{key}” has no column “{column}”.", "对照表“{key}”没有“{column}”列。")
            }
        };
        Some(Problem::warning(Code::Unknown, message))
    }
}
