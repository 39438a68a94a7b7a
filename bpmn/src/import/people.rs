//! Who does a task: engines' attributes, BPMN's performers, or else its lane.

use std::collections::HashMap;

use baton_engine::expr::{Operator, Syntax, Term};
use baton_engine::flow::{Mode, NodeIx, Pass, Pick, Picker, Task, Threshold, Who};
use baton_engine::form::FieldKind;
use baton_engine::phrase;

use super::draft::{Draft, excerpt};
use super::juel;
use crate::xml::{Element, local};

/// By element id. An inner lane comes later, and so wins.
pub fn lanes(process: Element) -> HashMap<String, String> {
    let named = process.descendants().filter(|part| part.tag() == "lane" && !part.name().is_empty());
    named.flat_map(|lane| lane.all("flowNodeRef").map(move |member| (member.text(), lane.name()))).collect()
}

impl<'a> Draft<'a> {
    pub fn read_people(&mut self, element: Element<'a>, at: NodeIx, task: &mut Task) {
        let repeats = element.child("multiInstanceLoopCharacteristics");
        let mut people = Vec::new();
        for (is_group, name) in self.named_people(element) {
            let is_name = name.chars().all(|character| character.is_alphanumeric() || "_-.@ ".contains(character));
            match juel::variable(&name) {
                Some(variable) if self.initiators.contains(variable) => people.push(Who::Initiator(true)),
                Some(variable) if repeats.and_then(|repeats| repeats.get("elementVariable")) == Some(variable) => {
                    people.push(Who::Picked(Pick { by: Picker::Initiator, from: Vec::new(), many: true }));
                    let name = self.flow.nodes[at].title();
                    self.notes.push(phrase!(
                        "The initiator now picks the people for “{name}”.",
                        "“{name}”的处理人改由发起人选择。",
                        name = name
                    ));
                }
                Some(variable) if !is_group => {
                    self.mention(variable, FieldKind::User {});
                    people.push(Who::Field(variable.into()));
                }
                None if is_name => people.push(if is_group { Who::Role(name.into()) } else { Who::User(name.into()) }),
                _ => {
                    let name = excerpt(&name);
                    self.todo(
                        at,
                        phrase!(
                            "It was assigned to `{name}`. Choose a rule that says the same.",
                            "原处理人为 `{name}`，请选择对应的规则。"
                        ),
                    );
                }
            }
        }
        if people.is_empty() {
            let lane = element.0.ancestors().find_map(|around| self.lanes.get(around.attribute("id")?));
            people.extend(lane.map(|name| Who::Role(role_key(name).into())));
        }
        task.assignees = people.into_iter().map(Into::into).collect();
        if let Some(repeats) = repeats {
            self.read_mode(repeats, at, task);
        }
    }

    /// Each with whether it is a group. An assignee outranks the candidates.
    fn named_people(&self, element: Element) -> Vec<(bool, String)> {
        let holders = || {
            [element]
                .into_iter()
                .chain(element.extensions().filter(|extension| extension.tag() == "assignmentDefinition"))
        };
        let attribute = |name, is_group| {
            holders().filter_map(move |holder| holder.get(name)).flat_map(move |list| names(list, is_group))
        };
        let performers = |tag, is_group| {
            element.all(tag).flat_map(move |performer| match performer.child("resourceRef").map(Element::text) {
                Some(id) => self
                    .definitions
                    .get(local(&id))
                    .map(|resource| (true, role_key(&resource.name())))
                    .into_iter()
                    .collect(),
                None => names(
                    &performer.child("resourceAssignmentExpression").map(Element::text).unwrap_or_default(),
                    is_group,
                ),
            })
        };
        let assigned: Vec<_> = attribute("assignee", false).chain(performers("humanPerformer", false)).collect();
        let offered = attribute("candidateUsers", false).chain(attribute("candidateGroups", true));
        let offered = offered.chain(performers("potentialOwner", true)).chain(performers("performer", true));
        let mut people = if assigned.is_empty() { offered.collect() } else { assigned };
        people.retain(|(_, name)| !name.is_empty());
        people.dedup();
        people
    }

    fn read_mode(&mut self, repeats: Element, at: NodeIx, task: &mut Task) {
        task.mode = if repeats.is("isSequential") { Mode::Sequence } else { Mode::All };
        let Some(condition) = repeats.child("completionCondition").map(Element::text).filter(|text| !text.is_empty())
        else {
            return;
        };
        match juel::parse(&condition).as_ref().and_then(threshold) {
            Some(Threshold::Percent(100)) => {}
            Some(Threshold::Count(1)) => task.mode = Mode::Any,
            Some(pass) => (task.mode, task.pass, task.work) = (Mode::Vote, Some(Pass(pass)), false),
            None => {
                let condition = excerpt(&condition);
                self.todo(
                    at,
                    phrase!(
                        "It was finished when `{condition}`. Choose the mode that says the same.",
                        "原完成条件为 `{condition}`，请选择对应的审批方式。"
                    ),
                );
            }
        }
    }
}

/// `a, b`, `user(a), group(b)`, or one expression.
fn names(list: &str, is_group: bool) -> Vec<(bool, String)> {
    if juel::unwrapped(list).is_some_and(|inner| !inner.contains('}')) {
        return vec![(is_group, list.into())];
    }
    let entry = |entry: &str| {
        let called = |function| entry.strip_prefix(function)?.strip_suffix(')');
        let (is_group, name) = called("user(")
            .map(|name| (false, name))
            .or(called("group(").map(|name| (true, name)))
            .unwrap_or((is_group, entry));
        (is_group, name.trim().to_owned())
    };
    list.split(',').map(str::trim).map(entry).collect()
}

/// “Team Assistant” gives `team-assistant`.
fn role_key(name: &str) -> String {
    let words = name.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// For `nrOfCompletedInstances >= 2`, and the same over `nrOfInstances` with a share.
fn threshold(term: &Term) -> Option<Threshold> {
    let Syntax::Binary(operator @ (Operator::Equal | Operator::AtLeast | Operator::Greater), left, right) =
        &term.syntax
    else {
        return None;
    };
    let reach = |number: f64| if *operator == Operator::Greater { number.floor() + 1.0 } else { number.ceil() } as u32;
    let threshold = match (left.to_string().as_str(), &right.syntax) {
        ("nrOfCompletedInstances", Syntax::Name(path)) if *path == ["nrOfInstances"] => Threshold::Percent(100),
        ("nrOfCompletedInstances", Syntax::Number(count)) => Threshold::Count(reach((*count).try_into().ok()?)),
        ("nrOfCompletedInstances / nrOfInstances", Syntax::Number(share)) => {
            Threshold::Percent(reach(share.checked_mul(100.into())?.try_into().ok()?))
        }
        _ => return None,
    };
    matches!(threshold, Threshold::Count(1..) | Threshold::Percent(1..=100)).then_some(threshold)
}
