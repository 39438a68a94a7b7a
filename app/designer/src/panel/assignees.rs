//! The rules that say who is asked.

use std::mem::discriminant;

use baton_canvas::words;
use baton_engine::expr::Type;
use baton_engine::flow::{Flow, Graph, Pick, Picker as Chooser, Rule, Who};
use baton_engine::form::FieldKind;
use baton_engine::ids::NodeId;
use baton_kit::prelude::*;

use crate::condition::ExpressionInput;
use crate::lens::{part, picked, rows, update, variant, within};
use crate::studio::studio;

#[component]
pub fn Assignees(
    rules: Bind<Vec<Rule>>,
    title: String,
    /// In a vote, each rule has a weight.
    #[prop(optional, into)]
    weighed: Signal<bool>,
    /// The step that asks, which only earlier steps' handlers can be offered for.
    #[prop(optional)]
    step: Option<NodeId>,
) -> AnyView {
    let flow = studio().flow.get_untracked();
    let offers = StoredValue::new(Offers::of(&flow, step.as_ref()));
    let row = move |nth: usize, rule: Bind<Rule>| {
        let kinds = offers.read_value().kinds(&rule.get().who);
        let known: Vec<_> = kinds.iter().map(|(who, _)| who.clone()).collect();
        let places = known.clone();
        let kind = within(
            rule,
            move |rule| {
                Some(places.iter().position(|it| discriminant(it) == discriminant(&rule.who)).unwrap_or(0).to_string())
            },
            move |rule, place: String| {
                let who = place.parse().ok().and_then(|place: usize| known.get(place)).unwrap_or(&rule.who);
                *rule = Rule { weight: rule.weight, ..who.clone().into() };
            },
        );
        let options: Vec<_> =
            kinds.into_iter().enumerate().map(|(place, (_, name))| (place.to_string(), name)).collect();
        let weight = part!(rule.weight).map(|it| it.unwrap_or(1), |it| Some(it).filter(|&it| it != 1));
        view! {
            <div class="rule stack" role="group" aria-label=t!("Rule {}", "规则 {}", nth + 1)>
                <div class="row">
                    <Select value=kind options label=t!("Who", "处理人类型") />
                    <IconButton icon=icons::LuX label=t!("Remove this rule", "删除此规则") on_click=move || update(rules, |rules| drop(rules.remove(nth))) />
                </div>
                {anew(move || kind.get(), move |_| details(rule, offers))}
                <Show when=move || weighed.get()><div class="side-by-side"><Field label=t!("Votes for each person", "每人票数")>{count_input(weight)}</Field></div></Show>
            </div>
        }
        .into_any()
    };
    let add = move || update(rules, |rules| rules.push(Who::Role(Default::default()).into()));
    view! {
        <div class="stack rules" role="group" aria-label=title.clone()>
            <span class="field-label">{title.clone()}</span>
            {rows(rules, row)}
            <Button small=true look=Look::Ghost icon=icons::LuPlus on_click=add>{t!("Add people", "添加人员")}</Button>
        </div>
    }
    .into_any()
}

/// What the flow has that a rule can refer to.
struct Offers {
    fields: Vec<(Who, String)>,
    steps: Vec<(Who, String)>,
}

impl Offers {
    fn of(flow: &Flow, step: Option<&NodeId>) -> Self {
        let fields = flow.form.iter().filter(|it| matches!(it.kind, FieldKind::User {} | FieldKind::Department {}));
        let earlier = Graph::new(flow).ok().and_then(|graph| Some(graph.before(graph.find(step?)?)));
        let steps = flow
            .nodes
            .iter()
            .enumerate()
            .filter(|(at, it)| it.task().is_some() && earlier.as_ref().is_none_or(|all| all.contains(*at)));
        Self {
            fields: fields.map(|field| (Who::Field(field.key.clone()), tr(&field.title()))).collect(),
            steps: steps.map(|(_, node)| (Who::Handler(node.id.clone()), words(flow).title(node))).collect(),
        }
    }

    /// Each kind of rule, as it is when first chosen.
    fn kinds(&self, own: &Who) -> Vec<(Who, String)> {
        let first = |offers: &[(Who, String)], is_own: bool| {
            offers.first().map(|it| it.0.clone()).or(is_own.then(|| own.clone()))
        };
        let pick = Pick { by: Chooser::Initiator, from: Vec::new(), many: false };
        let kinds = [
            (Some(Who::Manager(1)), t!("The initiator's manager", "发起人的上级")),
            (Some(Who::Head(1)), t!("The initiator's department head", "发起人的部门负责人")),
            (Some(Who::Role(Default::default())), t!("A role", "角色")),
            (Some(Who::User(Default::default())), t!("A person", "指定人员")),
            (Some(Who::Department(Default::default())), t!("The head of a given department", "指定部门的负责人")),
            (Some(Who::Managers(2)), t!("Each manager up the line", "逐级上级")),
            (Some(Who::Heads(2)), t!("Each department head up the line", "逐级部门负责人")),
            (Some(Who::Initiator(true)), t!("The initiator", "发起人本人")),
            (first(&self.fields, matches!(own, Who::Field(_))), t!("Whoever the form names", "表单中指定的人")),
            (
                first(&self.steps, matches!(own, Who::Handler(_))),
                t!("Whoever handled an earlier step", "之前步骤的处理人"),
            ),
            (Some(Who::Picked(pick)), t!("Picked while the case runs", "运行时选择")),
            (Some(Who::Expression(String::new())), t!("Given by a formula", "由公式得出")),
        ];
        kinds.into_iter().filter_map(|(who, name)| Some((who?, name))).collect()
    }
}

fn details(rule: Bind<Rule>, offers: StoredValue<Offers>) -> AnyView {
    let who = part!(rule.who);
    let levels = |level: Bind<u8>, label: String| {
        let name = |level| {
            if level == 1 { t!("1 (the nearest)", "第 1 级（直属）") } else { t!("{level}", "第 {level} 级") }
        };
        view! { <Field label>{select_of(level, (1..=level.get().max(10)).map(|it| (it, name(it))).collect())}</Field> }
    };
    let one_of = |mut options: Vec<(Who, String)>, label: String| {
        if options.iter().all(|(offered, _)| *offered != who.get()) {
            options.insert(0, (who.get(), t!("(no longer there)", "（已不存在）")));
        }
        view! { <Field label>{select_of(who, options)}</Field> }
    };
    let beside = |field: AnyView| view! { <div class="side-by-side">{field}</div> }.into_any();
    match who.get() {
        Who::Manager(_) => beside(levels(variant!(who, Who::Manager), t!("Level", "层级")).into_any()),
        Who::Head(_) => beside(levels(variant!(who, Who::Head), t!("Level", "层级")).into_any()),
        Who::Managers(_) => beside(levels(variant!(who, Who::Managers), t!("Up to level", "直到")).into_any()),
        Who::Heads(_) => beside(levels(variant!(who, Who::Heads), t!("Up to level", "直到")).into_any()),
        Who::Field(_) => beside(one_of(offers.read_value().fields.clone(), t!("Field", "字段")).into_any()),
        Who::Handler(_) => beside(one_of(offers.read_value().steps.clone(), t!("Step", "步骤")).into_any()),
        Who::User(_) => view! { <PersonPicker value=picked(variant!(who, Who::User)) label=t!("Person", "人员") /> }.into_any(),
        Who::Department(_) => view! { <DepartmentPicker value=picked(variant!(who, Who::Department)) label=t!("Department", "部门") /> }.into_any(),
        Who::Role(_) => view! {
            <RolePicker value=picked(variant!(who, Who::Role)) label=t!("Role", "角色") />
            <Checkbox value=part!(rule.own_department) label=t!("Only in the initiator's department", "仅限发起人所在部门") />
            <Checkbox value=part!(rule.below) label=t!("The roles below it too", "包含下级角色") />
            <Checkbox value=part!(rule.least_loaded) label=t!("Only the least busy member", "仅分给待办最少的人") />
        }
        .into_any(),
        Who::Initiator(_) => ().into_any(),
        Who::Picked(_) => pick(variant!(who, Who::Picked)),
        Who::Expression(_) => view! {
            <ExpressionInput value=variant!(who, Who::Expression) wanted=vec![Type::User, Type::User.list()] label=t!("Formula", "公式") />
        }
        .into_any(),
    }
}

fn pick(pick: Bind<Pick>) -> AnyView {
    let choosers = vec![
        (Chooser::Initiator, t!("The initiator", "发起人")),
        (Chooser::Previous, t!("The step before", "上一步处理人")),
    ];
    view! {
        <div class="side-by-side"><Field label=t!("Picked by", "由谁选择")>{select_of(part!(pick.by), choosers)}</Field></div>
        <Field label=t!("From among", "可选范围")><GroupsPicker value=part!(pick.from) placeholder=t!("Anyone", "所有人") /></Field>
        <Checkbox value=part!(pick.many) label=t!("Several may be picked", "可以多选") />
    }
    .into_any()
}

/// A whole number from 1. While the text is no such number, the last one holds.
pub fn count_input(count: Bind<u32>) -> AnyView {
    let write = move |typed: String| typed.trim().parse().into_iter().filter(|&it| it > 0).for_each(|it| count.set(it));
    view! { <TextInput value=Bind::new(move || count.get().to_string(), write) kind="number" attr:min="1" /> }
        .into_any()
}
