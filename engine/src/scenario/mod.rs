//! Scenarios: a flow, what people do, and what must follow. They are played in memory.

mod player;
mod step;

use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;

pub use player::Player;
pub use step::*;

use crate::compiled::CompiledFlow;
use crate::directory::Company;
use crate::flow::Flow;
use crate::reference::Reference;
use crate::text::Language;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
    /// A flow file. It is read when the scenario is played, since it may be meant to be refused.
    pub flow: serde_json::Value,
    pub publish: Option<Refused>,
    /// The sample company, if there is none.
    pub company: Option<Company>,
    #[serde(default)]
    pub steps: Vec<Step>,
}

/// Where a scenario and the engine disagree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Mismatch(pub String);

impl Scenario {
    pub fn play(&self, now: Timestamp) -> Result<(), Mismatch> {
        let flow = match (self.publish(), self.publish) {
            (Ok(flow), None) => flow,
            (Err(_), Some(Refused::Refused)) => return Ok(()),
            (Ok(_), Some(_)) => return Err(Mismatch("publishing should have been refused".into())),
            (Err(cause), None) => return Err(Mismatch(format!("publishing was refused: {cause}"))),
        };
        let company = self.company.clone().unwrap_or_else(sample_company);
        let mut player = Player::new(Arc::new(flow), company, Reference::default(), now);
        self.steps.iter().zip(1..).try_for_each(|(step, number)| {
            player.play(step).map_err(|Mismatch(cause)| Mismatch(format!("step {number} ({step}): {cause}")))
        })
    }

    fn publish(&self) -> Result<CompiledFlow, String> {
        let mut flow = self.flow.clone();
        if let Some(keys) = flow.as_object_mut() {
            keys.entry("key").or_insert("scenario".into());
        }
        let flow: Flow = serde_path_to_error::deserialize(flow).map_err(|error| error.to_string())?;
        CompiledFlow::new(flow).map_err(|problems| {
            let errors = problems.iter().filter(|problem| problem.is_error());
            errors.map(|problem| problem.message.get(Language::English)).collect::<Vec<_>>().join(" ")
        })
    }
}

/// Thirteen made-up people, for scenarios that bring no company of their own.
pub fn sample_company() -> Company {
    serde_json::from_str(include_str!("sample-company.json")).expect("the sample company is valid")
}
