//! The route that a request would take, with names, while its form is still being filled in.

use super::answers::*;
use crate::case::model::*;
use crate::case::run::Run;
use crate::compiled::CompiledFlow;
use crate::flow::{Kind, Picker};

pub fn forecast(flow: &CompiledFlow, new: NewCase, cx: &Context) -> Forecast {
    let mut run = Run::blank(flow, &new, cx);
    let start = &flow.flow.nodes[flow.start];
    let editable = |field: &_| cx.actor.is_none() || start.right(field) == crate::flow::Right::Edit;
    run.case.data = run.within(None, |scope| flow.form.preview(scope, &new.data, true, &editable)).data;
    // A choice that would be refused leaves its step without people, which is what there is to show.
    run.keep_picks(flow.start, &new.picks).ok();
    run.leave_start();
    let run = run.rehearse();
    let read = run.read();
    let steps = read.live().filter(|&(at, visit)| read.node(at).kind.is_step() && !visit.is_passed_over());
    let asked = |(at, visit): (VisitIx, &Visit)| {
        let node = read.node(at);
        let seats = || visit.panel.iter().flat_map(|panel| &panel.seats);
        let seated = seats().flat_map(|seat| seat.items[0].holder.iter().chain(&seat.offer.people));
        let noticed = run.case.parts.iter().filter(|(_, part)| {
            matches!(node.kind, Kind::Notice(_)) && part.noticed.iter().any(|(step, _)| *step == node.id)
        });
        cx.asked(node, seated.chain(noticed.map(|(person, _)| person)), seats().flat_map(|seat| &seat.offer.roles))
    };
    let steps: Vec<_> = steps.map(asked).collect();
    let on_the_way =
        |step: &crate::flow::Node, by| by == Picker::Previous || steps.iter().any(|asked| asked.step == step.id);
    let picks = read.pickable(flow.start).into_iter().filter(|(step, pick)| on_the_way(step, pick.by));
    Forecast {
        picks: picks.map(|pick| read.prompt(pick, cx)).collect(),
        stopped: read
            .open()
            .find_map(|(_, visit)| visit.incident.as_ref())
            .map(|incident| incident.message(cx.language)),
        steps,
    }
}
