//! What a flow says about itself, and whose it is.

use baton_engine::expr::Type;
use baton_engine::flow::Withdrawal;
use baton_kit::prelude::*;

use crate::automation::Exceptions;
use crate::condition::ExpressionInput;
use crate::lens::{blank_as_none, setting};
use crate::studio::studio;
use crate::text_field::TextField;

#[component]
pub fn FlowSettings() -> AnyView {
    view! { <div class="stack flow-settings"><About /><People /><Cases /><Exceptions /></div> }.into_any()
}

#[component]
pub fn IconChoice() -> AnyView {
    let studio = studio();
    let chosen = setting!(studio.icon);
    let icon = move |&(name, icon): &(&'static str, IconData)| {
        view! {
            <label class="icon-choice">
                <input type="radio" name="icon" class="sr-only" aria-label=name prop:checked=move || chosen.get().as_deref() == Some(name) on:change=move |_| chosen.set(Some(name.into())) />
                <Icon icon />
            </label>
        }
    };
    view! {
        <div class="field" role="radiogroup" aria-label=t!("Icon", "图标")>
            <span class="field-label">{t!("Icon", "图标")}</span>
            <div class="row wrap">{FLOW_ICONS.iter().map(icon).collect_view()}</div>
        </div>
    }
    .into_any()
}

#[component]
fn About() -> AnyView {
    let studio = studio();
    view! {
        <h2 class="section-title">{t!("About", "基本信息")}</h2>
        <TextField value=setting!(studio.name) label=t!("Name", "名称") />
        <TextField value=setting!(studio.goal) label=t!("What it is for", "用途") />
        <TextField value=setting!(studio.category) label=t!("Category", "分类") />
        <TextField value=setting!(studio.guidelines) long=true label=t!("Guidelines", "填写须知") help=t!("Shown before someone starts it, and in the handbook.", "在发起前展示，并写入手册。") />
        <IconChoice />
    }
    .into_any()
}

#[component]
fn People() -> AnyView {
    let studio = studio();
    let disabled = !studio.is_owner;
    view! {
        <h2 class="section-title">{t!("People", "人员权限")}</h2>
        <Field label=t!("Who may start it", "谁可以发起")><GroupsPicker value=setting!(studio.starters) placeholder=t!("Anyone", "所有人") /></Field>
        <Field label=t!("Owner", "负责人") help=t!("Only the owner locks steps and changes the two lists below.", "只有负责人可以锁定步骤、修改下面两项。")>
            <PersonPicker value=setting!(studio.owner) disabled />
        </Field>
        <Field label=t!("Who may design it", "谁可以设计") help=t!("Beside those whose role permits it.", "除角色已有此权限的人之外。")>
            <GroupsPicker value=setting!(studio.designers) disabled />
        </Field>
        <Field label=t!("Who manages its cases", "谁管理其流程实例") help=t!("They see every field, and can reassign, return and end cases.", "他们可以查看全部字段，并可改派、退回和终止。")>
            <GroupsPicker value=setting!(studio.managers) disabled />
        </Field>
    }
    .into_any()
}

#[component]
fn Cases() -> AnyView {
    let studio = studio();
    let withdrawals = vec![
        (Withdrawal::Strict, t!("While the next step is open and untouched", "下一步已开始且无人处理时")),
        (Withdrawal::Lenient, t!("Also while it waits for other branches", "等待其他分支时也可以")),
        (Withdrawal::Off, t!("Never", "不允许")),
    ];
    view! {
        <h2 class="section-title">{t!("Cases", "流程实例")}</h2>
        <Field label=t!("A decision can be withdrawn", "何时可以撤回")>{select_of(setting!(studio.withdrawal), withdrawals)}</Field>
        <Field label=t!("Serial number prefix", "编号前缀") help=t!("EXP numbers cases as EXP-2027-00042.", "如填 EXP，编号为 EXP-2027-00042。")>
            <TextInput value=blank_as_none(setting!(studio.serial)) />
        </Field>
        <Field label=t!("Title", "标题") help=t!("A formula. The flow's name, if it is empty.", "公式。留空则使用流程名称。")>
            <ExpressionInput value=blank_as_none(setting!(studio.title)) />
        </Field>
        <Field label=t!("Priority", "优先级") help=t!("A formula that gives a number. Higher comes first in people's lists.", "得出数字的公式，数值大的在待办中靠前。")>
            <ExpressionInput value=blank_as_none(setting!(studio.priority)) wanted=vec![Type::Number] />
        </Field>
    }
    .into_any()
}
