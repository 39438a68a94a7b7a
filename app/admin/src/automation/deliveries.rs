//! What has been sent to one webhook.

use baton_api::automation::{Deliveries, Delivery};
use baton_kit::prelude::*;

use super::keep_fresh;
use super::webhooks::event_name;
use crate::parts::{Pages, path, table};

pub fn screen(webhook: String) -> AnyView {
    let address = StoredValue::new(format!("{}/deliveries", path("webhooks", webhook)));
    let (undelivered, pages, call) = (RwSignal::new(false), Pages::default(), Call::new());
    let page = load(move || {
        let query = http::query(&[("undelivered", &undelivered.get().to_string()), ("after", &pages.after())]);
        http::get::<Deliveries>(&(address.get_value() + &query))
    });
    keep_fresh(move || page.reload());
    let replay = move |id: &str| {
        call.run_or_toast(http::post(&format!("{}/{id}/replay", address.get_value()), &()), move |()| page.reload())
    };
    let row = move |delivery: Delivery| {
        let (state, Delivery { id, event, case, created, attempts, outcome, .. }) = (state(&delivery), delivery);
        view! {
            <tr>
                <td><Time at=created /></td>
                <td><a href=format!("/cases/{case}")>{event_name(event)}</a><div class="muted small mono">{id.clone()}</div></td>
                <td>{state}</td>
                <td>{attempts}</td>
                <td class="wraps muted">{outcome}</td>
                <td class="actions"><Button small=true on_click=move || replay(&id)>{t!("Send again", "重新发送")}</Button></td>
            </tr>
        }
    };
    let list = move |Deliveries { items, next }| {
        if items.is_empty() {
            let hint = t!("Deliveries are kept for 30 days.", "投递记录保留 30 天。");
            return view! { <Empty icon=icons::LuWebhook title=t!("No deliveries", "没有投递记录") hint /> }.into_any();
        }
        let headings = vec![
            t!("When", "时间"),
            t!("Event", "事件"),
            t!("State", "状态"),
            t!("Attempts", "尝试次数"),
            t!("Answer", "响应"),
            String::new(),
        ];
        view! { {table(headings, items.into_iter().map(row).collect_view())}{pages.buttons(next)} }.into_any()
    };
    view! {
        <Page title=t!("Deliveries", "投递记录") back="/admin/webhooks" wide=true>
            <Checkbox value=pages.resetting(undelivered) label=t!("Only those that have not arrived", "只看未送达的") />
            {page.view(list)}
        </Page>
    }
    .into_any()
}

fn state(delivery: &Delivery) -> AnyView {
    match (delivery.delivered, delivery.due) {
        (true, _) => view! { <Badge tone=Tone::Success icon=icons::LuCheck>{t!("Delivered", "已送达")}</Badge> }.into_any(),
        (false, None) => view! { <Badge tone=Tone::Danger icon=icons::LuX>{t!("Given up", "已放弃")}</Badge> }.into_any(),
        (false, Some(_)) if delivery.attempts == 0 => view! { <Badge>{t!("Being sent", "发送中")}</Badge> }.into_any(),
        (false, Some(due)) => view! { <Badge tone=Tone::Warning icon=icons::LuClock>{t!("Again at {}", "{} 重试", time::date_time(due))}</Badge> }.into_any(),
    }
}
