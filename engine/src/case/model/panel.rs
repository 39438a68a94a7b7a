//! The seats of a task visit. Which items are open, and the outcome, are derived from them alone.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::ids::{DepartmentKey, RoleKey, Username};
use crate::is_default;

/// Names an open item within its case. An item that opens again gets a new one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(value_type = String))]
#[serde(try_from = "String", into = "String")]
pub struct ItemId(pub u32);

/// It keeps its own terms, so that a migration does not change how a step under way is decided.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Panel {
    #[serde(rename = "s")]
    pub seats: Vec<Seat>,
    /// In a vote, the weight that must approve.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needed: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub veto: bool,
    /// Seats open one after another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_turn: bool,
    /// A fingerprint of the people that the rules gave.
    #[serde(rename = "f")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub asked: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seat {
    /// The first is the seat's own item, and the rest are those of added signers.
    #[serde(rename = "i")]
    pub items: Vec<Item>,
    /// Who may claim the first item while nobody holds it.
    #[serde(rename = "o")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub offer: Offer,
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: Option<u32>,
    /// The position of the assignee rule that gave it.
    #[serde(rename = "r")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub rule: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Offer {
    #[serde(rename = "p")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub people: Vec<Username>,
    #[serde(rename = "r")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub roles: Vec<Pool>,
}

/// The members of a role, as they change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Pool {
    pub role: RoleKey,
    /// Only those in this department.
    #[serde(default, skip_serializing_if = "is_default")]
    pub department: Option<DepartmentKey>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    #[serde(rename = "h")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub holder: Option<Username>,
    #[serde(rename = "o")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub open: Option<Opening>,
    #[serde(rename = "d")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub decided: Option<Decided>,
    /// The items of a seat open stage by stage, the lowest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stage: i32,
    /// Claimed, handed over, given a signer or put on hold.
    #[serde(rename = "t")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub touched: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_hold: bool,
    /// The chain of delegates. The last one has the item now.
    #[serde(default, skip_serializing_if = "is_default")]
    pub advisers: Vec<Username>,
    /// How the holder came by it, if not by the seat's rule.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opening(
    pub ItemId,
    #[serde(with = "jiff::fmt::serde::timestamp::millisecond::required")] pub Timestamp,
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Origin {
    Transferred(Username),
    Added(Username),
    Reassigned,
    /// In the place of someone who cannot take it.
    InsteadOf(Username),
    Escalated(Username),
    /// They handled it before the case came back.
    Returned,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Decided {
    #[serde(rename = "v")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub verdict: Verdict,
    /// The form's revision that was decided on.
    #[serde(rename = "r")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub revision: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Decider,
    /// The stand-in who decided for the holder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deputy: Option<Username>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    #[default]
    Approved,
    Rejected,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Decider {
    #[default]
    Holder,
    /// The holder had approved the task just before.
    Repeat,
    /// The holder had approved before a straight-back return.
    CarriedOver,
    Manager,
    Deadline,
}

/// Where an item is on its panel: its seat, and its position on the seat.
pub(crate) type Place = (usize, usize);

impl Panel {
    pub fn outcome(&self) -> Option<Verdict> {
        let weight = |wanted: Option<Verdict>| -> u32 {
            let seats = self.seats.iter().filter(|seat| seat.verdict() == wanted);
            seats.fold(0, |sum, seat| sum.saturating_add(seat.weight()))
        };
        let (approved, rejected, undecided) =
            (weight(Some(Verdict::Approved)), weight(Some(Verdict::Rejected)), weight(None));
        let needed = self.needed.unwrap_or(approved + rejected + undecided);
        if approved.saturating_add(undecided) < needed || self.veto && rejected > 0 {
            Some(Verdict::Rejected)
        } else {
            (approved >= needed).then_some(Verdict::Approved)
        }
    }

    /// The items whose turn it is, while the step has no outcome.
    pub fn due(&self) -> Vec<Place> {
        let undecided = self.seats.iter().enumerate().filter(|(_, seat)| seat.verdict().is_none());
        let seats = undecided.take(if self.in_turn { 1 } else { usize::MAX });
        let due = seats.flat_map(|(at, seat)| {
            let waiting = seat.items.iter().enumerate().filter(|(_, item)| item.decided.is_none());
            let stage = waiting.clone().map(|(_, item)| item.stage).min();
            waiting.filter(move |(_, item)| Some(item.stage) == stage).map(move |(position, _)| (at, position))
        });
        due.collect()
    }

    pub fn items(&self) -> impl Iterator<Item = (Place, &Item)> {
        let seats = self.seats.iter().enumerate();
        seats.flat_map(|(at, seat)| seat.items.iter().enumerate().map(move |(position, item)| ((at, position), item)))
    }

    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        self.seats.iter_mut().flat_map(|seat| &mut seat.items)
    }

    /// Everyone who holds, advises on or has decided one of its items.
    pub fn people(&self) -> impl Iterator<Item = &Username> {
        self.items().flat_map(|(_, item)| item.holder.iter().chain(&item.advisers).chain(item.deputy()))
    }

    /// Those who decided, stand-ins and the people they stood in for alike.
    pub fn handlers(&self) -> impl Iterator<Item = &Username> {
        let decided = self.items().filter(|(_, item)| item.is_holders_decision());
        decided.flat_map(|(_, item)| item.holder.iter().chain(item.deputy()))
    }
}

impl Seat {
    pub fn held_by(holder: Option<Username>, origin: Option<Origin>) -> Self {
        Self { items: vec![Item { holder, origin, ..Item::default() }], ..Self::default() }
    }

    pub fn weight(&self) -> u32 {
        self.weight.unwrap_or(1).max(1)
    }

    pub fn verdict(&self) -> Option<Verdict> {
        if self.items.iter().any(|item| item.verdict() == Some(Verdict::Rejected)) {
            return Some(Verdict::Rejected);
        }
        self.items.iter().all(|item| item.decided.is_some()).then_some(Verdict::Approved)
    }
}

impl Item {
    /// Who is to act on it now.
    pub fn current(&self) -> Option<&Username> {
        self.advisers.last().or(self.holder.as_ref())
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.decided.as_ref().map(|decided| decided.verdict)
    }

    pub fn deputy(&self) -> Option<&Username> {
        self.decided.as_ref()?.deputy.as_ref()
    }

    /// Whether it was decided, and by nobody over the holder's head.
    pub fn is_holders_decision(&self) -> bool {
        self.decided.as_ref().is_some_and(|decided| !matches!(decided.by, Decider::Manager | Decider::Deadline))
    }

    pub fn is_taken_up(&self) -> bool {
        let automatic = |decided: &Decided| matches!(decided.by, Decider::Repeat | Decider::CarriedOver);
        self.decided.as_ref().map_or(self.touched, |decided| !automatic(decided))
    }

    /// Makes it undecided and untouched, with the same holder.
    pub fn reset(&mut self) {
        (self.decided, self.touched, self.on_hold) = (None, false, false);
    }
}

impl TryFrom<String> for ItemId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| format!("`{text}` is not the id of a work item"))
    }
}

impl From<ItemId> for String {
    fn from(id: ItemId) -> Self {
        id.0.to_string()
    }
}

impl std::fmt::Display for ItemId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
