//! The library's steps, for those who keep it.

use baton_api::automation::LibraryStep;
use baton_kit::prelude::*;

#[component]
pub fn StepList() -> AnyView {
    let steps = load(|| http::get::<Vec<LibraryStep>>("/steps"));
    let new = || view! { <a class="button primary" href="/design/step"><Icon icon=icons::LuPlus />{t!("New step", "新建步骤")}</a> };
    let list = |steps: Vec<LibraryStep>| {
        if steps.is_empty() {
            let hint = t!(
                "Define a step once, and designers only drag it in and fill in its parameters.",
                "定义一次步骤，设计人员只需拖入并填写参数。"
            );
            return view! { <Empty icon=icons::LuBlocks title=t!("The library is empty", "步骤库是空的") hint /> }
                .into_any();
        }
        view! { <div class="design-list">{steps.into_iter().map(row).collect_view()}</div> }.into_any()
    };
    view! { <Page title=t!("Step library", "步骤库") back="/design" actions=new>{steps.view(list)}</Page> }.into_any()
}

fn row(LibraryStep { key, version, definition }: LibraryStep) -> AnyView {
    view! {
        <a class="design-row" href=format!("/design/steps/{}", http::encode(&key))>
            <FlowIcon name=definition.icon seed=key.clone() />
            <span class="grow"><strong class="truncate">{tr(&definition.node.name)}</strong><span class="muted small truncate">{tr(&definition.description)}</span></span>
            <span class="row"><Badge>{t!("Version {version}", "版本 {version}")}</Badge></span>
            <span class="muted truncate desktop-only">{definition.node.kind.name(language())}</span>
        </a>
    }
    .into_any()
}
