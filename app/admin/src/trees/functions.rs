use baton_api::access::{EVERYTHING, FunctionNode, Grant, RoleGrants};
use baton_engine::ids::RoleKey;
use baton_engine::text::Text;
use baton_kit::prelude::*;

use super::Item;
use super::editor::{Editor, Tree};
use crate::access::{Functions, limits};
use crate::parts::{path, table};

pub fn functions() -> AnyView {
    let tree = Tree {
        collection: "functions",
        title: t!("Functions", "功能"),
        about: t!(
            "A grant on a group covers all that is under it. Make your own groups, and drag functions into them.",
            "对分组授权即包含其下全部功能。你可以新建分组，并把功能拖入其中。"
        ),
        new: t!("New group", "新建分组"),
        may_edit: true,
        root: Some(EVERYTHING),
        load: Functions::fetch,
        name,
        detail,
    };
    tree.screen("admin/functions")
}

/// One of Baton's own names keeps its other language.
fn name(item: &Item) -> Text {
    let own = FunctionNode::defaults().into_iter().find(|node| node.key == item.key && tr(&node.name) == item.name);
    own.map_or_else(|| item.name.clone().into(), |node| node.name)
}

fn detail(item: Item, editor: Editor) -> AnyView {
    let is_built_in = FunctionNode::defaults().iter().any(|node| node.key == item.key);
    let (all, key) = (load(|| http::get::<Vec<RoleGrants>>("/grants")), item.key.clone());
    let holders = move |all: Vec<RoleGrants>| {
        let forest = editor.forest();
        let grants =
            all.into_iter().flat_map(|entry| entry.grants.into_iter().map(move |grant| (entry.role.clone(), grant)));
        let gives = |grant: &Grant| Function::from_key(&key).is_none_or(|function| function.takes(grant));
        let rows = grants.filter(|(_, grant)| gives(grant)).filter_map(|(role, grant)| {
            let granted = forest.upward(&key).find(|above| above.key == grant.function)?;
            Some(holder(role, granted.name.clone(), grant))
        });
        match rows.collect::<Vec<_>>() {
            rows if rows.is_empty() => {
                view! { <p class="muted">{t!("No role has it.", "没有角色拥有此功能。")}</p> }.into_any()
            }
            rows => table(
                vec![
                    t!("Role, and those above it", "角色（含其上级角色）"),
                    t!("Granted as", "授权节点"),
                    t!("Where", "范围"),
                ],
                rows,
            ),
        }
    };
    view! {
        {editor.heading(&item, (!is_built_in).then(|| editor.deletion(&item)))}
        <h3 class="section-title">{t!("Who has it", "谁拥有此功能")}</h3>
        {all.view(holders)}
    }
    .into_any()
}

fn holder(role: RoleKey, granted: String, grant: Grant) -> AnyView {
    let href = path("admin/roles", &role);
    view! { <tr><td><a href=href>{move || role_name(&role)}</a></td><td>{granted}</td><td>{move || limits(&grant)}</td></tr> }.into_any()
}
