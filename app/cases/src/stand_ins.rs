//! Naming who takes my work while I am away.

use baton_api::flows::FlowCard;
use baton_api::stand_in::Arrangement;
use baton_engine::directory::StandIn;
use baton_engine::ids::FlowKey;
use baton_kit::prelude::*;
use jiff::ToSpan;
use jiff::civil::{Date, Time as Clock};

#[component]
pub fn StandIns() -> AnyView {
    let arrangements = load(|| http::get::<Vec<Arrangement>>("/stand-ins"));
    let flows = load(|| http::get::<Vec<FlowCard>>("/flows?all=true"));
    let (adding, ending) = (RwSignal::new(false), Call::new());
    let row = move |Arrangement { id, stand_in }: Arrangement| {
        let end = move || {
            ending.run_or_toast(http::delete::<()>(&format!("/stand-ins/{id}")), move |()| arrangements.reload())
        };
        let StandIn { absent, deputy, from, until, flows: keys } = stand_in;
        let last = until.saturating_sub(1.second()).unwrap_or(until);
        let days = [from, last].map(|at| time::date(time::local(at).date())).join(" – ");
        let covered = move || {
            if keys.is_empty() {
                t!("All flows", "全部流程")
            } else {
                listed(keys.iter().map(|key| flow_name(flows, key)))
            }
        };
        let state =
            (from <= time::now()).then(|| view! { <Badge tone=Tone::Success>{t!("In force", "生效中")}</Badge> });
        view! {
            <li class="card row">
                <div class="grow stand-in">
                    <div class="row wrap"><Person user=deputy /><span class="muted">{t!("stands in for", "代理")}</span><Person user=absent />{state}</div>
                    <div class="muted">{days}" · "{covered}</div>
                </div>
                <Button on_click=end>{t!("End", "结束")}</Button>
            </li>
        }
    };
    let list = move |all: Vec<Arrangement>| {
        if all.is_empty() {
            let hint =
                t!("Going away? Name someone to decide in your place.", "即将休假或出差？指定一位同事代你处理。");
            return view! { <Empty icon=icons::LuUserCheck title=t!("No stand-ins", "暂无代理") hint /> }.into_any();
        }
        view! { <ul class="stack stand-ins">{all.into_iter().map(row).collect_view()}</ul> }.into_any()
    };
    let add = move || view! { <Button look=Look::Primary icon=icons::LuPlus on_click=move || adding.set(true)>{t!("Name a stand-in", "指定代理人")}</Button> };
    let subtitle = t!(
        "A stand-in gets your open and new work items. Each decision is recorded under both names.",
        "代理人会收到你现有和新增的工作项，每个决定都会记录你们两人的名字。"
    );
    view! {
        <Page title=t!("Stand-ins", "代理设置") subtitle actions=add>
            {arrangements.view(list)}
            <Show when=move || adding.get()><Arrange flows adding arrangements /></Show>
        </Page>
    }
    .into_any()
}

fn flow_name(flows: Remote<Vec<FlowCard>>, key: &FlowKey) -> String {
    flows
        .with(|all| all.iter().find(|flow| flow.key == *key).map(|flow| flow.name.clone()))
        .flatten()
        .unwrap_or(key.to_string())
}

#[component]
fn Arrange(flows: Remote<Vec<FlowCard>>, adding: RwSignal<bool>, arrangements: Remote<Vec<Arrangement>>) -> AnyView {
    let (absent, deputy, chosen) =
        (RwSignal::new(Some(me().username)), RwSignal::new(None), RwSignal::new(Vec::<String>::new()));
    let (first, last) = (RwSignal::new(time::today().to_string()), RwSignal::new(String::new()));
    let saving = Call::new();
    let arrangement = move || {
        let (first, last) = (first.get().parse::<Date>().ok()?, last.get().parse::<Date>().ok()?);
        let [from, until] = [first, last.tomorrow().ok()?].map(|day| time::instant(day.to_datetime(Clock::midnight())));
        Some(StandIn {
            absent: absent.get()?,
            deputy: deputy.get()?,
            from,
            until,
            flows: chosen.get().into_iter().map(Into::into).collect(),
        })
    };
    let save = move || {
        let Some(arrangement) = arrangement() else { return };
        saving.run(http::post::<Ignored>("/stand-ins", &arrangement), move |_| {
            arrangements.reload();
            adding.set(false);
        });
    };
    let search = move |text: String| -> Reply<Vec<Candidate>> {
        let matching =
            flows.get().into_iter().flatten().filter(|flow| flow.name.to_lowercase().contains(&text.to_lowercase()));
        let found =
            matching.map(|flow| Candidate { key: flow.key.to_string(), name: flow.name, detail: flow.category });
        Box::pin(std::future::ready(Ok(found.collect())))
    };
    let name = move |key: String| flow_name(flows, &key.into());
    let among =
        Candidates { search: Callback::new(search), name: Callback::new(name), mark: Callback::new(|_| ().into_any()) };
    let whose = move || view! { <Field label=t!("Who is away", "被代理人") required=true><PersonPicker value=absent /></Field> };
    view! {
        <Dialog title=t!("Name a stand-in", "指定代理人") on_close=move || adding.set(false) on_submit=save>
            {can(Function::People).then(whose)}
            <Field label=t!("Stand-in", "代理人") required=true><PersonPicker value=deputy /></Field>
            <div class="grid-2">
                <Field label=t!("First day", "开始日期") required=true><TextInput value=first kind="date" /></Field>
                <Field label=t!("Last day", "结束日期") required=true><TextInput value=last kind="date" /></Field>
            </div>
            <Field label=t!("Only for these flows", "仅限这些流程") help=t!("Leave it empty for all flows.", "留空表示全部流程。")>
                <Picker value=chosen.into() among many=true />
            </Field>
            <Failure call=saving />
            <DialogActions>
                <CancelButton />
                <Button look=Look::Primary submit=true busy=saving.busy() disabled=Signal::derive(move || arrangement().is_none())>{t!("Save", "保存")}</Button>
            </DialogActions>
        </Dialog>
    }
    .into_any()
}
