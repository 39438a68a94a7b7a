//! How the draft would have treated real cases.

use baton_api::design::{Differing, Trial};
use baton_kit::prelude::*;

use crate::saving;
use crate::studio::studio;

#[component]
pub fn TrialReport() -> AnyView {
    let path = saving::path(&studio().flow.read_untracked());
    let trial = load(move || http::get::<Trial>(&format!("{path}/trial")));
    let report = |Trial { tried, differing, closed }| {
        let count = differing.len();
        let said = match (tried, count, closed) {
            (0, _, 0) => t!("There are no cases to try it on yet.", "还没有可供试算的流程实例。"),
            (0, ..) => String::new(),
            (_, 0, _) => t!(
                "Cases tried: {tried}. None would take another route or go to other people.",
                "已试算 {tried} 个，路径和处理人均不变。"
            ),
            _ => t!("{count} of {tried} would go differently:", "{tried} 个中有 {count} 个会有所不同："),
        };
        let closed = (closed > 0).then(|| {
            t!(" Not tried, because you may not read them: {closed}.", "另有 {closed} 个你无权查看，未予试算。")
        });
        view! { <p>{said}<span class="muted">{closed}</span></p><ul class="trial" hidden={count == 0}>{differing.into_iter().map(row).collect_view()}</ul> }
    };
    view! { <h3 class="section-title">{t!("Tried on its last cases", "用最近的流程实例试算")}</h3>{trial.view(report)} }
        .into_any()
}

fn row(Differing { case, title, loses, gains, stopped }: Differing) -> impl IntoView {
    let line = |tone: Tone, icon: IconData, said: String| view! { <li data-tone=tone.name()><Icon icon />{said}</li> };
    view! {
        <li>
            <a href=format!("/cases/{case}") target="_blank">{title}</a>
            <ul class="differences">
                {(!loses.is_empty()).then(|| line(Tone::Danger, icons::LuMinus, t!("Now: {}", "现在：{}", loses.join(" → "))))}
                {(!gains.is_empty()).then(|| line(Tone::Success, icons::LuPlus, t!("Then: {}", "发布后：{}", gains.join(" → "))))}
                {stopped.map(|cause| line(Tone::Warning, icons::LuTriangleAlert, cause))}
            </ul>
        </li>
    }
}
