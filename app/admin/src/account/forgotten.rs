use baton_api::access::AskForLink;
use baton_kit::prelude::*;

use crate::parts::Finish;

/// For the sign-in page, where Baton can send mail.
#[component]
pub fn LinkByMail() -> AnyView {
    let (open, sent, username, call) =
        (RwSignal::new(false), RwSignal::new(false), RwSignal::new(String::new()), Call::new());
    let ask = move || {
        call.run(http::post("/session/link", &AskForLink { username: username.get() }), move |()| {
            open.set(false);
            sent.set(true);
        });
    };
    let promise = || {
        t!(
            "If that account has a mail address, a link is on its way. If none comes, ask an admin.",
            "若该账号登记了邮箱，链接已发出。如未收到，请联系管理员。"
        )
    };
    view! {
        <Button look=Look::Ghost on_click=move || open.set(true)>{t!("No password yet, or forgotten it?", "还没有密码，或忘记了密码？")}</Button>
        <Show when=move || sent.get()><Note tone=Tone::Success attr:role="status">{promise()}</Note></Show>
        <Show when=move || open.get()>
            <Dialog title=t!("Get a link by mail", "通过邮件获取链接") on_close=move || open.set(false) on_submit=ask>
                <Field label=t!("Username", "用户名")><TextInput value=username autocomplete="username" required=true autofocus=true /></Field>
                <Finish call label=t!("Send", "发送") />
            </Dialog>
        </Show>
    }
    .into_any()
}
