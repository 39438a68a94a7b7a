//! Who is signed in.

use baton_api::access::{Online, OpenSignIn};
use baton_engine::ids::Username;
use baton_kit::prelude::*;

use crate::parts::{path, table};

pub fn online() -> AnyView {
    let person = RwSignal::new(None::<Username>);
    let online = load(move || {
        http::get::<Online>(&format!(
            "/sign-ins{}",
            http::query(&[("username", person.get().unwrap_or_default().as_str())])
        ))
    });
    let reload = Callback::new(move |()| online.reload());
    let list = move |Online { people, sign_ins: count, items }| {
        let cut = (items.len() < count)
            .then(|| t!(" The {} that were used last are listed.", "仅列出最近使用的 {} 个。", items.len()));
        view! {
            <p role="status">{t!("People signed in: {people}. Sign-ins: {count}.", "已登录 {people} 人，共 {count} 个登录。")}{cut}</p>
            {(count > 0).then(|| sign_ins(items, reload))}
        }
    };
    let actions = move || view! { <Button icon=icons::LuRotateCw on_click=reload>{t!("Refresh", "刷新")}</Button> };
    view! {
        <Page title=t!("Online", "在线人员") wide=true actions>
            <div class="toolbar"><PersonPicker value=person label=t!("Person", "人员") placeholder=t!("Anyone", "全部人员") /></div>
            {online.view(list)}
        </Page>
    }
    .into_any()
}

/// Sign-ins, each but this browser's with a button that ends it.
pub fn sign_ins(items: Vec<OpenSignIn>, on_ended: Callback<()>) -> AnyView {
    let call = Call::new();
    let row = move |OpenSignIn { id, username, address, agent, began, seen, current }| {
        let end = move || call.run_or_toast(http::delete(&path("sign-ins", &id)), move |()| on_ended.run(()));
        let action = match current {
            true => view! { <Badge tone=Tone::Accent>{t!("This browser", "当前浏览器")}</Badge> }.into_any(),
            false => view! { <Button small=true on_click=end>{t!("Sign out", "强制退出")}</Button> }.into_any(),
        };
        view! {
            <tr>
                <td><Person user=username /></td>
                <td>{browser(&agent)}" "<span class="muted">{address}</span></td>
                <td><Time at=began /></td>
                <td><Ago at=seen /></td>
                <td class="actions">{action}</td>
            </tr>
        }
    };
    let headings = vec![
        t!("Person", "人员"),
        t!("From", "来源"),
        t!("Since", "登录时间"),
        t!("Last used", "最近使用"),
        String::new(),
    ];
    table(headings, items.into_iter().map(row).collect_view())
}

/// Each browser also names those that it descends from, so the order matters.
fn browser(agent: &str) -> String {
    let browsers = [("Edg/", "Edge"), ("Firefox/", "Firefox"), ("Chrome/", "Chrome"), ("Safari/", "Safari")];
    let systems = [
        ("Windows", "Windows"),
        ("Android", "Android"),
        ("iPhone", "iPhone"),
        ("iPad", "iPad"),
        ("Mac OS", "macOS"),
        ("Linux", "Linux"),
    ];
    let find =
        |known: &[(&str, &'static str)]| known.iter().find(|(mark, _)| agent.contains(mark)).map(|found| found.1);
    match (find(&browsers), find(&systems)) {
        (Some(browser), Some(system)) => format!("{browser} · {system}"),
        _ => agent.chars().take(30).collect(),
    }
}
