//! Comments, questions and nudges on a case.

mod composer;
mod mention;

use baton_api::discussion::{Comment, CommentKind, Discussion, NewComment};
use baton_engine::ids::CaseId;
use baton_forms::FileList;
use baton_kit::prelude::*;

use crate::live::Live;
use crate::open_case::OpenCase;
use crate::server::case_path;
use composer::Composer;

/// What has been said on one case. It keeps itself current.
#[derive(Clone, Copy)]
pub struct Thread {
    case: StoredValue<CaseId>,
    said: Remote<Discussion>,
}

impl Thread {
    pub fn load(id: CaseId) -> Self {
        let path = path(&id);
        let said = load(move || http::get(&path));
        Live::get().on_change(Some(id.clone()), move || said.reload());
        Self { case: StoredValue::new(id), said }
    }

    fn post(self, comment: &NewComment) -> Reply<Discussion> {
        http::post(&path(&self.case.read_value()), comment)
    }
}

fn path(case: &CaseId) -> String {
    format!("{}/comments", case_path(case))
}

#[component]
pub fn Comments(thread: Thread) -> AnyView {
    let list = move |said: Signal<Discussion>| {
        let key = |comment: &Comment| (comment.id.clone(), comment.unanswered);
        view! { <ol class="timeline comments"><For each=move || said.get().comments key=key children=move |comment| entry(thread, comment) /></ol> }
    };
    view! {
        <section class="discussion" aria-label=t!("Comments", "评论")>
            <h2 class="section-title">{t!("Comments", "评论")}</h2>
            {thread.said.follow(list)}
            <Composer thread />
        </section>
    }
    .into_any()
}

fn entry(thread: Thread, Comment { kind, author, at, text, mentions, files, unanswered, .. }: Comment) -> AnyView {
    let deed = match kind {
        CommentKind::Remark => String::new(),
        CommentKind::Question => t!("asked the initiator", "向发起人提问"),
        CommentKind::Nudge => t!("sent a nudge", "催办了"),
    };
    let has_text = !text.is_empty();
    let marked = move || {
        let names: Vec<_> = mentions.iter().map(person_name).collect();
        let piece =
            |(piece, is_mention): (&str, bool)| view! { <span class:mention=is_mention>{piece.to_owned()}</span> };
        mention::pieces(&text, &names).into_iter().map(piece).collect_view()
    };
    let waiting = unanswered.then(|| view! { <Badge tone=Tone::Warning>{t!("Not answered yet", "尚未回答")}</Badge> });
    view! {
        <li>
            <span class="timeline-mark"><Avatar user=author.clone() large=true /></span>
            <div class="timeline-text">
                <p><PersonName user=author />" "{deed}" "{waiting}</p>
                {has_text.then(|| view! { <p class="timeline-comment prose">{marked}</p> })}
                <FileList files case=Some(thread.case.get_value()) />
                <p class="muted small"><Time at /></p>
            </div>
        </li>
    }
    .into_any()
}

/// For the initiator, above the form: what they have been asked and have not answered.
#[component]
pub fn Questions(thread: Thread, case: OpenCase) -> AnyView {
    let question = |Comment { author, text, .. }| {
        let asks = move || t!("{} asks you: {text}", "{} 向你提问：{text}", person_name(&author));
        view! { <Note tone=Tone::Warning icon=icons::LuMessageCircle><p class="prose">{asks}</p><p class="small">{t!("Answer with a comment below.", "请在下方评论中回答。")}</p></Note> }
    };
    let is_mine = case.with(|case| case.initiator.username == me().username);
    let open = move || {
        thread
            .said
            .get()
            .into_iter()
            .flat_map(|said| said.comments)
            .filter(|comment| is_mine && comment.unanswered)
            .collect::<Vec<_>>()
    };
    view! { <div class="case-notes">{move || open().into_iter().map(question).collect_view()}</div> }.into_any()
}

#[component]
pub fn NudgeButton(thread: Thread) -> AnyView {
    let sending = Call::new();
    let nudged = move |said| {
        thread.said.set(said);
        toast(t!("They have been reminded", "已催办"));
    };
    let nudge = move || {
        sending.run_or_toast(thread.post(&NewComment { kind: CommentKind::Nudge, ..NewComment::default() }), nudged)
    };
    view! {
        <Show when=move || thread.said.with(|said| said.may_nudge) == Some(true)>
            <Button small=true icon=icons::LuBellRing busy=sending.busy() on_click=nudge>{t!("Nudge", "催办")}</Button>
        </Show>
    }
    .into_any()
}
