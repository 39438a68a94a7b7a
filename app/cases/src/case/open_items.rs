//! The timeline's present: open work items, automatic steps and sub-flows.

use baton_engine::case::{CaseView, ChildView, ItemView, Mark};
use baton_engine::flow::Flow;
use baton_engine::ids::NodeId;
use baton_kit::prelude::*;

use crate::actions::{Offer, OfferItem};
use crate::open_case::OpenCase;
use crate::server::case_path;
use crate::status::who;

#[component]
pub fn OpenItems(case: OpenCase) -> AnyView {
    let items = Memo::new(move |_| case.with(|case| case.items.clone()));
    view! {
        {move || case.with(|case| case.children.iter().map(child).collect_view())}
        {move || items.get().into_iter().map(|item| open_item(case, item)).collect_view()}
        {move || case.with(|view| steps_without_items(view, &case.flow.read()))}
    }
    .into_any()
}

fn entry(tone: Tone, icon: IconData, text: AnyView, menu: Option<AnyView>) -> AnyView {
    view! {
        <li>
            <span class="timeline-mark"><span class="timeline-dot" data-tone=tone.name()><Icon icon /></span></span>
            <div class="timeline-text">{text}</div>
            {menu}
        </li>
    }
    .into_any()
}

fn open_item(case: OpenCase, item: ItemView) -> AnyView {
    let offers: Vec<_> = Offer::on_item(&item).filter(Offer::is_over_holder).collect();
    let (name, who) = (item.asked.name.clone(), who(&item.asked));
    let menu = (!offers.is_empty()).then(|| {
        let label = t!("Manage {name}: {who}", "管理“{name}”：{who}");
        view! { <Menu label>{offers.into_iter().map(|offer| view! { <OfferItem case offer /> }).collect_view()}</Menu> }
            .into_any()
    });
    let holder = if who.is_empty() {
        t!("Nobody to ask", "无人可处理")
    } else {
        t!("Waiting for {who}", "等待 {who} 处理")
    };
    let text = view! {
        <p class="row wrap">
            <strong>{name}</strong>
            {item.on_hold.then(|| view! { <Badge tone=Tone::Warning icon=icons::LuPause>{t!("On hold", "已暂缓")}</Badge> })}
            {item.due.map(|at| view! { <Due at /> })}
        </p>
        <p>{holder}</p>
        <p class="muted small"><Time at=item.since /></p>
    };
    entry(Tone::Accent, icons::LuHourglass, text.into_any(), menu)
}

fn child(child: &ChildView) -> AnyView {
    let (href, name, status) = (case_path(&child.case), child.step.name.clone(), child.status);
    let text = view! {
        <p class="row wrap"><a href=href>{name}</a><StatusBadge status /></p>
        <p class="muted small">{t!("Sub-flow", "子流程")}</p>
    };
    entry(Tone::Neutral, icons::LuWorkflow, text.into_any(), None)
}

fn steps_without_items(case: &CaseView, flow: &Flow) -> Vec<AnyView> {
    let listed = |id: &NodeId| {
        case.items.iter().any(|item| item.asked.step == *id) || case.children.iter().any(|it| it.step.id == *id)
    };
    let open = flow.nodes.iter().filter(|node| node.kind.is_step() && !listed(&node.id)).filter_map(|node| {
        let (tone, icon, state) = match case.path.get(&node.id)? {
            Mark::Open => (Tone::Accent, icons::LuHourglass, node.kind.name(language())),
            Mark::Incident => (Tone::Danger, icons::LuOctagonAlert, t!("Stuck", "出现故障")),
            _ => return None,
        };
        let text = view! { <p><strong>{tr(&node.title())}</strong></p><p class="muted small">{state}</p> };
        Some(entry(tone, icon, text.into_any(), None))
    });
    open.collect()
}
