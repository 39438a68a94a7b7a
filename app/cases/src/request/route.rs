use std::time::Duration;

use baton_api::cases::StartCase;
use baton_engine::case::{Asked, Forecast, Picks};
use baton_engine::flow::Flow;
use baton_kit::prelude::*;

use crate::picks::PickInput;
use crate::status::who;

const PAUSE_IN_TYPING: Duration = Duration::from_millis(250);

/// Who would be asked if the request were submitted as it stands.
#[component]
pub fn Route(request: Memo<StartCase>, picks: RwSignal<Picks>, flow: StoredValue<Flow>) -> AnyView {
    let settled = RwSignal::new(request.get_untracked());
    let mut settle = debounce(PAUSE_IN_TYPING, move |request| _ = settled.try_set(request));
    Effect::watch(move || request.get(), move |request, _, _| settle(request.clone()), false);
    let forecast = load(move || http::post::<Forecast>("/cases/forecast", &settled.get()));
    let route = forecast.follow(move |forecast| {
        let steps =
            move || forecast.get().steps.into_iter().map(|asked| view! { <StepAhead asked flow /> }).collect_view();
        let remark = move || match &*forecast.read() {
            Forecast { stopped: Some(_), .. } => {
                t!("The rest depends on what you fill in.", "后续步骤取决于填写的内容。")
            }
            Forecast { steps, .. } if steps.is_empty() => t!("Nobody needs to approve this.", "无需任何人审批。"),
            _ => String::new(),
        };
        let input = move |prompt| view! { <PickInput prompt picks /> };
        view! {
            <ol class="timeline route">{steps}</ol>
            <p class="muted small">{remark}</p>
            <For each=move || forecast.get().picks key=|prompt| prompt.step.id.clone() children=input />
        }
    });
    view! {
        <section class="case-progress" aria-label=t!("Who will be asked", "审批流程")>
            <h2 class="section-title">{t!("Who will be asked", "审批流程")}</h2>
            {route}
        </section>
    }
    .into_any()
}

#[component]
fn StepAhead(asked: Asked, flow: StoredValue<Flow>) -> AnyView {
    let who = match (who(&asked), flow.read_value().node(&asked.step)) {
        (who, Some(node)) if who.is_empty() && node.task().is_some() => t!("Nobody yet", "暂无处理人"),
        (who, Some(node)) if who.is_empty() => node.kind.name(language()),
        (who, _) => who,
    };
    let mark = match &asked.people[..] {
        [person] if asked.roles.is_empty() => view! { <Avatar user=person.username.clone() large=true /> }.into_any(),
        people => {
            let icon = if people.is_empty() && asked.roles.is_empty() { icons::LuCircleDashed } else { icons::LuUsers };
            view! { <span class="timeline-dot" data-tone="neutral"><Icon icon /></span> }.into_any()
        }
    };
    view! {
        <li>
            <span class="timeline-mark">{mark}</span>
            <div class="timeline-text"><p>{asked.name.clone()}</p><p class="muted small">{who}</p></div>
        </li>
    }
    .into_any()
}
