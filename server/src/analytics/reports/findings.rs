//! What stands out in a flow's figures, in plain words. Each rule says nothing on too few cases.

use baton_api::insights::words::{duration, grouped, share};
use baton_api::insights::{Finding, FindingKind};
use baton_engine::compiled::CompiledFlow;
use baton_engine::flow::NodeIx;
use baton_engine::say;
use baton_engine::text::Language;

use crate::analytics::figures::{Figures, StepSums};

const ENOUGH: u64 = 20;
/// Nobody gains from saving less than this many seconds.
const NOTICEABLE: f64 = 600.0;

type Rule = fn(&Flow, &Step) -> Option<String>;

struct Step<'a> {
    at: NodeIx,
    name: String,
    sums: &'a StepSums,
    /// The visits that are over.
    waits: u64,
    mean_wait: f64,
}

struct Flow<'a> {
    compiled: &'a CompiledFlow,
    steps: Vec<Step<'a>>,
    language: Language,
}

pub fn about(compiled: &CompiledFlow, figures: &Figures, language: Language) -> Vec<Finding> {
    let nodes = compiled.flow.nodes.iter().enumerate().filter(|(_, node)| node.kind.is_step());
    let steps = nodes.filter_map(|(at, node)| {
        let sums = figures.steps.get(&node.id)?;
        let (name, mean_wait) = (node.title().get(language).into(), sums.wait.spread()?.mean);
        Some(Step { at, name, sums, waits: sums.wait.count(), mean_wait })
    });
    let flow = Flow { compiled, steps: steps.collect(), language };
    let rules: [(_, Rule); 5] = [
        (FindingKind::AlwaysApproves, always_approves),
        (FindingKind::Bottleneck, bottleneck),
        (FindingKind::OftenReturns, often_returns),
        (FindingKind::OftenLate, often_late),
        (FindingKind::LateRejections, late_rejections),
    ];
    let mut findings = Vec::new();
    for (kind, rule) in rules {
        for step in flow.steps.iter().filter(|step| step.waits >= ENOUGH) {
            let id = &compiled.flow.nodes[step.at].id;
            findings.extend(rule(&flow, step).map(|text| Finding { kind, step: Some(id.clone()), text }));
        }
    }
    findings.extend(long_tail(figures, language).map(|text| Finding { kind: FindingKind::LongTail, step: None, text }));
    findings
}

fn always_approves(flow: &Flow, Step { at, name, sums, waits, mean_wait }: &Step) -> Option<String> {
    let is_approval = flow.compiled.flow.nodes[*at].task().is_some_and(|task| !task.work);
    (is_approval && sums.approved * 100 >= waits * 99 && *mean_wait >= NOTICEABLE).then(|| {
        let (approved, waits, adds) = (share(sums.approved, *waits), grouped(waits), duration(*mean_wait, flow.language));
        say!(
            flow.language,
            "“{name}” approved {approved} of {waits} requests and takes {adds} on average. It could be a notice, or apply to fewer cases.",
            "“{name}”在 {waits} 次审批中同意了 {approved}，平均耗时 {adds}。可以考虑改为抄送，或缩小适用范围。"
        )
    })
}

fn bottleneck(flow: &Flow, step: &Step) -> Option<String> {
    let waited = |step: &Step| step.sums.wait.seconds() as u64;
    let (own, all) = (waited(step), flow.steps.iter().map(waited).sum::<u64>());
    let waiting_steps = flow.steps.iter().filter(|step| waited(step) > 0).count() as u64;
    // Half as much again as an even share, and a third at least.
    let stands_out = own * waiting_steps * 2 >= all * 3 && own * 3 >= all;
    (stands_out && step.mean_wait >= NOTICEABLE).then(|| {
        let (name, part, mean) = (&step.name, share(own, all), duration(step.mean_wait, flow.language));
        say!(
            flow.language,
            "{part} of all waiting is at “{name}”, where a case spends {mean} on average.",
            "全部等待时间的 {part} 发生在“{name}”，平均每次 {mean}。"
        )
    })
}

fn often_returns(flow: &Flow, Step { name, sums, waits, .. }: &Step) -> Option<String> {
    (sums.returns * 10 >= *waits).then(|| {
        let (part, waits) = (share(sums.returns, *waits), grouped(waits));
        say!(
            flow.language,
            "“{name}” returned {part} of {waits} requests. A required field or clearer guidelines may save the round trip.",
            "“{name}”退回了 {waits} 次申请中的 {part}。增加必填字段或写清填写指引，可以减少往返。"
        )
    })
}

fn often_late(flow: &Flow, Step { name, sums, .. }: &Step) -> Option<String> {
    (sums.overdue * 5 >= sums.visits).then(|| {
        let (part, visits) = (share(sums.overdue, sums.visits), grouped(sums.visits));
        say!(
            flow.language,
            "“{name}” missed its deadline on {part} of {visits} visits. It may need more people, or a later deadline.",
            "“{name}”在 {visits} 次处理中有 {part} 逾期。可能需要增加人手或放宽期限。"
        )
    })
}

fn late_rejections(flow: &Flow, Step { at, name, sums, waits, .. }: &Step) -> Option<String> {
    let before = flow.compiled.graph.before(*at);
    let earlier = flow.steps.iter().filter(|step| step.at != *at && before.contains(step.at));
    let choosier_than_all = earlier.clone().all(|step| step.sums.rejected * waits * 2 <= sums.rejected * step.waits);
    (sums.rejected * 5 >= *waits && earlier.count() > 0 && choosier_than_all).then(|| {
        let (part, waits) = (share(sums.rejected, *waits), grouped(waits));
        say!(
            flow.language,
            "“{name}” rejected {part} of {waits} requests, far more than the steps before it. Asking it first would spare their work.",
            "“{name}”拒绝了 {waits} 次申请中的 {part}，远高于之前的步骤。把它提前可以省去前面的工作。"
        )
    })
}

fn long_tail(figures: &Figures, language: Language) -> Option<String> {
    let durations = &figures.cases.duration;
    let spread =
        durations.spread().filter(|it| it.p90 >= NOTICEABLE.max(it.median * 4.0) && durations.count() >= ENOUGH)?;
    let (median, p90) = (duration(spread.median, language), duration(spread.p90, language));
    Some(say!(
        language,
        "Half of the cases end within {median}, but one in ten takes over {p90}.",
        "一半的流程实例在 {median}内结束，但有十分之一超过 {p90}。"
    ))
}
