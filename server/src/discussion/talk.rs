//! A case's discussion as one person takes part in it: what they may do, and who hears of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use baton_api::discussion::{Comment, CommentKind, Discussion};
use baton_api::notification::Topic;
use baton_engine::case::Status;
use baton_engine::ids::{CaseId, Username};
use baton_engine::phrase;
use baton_engine::text::Text;

use super::store;
use crate::cases::sight::Viewer;
use crate::cases::{self, CaseKey, Stored};
use crate::http::Result;
use crate::node::Node;
use crate::notifications::{About, Note, Reach};
use crate::sessions::Caller;

const MOST_SUGGESTED: usize = 100;
/// In characters.
const EXCERPT: usize = 200;

pub struct Talk<'a> {
    caller: &'a Caller,
    pub stored: Arc<Stored>,
    pub comments: Vec<Comment>,
    reach: Reach<'a>,
    /// Those who have the case now.
    holders: BTreeSet<Username>,
}

impl<'a> Talk<'a> {
    pub async fn open(node: &Node, caller: &'a Caller, id: &CaseId) -> Result<Self> {
        let stored = cases::load(node, CaseKey::of(id)?).await?;
        Viewer::from(caller).visible_fields(&stored)?;
        let (comments, reach) = (store::comments(&node.db, stored.key).await?, Reach::new(&caller.snapshot));
        Ok(Self { caller, holders: reach.holders(&stored, |_| true), stored, comments, reach })
    }

    pub fn may_ask(&self) -> bool {
        !self.stored.case.status.has_ended() && !self.is_initiator(&self.caller.username)
    }

    pub fn may_nudge(&self) -> bool {
        let waits_for_others = self.holders.iter().any(|holder| !self.is_initiator(holder));
        self.stored.case.status == Status::Running && self.is_initiator(&self.caller.username) && waits_for_others
    }

    pub fn is_open_to(&self, person: &Username) -> bool {
        self.reach.summary(person, &self.stored).is_some()
    }

    pub fn people(&self) -> BTreeSet<Username> {
        let authors = self.comments.iter().map(|comment| &comment.author);
        self.initiators().chain(self.stored.case.participants()).chain(&self.holders).chain(authors).cloned().collect()
    }

    /// One for each person, with the most pointed reason that applies to them.
    pub fn notes(&self, comment: &Comment) -> Vec<Note> {
        let name = self.caller.snapshot.directory.name(&comment.author);
        let words: String = comment.text.chars().take(EXCERPT).collect();
        let words = comment.files.first().filter(|_| words.is_empty()).map_or(words, |file| file.name.clone());
        let mut told = BTreeMap::new();
        let mut tell = |people: Vec<&Username>, topic, text: Text| {
            told.extend(people.into_iter().map(|person| (person.clone(), (topic, text.clone()))));
        };
        let writers =
            self.comments.iter().filter(|comment| comment.kind != CommentKind::Nudge).map(|comment| &comment.author);
        if comment.kind == CommentKind::Nudge {
            let text = phrase!("{name} is waiting for you. {words}", "{name} 在催你处理。{words}");
            tell(self.holders.iter().collect(), Topic::Reminders, text);
        } else {
            let text = phrase!("{name} commented: {words}", "{name} 评论：{words}");
            tell(self.initiators().chain(writers).collect(), Topic::Discussion, text);
        }
        tell(
            comment.mentions.iter().collect(),
            Topic::Discussion,
            phrase!("{name} mentioned you: {words}", "{name} 提到了你：{words}"),
        );
        if comment.kind == CommentKind::Question {
            tell(
                self.initiators().collect(),
                Topic::Discussion,
                phrase!("{name} asks you: {words}", "{name} 向你提问：{words}"),
            );
        }
        told.retain(|person, _| *person != comment.author && self.is_open_to(person));
        let note = |(to, (topic, text))| Note {
            to,
            topic,
            text,
            about: About::Case(self.stored.clone()),
            actor: Some(comment.author.clone()),
        };
        told.into_iter().map(note).collect()
    }

    pub fn into_discussion(self) -> Discussion {
        let others =
            self.people().into_iter().filter(|person| *person != self.caller.username && self.is_open_to(person));
        let people = others.take(MOST_SUGGESTED).collect();
        let answers = |comment: &Comment| comment.kind == CommentKind::Remark && self.is_initiator(&comment.author);
        let since = self.comments.iter().rposition(answers).unwrap_or(0);
        let (may_ask, may_nudge, open) = (self.may_ask(), self.may_nudge(), !self.stored.case.status.has_ended());
        let mut comments = self.comments;
        comments[since..]
            .iter_mut()
            .for_each(|comment| comment.unanswered = open && comment.kind == CommentKind::Question);
        Discussion { comments, people, may_ask, may_nudge }
    }

    fn initiators(&self) -> impl Iterator<Item = &Username> {
        [&self.stored.case.initiator].into_iter().chain(&self.stored.case.submitter)
    }

    fn is_initiator(&self, person: &Username) -> bool {
        self.initiators().any(|initiator| initiator == person)
    }
}
