use baton_api::insights;
use baton_engine::ids::CaseId;
use baton_kit::prelude::*;

/// A line for a running case's page. Nothing, while too few cases like it have ended.
#[component]
pub fn LikelyFinish(case: CaseId) -> AnyView {
    let path = format!("/cases/{case}/likely-finish");
    let finish = load(move || http::get::<Option<insights::LikelyFinish>>(&path));
    let line = |insights::LikelyFinish { likely, at_the_latest, .. }| {
        let [likely, latest] = [likely, at_the_latest].map(|at| time::local(at).date());
        let said = |day| if day == time::today() { t!("today", "今天") } else { time::day_of_year(day) };
        let (first, last) = (said(likely), said(latest));
        let margin = (latest > likely).then(|| t!("(9 in 10 such cases by {last})", "（九成同类申请在{last}前完成）"));
        let text = if likely == time::today() {
            t!("Likely done today", "预计今天完成")
        } else {
            t!("Likely done by {first}", "预计{first}完成")
        };
        view! { <p><Icon icon=icons::LuCalendarCheck />" "{text}" "<span class="muted">{margin}</span></p> }
    };
    (move || finish.get().flatten().map(line)).into_any()
}
