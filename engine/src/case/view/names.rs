//! People, roles and steps by name.

use std::collections::BTreeSet;

use super::answers::*;
use crate::case::model::*;
use crate::case::reading::{OpenItem, Reading};
use crate::flow::{Node, Pick};
use crate::ids::Username;

impl Context<'_> {
    pub(super) fn named(&self, username: &Username) -> Named {
        Named { username: username.clone(), name: self.directory.name(username) }
    }

    pub(super) fn step(&self, node: &Node) -> Step {
        let name = if node.name.is_empty() {
            node.title().get(self.language).into()
        } else {
            node.name.get(self.language).into()
        };
        Step { id: node.id.clone(), name }
    }

    pub(super) fn role_name(&self, pool: &Pool) -> RoleName {
        let role = self.directory.role(&pool.role).map_or(pool.role.as_str(), |role| &role.name);
        let department = pool.department.as_ref().and_then(|key| self.directory.department(key));
        RoleName {
            key: pool.role.clone(),
            name: department.map_or_else(|| role.into(), |unit| format!("{role} ({})", unit.name)),
        }
    }

    pub(super) fn asked<'p>(
        &self,
        node: &Node,
        people: impl IntoIterator<Item = &'p Username>,
        roles: impl IntoIterator<Item = &'p Pool>,
    ) -> Asked {
        let (Step { id, name }, mut seen) = (self.step(node), BTreeSet::new());
        let people =
            people.into_iter().filter(|&person| seen.insert(person)).map(|person| self.named(person)).collect();
        Asked { step: id, name, people, roles: roles.into_iter().map(|pool| self.role_name(pool)).collect() }
    }
}

impl Reading<'_> {
    pub(super) fn asked_for(self, open: OpenItem, cx: &Context) -> Asked {
        let (node, offer) = (self.node(open.visit), &open.seat.offer);
        match open.item.current() {
            Some(person) => cx.asked(node, [person], []),
            None if offer.people.is_empty() => cx.asked(node, [], &offer.roles),
            None => {
                let bars = self.bars(open.visit);
                cx.asked(node, offer.people.iter().filter(|person| bars.on_named(person).is_none()), &offer.roles)
            }
        }
    }

    pub(super) fn prompt(self, (node, pick): (&Node, &Pick), cx: &Context) -> PickPrompt {
        let chosen = self.case.picks.get(&node.id).cloned().unwrap_or_default();
        PickPrompt { step: cx.step(node), from: pick.from.clone(), many: pick.many, chosen }
    }
}
