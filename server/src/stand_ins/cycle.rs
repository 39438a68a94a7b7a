//! Arrangements that would hand work round in a circle.

use std::collections::HashSet;

use baton_engine::directory::StandIn;
use baton_engine::ids::{FlowKey, Username};

/// The people of a circle that `new` would close, at some moment and for some flow, from its deputy on.
pub fn closed_by<'a>(new: &'a StandIn, others: &'a [StandIn]) -> Option<Vec<&'a Username>> {
    let all = || others.iter().chain([new]);
    // A circle holds from the latest of its beginnings, and for a flow that it names, unless it names none.
    let moments: HashSet<_> = all().map(|one| one.from).filter(|at| (new.from..new.until).contains(at)).collect();
    let unnamed = FlowKey::default();
    let flows: HashSet<_> =
        all().flat_map(|one| &one.flows).chain([&unnamed]).filter(|flow| new.covers(flow)).collect();
    moments.iter().find_map(|at| {
        flows.iter().find_map(|flow| {
            let holding: Vec<_> =
                others.iter().filter(|one| (one.from..one.until).contains(at) && one.covers(flow)).collect();
            path(&holding, &new.deputy, &new.absent, &mut HashSet::new())
        })
    })
}

fn path<'a>(
    holding: &[&'a StandIn],
    from: &'a Username,
    to: &Username,
    seen: &mut HashSet<&'a Username>,
) -> Option<Vec<&'a Username>> {
    if from == to {
        return Some(vec![from]);
    }
    let mut onward = holding.iter().filter(|one| one.absent == *from);
    let rest = seen.insert(from).then(|| onward.find_map(|one| path(holding, &one.deputy, to, seen)))??;
    Some([vec![from], rest].concat())
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    fn away(absent: &str, deputy: &str, days: std::ops::Range<i64>, flows: &[&str]) -> StandIn {
        let day = |day: i64| Timestamp::from_second(day * 86_400).unwrap();
        let flows = flows.iter().map(|&flow| flow.into()).collect();
        StandIn { absent: absent.into(), deputy: deputy.into(), from: day(days.start), until: day(days.end), flows }
    }

    #[test]
    fn a_circle_needs_one_moment_and_one_flow_in_common() {
        let others = [away("bo", "cy", 0..10, &["leave", "travel"]), away("cy", "ann", 5..20, &[])];
        let circle = |new: StandIn| closed_by(&new, &others).map(|people| format!("{people:?}"));
        assert_eq!(circle(away("ann", "bo", 0..6, &[])).unwrap(), "[bo, cy, ann]");
        assert_eq!(circle(away("ann", "cy", 19..30, &["expense"])).unwrap(), "[cy, ann]");
        assert_eq!(circle(away("ann", "bo", 0..5, &[])), None);
        assert_eq!(circle(away("ann", "bo", 10..30, &[])), None);
        assert_eq!(circle(away("ann", "bo", 0..30, &["expense"])), None);
    }
}
