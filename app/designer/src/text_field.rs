//! A name or explanation, in one language or in each.

use baton_engine::text::{Language, Text};
use baton_kit::prelude::*;

use crate::lens::within;

#[component]
pub fn TextField(
    value: Bind<Text>,
    #[prop(into)] label: String,
    #[prop(optional, into)] help: String,
    #[prop(optional)] long: bool,
    /// A text in both languages that is only a stand-in: typing replaces all of it.
    #[prop(optional)]
    stand_in: Text,
) -> AnyView {
    let asked = RwSignal::new(false);
    let is_split =
        Memo::new(move |_| asked.get() || matches!(value.get(), ref it @ Text::ByLanguage(_) if *it != stand_in));
    let input = move |value: Bind<String>, label: Option<String>| match (long, label) {
        (true, None) => view! { <TextArea value /> }.into_any(),
        (true, Some(label)) => view! { <TextArea value label /> }.into_any(),
        (false, None) => view! { <TextInput value /> }.into_any(),
        (false, Some(label)) => view! { <TextInput value label /> }.into_any(),
    };
    let other = if language() == Language::English { Language::Chinese } else { Language::English };
    let own = Bind::new(
        move || if is_split.get() { written(&value.get(), language()) } else { tr(&value.get()) },
        move |typed| {
            if is_split.get_untracked() { in_language(value, language()).set(typed) } else { value.set(typed.into()) }
        },
    );
    let tag = if other == Language::Chinese { "中文" } else { "English" };
    let (second, translate) = (format!("{label} ({tag})"), t!("Translate: {label}", "翻译：{label}"));
    let more = move |is_split| {
        match is_split {
        true => view! { <div class="row translation"><span>{tag}</span>{input(in_language(value, other), Some(second.clone()))}</div> }.into_any(),
        false => view! {
            <span class="translate"><IconButton icon=icons::LuLanguages label=translate.clone() on_click=move || asked.set(true) /></span>
        }.into_any(),
    }
    };
    view! { <div class="text-field"><Field label help>{input(own, None)}{anew(move || is_split.get(), more)}</Field></div> }.into_any()
}

/// A plain text counts as being in the designer's own language.
fn written(text: &Text, wanted: Language) -> String {
    match text {
        Text::Plain(text) if wanted == language() => text.clone(),
        Text::Plain(_) => String::new(),
        Text::ByLanguage(texts) => texts.get(wanted.tag()).cloned().unwrap_or_default(),
    }
}

fn in_language(text: Bind<Text>, wanted: Language) -> Bind<String> {
    let put = move |text: &mut Text, typed: String| {
        let mut texts = match std::mem::take(text) {
            Text::Plain(own) => [(language().tag().to_owned(), own)].into(),
            Text::ByLanguage(texts) => texts,
        };
        texts.insert(wanted.tag().to_owned(), typed);
        *text = Text::ByLanguage(texts);
    };
    within(text, move |text| Some(written(text, wanted)), put)
}
