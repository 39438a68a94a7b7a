//! The bar that stays in view: one primary button, its alternatives, and a menu for the rest.

use baton_engine::case::{ItemView, Verb};
use baton_kit::prelude::*;

use super::Offer;
use crate::keys::on_key;
use crate::open_case::OpenCase;

#[component]
pub fn ActionBar(case: OpenCase) -> AnyView {
    let arranged = Memo::new(move |_| {
        let of_item = case.item.with(|item| item.iter().flat_map(Offer::on_item).collect::<Vec<_>>());
        let of_case = case.with(|view| Offer::on_case(view, &case.flow.read()));
        Arrangement::of(of_item.into_iter().filter(|offer| !offer.is_over_holder()).chain(of_case))
    });
    on_key(move |key| {
        let offer = arranged.read_untracked().buttons.iter().find(|offer| offer.key() == Some(key)).cloned();
        offer.map(|offer| case.start(offer)).is_some()
    });
    let button = move |offer: Offer| {
        let look = match offer.verb() {
            Verb::Approve | Verb::Resubmit | Verb::Resume | Verb::Retry => Look::Primary,
            Verb::Reject => Look::Danger,
            _ => Look::Plain,
        };
        let (icon, label, key) = (offer.icon(), offer.label(), offer.key());
        view! { <Button look icon attr:aria-keyshortcuts=key on_click=move || case.start(offer.clone())>{label}</Button> }
    };
    let bar = move || {
        let Arrangement { buttons, of_item, of_case } = arranged.get();
        let items =
            move |offers: Vec<Offer>| offers.into_iter().map(|offer| view! { <OfferItem case offer /> }).collect_view();
        let has_menu = !of_item.is_empty() || !of_case.is_empty();
        (has_menu || !buttons.is_empty()).then(|| {
            view! {
                <footer class="action-bar">
                    <ItemChoice case />
                    {buttons.into_iter().map(button).collect_view()}
                    {has_menu.then(|| view! {
                        <Menu label=t!("More", "更多") text=true>{items(of_item)}<hr />{items(of_case)}</Menu>
                    })}
                </footer>
            }
        })
    };
    bar.into_any()
}

#[derive(Clone, Default, PartialEq)]
struct Arrangement {
    buttons: Vec<Offer>,
    of_item: Vec<Offer>,
    of_case: Vec<Offer>,
}

impl Arrangement {
    /// The item's offers come first. What is not available goes in the menu, where it says why.
    fn of(offers: impl Iterator<Item = Offer>) -> Self {
        let mut arranged = Self::default();
        for offer in offers {
            let has_decision = arranged.buttons.iter().any(Offer::is_decision);
            let is_button = match offer.verb() {
                Verb::Approve | Verb::Resubmit | Verb::Reject => true,
                Verb::Return => offer.item.is_some(),
                Verb::Resume | Verb::Retry => !has_decision,
                Verb::Withdraw => arranged.buttons.is_empty(),
                _ => false,
            };
            let place = match offer.item {
                _ if is_button && offer.is_available() => &mut arranged.buttons,
                Some(_) => &mut arranged.of_item,
                None => &mut arranged.of_case,
            };
            place.push(offer);
        }
        arranged.of_case.sort_by_key(Offer::is_destructive);
        arranged
    }
}

#[component]
pub fn OfferItem(case: OpenCase, offer: Offer) -> AnyView {
    let (icon, danger, why_not) = (offer.icon(), offer.is_destructive(), offer.choice.unavailable.clone());
    let label = match &offer.choice.steps[..] {
        [step] if offer.verb() == Verb::Withdraw && !offer.recall => format!("{} · {}", offer.label(), step.name),
        _ => offer.label(),
    };
    view! { <MenuItem icon danger why_not on_click=move || case.start(offer.clone())>{label}</MenuItem> }.into_any()
}

/// For a person who has several items of one case, as in parallel branches.
#[component]
fn ItemChoice(case: OpenCase) -> AnyView {
    let option = |item: &ItemView| {
        let name = match &item.mine.as_ref()?.standing_in_for {
            Some(absent) => t!("{}, for {}", "{}（代 {}）", item.asked.name, absent.name),
            None => item.asked.name.clone(),
        };
        Some((item.id.to_string(), name))
    };
    let options = Memo::new(move |_| case.with(|case| case.items.iter().filter_map(option).collect::<Vec<_>>()));
    let value = Bind::new(
        move || case.item.with(|item| item.as_ref().map(|item| item.id.to_string()).unwrap_or_default()),
        move |id: String| case.chosen.set(id.try_into().ok()),
    );
    view! {
        <Show when=move || { options.read().len() > 1 }>
            <Select value options label=t!("Which of my items", "要处理的待办") />
        </Show>
    }
    .into_any()
}
