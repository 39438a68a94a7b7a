//! Sentences that are kept in every language, for readers who are not known yet.

/// A [`Text`](crate::text::Text) from both wordings. Each `name = text` after them is itself a `Text`,
/// which every wording gets in its own language.
#[macro_export]
macro_rules! phrase {
    ($english:literal, $chinese:literal $(, $name:ident = $text:expr)* $(,)?) => {{
        $(let $name: &$crate::text::Text = &$text;)*
        $crate::text::Text::from_fn(|language| {
            $(let $name = $name.get(language);)*
            $crate::say!(language, $english, $chinese)
        })
    }};
}

use crate::say;
use crate::text::Text;

/// Names in quotation marks, as a sentence lists them. A long list is cut short.
pub fn quoted(names: impl IntoIterator<Item = Text>) -> Text {
    const SHOWN: usize = 6;
    let names: Vec<_> = names.into_iter().collect();
    Text::from_fn(|language| {
        let shown: Vec<_> = names.iter().take(SHOWN).map(|name| format!("“{}”", name.get(language))).collect();
        let list = shown.join(&say!(language, ", ", "、"));
        match names.len().saturating_sub(SHOWN) {
            0 => list,
            more => say!(language, "{list} and {more} more", "{list}及另外 {more} 项"),
        }
    })
}
