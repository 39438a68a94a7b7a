//! My own account, and the page on which a link sets a password.

mod forgotten;
mod preferences;
mod security;
mod welcome;

use baton_api::access::Account;
use baton_kit::prelude::*;

pub use forgotten::LinkByMail;
pub use welcome::Welcome;

use crate::access::sign_ins;
use crate::parts::Panel;
use crate::people::Permissions;

#[component]
pub fn AccountPage() -> AnyView {
    let account = load(|| http::get::<Account>("/account"));
    let reload = Callback::new(move |()| account.reload());
    let panels = move |account: Account| {
        let open = account.sign_ins.clone();
        view! {
            <security::Security account reload />
            <Panel title=t!("Where I am signed in", "我的登录")>{sign_ins(open, reload)}</Panel>
        }
    };
    view! {
        <Page title=t!("My account", "我的账号") subtitle=format!("{} · {}", me().name, me().username)>
            <preferences::LanguageAndZone />
            {account.view(panels)}
            <Permissions username=me().username />
        </Page>
    }
    .into_any()
}

/// A password that is being chosen.
#[component]
fn NewPassword(value: RwSignal<String>, #[prop(optional)] autofocus: bool) -> AnyView {
    let shown = RwSignal::new(false);
    let input = move || {
        let kind = if shown.get() { "text" } else { "password" };
        view! { <TextInput value kind autocomplete="new-password" required=true autofocus /> }
    };
    let help = t!(
        "At least 12 characters. A few unrelated words make a good one.",
        "至少 12 个字符。几个不相关的词连在一起就是好密码。"
    );
    view! {
        <Field label=t!("New password", "新密码") help>{input}</Field>
        <Checkbox value=shown label=t!("Show it", "显示密码") />
    }
    .into_any()
}
