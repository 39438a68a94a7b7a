//! What a page says about the nodes of the flow that it shows.

use std::collections::{HashMap, HashSet};

use baton_engine::case::{self, CaseView};
use baton_engine::flow::EdgeIx;
use baton_engine::ids::NodeId;
use baton_kit::prelude::*;

use crate::Glyph;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub nodes: HashMap<NodeId, Mark>,
    /// The links that were taken.
    pub edges: HashSet<EdgeIx>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub state: State,
    /// A few words at the foot of the card, such as who has it or how long it takes.
    pub caption: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Taken,
    Open,
    /// On the route that a case would take.
    Ahead,
    Rejected,
    PassedOver,
    Undone,
    Problem,
    Warning,
    /// From 0 to 1.
    Heat(f32),
    Added,
    Removed,
    Changed,
    /// The reader has a part in it.
    Mine,
    /// Someone has left a suggestion on it.
    Pinned,
}

impl Marks {
    pub fn set(&mut self, node: &NodeId, state: State, caption: impl Into<String>) {
        self.nodes.insert(node.clone(), Mark { state, caption: caption.into() });
    }
}

/// The path that a case has taken, and who has it now.
impl From<&CaseView> for Marks {
    fn from(case: &CaseView) -> Self {
        let mut marks = Self { edges: case.edges.iter().copied().collect(), ..Self::default() };
        for (node, mark) in &case.path {
            let state = match mark {
                case::Mark::Open => State::Open,
                case::Mark::Incident => State::Problem,
                case::Mark::Done => State::Taken,
                case::Mark::Rejected => State::Rejected,
                case::Mark::PassedOver => State::PassedOver,
                case::Mark::Undone => State::Undone,
            };
            let asked = case.items.iter().map(|item| &item.asked).filter(|asked| asked.step == *node);
            let names =
                asked.flat_map(|it| it.people.iter().map(|it| &it.name).chain(it.roles.iter().map(|it| &it.name)));
            marks.set(node, state, listed(names.cloned()));
        }
        marks
    }
}

impl State {
    pub(crate) fn class(self) -> &'static str {
        match self {
            Self::Taken => "taken",
            Self::Open => "open",
            Self::Ahead => "ahead",
            Self::Rejected => "rejected",
            Self::PassedOver => "passed",
            Self::Undone => "undone",
            Self::Problem => "problem",
            Self::Warning => "warning",
            Self::Heat(_) => "heat",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Mine => "mine",
            Self::Pinned => "pinned",
        }
    }

    pub(crate) fn glyph(self) -> Option<Glyph> {
        Some(match self {
            Self::Taken => Glyph::Check,
            Self::Open => Glyph::Clock,
            Self::Ahead => Glyph::Arrow,
            Self::Rejected => Glyph::Cross,
            Self::PassedOver => Glyph::Skip,
            Self::Undone => Glyph::Undo,
            Self::Problem | Self::Warning => Glyph::Alert,
            Self::Heat(_) => return None,
            Self::Added => Glyph::Plus,
            Self::Removed => Glyph::Minus,
            Self::Changed => Glyph::Pencil,
            Self::Mine => Glyph::Person,
            Self::Pinned => Glyph::Idea,
        })
    }

    pub(crate) fn name(self) -> String {
        match self {
            Self::Taken => t!("Done", "已完成"),
            Self::Open => t!("Open", "进行中"),
            Self::Ahead => t!("On the route", "将经过"),
            Self::Rejected => t!("Rejected", "已拒绝"),
            Self::PassedOver => t!("Passed over", "已跳过"),
            Self::Undone => t!("Undone", "已撤销"),
            Self::Problem => t!("Has a problem", "有问题"),
            Self::Warning => t!("Has a warning", "有提醒"),
            Self::Heat(_) | Self::Mine | Self::Pinned => String::new(),
            Self::Added => t!("Added", "新增"),
            Self::Removed => t!("Removed", "删除"),
            Self::Changed => t!("Changed", "修改"),
        }
    }
}
