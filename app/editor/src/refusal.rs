//! Why an edit was not made.

use baton_engine::say;
use baton_engine::text::Language;

use crate::locks::Breach;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The node or link is not in the flow.
    Gone,
    Start,
    LastEnd,
    Merge,
    OnlyWayOn,
    NotABlock,
    IntoItself,
    NotHere,
    Direction,
    Locked(Breach),
}

impl Refusal {
    pub fn say(&self, language: Language) -> String {
        match self {
            Self::Gone => say!(language, "That is no longer in the flow.", "它已不在流程中。"),
            Self::Start => say!(language, "Every flow keeps its start.", "每个流程都必须保留发起节点。"),
            Self::LastEnd => say!(language, "This path needs its end.", "这条路径必须保留结束节点。"),
            Self::Merge => say!(
                language,
                "This is where branches meet. Delete the branches, and it goes with them.",
                "这是分支的汇合点。删除分支后，它会随之删除。"
            ),
            Self::OnlyWayOn => say!(language, "This link is the only way on.", "这条连线是唯一的去路。"),
            Self::NotABlock => say!(
                language,
                "Choose a step, a whole set of branches, or steps that follow one another.",
                "请选择一个步骤、一整组分支，或前后相连的几个步骤。"
            ),
            Self::IntoItself => say!(language, "Branches cannot move into themselves.", "不能把分支移到它自己里面。"),
            Self::NotHere => say!(language, "That cannot go on this link.", "不能放在这条连线上。"),
            Self::Direction => {
                say!(
                    language,
                    "No link leads into the start or out of an end.",
                    "连线不能指向发起节点，也不能从结束节点引出。"
                )
            }
            Self::Locked(breach) => breach.say(language),
        }
    }
}
