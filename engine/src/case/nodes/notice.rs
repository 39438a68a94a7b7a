//! Notices: copies for people who need not act.

use std::collections::BTreeSet;

use crate::case::MAX_SEATS;
use crate::case::model::*;
use crate::case::run::Run;
use crate::flow::Notice;

impl Run<'_> {
    pub(super) fn send_notice(&mut self, visit: VisitIx, notice: &Notice) -> Result<(), Incident> {
        let (named, directory, step) =
            (self.read_rules(visit, &notice.assignees)?, self.cx.directory, self.step(visit));
        let everyone = named.iter().flat_map(|offer| offer.everyone(directory));
        let people: BTreeSet<_> = everyone.filter(|person| directory.is_active(person)).cloned().collect();
        if people.len() > MAX_SEATS {
            return Err(Incident::TooManyPeople);
        }
        for person in &people {
            let noticed = &mut self.case.parts.entry(person.clone()).or_default().noticed;
            noticed.retain(|(earlier, _)| *earlier != step);
            noticed.push((step.clone(), self.cx.now));
        }
        self.events.push(Event::Noticed { step, people: people.into_iter().collect() });
        self.finish(visit, Exit::Done);
        Ok(())
    }
}
