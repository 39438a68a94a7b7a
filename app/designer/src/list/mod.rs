//! The flows that I may design, and the way to a new one.

mod gallery;

use baton_api::design::DesignCard;
use baton_kit::prelude::*;

pub use self::gallery::Gallery;

#[component]
pub fn DesignList() -> AnyView {
    let (designs, wanted) = (load(|| http::get::<Vec<DesignCard>>("/designs")), RwSignal::new(String::new()));
    let new = || {
        view! {
            {can(Function::StepLibrary).then(|| view! { <a class="button" href="/design/steps"><Icon icon=icons::LuBlocks />{t!("Step library", "步骤库")}</a> })}
            {can(Function::DesignFlows).then(|| view! { <a class="button primary" href="/design/new"><Icon icon=icons::LuPlus />{t!("New flow", "新建流程")}</a> })}
        }
    };
    let list = move |cards: Vec<DesignCard>| {
        if cards.is_empty() {
            let hint = t!("Start from a template, or from an empty canvas.", "可以从模板开始，也可以从空白画布开始。");
            return view! { <Empty icon=icons::LuWorkflow title=t!("There are no flows yet", "还没有流程") hint /> }
                .into_any();
        }
        let rows = move || {
            let wanted = wanted.read().trim().to_lowercase();
            let matches = |card: &&DesignCard| {
                [&card.name, &card.category, &card.goal].iter().any(|it| it.to_lowercase().contains(&wanted))
            };
            let rows: Vec<_> = cards.iter().filter(matches).cloned().map(row).collect();
            if rows.is_empty() {
                view! { <Empty icon=icons::LuSearchX title=t!("No flow matches", "没有匹配的流程") /> }.into_any()
            } else {
                rows.into_any()
            }
        };
        view! { <div class="stack"><SearchInput value=wanted /><div class="design-list">{rows}</div></div> }.into_any()
    };
    view! { <Page title=t!("Design", "流程设计") actions=new>{designs.view(list)}</Page> }.into_any()
}

fn row(card: DesignCard) -> AnyView {
    let status = match (card.version, card.retired) {
        (None, _) => view! { <Badge icon=icons::LuPencil>{t!("Draft", "草稿")}</Badge> },
        (Some(_), true) => view! { <Badge icon=icons::LuArchive>{t!("Retired", "已停用")}</Badge> },
        (Some(version), false) => {
            view! { <Badge tone=Tone::Success>{t!("Version {version}", "版本 {version}")}</Badge> }
        }
    };
    let changed = card
        .version
        .and(card.edited)
        .map(|_| view! { <Badge tone=Tone::Warning>{t!("Unpublished changes", "有未发布的修改")}</Badge> });
    let name = if card.name.is_empty() { card.key.to_string() } else { card.name };
    view! {
        <a class="design-row" href=address(card.key.as_str())>
            <FlowIcon name=card.icon seed=card.key.to_string() />
            <span class="grow"><strong class="truncate">{name}</strong><span class="muted small truncate">{card.goal}</span></span>
            <span class="row wrap">{changed}{status}</span>
            <span class="muted truncate desktop-only">{card.category}</span>
            <span class="truncate desktop-only">{card.owner.map(|user| view! { <Person user /> })}</span>
        </a>
    }
    .into_any()
}

fn address(key: &str) -> String {
    format!("/design/flows/{}", http::encode(key))
}
