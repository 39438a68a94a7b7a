use leptos::prelude::*;
use leptos_router::hooks::use_location;
use leptos_router::params::ParamsMap;

use crate::browser::go_instead;
use crate::http;
use crate::widgets::Bind;

/// The query of the page's address. A list keeps its whole view there, so that a link or a reload gives
/// the same screen.
#[derive(Clone, Copy)]
pub struct Address {
    path: Memo<String>,
    query: Memo<ParamsMap>,
}

impl Address {
    pub fn here() -> Self {
        let location = use_location();
        Self { path: location.pathname, query: location.query }
    }

    /// Empty, if it is not given.
    pub fn get(self, key: &str) -> String {
        self.query.read().get(key).unwrap_or_default()
    }

    /// This address with some values changed. An empty one is left out.
    pub fn with(self, changes: &[(&str, &str)]) -> String {
        let query = self.query.read();
        let kept = query.latest_values().map(|(key, value)| (key.as_ref(), value));
        let kept = kept.filter(|(key, _)| changes.iter().all(|(changed, _)| changed != key));
        format!("{}{}", self.path.read(), http::query(&kept.chain(changes.iter().copied()).collect::<Vec<_>>()))
    }

    pub fn bind(self, key: &'static str) -> Bind<String> {
        Bind::new(move || self.get(key), move |value| go_instead(&self.with(&[(key, &value)])))
    }

    /// For a picker of one person, role or department.
    pub fn bind_key<K: From<String> + ToString + Clone + Send + Sync + 'static>(
        self,
        key: &'static str,
    ) -> Bind<Option<K>> {
        let read = |text: String| Some(text).filter(|text| !text.is_empty()).map(K::from);
        self.bind(key).map(read, |key| key.map(|key| key.to_string()).unwrap_or_default())
    }
}
