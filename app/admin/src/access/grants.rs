//! Choosing grants, for a role or for a token.

use std::collections::BTreeSet;

use baton_api::access::{FunctionNode, Grant, Within};
use baton_api::flows::FlowCard;
use baton_engine::ids::DepartmentKey;
use baton_kit::prelude::*;

use crate::parts::table;
use crate::trees::{Forest, Item};

/// The function tree, as admins have arranged it.
#[derive(Clone, Copy)]
pub struct Functions(Remote<Forest>);

impl Functions {
    pub fn load() -> Self {
        Self(load(Self::fetch))
    }

    pub fn fetch() -> Reply<Forest> {
        Box::pin(async {
            let item = |FunctionNode { key, name, parent }| Item {
                leaf: Function::from_key(&key).is_some(),
                key,
                name: tr(&name),
                parent,
            };
            Ok(http::get::<Vec<FunctionNode>>("/functions").await?.into_iter().map(item).collect())
        })
    }

    pub fn name(self, key: &str) -> String {
        self.0.with(|forest| forest.get(key).map_or(key, |item| &item.name).to_owned()).unwrap_or_default()
    }
}

/// Where a grant holds, in words.
pub fn limits(grant: &Grant) -> String {
    let department = grant.within.as_ref().map(|within| match within {
        Within::Own => t!("Their own department and below", "本人所在部门及下级"),
        Within::Department(key) => t!("{} and below", "{}及下级", department_name(key)),
    });
    let category = grant.category.as_ref().map(|category| t!("Flows in “{category}”", "“{category}”类流程"));
    let limits: Vec<_> = department.into_iter().chain(category).collect();
    if limits.is_empty() { t!("Everywhere", "不限") } else { limits.join(" · ") }
}

#[component]
pub fn GrantList(value: Bind<Vec<Grant>>, functions: Functions) -> AnyView {
    let adding = RwSignal::new(false);
    let row = move |grant: Grant| {
        let grant = StoredValue::new(grant);
        let remove = move || value.set(value.get().into_iter().filter(|other| *other != *grant.read_value()).collect());
        view! {
            <tr>
                <td>{move || functions.name(&grant.read_value().function)}</td>
                <td>{move || limits(&grant.read_value())}</td>
                <td class="actions"><IconButton icon=icons::LuX label=t!("Take away", "收回") on_click=remove /></td>
            </tr>
        }
    };
    let list = move || match value.get() {
        none if none.is_empty() => {
            view! { <p class="muted">{t!("No function is granted.", "尚未授予任何功能。")}</p> }.into_any()
        }
        grants => table(
            vec![t!("Function", "功能"), t!("Where", "范围"), String::new()],
            grants.into_iter().map(row).collect_view(),
        ),
    };
    let add = Callback::new(move |more: Vec<Grant>| {
        adding.set(false);
        value.set(value.get().into_iter().chain(more).collect::<BTreeSet<_>>().into_iter().collect());
    });
    view! {
        {list}
        <div><Button icon=icons::LuPlus on_click=move || adding.set(true)>{t!("Grant functions", "授予功能")}</Button></div>
        <Show when=move || adding.get()><GrantDialog functions on_chosen=add on_close=move || adding.set(false) /></Show>
    }
    .into_any()
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Everywhere,
    Own,
    Department,
}

#[component]
fn GrantDialog(functions: Functions, on_chosen: Callback<Vec<Grant>>, #[prop(into)] on_close: Callback<()>) -> AnyView {
    let (ticked, reach) = (RwSignal::new(BTreeSet::<String>::new()), RwSignal::new(Reach::Everywhere));
    let (department, category) = (RwSignal::new(None::<DepartmentKey>), RwSignal::new(String::new()));
    let grant = Callback::new(move |function: String| Grant {
        function,
        within: match reach.get() {
            Reach::Everywhere => None,
            Reach::Own => Some(Within::Own),
            Reach::Department => Some(Within::Department(department.get().unwrap_or_default())),
        },
        category: Some(category.get()).filter(|category| !category.is_empty()),
    });
    let chosen = move || {
        let (forest, ticked) = (functions.0.get().unwrap_or_default(), ticked.get());
        let topmost = ticked.iter().filter(|key| !forest.upward(key).skip(1).any(|above| ticked.contains(&above.key)));
        topmost.map(|key| grant.run(key.clone())).filter(|grant| gives_any(&forest, grant)).collect::<Vec<_>>()
    };
    let incomplete =
        Signal::derive(move || chosen().is_empty() || reach.get() == Reach::Department && department.read().is_none());
    let flows = load(|| http::get::<Vec<FlowCard>>("/flows?all=true"));
    let categories = Signal::derive(move || {
        let named = flows.get().into_iter().flatten().map(|flow| flow.category).filter(|name| !name.is_empty());
        let named = named.collect::<BTreeSet<_>>().into_iter().map(|name| (name.clone(), name));
        [(String::new(), t!("All flows", "全部流程"))].into_iter().chain(named).collect::<Vec<_>>()
    });
    let reaches = vec![
        (Reach::Everywhere, t!("The whole company", "全公司")),
        (Reach::Own, t!("Each holder's own department", "持有人所在部门")),
        (Reach::Department, t!("One department", "指定部门")),
    ];
    view! {
        <Dialog title=t!("Grant functions", "授予功能") on_close on_submit=move || on_chosen.run(chosen())>
            <div class="grid-2">
                <Field label=t!("Where", "范围")>{select_of(reach, reaches)}</Field>
                <Field label=t!("Category of flows", "流程分类")><Select value=category options=categories /></Field>
            </div>
            <Show when=move || reach.get() == Reach::Department>
                <Field label=t!("Department, with those below it", "部门（含下级）")><DepartmentPicker value=department /></Field>
            </Show>
            {functions.0.view(move |forest| choices(forest, ticked, grant))}
            <DialogActions><CancelButton /><Button look=Look::Primary submit=true disabled=incomplete>{t!("Grant", "授予")}</Button></DialogActions>
        </Dialog>
    }
    .into_any()
}

/// Only what can take the chosen limits is on offer.
fn choices(forest: Forest, ticked: RwSignal<BTreeSet<String>>, grant: Callback<String, Grant>) -> AnyView {
    let (rows, forest) = (forest.rows(|_| true), StoredValue::new(forest));
    let choice = move |Item { key, name, .. }, depth: usize| {
        let key = StoredValue::new(key);
        let covered = move || {
            forest.read_value().upward(&key.read_value()).skip(1).any(|above| ticked.read().contains(&above.key))
        };
        let tick = move |on| {
            _ = if on { ticked.write().insert(key.get_value()) } else { ticked.write().remove(&key.get_value()) }
        };
        let value = Bind::new(move || covered() || ticked.read().contains(&key.get_value()), tick);
        view! {
            <li style:padding-left=format!("{}px", depth * 20) hidden=move || !gives_any(&forest.read_value(), &grant.run(key.get_value()))>
                <Checkbox value label=name disabled=Signal::derive(covered) />
            </li>
        }
    };
    view! { <ul class="function-choices">{rows.into_iter().map(|row| choice(row.item, row.depth)).collect_view()}</ul> }
        .into_any()
}

fn gives_any(forest: &Forest, grant: &Grant) -> bool {
    Function::ALL
        .iter()
        .any(|function| function.takes(grant) && forest.upward(function.key()).any(|above| above.key == grant.function))
}
