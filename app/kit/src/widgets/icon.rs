use leptos::prelude::*;

use crate::icons::*;

pub type IconData = icondata_core::Icon;

/// The icons that a flow can have, by their Lucide names.
pub static FLOW_ICONS: [(&str, IconData); 28] = [
    ("file-text", LuFileText),
    ("receipt", LuReceipt),
    ("wallet", LuWallet),
    ("banknote", LuBanknote),
    ("credit-card", LuCreditCard),
    ("shopping-cart", LuShoppingCart),
    ("package", LuPackage),
    ("truck", LuTruck),
    ("plane", LuPlane),
    ("car", LuCar),
    ("calendar", LuCalendar),
    ("calendar-days", LuCalendarDays),
    ("tree-palm", LuTreePalm),
    ("clock", LuClock),
    ("user-plus", LuUserPlus),
    ("user-minus", LuUserMinus),
    ("users", LuUsers),
    ("graduation-cap", LuGraduationCap),
    ("briefcase", LuBriefcase),
    ("file-pen-line", LuFilePenLine),
    ("stamp", LuStamp),
    ("scale", LuScale),
    ("handshake", LuHandshake),
    ("laptop", LuLaptop),
    ("key-round", LuKeyRound),
    ("shield-check", LuShieldCheck),
    ("wrench", LuWrench),
    ("building", LuBuilding),
];

/// Decoration: the words beside it, or its button's label, say what it means.
#[component]
pub fn Icon(icon: IconData) -> AnyView {
    view! {
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true" inner_html=icon.data></svg>
    }
    .into_any()
}

/// A flow's tile. Its colour follows from `seed`, the flow's key.
#[component]
pub fn FlowIcon(name: Option<String>, #[prop(into)] seed: String) -> AnyView {
    let named = FLOW_ICONS.iter().find(|(known, _)| Some(*known) == name.as_deref());
    let icon = named.map_or(LuFileText, |(_, icon)| icon);
    view! { <span class="flow-icon" data-hue=hue(&seed)><Icon icon /></span> }.into_any()
}

/// One of the six `data-hue` colours, always the same for the same text.
pub fn hue(seed: &str) -> String {
    (seed.bytes().fold(7u32, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into())) % 6).to_string()
}
