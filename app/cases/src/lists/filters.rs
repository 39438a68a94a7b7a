use baton_api::flows::FlowCard;
use baton_engine::case::Status;
use baton_engine::ids::Username;
use baton_kit::browser::go_instead;
use baton_kit::prelude::*;
use jiff::civil::Date;

use baton_kit::status::status_name;

/// Their keys in the address.
pub const FILTERS: [&str; 5] = ["flow", "initiator", "status", "from", "to"];

#[component]
pub fn Filters(
    /// Those that the list can hold.
    statuses: Vec<Status>,
) -> AnyView {
    let address = Address::here();
    let flows = load(|| http::get::<Vec<FlowCard>>("/flows?all=true"));
    let flows = Signal::derive(move || {
        let flows = flows.get().unwrap_or_default().into_iter().map(|flow| (flow.key.to_string(), flow.name));
        [(String::new(), t!("Any flow", "全部流程"))].into_iter().chain(flows).collect::<Vec<_>>()
    });
    let status = |status: Status| (status.name(Default::default()), status_name(status));
    let any = (String::new(), t!("Any status", "全部状态"));
    let statuses: Vec<_> = [any].into_iter().chain(statuses.into_iter().map(status)).collect();
    let initiator = address.bind("initiator").map(
        |name| Some(name).filter(|name| !name.is_empty()).map(Username::from),
        |person| person.unwrap_or_default().to_string(),
    );
    let clear = move || go_instead(&address.with(&FILTERS.map(|key| (key, ""))));
    view! {
        <div class="filters">
            <Field label=t!("Flow", "流程")><Select value=address.bind("flow") options=flows /></Field>
            <Field label=t!("Initiator", "发起人")><PersonPicker value=initiator placeholder=t!("Anyone", "所有人") /></Field>
            <Field label=t!("From", "开始日期")><TextInput kind="date" value=day(address, "from") /></Field>
            <Field label=t!("Until", "结束日期")><TextInput kind="date" value=day(address, "to") /></Field>
            {(statuses.len() > 1).then(|| view! {
                <Field label=t!("Status", "状态")><Select value=address.bind("status") options=statuses /></Field>
            })}
            <Show when=move || FILTERS.iter().any(|key| !address.get(key).is_empty())>
                <Button look=Look::Ghost icon=icons::LuX on_click=clear>{t!("Clear filters", "清除筛选")}</Button>
            </Show>
        </div>
    }
    .into_any()
}

/// A year is typed digit by digit, and writing each one back would upset the typing.
fn day(address: Address, key: &'static str) -> Bind<String> {
    let (bound, shown) = (address.bind(key), Memo::new(move |_| address.get(key)));
    Bind::new(
        move || shown.get(),
        move |day: String| {
            if !day.starts_with('0') {
                bound.set(day)
            }
        },
    )
}

/// The API's query for the address's filters and `more`. Days are the person's own, and both are included.
pub fn filter_query(address: Address, more: &[(&str, &str)]) -> String {
    let day = |key| address.get(key).parse::<Date>().ok();
    let start = |day: Option<Date>| day.map(|day| time::instant(day.into()).to_string()).unwrap_or_default();
    let (from, until) = (start(day("from")), start(day("to").and_then(|last| last.tomorrow().ok())));
    let [flow, initiator, status] = ["flow", "initiator", "status"].map(|key| address.get(key));
    let filters =
        [("flow", &*flow), ("initiator", &initiator), ("status", &status), ("from", &from), ("until", &until)];
    http::query(&[&filters, more, &[("q", address.get("q").trim())]].concat())
}
