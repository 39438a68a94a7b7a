//! The preview in a confirm dialog: what would open, close and stay.

use baton_engine::case::{Asked, CaseView, Preview, Step};
use baton_kit::prelude::*;

use crate::open_case::OpenCase;
use crate::status::{by_step, who};

#[component]
pub fn Outcome(
    case: OpenCase,
    preview: Previewed,
    /// The case moves forward, so what it keeps and passes over goes without saying.
    #[prop(optional)]
    forward: bool,
) -> AnyView {
    let shown = move || match preview.get().flatten()? {
        Err(problem) => Some(view! { <Note tone=Tone::Warning>{problem.detail}</Note> }.into_any()),
        Ok(preview) => {
            let consequences = case.with(|case| consequences(case, &preview, forward));
            let list = view! {
                <ul class="outcome" aria-label=t!("What will happen", "操作结果预览")>{consequences.iter().map(Consequence::view).collect_view()}</ul>
            };
            (!consequences.is_empty()).then(|| list.into_any())
        }
    };
    shown.into_any()
}

/// A preview, or why the server would refuse. There is none while `request` gives none.
pub type Previewed = Remote<Option<Result<Preview, Problem>>>;

pub fn previewed(request: impl Fn() -> Option<Reply<Preview>> + 'static) -> Previewed {
    load(move || {
        let reply = request();
        Box::pin(async move {
            Ok(match reply {
                Some(reply) => Some(reply.await),
                None => None,
            })
        })
    })
}

struct Consequence {
    tone: Tone,
    icon: IconData,
    text: String,
}

impl Consequence {
    fn view(&self) -> AnyView {
        let (icon, text) = (self.icon, self.text.clone());
        view! { <li data-tone=self.tone.name()><Icon icon />{text}</li> }.into_any()
    }
}

fn consequences(case: &CaseView, preview: &Preview, forward: bool) -> Vec<Consequence> {
    let mut consequences = Vec::new();
    let mut add = |tone, icon, text| consequences.push(Consequence { tone, icon, text });
    let names = |steps: &[Step]| listed(steps.iter().map(|step| step.name.clone()));
    let is_open = |asked: &Asked| case.items.iter().any(|item| item.asked.step == asked.step);
    for asked in by_step(&preview.opens) {
        let (name, who) = (&asked.name, who(&asked));
        let text = match case.path.contains_key(&asked.step) {
            _ if who.is_empty() => t!("Starts {name}", "开始“{name}”"),
            true if is_open(&asked) => t!("Asks {who} at {name}", "“{name}”交由 {who} 处理"),
            true => t!("Reopens {name} for {who}", "重新开启“{name}”，由 {who} 处理"),
            false => t!("Opens {name} for {who}", "开启“{name}”，由 {who} 处理"),
        };
        add(Tone::Accent, icons::LuArrowRight, text);
    }
    let is_mine = |asked: &Asked| matches!(&asked.people[..], [only] if only.username == me().username);
    for asked in by_step(preview.closes.iter().filter(|asked| !(forward && is_mine(asked)))) {
        let text = match (who(&asked), &asked.name) {
            (who, name) if who.is_empty() => t!("Stops {name}", "停止“{name}”"),
            (who, name) => t!("Closes {name} for {who}", "关闭 {who} 在“{name}”的待办"),
        };
        add(Tone::Warning, icons::LuCircleMinus, text);
    }
    if !preview.undoes.is_empty() {
        add(Tone::Warning, icons::LuUndo2, t!("Undoes {}", "撤销：{}", names(&preview.undoes)));
    }
    if !forward && !preview.passes_over.is_empty() {
        add(Tone::Warning, icons::LuSkipForward, t!("Passes over {}", "跳过：{}", names(&preview.passes_over)));
    }
    for asked in by_step(&preview.stays) {
        add(Tone::Neutral, icons::LuClock, t!("{} stays with {}", "“{}”仍由 {} 处理", asked.name, who(&asked)));
    }
    if !forward && !preview.keeps.is_empty() && !preview.status.has_ended() {
        let kept = listed(by_step(&preview.keeps).into_iter().map(|asked| asked.name));
        add(Tone::Success, icons::LuCheck, t!("Keeps {kept}", "保留：{kept}"));
    }
    if preview.status != case.status {
        let (tone, icon) = baton_kit::status::look(preview.status);
        add(tone, icon, t!("The case will be {}", "流程状态将变为“{}”", preview.status.name(language())));
    }
    consequences
}
