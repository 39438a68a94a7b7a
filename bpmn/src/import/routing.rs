//! Spells out the splits, defaults and ends that BPMN leaves unsaid, and takes the scaffolding away.

use baton_engine::expr::parse;
use baton_engine::flow::{End, Kind, NodeIx, Outcome};
use baton_engine::phrase;
use baton_engine::phrase::quoted;

use super::draft::{Draft, Exit, Link};
use super::parts::append;
use baton_engine::text::Language;

impl Draft<'_> {
    pub fn complete_routing(&mut self) {
        let mut leaving = vec![Vec::new(); self.flow.nodes.len()];
        self.links.iter().enumerate().for_each(|(at, link)| leaving[link.exit.from].push(at));
        for (node, links) in leaving.into_iter().enumerate() {
            if self.own.contains(&node) && links.iter().all(|&at| self.links[at].is_own) {
                continue;
            }
            let is_reached = || self.links.iter().any(|link| link.to == node);
            let needs_end = links.iter().all(|&at| self.links[at].exit.on.is_some())
                && !matches!(self.flow.nodes[node].kind, Kind::End(_));
            if needs_end && (!self.scaffolding.contains(&node) || is_reached()) {
                let end = self.add_beside(node, "end", Kind::End(End::default()));
                self.link(node, end);
            }
            let mut links = links;
            while let Some(exit) = links.first().map(|&at| self.links[at].exit.clone()) {
                let alike;
                (alike, links) = links.into_iter().partition(|&at| self.links[at].exit == exit);
                self.branch(exit, alike);
            }
        }
        let mut scaffolding: Vec<_> = self.scaffolding.iter().copied().collect();
        scaffolding.sort_unstable();
        for node in scaffolding {
            if self.dissolve(node).is_none() {
                self.scaffolding.remove(&node);
            }
        }
    }

    /// Gives the links that leave one node for one outcome the gateway that they need.
    fn branch(&mut self, exit: Exit, links: Vec<usize>) {
        let (node, has_conditions) = (exit.from, links.iter().any(|&at| self.links[at].when.is_some()));
        match self.flow.nodes[node].kind {
            Kind::Parallel {} | Kind::Race {} => links.iter().for_each(|&at| self.links[at].when = None),
            _ if links.len() == 1 && !has_conditions => {}
            Kind::Choice {} | Kind::Inclusive {} if !self.scaffolding.contains(&node) => {
                self.choose_default(node, &links)
            }
            _ => {
                let split =
                    self.add_beside(node, "split", if has_conditions { Kind::Inclusive {} } else { Kind::Parallel {} });
                self.links.push(Link { exit, to: split, ..Link::default() });
                for &at in &links {
                    let link = &mut self.links[at];
                    (link.exit, link.bends) = (Exit { from: split, ..Exit::default() }, Vec::new());
                    if has_conditions && link.when.is_none() && !link.is_default {
                        link.when = Some("true".into());
                    }
                }
                if has_conditions {
                    self.choose_default(split, &links);
                }
            }
        }
    }

    fn choose_default(&mut self, gateway: NodeIx, links: &[usize]) {
        let mut bare: Vec<_> = links.iter().copied().filter(|&at| self.links[at].when.is_none()).collect();
        bare.sort_by_key(|&at| self.links[at].is_default);
        let is_choice = matches!(self.flow.nodes[gateway].kind, Kind::Choice {});
        let conditions: Vec<_> =
            links.iter().filter_map(|&at| parse(self.links[at].when.as_ref()?).ok()).take(100).collect();
        if bare.pop().is_some() {
            let name =
                |link: &Link| if link.label.is_empty() { self.flow.nodes[link.to].title() } else { link.label.clone() };
            let names = quoted(bare.iter().map(|&at| name(&self.links[at])));
            bare.iter().for_each(|&at| self.links[at].when = Some(String::new()));
            if !bare.is_empty() {
                self.todo(
                    gateway,
                    phrase!(
                        "The file has no condition for {names}. Write when each is taken.",
                        "文件未给出{names}的条件，请补充。",
                        names = names
                    ),
                );
            }
        } else if let Some(&last) =
            links.last().filter(|_| is_choice && (conditions.len() < links.len() || self.leave_no_gap(&conditions)))
        {
            let link = &mut self.links[last];
            let condition = link.when.take().unwrap_or_default();
            if link.label.is_empty() {
                link.label = condition.into();
            }
        } else {
            // In BPMN it is an error when no condition holds.
            let end = self.add_beside(gateway, "none", Kind::End(End { outcome: Outcome::Failed, terminate: true }));
            self.flow.nodes[end].name = phrase!("No condition holds", "没有满足的条件");
            self.link(gateway, end);
            let name = self.flow.nodes[gateway].title();
            self.notes.push(phrase!(
                "“{name}” had no default branch. A case that meets none of its conditions ends as failed.",
                "“{name}”原本没有默认分支，不满足任何条件的申请将以失败结束。",
                name = name
            ));
        }
    }

    /// Leads a node's incoming links to where its one link goes. None if that would change the routing.
    fn dissolve(&mut self, node: NodeIx) -> Option<()> {
        let links = || 0..self.links.len();
        let incoming: Vec<_> = links().filter(|&at| self.links[at].to == node).collect();
        let has_todo = !self.flow.nodes[node].todo.is_empty();
        let way_out = match links().filter(|&at| self.links[at].exit.from == node).collect::<Vec<_>>()[..] {
            [] if incoming.is_empty() && !has_todo => return Some(()),
            [only] => only,
            _ => return None,
        };
        let to = self.links[way_out].to;
        let joins = |at: NodeIx| matches!(self.flow.nodes[at].kind, Kind::Parallel {} | Kind::Inclusive {});
        if to == node || incoming.is_empty() || incoming.len() > 1 && (joins(node) || joins(to)) {
            return None;
        }
        let label = self.links[way_out].label.clone();
        for at in incoming {
            let link = &mut self.links[at];
            (link.to, link.bends) = (to, Vec::new());
            if link.label.is_empty() {
                link.label = label.clone();
            }
        }
        self.links.remove(way_out);
        let gone = self.flow.nodes[node].clone();
        append(&mut self.flow.nodes[to].instructions, gone.instructions.get(Language::English));
        self.flow.nodes[to].todo.extend(gone.todo);
        Some(())
    }
}
