//! What the plus on a link adds.

use baton_engine::flow::{EdgeIx, End, Flow, Kind, Notice, Outcome, Task, Wait, Who};
use baton_engine::ids::NodeId;
use baton_engine::say;
use baton_engine::text::Text;

use crate::edit::Structure;
use crate::{Edit, Refusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addition {
    Approval,
    Work,
    Notice,
    Condition,
    Parallel,
    Inclusive,
    Loop,
    End,
    Subflow,
    Set,
    Service,
    Wait,
    Race,
}

impl Addition {
    pub const ALL: [Self; 13] = {
        use Addition::*;
        [Approval, Work, Notice, Condition, Parallel, Inclusive, Loop, End, Subflow, Set, Service, Wait, Race]
    };

    /// The kind of its main node, with the settings that it starts with.
    pub fn kind(self) -> Kind {
        match self {
            Self::Approval => Kind::Task(Task { assignees: vec![Who::Manager(1).into()], ..Task::default() }),
            Self::Work => Kind::Task(Task { work: true, ..Task::default() }),
            Self::Notice => Kind::Notice(Notice::default()),
            Self::Condition | Self::Loop => Kind::Choice {},
            Self::Parallel => Kind::Parallel {},
            Self::Inclusive => Kind::Inclusive {},
            Self::End => Kind::End(End { outcome: Outcome::Rejected, terminate: false }),
            Self::Subflow => Kind::Subflow(Default::default()),
            Self::Set => Kind::Set(Default::default()),
            Self::Service => Kind::Service(Default::default()),
            Self::Wait => Kind::Wait(Wait::default()),
            Self::Race => Kind::Race {},
        }
    }

    /// An end can only close a branch, and only one whose siblings carry the flow on.
    pub fn fits(self, flow: &Flow, edge: EdgeIx) -> bool {
        let closes_branch = |structure: Structure| {
            let target = &flow.nodes[structure.graph.target(edge)].kind;
            structure.shares_target(edge) && !structure.is_detour(edge) && !runs_side_by_side(target)
        };
        takes_steps(flow, edge) && (self != Self::End || Structure::of(flow).is_ok_and(closes_branch))
    }
}

/// A race leads straight to its contenders, so nothing goes between them.
pub fn takes_steps(flow: &Flow, edge: EdgeIx) -> bool {
    let source = flow.edges.get(edge).and_then(|edge| flow.node(&edge.from));
    source.is_some_and(|node| !matches!(node.kind, Kind::Race {}))
}

impl Edit {
    /// Adds to a link, and gives the node to fill in next.
    pub fn insert(&mut self, edge: EdgeIx, addition: Addition) -> Result<NodeId, Refusal> {
        if !addition.fits(&self.flow, edge) {
            return Err(Refusal::NotHere);
        }
        if addition == Addition::End {
            return self.end_branch(edge);
        }
        self.making_room(edge, |edit| {
            let main = edit.add_named(addition.kind());
            let (first, last) = match addition {
                Addition::Condition | Addition::Parallel | Addition::Inclusive | Addition::Race => {
                    (main.clone(), edit.open_branches(&main, addition))
                }
                Addition::Loop => (edit.open_loop(&main)?, main.clone()),
                _ => (main.clone(), main.clone()),
            };
            let next = edit.redirect(edge, &first);
            edit.link(&last, &next);
            Ok(main)
        })
    }

    /// Steps start with the name of their kind, so that no sentence has to call one by its id.
    pub(crate) fn add_named(&mut self, kind: Kind) -> NodeId {
        let name = if kind.is_step() { Text::from_fn(|language| kind.name(language)) } else { Text::default() };
        let id = self.add(kind);
        self.flow.nodes.last_mut().into_iter().for_each(|node| node.name = name.clone());
        id
    }

    /// Gives `split` two branches and their merge.
    fn open_branches(&mut self, split: &NodeId, addition: Addition) -> NodeId {
        let merge = self.add(if addition == Addition::Race { Kind::Choice {} } else { addition.kind() });
        let conditions = match addition {
            Addition::Condition => vec![true, false],
            Addition::Inclusive => vec![true, true, false],
            _ => vec![false, false],
        };
        for has_condition in conditions {
            let edge = self.branch_to(split, &merge);
            self.flow.edges[edge].when = has_condition.then(String::new);
        }
        merge
    }

    /// Puts a step before `test`, with a way back to it, and gives the loop's first node.
    fn open_loop(&mut self, test: &NodeId) -> Result<NodeId, Refusal> {
        self.node(test)?.name = Text::from_fn(|language| say!(language, "Again?", "是否重做？"));
        let (merge, step) = (self.add(Kind::Choice {}), self.add_named(Addition::Work.kind()));
        self.link(&merge, &step);
        self.link(&step, test);
        let back = self.link(test, &merge);
        self.flow.edges[back].when = Some(String::new());
        Ok(merge)
    }

    fn end_branch(&mut self, edge: EdgeIx) -> Result<NodeId, Refusal> {
        let before = self.flow.clone();
        let end = self.making_room(edge, |edit| {
            let end = edit.add_end(&before.edges[edge].from)?;
            edit.redirect(edge, &end);
            Ok(end)
        })?;
        self.heal(&before);
        Ok(end)
    }

    /// An end for a path that leaves `from` early. It stops the other branches, if there may be any.
    pub(crate) fn add_end(&mut self, from: &NodeId) -> Result<NodeId, Refusal> {
        let terminate = self.has_siblings_after(from)?;
        Ok(self.add(Kind::End(End { outcome: Outcome::Rejected, terminate })))
    }

    /// Whether other branches may be running beside what follows `node`. Their merge would wait for
    /// ever for a branch that ends there without stopping them.
    pub(crate) fn has_siblings_after(&self, node: &NodeId) -> Result<bool, Refusal> {
        let structure = Structure::of(&self.flow)?;
        let (node, graph) = (structure.find(node)?, &structure.graph);
        let encloses = |split| {
            let outline = structure.outline.as_ref();
            split == node || outline.is_none_or(|it| it.branches(split).iter().any(|it| it.nodes().contains(&node)))
        };
        let mut splits = graph.before(node).into_ones().chain([node]).filter(|&it| graph.outgoing(it).len() > 1);
        Ok(splits.any(|split| runs_side_by_side(&self.flow.nodes[split].kind) && encloses(split)))
    }
}

fn runs_side_by_side(kind: &Kind) -> bool {
    matches!(kind, Kind::Parallel {} | Kind::Inclusive {})
}
