//! Exception paths: named ways out of the normal path, which end the case or take it back.

use crate::case::model::*;
use crate::case::reading::Reading;
use crate::case::run::Run;
use crate::flow::{Exception, Kind, Raiser, Recovery};
use crate::ids::NodeId;

impl Reading<'_> {
    pub fn may_raise(self, exception: &Exception, cx: &Context) -> bool {
        let Some(actor) = cx.actor else { return false };
        let is_actor = |raiser: &Raiser| match raiser {
            Raiser::Initiator => self.is_initiator(actor),
            Raiser::Holder => self.open_items().any(|open| self.principal(open, cx).is_some()),
            Raiser::Role(role) => cx.directory.person(actor).is_some_and(|person| person.roles.contains(role)),
            Raiser::Worker => false,
        };
        (cx.may)(Power::Resolve) || exception.by.iter().any(is_actor)
    }

    /// The steps that an exception can go back to.
    pub fn recovery_targets(self) -> Vec<VisitIx> {
        self.steps_behind(&self.open().map(|(at, _)| at).collect::<Vec<_>>(), Kind::is_step)
    }

    /// Where the exception takes the case, if it does not end it.
    pub fn recovery(
        self,
        exception: &Exception,
        named: Option<&NodeId>,
        excused: Option<VisitIx>,
    ) -> Result<Sequel, Refusal> {
        let step = match &exception.then {
            Recovery::End(outcome) => return Ok(Sequel::End((*outcome).into())),
            Recovery::Back(step) => step,
            Recovery::BackToNamed => named.ok_or(Refusal::StepNeeded)?,
        };
        let target = self.among(self.recovery_targets(), step)?;
        self.may_rewind(target, excused)?;
        Ok(Sequel::Reopen(target))
    }
}

impl Run<'_> {
    pub fn raise_exception(&mut self, key: &str, named: Option<&NodeId>) -> Result<(), Refusal> {
        let exception = self.flow.flow.exceptions.iter().find(|exception| exception.key == key);
        let exception = exception.ok_or_else(|| Refusal::UnknownException(key.into()))?;
        if !self.read().may_raise(exception, self.cx) {
            return Err(Refusal::NotAllowed);
        }
        self.read().running()?;
        self.recover(exception, named, None)
    }

    /// `by_worker` is the visit whose worker raised it.
    pub fn recover(
        &mut self,
        exception: &Exception,
        named: Option<&NodeId>,
        by_worker: Option<VisitIx>,
    ) -> Result<(), Refusal> {
        let sequel = self.read().recovery(exception, named, by_worker)?;
        self.events.push(Event::Raised { exception: exception.key.clone() });
        match sequel {
            Sequel::End(status) => self.wind_up(status),
            Sequel::Reopen(target) => {
                self.events.push(Event::Returned { from: None, to: self.step(target), resume: false });
                self.go_back(target);
            }
            Sequel::Continue => {}
        }
        Ok(())
    }
}
