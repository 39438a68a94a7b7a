//! What one caller may do, and over which people, flows and cases.

use std::collections::BTreeSet;

use baton_api::access::Function;
use baton_engine::directory::Directory;
use baton_engine::flow::Flow;
use baton_engine::ids::{DepartmentKey, Username};
use baton_engine::text::Text;

#[derive(Clone, Debug)]
pub struct Rights {
    pub username: Username,
    held: BTreeSet<Scope>,
    /// Whether they may do what needs no function, such as start a case. Only a token can lack this.
    pub everyday: bool,
}

/// A function, and where it holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope {
    pub function: Function,
    /// This department and those below it. Everywhere, if there is none.
    pub department: Option<DepartmentKey>,
    /// Every flow, if there is none.
    pub category: Option<String>,
}

impl Rights {
    pub(super) fn new(username: Username, held: BTreeSet<Scope>, everyday: bool) -> Self {
        Self { username, held, everyday }
    }

    /// Whether the function is held anywhere, limited or not.
    pub fn may(&self, function: Function) -> bool {
        self.scopes(function).next().is_some()
    }

    pub fn everywhere(&self, function: Function) -> bool {
        self.held.contains(&Scope { function, department: None, category: None })
    }

    /// An admin holds every function without limit.
    pub fn is_admin(&self) -> bool {
        Function::ALL.iter().all(|&function| self.everywhere(function))
    }

    pub fn scopes(&self, function: Function) -> impl Iterator<Item = &Scope> {
        self.all().filter(move |scope| scope.function == function)
    }

    pub fn all(&self) -> impl Iterator<Item = &Scope> {
        self.held.iter()
    }

    /// Whether `wanted` is held, or more.
    pub fn covers(&self, directory: &Directory, wanted: &Scope) -> bool {
        self.scopes(wanted.function).any(|scope| {
            (scope.category.is_none() || scope.category == wanted.category)
                && scope.reaches(directory, wanted.department.as_ref())
        })
    }

    /// Only a grant without limit reaches what is in no department.
    pub fn over_department(&self, directory: &Directory, function: Function, key: Option<&DepartmentKey>) -> bool {
        self.covers(directory, &Scope { function, department: key.cloned(), category: None })
    }

    pub fn over_person(&self, directory: &Directory, function: Function, username: &Username) -> bool {
        self.over_department(directory, function, department_of(directory, username))
    }

    /// A flow is in its owner's department.
    pub fn over_flow(&self, directory: &Directory, function: Function, flow: &Flow) -> bool {
        let department = flow.owner.as_ref().and_then(|owner| department_of(directory, owner));
        self.over(directory, function, &flow.category, department)
    }

    pub fn designs(&self, directory: &Directory, flow: &Flow) -> bool {
        flow.owner.as_ref() == Some(&self.username)
            || directory.is_in_any(&self.username, &flow.designers)
            || self.over_flow(directory, Function::DesignFlows, flow)
    }

    /// For a case of `flow` whose initiator is in `department`. The flow's own managers read and manage all its cases.
    pub fn over_case(
        &self,
        directory: &Directory,
        function: Function,
        flow: &Flow,
        department: Option<&DepartmentKey>,
    ) -> bool {
        let of_managers = function == Function::ReadCases || Function::MANAGE_CASES.contains(&function);
        self.over(directory, function, &flow.category, department)
            || of_managers && directory.is_in_any(&self.username, &flow.managers)
    }

    fn over(
        &self,
        directory: &Directory,
        function: Function,
        category: &Text,
        department: Option<&DepartmentKey>,
    ) -> bool {
        self.scopes(function).any(|scope| scope.takes(category) && scope.reaches(directory, department))
    }
}

impl Scope {
    /// Whether the scope takes in the flows of `category`.
    pub fn takes(&self, category: &Text) -> bool {
        self.category.as_ref().is_none_or(|wanted| match category {
            Text::Plain(name) => name == wanted,
            Text::ByLanguage(names) => names.values().any(|name| name == wanted),
        })
    }

    pub fn reaches(&self, directory: &Directory, department: Option<&DepartmentKey>) -> bool {
        self.department.as_ref().is_none_or(|top| {
            department.is_some_and(|key| directory.department_chain(key).any(|unit| unit.key == *top))
        })
    }
}

fn department_of<'a>(directory: &'a Directory, username: &Username) -> Option<&'a DepartmentKey> {
    directory.person(username)?.department.as_ref()
}
