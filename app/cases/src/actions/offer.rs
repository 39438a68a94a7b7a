use baton_engine::case::{CaseView, Choice, ItemView, Purpose, Step, Verb};
use baton_engine::flow::{Flow, Kind};

/// One of the engine's choices, with the work item that it is about.
#[derive(Clone, PartialEq)]
pub struct Offer {
    pub choice: Choice,
    pub item: Option<ItemView>,
    /// It withdraws the submission, and not a decision.
    pub recall: bool,
}

impl Offer {
    pub fn on_item(item: &ItemView) -> impl Iterator<Item = Self> {
        item.actions.iter().map(|choice| Self { choice: choice.clone(), item: Some(item.clone()), recall: false })
    }

    pub fn on_case(case: &CaseView, flow: &Flow) -> Vec<Self> {
        let is_start = |step: &Step| flow.node(&step.id).is_some_and(|node| matches!(node.kind, Kind::Start(_)));
        let offer = |choice: &Choice| Self {
            choice: choice.clone(),
            item: None,
            recall: choice.action == Verb::Withdraw && choice.steps.iter().any(is_start),
        };
        case.actions.iter().map(offer).collect()
    }

    pub fn verb(&self) -> Verb {
        self.choice.action
    }

    pub fn is_available(&self) -> bool {
        self.choice.unavailable.is_none()
    }

    pub fn purpose(&self) -> Option<Purpose> {
        Some(self.item.as_ref()?.mine.as_ref()?.purpose)
    }

    /// It carries what was typed into the form.
    pub fn is_decision(&self) -> bool {
        matches!(self.verb(), Verb::Approve | Verb::Reject | Verb::Resubmit)
    }

    /// A case manager's action on an item, which is offered beside that item.
    pub fn is_over_holder(&self) -> bool {
        matches!(self.verb(), Verb::Reassign | Verb::Close)
    }

    /// It takes no input and is easily undone, so it needs no dialog.
    pub fn is_immediate(&self) -> bool {
        matches!(self.verb(), Verb::Claim | Verb::Release | Verb::Unhold) && !self.choice.needs_comment
    }

    pub fn is_destructive(&self) -> bool {
        matches!(self.verb(), Verb::Reject | Verb::Cancel | Verb::Terminate | Verb::Fail)
    }
}
