//! A link to another case.

use baton_kit::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::texts_of;

#[derive(Clone, Deserialize)]
struct Heading {
    #[serde(alias = "case")]
    id: String,
    title: String,
    serial: Option<String>,
}

#[derive(Deserialize)]
struct Headings {
    items: Vec<Heading>,
}

/// Offers the cases that I started or acted on.
pub fn picker(value: Bind<Value>) -> AnyView {
    let value = value.map(|value| texts_of(&value), |mut ids| ids.pop().into());
    let chosen = Memo::new(move |_| value.get().pop());
    let heading = heading(chosen.into());
    let search = |text: String| -> Reply<Vec<Candidate>> {
        Box::pin(async move {
            let mut found = Vec::new();
            for list in ["completed", "submitted"] {
                let path = format!("/worklist/{list}{}", http::query(&[("q", &text), ("limit", "10")]));
                found.extend(http::get::<Headings>(&path).await?.items);
            }
            let candidate =
                |case: Heading| Candidate { key: case.id, name: case.title, detail: case.serial.unwrap_or_default() };
            Ok(found.into_iter().map(candidate).collect())
        })
    };
    let among = Candidates {
        search: Callback::new(search),
        name: Callback::new(move |_| name(heading)),
        mark: Callback::new(|_| view! { <Icon icon=icons::LuLink /> }.into_any()),
    };
    view! { <Picker value among /> }.into_any()
}

pub fn link(id: String) -> AnyView {
    let href = format!("/cases/{}", http::encode(&id));
    let heading = heading(Signal::stored(Some(id)));
    view! { <a href=href>{move || name(heading)}</a> }.into_any()
}

/// Nothing, for a case that is not open to me.
fn heading(id: Signal<Option<String>>) -> Remote<Option<Heading>> {
    load(move || {
        let asked = id.get().map(|id| http::get(&format!("/cases/{}", http::encode(&id))));
        Box::pin(async move { Ok(if let Some(asked) = asked { asked.await.ok() } else { None }) })
    })
}

fn name(heading: Remote<Option<Heading>>) -> String {
    match heading.get() {
        None => "…".into(),
        Some(None) => t!("A case that is not open to you", "你无权查看的流程实例"),
        Some(Some(Heading { title, serial: Some(serial), .. })) => format!("{title} · {serial}"),
        Some(Some(Heading { title, .. })) => title,
    }
}
