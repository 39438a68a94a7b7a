//! A note as an e-mail, in its reader's language and with only what they may see.

use baton_engine::case::KeyField;
use baton_engine::say;

use super::{About, Note, Reach};
use crate::directory::Contact;
use crate::http::edge::in_language;
use crate::mail::Letter;

/// Nothing, for someone without an address or to whom the case is no longer open.
pub fn compose(reach: &Reach, note: &Note, contact: &Contact, baton: &str) -> Option<Letter> {
    let (address, language) = (contact.email.clone()?, contact.language.unwrap_or_default());
    let (title, facts, path) = match &note.about {
        About::Page { title, path } => (title.get(language).into(), String::new(), path.clone()),
        About::Case(stored) => {
            let summary = in_language(language, || reach.summary(&note.to, stored))?;
            let serial =
                stored.serial.clone().map(|value| KeyField { label: say!(language, "Number", "编号"), value });
            let initiator = KeyField { label: say!(language, "Initiator", "发起人"), value: summary.initiator.name };
            let line = |KeyField { label, value }| say!(language, "{label}: {value}\n", "{label}：{value}\n");
            let facts = serial.into_iter().chain([initiator]).chain(summary.fields).map(line).collect();
            (summary.title, facts, format!("/cases/{}", stored.case.id))
        }
    };
    let (text, choose) =
        (note.text.get(language).trim(), say!(language, "Choose which mail you get:", "设置要接收的邮件："));
    let body = format!("{text}\n\n{title}\n{facts}\n{baton}{path}\n\n-- \n{choose} {baton}/notifications\n");
    Some(Letter { address, subject: format!("{title} · {}", text.lines().next().unwrap_or_default()), body })
}
