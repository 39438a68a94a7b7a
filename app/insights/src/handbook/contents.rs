//! The handbook's table of contents.

use std::collections::BTreeSet;

use baton_api::handbook::HandbookEntry;
use baton_engine::ids::FlowKey;
use baton_kit::prelude::*;

use super::flow_path;

#[component]
pub fn Handbook() -> AnyView {
    let entries = load(|| http::get::<Vec<HandbookEntry>>("/handbook"));
    view! {
        <Page title=t!("Handbook", "流程手册") subtitle=t!("How things get done here", "了解公司的事情如何办理")>
            {entries.view(contents)}
        </Page>
    }
    .into_any()
}

fn contents(entries: Vec<HandbookEntry>) -> AnyView {
    if entries.is_empty() {
        let hint = t!("Each flow appears here as soon as it is published.", "流程发布后会立即出现在这里。");
        return view! { <Empty icon=icons::LuBookOpen title=t!("No flows yet", "还没有流程") hint /> }.into_any();
    }
    let address = Address::here();
    let categories: BTreeSet<_> =
        entries.iter().map(|entry| entry.category.clone()).filter(|it| !it.is_empty()).collect();
    let categories = categories.into_iter().map(|name| (name.clone(), name));
    let options: Vec<_> = [(String::new(), t!("All categories", "全部分类"))].into_iter().chain(categories).collect();
    let mine = address.bind("mine").map(|text| !text.is_empty(), |on| if on { "1".into() } else { String::new() });
    view! {
        <div class="toolbar">
            <SearchInput value=address.bind("q") />
            <DepartmentPicker value=address.bind_key("department") label=t!("Department", "部门") placeholder=t!("All departments", "全部部门") />
            <Select value=address.bind("category") options label=t!("Category", "分类") />
            <Switch value=mine label=t!("Where I have a part", "与我有关") />
        </div>
        {move || sections(&entries, address)}
    }
    .into_any()
}

fn sections(entries: &[HandbookEntry], address: Address) -> AnyView {
    let shown = chosen(entries, address);
    if shown.is_empty() {
        let hint = t!("Try other words, or fewer filters.", "请换个关键词，或减少筛选条件。");
        return view! { <Empty icon=icons::LuSearchX title=t!("No flow matches", "没有符合条件的流程") hint /> }
            .into_any();
    }
    let section = |flows: &[&HandbookEntry]| {
        let title = Some(flows[0].category.clone()).filter(|it| !it.is_empty()).unwrap_or_else(|| t!("Other", "其他"));
        view! {
            <section class="stack tight">
                <h2 class="section-title">{title}</h2>
                <ul class="handbook-cards">{flows.iter().map(|entry| card(entry, entries)).collect_view()}</ul>
            </section>
        }
    };
    shown.chunk_by(|a, b| a.category == b.category).map(section).collect_view().into_any()
}

/// Until something is asked for, a sub-flow that I cannot start is listed only under the flows that use it.
fn chosen(entries: &[HandbookEntry], address: Address) -> Vec<&HandbookEntry> {
    let asked = ["q", "department", "category", "mine"].map(|key| address.get(key));
    let ([words, department, category, mine], browsing) = (&asked, asked.iter().all(String::is_empty));
    let is_within = |entry: &HandbookEntry| {
        entries.iter().any(|it| it.subflows.contains(&entry.key) && !entry.subflows.contains(&it.key))
    };
    let matches = |entry: &&HandbookEntry| {
        let text = format!("{} {} {}", entry.name, entry.goal, entry.category).to_lowercase();
        words.to_lowercase().split_whitespace().all(|word| text.contains(word))
            && (department.is_empty() || entry.departments.iter().any(|key| key.as_str() == department))
            && (category.is_empty() || entry.category == *category)
            && (mine.is_empty() || !entry.my_steps.is_empty())
            && !(browsing && !entry.may_start && is_within(entry))
    };
    let mut shown: Vec<_> = entries.iter().filter(matches).collect();
    shown.sort_by_key(|entry| entry.category.is_empty());
    shown
}

fn card(entry: &HandbookEntry, entries: &[HandbookEntry]) -> AnyView {
    let link_to = |key: &FlowKey| {
        let name = entries.iter().find(|it| it.key == *key)?.name.clone();
        let href = flow_path(key, std::slice::from_ref(&entry.key));
        Some(view! { <a class="subflow-link" href=href><Icon icon=icons::LuCornerDownRight />{name}</a> })
    };
    view! {
        <li class="card handbook-card">
            <FlowIcon name=entry.icon.clone() seed=entry.key.to_string() />
            <div class="grow">
                <h3><a class="covering" href=flow_path(&entry.key, &[])>{entry.name.clone()}</a></h3>
                <p class="muted">{entry.goal.clone()}</p>
                <div class="row wrap">{my_part(entry.my_steps.len())}{entry.subflows.iter().map(link_to).collect_view()}</div>
            </div>
        </li>
    }
    .into_any()
}

fn my_part(steps: usize) -> Option<AnyView> {
    let text = match steps {
        0 => return None,
        1 => t!("1 step is yours", "你参与 1 个步骤"),
        _ => t!("{steps} steps are yours", "你参与 {steps} 个步骤"),
    };
    Some(view! { <Badge tone=Tone::Accent icon=icons::LuUser>{text}</Badge> }.into_any())
}
