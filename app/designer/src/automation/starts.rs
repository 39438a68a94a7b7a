//! Starting a case by a message, or on a schedule.

use baton_editor::recurrence::{Days, Recurrence};
use baton_engine::flow::{Schedule, Start, Subscription};
use baton_engine::ids::Username;
use baton_kit::prelude::*;

use super::inputs::{choice_of, optional};
use crate::condition::ConditionInput;
use crate::lens::{blank_as_none, part, picked, within};
use crate::panel::Section;

pub fn triggers(start: Bind<Start>) -> AnyView {
    let subscription = || Subscription { initiator: me().username, ..Subscription::default() };
    let schedule = || Schedule { cron: "0 9 * * 1".into(), zone: time::zone(), initiator: me().username };
    view! {
        <Section title=t!("Starting by itself", "自动发起") open=start.get().message.is_some() || start.get().schedule.is_some()>
            {optional(t!("When a message comes", "收到消息时"), part!(start.message), subscription, by_message)}
            {optional(t!("On a schedule", "定时发起"), part!(start.schedule), schedule, by_schedule)}
        </Section>
    }
    .into_any()
}

fn by_message(subscription: Bind<Subscription>) -> AnyView {
    view! {
        <div class="stack rule">
            <Field label=t!("Channel", "消息通道") help=t!("The message's data fills in the form.", "消息中的数据将填入表单。")><TextInput value=part!(subscription.channel) /></Field>
            <span class="field-label">{t!("Only if", "仅当")}</span>
            <ConditionInput value=blank_as_none(part!(subscription.filter)) />
            {initiator(part!(subscription.initiator))}
        </div>
    }
    .into_any()
}

fn initiator(username: Bind<Username>) -> AnyView {
    view! { <Field label=t!("In the name of", "以谁的名义")><PersonPicker value=picked(username) /></Field> }.into_any()
}

fn by_schedule(schedule: Bind<Schedule>) -> AnyView {
    let cron = part!(schedule.cron);
    let as_cron = RwSignal::new(false);
    let read = move || Recurrence::read(&cron.get()).filter(|_| !as_cron.get());
    let write = move |days: Option<Days>| {
        let time = Recurrence::read(&untrack(|| cron.get())).unwrap_or_default();
        days.into_iter().for_each(|days| cron.set(Recurrence { days, ..time }.to_string()));
        as_cron.set(days.is_none());
    };
    let days = Bind::new(move || read().map(|recurrence| recurrence.days), write);
    let details = move |days: Option<Days>| match days {
        None => {
            let help = t!("Minute, hour, day, month and weekday.", "依次为分、时、日、月、星期。");
            view! { <Field label=t!("Cron line", "Cron 表达式") help><TextInput value=cron on:input=move |_| as_cron.set(true) /></Field> }.into_any()
        }
        Some(_) => {
            let put = |cron: &mut String, typed: String| {
                *cron = Recurrence::read(cron)
                    .and_then(|it| it.at(&typed))
                    .map_or_else(|| cron.clone(), |it| it.to_string());
            };
            let time = within(cron, |cron| Some(Recurrence::read(cron)?.time()), put);
            view! { <Field label=t!("At", "时间")><TextInput value=time kind="time" /></Field> }.into_any()
        }
    };
    let zones = time::zones(Some(schedule.get().zone));
    view! {
        <div class="stack rule">
            {choice_of(t!("How often", "频率"), days, day_options(), details)}
            <Field label=t!("Time zone", "时区")>{select_of(part!(schedule.zone), zones)}</Field>
            {initiator(part!(schedule.initiator))}
        </div>
    }
    .into_any()
}

fn day_options() -> Vec<(Option<Days>, String)> {
    let names = t!("Monday Tuesday Wednesday Thursday Friday Saturday Sunday", "一 二 三 四 五 六 日");
    let weekly = names.split(' ').zip(1..).map(|(day, number)| (Days::Weekly(number), t!("Every {day}", "每周{day}")));
    let monthly = (1..=28).map(|day| (Days::Monthly(day), t!("On day {day} of each month", "每月 {day} 日")));
    let daily = [(Days::Daily, t!("Every day", "每天")), (Days::Weekdays, t!("Monday to Friday", "周一至周五"))];
    let all = daily
        .into_iter()
        .chain(weekly)
        .chain(monthly)
        .chain([(Days::LastOfMonth, t!("On the last day of each month", "每月最后一天"))]);
    all.map(|(days, name)| (Some(days), name)).chain([(None, t!("Something else…", "自定义…"))]).collect()
}
