//! What can be added to a flow: the menu of a plus, and the palette.

use baton_canvas::KindLook;
use baton_editor::Addition;
use baton_engine::flow::EdgeIx;
use baton_kit::browser::element;
use baton_kit::prelude::*;
use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::wasm_bindgen::JsCast;
use leptos::web_sys::HtmlElement;

use super::commands;
use super::drag::{Drag, Grip};
use crate::automation::library::{self, Library};
use crate::studio::{Errand, Offer, studio};

#[component]
pub fn AddMenu(edge: EdgeIx) -> AnyView {
    let (studio, menu) = (studio(), NodeRef::<Div>::new());
    let flow = studio.flow.get_untracked();
    Effect::new(move |_| {
        let menu = menu.get()?;
        let plus = document().query_selector(&format!("[data-plus='{edge}']")).ok().flatten();
        place(&menu, &plus.or_else(|| element(".board-tools").map(Into::into))?, false);
        menu.show_popover().ok()?;
        element(".add-menu button")?.focus().ok()
    });
    let close = move || {
        studio.adding.set(None);
        commands::focus_canvas();
    };
    let item = move |offer: Offer| {
        let face = face(&offer);
        let choose = move |_| {
            close();
            commands::add(studio, edge, &offer);
        };
        view! { <button class="menu-item" role="menuitem" on:click=choose>{face}</button> }
    };
    let fits = |offer: &Offer| {
        if let Offer::Plain(addition) = offer { addition } else { &Addition::Service }.fits(&flow, edge)
    };
    let paste = commands::copied().map(|piece| {
        let said = t!("Paste {}", "粘贴“{}”", piece.nodes().first().map(|it| baton_canvas::words(&flow).title(it)).unwrap_or_default());
        let choose = move |_| {
            close();
            commands::paste(studio, edge, &piece);
        };
        view! { <button class="menu-item" role="menuitem" on:click=choose><span class="kind-tile hue-grey"><Icon icon=icons::LuClipboardPaste /></span><span class="truncate">{said}</span></button> }
    });
    let dismissed = move |_| {
        let is_shut = menu.try_get_untracked().flatten().is_some_and(|menu| menu.matches(":popover-open") == Ok(false));
        if is_shut && studio.adding.get_untracked() == Some(edge) {
            studio.adding.set(None);
        }
    };
    view! {
        <div class="popover menu add-menu" popover="auto" role="menu" aria-label=t!("Add", "添加") node_ref=menu on:toggle=dismissed on:keydown=arrows>
            {untrack(|| offers(Library::get())).into_iter().filter(fits).map(item).collect_view()}
            {paste}
        </div>
    }
    .into_any()
}

/// Each entry is dragged onto a link, or chosen and then given its place.
#[component]
pub fn Palette() -> AnyView {
    let (studio, drag) = (studio(), expect_context::<Drag>());
    let library = Library::get();
    let entry = move |offer: Offer| {
        let (face, dragged) = (face(&offer), offer.clone());
        view! {
            <button
                class="menu-item"
                on:pointerdown=move |event| drag.take(Grip::Errand(Errand::Add(dragged.clone())), &event)
                on:click=move |_| commands::begin(studio, Errand::Add(offer.clone()))
            >
                {face}
            </button>
        }
    };
    view! { <div class="palette" role="group" aria-label=t!("Palette", "节点库")>{move || offers(library).into_iter().map(entry).collect_view()}</div> }
        .into_any()
}

fn offers(library: Library) -> Vec<Offer> {
    let steps = library.steps().into_iter().map(|step| Offer::Library(step.into()));
    Addition::ALL.into_iter().map(Offer::Plain).chain(steps).collect()
}

fn face(offer: &Offer) -> AnyView {
    let addition = match offer {
        Offer::Plain(addition) => *addition,
        Offer::Library(step) => return library::face(step),
    };
    let hint = match addition {
        Addition::Approval => t!("Someone says yes or no", "由人同意或拒绝"),
        Addition::Work => t!("Someone does something", "由人完成一项工作"),
        Addition::Notice => t!("Someone is told", "通知相关人员"),
        Addition::Condition => t!("One branch is taken", "只走其中一个分支"),
        Addition::Parallel => t!("All at the same time", "各分支同时进行"),
        Addition::Inclusive => t!("Each branch that holds", "走所有满足条件的分支"),
        Addition::Loop => t!("Again while needed", "满足条件时重做"),
        Addition::End => t!("This branch ends the case", "此分支直接结束"),
        Addition::Subflow => t!("Runs another flow", "发起另一个流程"),
        Addition::Set => t!("Works out values", "自动计算字段值"),
        Addition::Service => t!("Another system acts", "由其他系统处理"),
        Addition::Wait => t!("For a time or message", "等待时间或消息"),
        Addition::Race => t!("Of several waits", "多个等待中最先到的"),
    };
    let look = KindLook::of(&addition.kind());
    let (icon, name) = match addition {
        Addition::Loop => (icons::LuRepeat, t!("Repeat", "循环")),
        _ => (look.glyph.icon(), addition.kind().name(language())),
    };
    view! { <span class=format!("kind-tile {}", look.hue)><Icon icon /></span><span class="grow">{name}" "<small>{hint}</small></span> }.into_any()
}

/// The menu has two columns.
fn arrows(event: KeyboardEvent) {
    let steps: i32 = match event.key().as_str() {
        "ArrowRight" => 1,
        "ArrowLeft" => -1,
        "ArrowDown" => 2,
        "ArrowUp" => -2,
        _ => return,
    };
    event.prevent_default();
    let step = |from: &HtmlElement| {
        let next = if steps > 0 { from.next_element_sibling() } else { from.previous_element_sibling() };
        next.map(JsCast::unchecked_into)
    };
    std::iter::successors(Some(event_target(&event)), step)
        .take(steps.unsigned_abs() as usize + 1)
        .last()
        .map(|it| it.focus());
}
