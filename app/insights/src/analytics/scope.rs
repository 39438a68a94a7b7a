//! The selection of cases, which travels from page to page in the address.

use baton_kit::prelude::*;

const KEYS: [&str; 6] = ["flow", "version", "department", "days", "from", "to"];

#[derive(Clone, Copy)]
pub struct Scope(pub Address);

impl Scope {
    pub fn here() -> Self {
        Self(Address::here())
    }

    /// `path` with this selection and `changes` over it: a page's address, or a request's.
    pub fn at(self, path: &str, changes: &[(&str, &str)]) -> String {
        let kept = KEYS.into_iter().filter(|key| changes.iter().all(|(changed, _)| changed != key));
        let kept: Vec<_> = kept.map(|key| (key, self.0.get(key))).collect();
        let pairs: Vec<_> =
            kept.iter().map(|(key, value)| (*key, value.as_str())).chain(changes.iter().copied()).collect();
        format!("{path}{}", http::query(&pairs))
    }

    /// The same, and it keeps `more` of this page's own values.
    pub fn keeping(self, path: &str, more: &[&'static str], changes: &[(&str, &str)]) -> String {
        let more: Vec<_> = more.iter().map(|&key| (key, self.0.get(key))).collect();
        let more = more.iter().map(|(key, value)| (*key, value.as_str()));
        self.at(path, &more.chain(changes.iter().copied()).collect::<Vec<_>>())
    }

    /// The page of the cases behind a figure.
    pub fn behind(self, changes: &[(&str, &str)]) -> String {
        self.at("/insights/cases", changes)
    }
}
