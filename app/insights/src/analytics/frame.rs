//! What the analytics pages have in common: their tabs and their filters.

use baton_api::insights::USUAL_DAYS;
use baton_kit::browser::go_instead;
use baton_kit::prelude::*;
use jiff::ToSpan;
use jiff::civil::Date;
use leptos_router::hooks::use_location;

use super::rates::RatesButton;
use super::scope::Scope;

const CHOSEN_DATES: &str = "dates";

#[component]
pub fn InsightsPage(#[prop(optional)] on_rates: Option<Callback<()>>, children: Children) -> AnyView {
    let (scope, here) = (Scope::here(), use_location().pathname);
    let tab = move |(path, label): (&'static str, String)| {
        let href = move || scope.at(path, &[("flow", ""), ("version", "")]);
        view! { <a class="tab" href=href aria-current=move || (*here.read() == path).then_some("page")>{label}</a> }
    };
    let log = can(Function::ReadCases).then(|| ("/insights/log", t!("Event log", "事件日志")));
    let tabs =
        [("/insights", t!("Flows", "流程")), ("/insights/workload", t!("Workload", "工作量"))].into_iter().chain(log);
    let tabs = tabs.map(tab).collect_view();
    view! {
        <Page title=t!("Insights", "统计分析") actions=move || view! { <RatesButton on_saved=on_rates /> }>
            <nav class="tabs" aria-label=t!("Insights", "统计分析")>{tabs}</nav>
            {children()}
        </Page>
    }
    .into_any()
}

/// The period and the department, and then the page's own filters.
#[component]
pub fn Filters(#[prop(optional)] children: Option<Children>) -> AnyView {
    let address = Address::here();
    let has_dates = Memo::new(move |_| !address.get("from").is_empty());
    let read = move || match address.get("days") {
        _ if has_dates.get() => CHOSEN_DATES.into(),
        days if days.is_empty() => USUAL_DAYS.to_string(),
        days => days,
    };
    let write = move |choice: String| {
        let (today, dated) = (time::today(), choice == CHOSEN_DATES);
        let [from, to] =
            [today.saturating_sub(1.month()), today].map(|day| if dated { day.to_string() } else { String::new() });
        go_instead(&address.with(&[("days", if dated { "" } else { &choice }), ("from", &from), ("to", &to)]));
    };
    let last = [7, 30, USUAL_DAYS, 365]
        .map(|days| (days.to_string(), t!("Started in the last {days} days", "最近 {days} 天发起")));
    let options: Vec<_> =
        last.into_iter().chain([(CHOSEN_DATES.into(), t!("Started between…", "自选发起日期"))]).collect();
    view! {
        <div class="toolbar">
            <Select value=Bind::new(read, write) options label=t!("Period", "时段") />
            <Show when=move || has_dates.get()>
                <TextInput kind="date" value=whole_date(address.bind("from")) label=t!("First day", "开始日期") />
                <TextInput kind="date" value=whole_date(address.bind("to")) label=t!("Last day", "结束日期") />
            </Show>
            <DepartmentPicker
                value=address.bind_key("department")
                label=t!("The initiator's department", "发起人部门")
                placeholder=t!("From all departments", "全部发起部门")
            />
            {children.map(|children| children())}
        </div>
    }
    .into_any()
}

/// A date that is still being typed changes nothing.
fn whole_date(date: Bind<String>) -> Bind<String> {
    let write = move |text: String| {
        if text.parse::<Date>().is_ok_and(|day| day.year() >= 1000) {
            date.set(text);
        }
    };
    Bind::new(move || date.get(), write)
}

pub fn sample_note(sample: bool) -> Option<AnyView> {
    let text = t!(
        "These figures include sample data: cases that Baton generated.",
        "这些统计包含示例数据：由 Baton 生成的流程实例。"
    );
    sample.then(|| view! { <Note icon=icons::LuFlaskConical>{text}</Note> }.into_any())
}

pub fn nothing_started() -> AnyView {
    let hint = t!(
        "Choose a longer period, or come back once people have sent requests.",
        "请选择更长的时段，或等有人发起申请后再来。"
    );
    view! { <Empty icon=icons::LuChartColumn title=t!("No cases started in this period", "该时段没有发起的流程实例") hint /> }.into_any()
}

/// A table that scrolls sideways when it must. All its columns but the first hold numbers.
pub fn table(label: String, columns: Vec<String>, rows: impl IntoView + 'static) -> AnyView {
    let column = |(at, title): (usize, String)| view! { <th scope="col" class:number={at > 0}>{title}</th> };
    view! {
        <div class="table-wrap" role="region" aria-label=label tabindex="0">
            <table class="table figures">
                <thead><tr>{columns.into_iter().enumerate().map(column).collect_view()}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}

/// A figure in a table. It leads to its cases, if it has any.
pub fn cell(text: String, href: Option<String>) -> AnyView {
    match href {
        Some(href) => view! { <td class="number"><a href=href>{text}</a></td> }.into_any(),
        None => view! { <td class="number">{text}</td> }.into_any(),
    }
}

/// A bar behind a figure, as long as its share of the column's largest.
pub fn bar_cell(text: String, part: f64, largest: f64, href: Option<String>) -> AnyView {
    let width = format!("{:.1}%", if largest > 0.0 { part / largest * 100.0 } else { 0.0 });
    let figure = match href {
        Some(href) => view! { <a href=href>{text}</a> }.into_any(),
        None => view! { <span>{text}</span> }.into_any(),
    };
    view! { <td class="number"><div class="with-bar">{figure}<span class="bar"><span style:width=width></span></span></div></td> }.into_any()
}
