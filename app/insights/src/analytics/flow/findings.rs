use baton_api::insights::{Finding, FindingKind, FlowReport};
use baton_kit::prelude::*;

use super::Side;

pub fn list(report: &FlowReport, side: Side) -> Option<AnyView> {
    let slowest = report.cases.duration.map_or(0, |took| (took.p90 * 0.99) as u64).to_string();
    let finding = |Finding { kind, step, text }: &Finding| {
        let step = step.as_ref().map_or("", |step| step.as_str());
        let (icon, href) = match kind {
            FindingKind::AlwaysApproves => (icons::LuStamp, side.behind("visited", step)),
            FindingKind::Bottleneck => (icons::LuHourglass, side.behind("visited", step)),
            FindingKind::OftenReturns => (icons::LuUndo2, side.behind("returned", step)),
            FindingKind::OftenLate => (icons::LuAlarmClock, side.behind("late", step)),
            FindingKind::LateRejections => (icons::LuCircleX, side.behind("rejected", step)),
            FindingKind::LongTail => (icons::LuTurtle, side.scope.behind(&[("took_from", &slowest)])),
        };
        view! { <li><Icon icon /><p class="grow">{text.clone()}</p><a href=href>{t!("See the cases", "查看实例")}</a></li> }
    };
    (!report.findings.is_empty()).then(|| {
        view! {
            <section class="card stack tight">
                <h2 class="section-title">{t!("What stands out", "值得关注")}</h2>
                <ul class="findings">{report.findings.iter().map(finding).collect_view()}</ul>
            </section>
        }
        .into_any()
    })
}
