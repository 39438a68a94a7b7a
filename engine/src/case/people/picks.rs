//! Steps whose people are chosen while the case runs.

use std::collections::BTreeSet;

use crate::case::MAX_SEATS;
use crate::case::model::*;
use crate::case::reading::Reading;
use crate::case::run::Run;
use crate::flow::{Kind, Node, NodeIx, Pick, Picker, Who};

impl<'a> Reading<'a> {
    /// The steps that a person may choose for as they finish `node`.
    pub fn pickable(self, node: NodeIx) -> Vec<(&'a Node, &'a Pick)> {
        let nodes = &self.flow.flow.nodes;
        let picked = nodes.iter().enumerate().filter_map(|(at, step)| Some((at, step, pick_of(step)?)));
        let offered = picked.filter(|&(at, _, pick)| match pick.by {
            Picker::Initiator => node == self.flow.start,
            Picker::Previous => self.can_come_next(node, at),
        });
        offered.map(|(_, step, pick)| (step, pick)).collect()
    }

    /// Whether a path leads from one node to the other with no task on it that is always asked.
    fn can_come_next(self, from: NodeIx, to: NodeIx) -> bool {
        let (graph, nodes) = (&self.flow.graph, &self.flow.flow.nodes);
        let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
        while let Some(node) = pending.pop() {
            let next = graph.outgoing(node).iter().map(|&edge| graph.target(edge)).filter(|&next| seen.insert(next));
            pending.extend(next.filter(|&next| nodes[next].task().is_none() || nodes[next].when.is_some()));
        }
        seen.contains(&to)
    }
}

impl Run<'_> {
    /// Keeps the choices made by the person who is finishing `node`.
    pub fn keep_picks(&mut self, node: NodeIx, picks: &Picks) -> Result<(), Refusal> {
        for (step, people) in picks.iter().filter(|(_, people)| !people.is_empty()) {
            let read = self.read();
            let refusal = Refusal::BadPick { step: read.flow.flow.nodes[read.find(step)?].title() };
            let Some((_, pick)) = read.pickable(node).into_iter().find(|(node, _)| node.id == *step) else {
                return Err(refusal);
            };
            let directory = self.cx.directory;
            let allowed = |person| {
                let in_range = pick.from.is_empty() || directory.is_in_any(person, &pick.from);
                in_range && directory.is_active(person) && !read.is_initiator(person)
            };
            if people.len() > if pick.many { MAX_SEATS } else { 1 } || !people.iter().all(allowed) {
                return Err(refusal);
            }
            self.case.picks.insert(step.clone(), people.clone());
        }
        Ok(())
    }

    /// Refuses a submission whose route leads to a step that the initiator has not chosen for.
    pub fn require_initiators_picks(&self) -> Result<(), Refusal> {
        let unchosen = |node: &Node| {
            pick_of(node).is_some_and(|pick| pick.by == Picker::Initiator) && !self.case.picks.contains_key(&node.id)
        };
        if !self.flow.flow.nodes.iter().any(unchosen) {
            return Ok(());
        }
        let rehearsal = self.rehearse();
        let missing =
            rehearsal.read().live().find(|&(at, visit)| !visit.is_passed_over() && unchosen(rehearsal.node(at)));
        missing.map_or(Ok(()), |(at, _)| Err(Refusal::PickNeeded { step: rehearsal.node(at).title() }))
    }
}

fn pick_of(node: &Node) -> Option<&Pick> {
    let rules = match &node.kind {
        Kind::Task(task) => &task.assignees,
        Kind::Notice(notice) => &notice.assignees,
        _ => return None,
    };
    rules.iter().find_map(|rule| if let Who::Picked(pick) = &rule.who { Some(pick) } else { None })
}
