//! Who has a part in a flow, as far as its rules tell without a case.

use std::collections::BTreeSet;

use baton_engine::case;
use baton_engine::directory::{Directory, Person};
use baton_engine::flow::{Flow, Group, Kind, Node, Rule, Who};
use baton_engine::ids::{DepartmentKey, NodeId, RoleKey, Username};

/// A person, and those whose requests can reach them. Each comes with the number of levels between them.
pub struct Reader<'a> {
    directory: &'a Directory,
    username: &'a Username,
    managed: Vec<(&'a Username, usize)>,
    headed: Vec<(&'a Username, usize)>,
}

impl<'a> Reader<'a> {
    pub fn new(directory: &'a Directory, username: &'a Username) -> Self {
        let (mut managed, mut headed) = (Vec::new(), Vec::new());
        for person in directory.people().filter(|person| person.username != *username) {
            let managers = directory.managers(&person.username).zip(1..);
            managed.extend(managers.filter(|(it, _)| *it == username).map(|(_, level)| (&person.username, level)));
            let units = person.department.iter().flat_map(|key| directory.department_chain(key)).zip(1..);
            let own = units.filter(|(unit, _)| unit.head.as_ref() == Some(username));
            headed.extend(own.map(|(_, level)| (&person.username, level)));
        }
        Self { directory, username, managed, headed }
    }

    pub fn steps_in(&self, flow: &Flow) -> Vec<NodeId> {
        let named = |node: &Node| rules(node).iter().any(|rule| self.is_named(rule, flow));
        let again = |rule: &Rule| matches!(&rule.who, Who::Handler(step) if flow.node(step).is_some_and(named));
        let own = flow.nodes.iter().filter(|node| named(node) || rules(node).iter().any(again));
        own.map(|node| node.id.clone()).collect()
    }

    fn is_named(&self, rule: &Rule, flow: &Flow) -> bool {
        let reached = |from: &[(&Username, usize)], nearest: u8, furthest: u8| {
            let levels = usize::from(nearest)..=usize::from(furthest);
            from.iter().any(|(person, level)| levels.contains(level) && case::may_start(flow, person, self.directory))
        };
        match rule.who {
            Who::Manager(level) => reached(&self.managed, level, level),
            Who::Managers(levels) => reached(&self.managed, 1, levels),
            Who::Head(level) => reached(&self.headed, level, level),
            Who::Heads(levels) => reached(&self.headed, 1, levels),
            _ => fixed_people(rule, self.directory).contains(&self.username),
        }
    }
}

pub fn departments_in(flow: &Flow, directory: &Directory) -> Vec<DepartmentKey> {
    let mut people: Vec<_> = flow.owner.iter().collect();
    let mut departments = BTreeSet::new();
    people.extend(flow.nodes.iter().flat_map(rules).flat_map(|rule| fixed_people(rule, directory)));
    for group in &flow.starters {
        match group {
            Group::User(username) => people.push(username),
            Group::Role(role) => people.extend(directory.members(role)),
            Group::Department(key) => departments.extend([key]),
        }
    }
    departments.extend(people.into_iter().filter_map(|name| directory.person(name)).flat_map(Person::departments));
    let with_those_above = departments.into_iter().flat_map(|key| directory.department_chain(key));
    with_those_above.map(|unit| unit.key.clone()).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The people whom a rule can ask whoever started the case and whatever its form says.
fn fixed_people<'a>(rule: &'a Rule, directory: &'a Directory) -> Vec<&'a Username> {
    match &rule.who {
        Who::User(username) => vec![username],
        Who::Department(key) => directory.department(key).into_iter().flat_map(|unit| &unit.head).collect(),
        Who::Role(role) => {
            let below: Vec<RoleKey> = if rule.below { directory.roles_below(role) } else { Vec::new() };
            below.iter().chain([role]).flat_map(|role| directory.members(role)).collect()
        }
        _ => Vec::new(),
    }
}

fn rules(node: &Node) -> &[Rule] {
    match &node.kind {
        Kind::Task(task) => &task.assignees,
        Kind::Notice(notice) => &notice.assignees,
        _ => &[],
    }
}
