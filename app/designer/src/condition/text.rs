//! A formula as text, with names completed and its fault marked.

use baton_engine::expr::{Expr, ExprError, Function as Formula, Type, completions};
use baton_kit::prelude::*;
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html::Textarea;

use crate::studio::{Studio, studio};

const MOST_OFFERED: usize = 6;

#[derive(Clone, PartialEq)]
struct Offer {
    /// What takes the place of the word being typed.
    source: String,
    detail: String,
}

#[component]
pub fn ExpressionInput(
    value: Bind<String>,
    /// The types that will do. Any, if there are none.
    #[prop(optional)]
    wanted: Vec<Type>,
    #[prop(optional, into)] label: Option<String>,
) -> AnyView {
    let (studio, input, field) = (studio(), NodeRef::<Textarea>::new(), Labelled::find(label.as_ref()));
    // What stands before the caret, while names are offered.
    let (before, chosen) = (RwSignal::new(None::<String>), RwSignal::new(0));
    let fault = Memo::new(move |_| fault(studio, &value.get(), &wanted));
    let offers =
        Memo::new(move |_| before.read().as_deref().map(|before| offers(studio, word(before))).unwrap_or_default());
    let typed = move |_| {
        let Some(input) = input.get_untracked() else { return };
        let caret = input.selection_start().ok().flatten().unwrap_or(0) as usize;
        before.set(Some(String::from_utf16_lossy(&input.value().encode_utf16().take(caret).collect::<Vec<_>>())));
        chosen.set(0);
        value.set(input.value());
    };
    let take = move |offer: &Offer| {
        let Some((input, typed)) = input.get_untracked().zip(before.get_untracked()) else { return };
        let head = format!("{}{}", &typed[..typed.len() - word(&typed).len()], offer.source);
        input.set_value(&format!("{head}{}", input.value().strip_prefix(&typed).unwrap_or_default()));
        let caret = head.encode_utf16().count() as u32;
        _ = input.set_selection_range(caret, caret);
        before.set(None);
        value.set(input.value());
    };
    let key = move |event: KeyboardEvent| {
        let (offers, at) = (offers.get_untracked(), chosen.get_untracked());
        match event.key().as_str() {
            _ if offers.is_empty() || event.is_composing() => return,
            "ArrowDown" => chosen.set((at + 1) % offers.len()),
            "ArrowUp" => chosen.set((at + offers.len() - 1) % offers.len()),
            "Enter" | "Tab" => offers.get(at).into_iter().for_each(take),
            "Escape" => before.set(None),
            _ => return,
        }
        event.prevent_default();
    };
    let offer = move |(nth, offer): (usize, Offer)| {
        let (source, detail) = (offer.source.clone(), offer.detail.clone());
        let press = move |event: MouseEvent| {
            event.prevent_default();
            take(&offer);
        };
        view! { <li role="option" aria-selected=move || (chosen.get() == nth).to_string() on:mousedown=press><code>{source}</code><span class="muted truncate">{detail}</span></li> }
    };
    view! {
        <div class="expression">
            <textarea
                class="input mono"
                rows="1"
                spellcheck="false"
                autocapitalize="off"
                node_ref=input
                id=field.id.clone()
                aria-label=label
                aria-invalid=move || fault.read().is_some().then_some("true")
                prop:value=move || value.get()
                on:input=typed
                on:keydown=key
                on:click=move |_| before.set(None)
                on:blur=move |_| _ = before.try_set(None)
            ></textarea>
            <ul class="offers" role="listbox" aria-label=t!("Names", "可用名称") hidden=move || offers.read().is_empty()>
                {move || offers.get().into_iter().enumerate().map(offer).collect_view()}
            </ul>
            {move || fault.get().filter(|_| offers.read().is_empty()).map(|fault| marked(&value.get(), &fault))}
        </div>
    }
    .into_any()
}

fn fault(studio: Studio, source: &str, wanted: &[Type]) -> Option<ExprError> {
    let expr = match Expr::new(source, &studio.flow.read().form) {
        _ if source.trim().is_empty() => return None,
        Ok(expr) => expr,
        Err(fault) => return Some(fault),
    };
    wanted.iter().map(|kind| expr.expect(kind).err()).collect::<Option<Vec<_>>>()?.into_iter().next()
}

/// The source with the faulty part marked, and what is wrong with it.
fn marked(source: &str, ExprError { span, message }: &ExprError) -> AnyView {
    let part = |from, to| source.get(from..to).unwrap_or_default().to_owned();
    let faulty = Some(part(span.start, span.end)).filter(|it| !it.is_empty()).unwrap_or_else(|| "…".into());
    view! {
        <div class="expression-fault" role="status">
            <code>{part(0, span.start)}<mark>{faulty}</mark>{part(span.end, source.len())}</code>
            <p>{tr(message)}</p>
        </div>
    }
    .into_any()
}

/// The name that is being typed. Inside a quotation there is none.
fn word(before: &str) -> &str {
    let rest = before.trim_end_matches(|letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.'));
    if rest.matches('"').count() % 2 == 1 { "" } else { &before[rest.len()..] }
}

fn offers(studio: Studio, word: &str) -> Vec<Offer> {
    let word = word.to_lowercase();
    let attributes = studio.world.get().map(|world| world.attributes.clone()).unwrap_or_default();
    let names = completions(&studio.flow.read_untracked().form, &attributes);
    let is_whole = names.iter().any(|name| name.source == word) || ["and", "or", "not", "in"].contains(&word.as_str());
    if word.is_empty() || is_whole {
        return Vec::new();
    }
    let names = names.into_iter().map(|name| Offer { source: name.source, detail: tr(&name.label) });
    let names =
        names.filter(|it| it.source.to_lowercase().starts_with(&word) || it.detail.to_lowercase().starts_with(&word));
    let formulas = Formula::ALL.iter().filter(|formula| formula.name().starts_with(&word));
    let formulas = formulas.map(|it| Offer { source: format!("{}(", it.name()), detail: tr(&it.help()) });
    names.chain(formulas).take(MOST_OFFERED).collect()
}
