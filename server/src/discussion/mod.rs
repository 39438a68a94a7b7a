//! Comments, questions and nudges. They are open to everyone who can open the case, and change nothing in it.

mod store;
mod talk;

use axum::extract::State;
use axum::http::StatusCode;
use baton_api::discussion::{Comment, CommentKind, Discussion, NewComment};
use baton_engine::case::MAX_COMMENT;
use baton_engine::ids::CaseId;
use baton_engine::say;
use utoipa_axum::routes;

pub use store::comments;

use crate::cases::{audience, feed, files};
use crate::http::{Access, Error, Json, Path, Result, Routes, language};
use crate::node::Node;
use crate::sessions::Caller;
use crate::{attachments, db, notifications};
use talk::Talk;

const HOURS_BETWEEN_NUDGES: i64 = 4;
const MAX_EACH: usize = 200;
const MAX_FILES: usize = 20;
const MAX_MENTIONS: usize = 50;

pub fn routes() -> Routes {
    Routes::new().add(Access::SignedIn, routes!(read, write))
}

/// What has been said on a case
#[utoipa::path(get, path = "/cases/{id}/comments", tag = "comments", responses((status = 200, body = Discussion)))]
async fn read(State(node): State<Node>, caller: Caller, Path(id): Path<CaseId>) -> Result<Json<Discussion>> {
    Ok(Json(Talk::open(&node, &caller, &id).await?.into_discussion()))
}

/// Comment on a case, ask its initiator a question, or nudge those who have it
#[utoipa::path(post, path = "/cases/{id}/comments", tag = "comments", request_body = NewComment,
    responses((status = 201, body = Discussion)))]
async fn write(
    State(node): State<Node>,
    caller: Caller,
    Path(id): Path<CaseId>,
    Json(new): Json<NewComment>,
) -> Result<(StatusCode, Json<Discussion>)> {
    let mut talk = Talk::open(&node, &caller, &id).await?;
    check(&talk, &caller, &new)?;
    let NewComment { kind, text, mentions, files: ids } = new;
    let own =
        attachments::uploaded_by(&node, &caller.username, &ids.iter().map(String::as_str).collect::<Vec<_>>()).await?;
    let files = ids.iter().map(|id| own.get(id).cloned().ok_or_else(|| files::not_mine(id))).collect::<Result<_>>()?;
    let (at, author, text) = (db::now(), caller.username.clone(), text.trim().to_owned());
    let comment =
        Comment { id: db::new_id(at).to_string(), kind, author, at, text, mentions, files, unanswered: false };

    let (txn, key) = (node.begin().await?, talk.stored.key);
    if kind == CommentKind::Nudge && !store::take_turn_to_nudge(&txn, key, HOURS_BETWEEN_NUDGES).await? {
        let detail = say!(
            language(),
            "They were reminded a short while ago. A case can be nudged once in {HOURS_BETWEEN_NUDGES} hours.",
            "刚刚已经催办过了。每个实例每 {HOURS_BETWEEN_NUDGES} 小时只能催办一次。"
        );
        return Err(Error::new(StatusCode::TOO_MANY_REQUESTS, "nudged-lately", detail));
    }
    store::add(&txn, key, &comment).await?;
    notifications::send(&node, &txn, &caller.snapshot, talk.notes(&comment)).await?;
    feed::announce(&txn, [(key, talk.people().iter().map(audience::person).collect())]).await?;
    txn.commit().await?;
    talk.comments.push(comment);
    Ok((StatusCode::CREATED, Json(talk.into_discussion())))
}

fn check(talk: &Talk, caller: &Caller, new: &NewComment) -> Result<()> {
    let invalid = |detail| Err(Error::invalid("invalid-comment", detail));
    match new.kind {
        CommentKind::Question if !talk.may_ask() => {
            let detail = say!(
                language(),
                "Only others can ask the initiator, while the case is under way.",
                "只有其他人可以在实例进行中向发起人提问。"
            );
            return Err(Error::forbidden("forbidden", detail));
        }
        CommentKind::Nudge if !talk.may_nudge() => {
            let detail = say!(
                language(),
                "Only the initiator can nudge, while someone else has the case.",
                "只有发起人可以在他人处理实例时催办。"
            );
            return Err(Error::forbidden("forbidden", detail));
        }
        CommentKind::Remark | CommentKind::Question if new.text.trim().is_empty() && new.files.is_empty() => {
            return invalid(say!(language(), "Write something, or attach a file.", "请填写内容或添加附件。"));
        }
        _ => {}
    }
    if new.text.chars().count() > MAX_COMMENT || new.files.len() > MAX_FILES || new.mentions.len() > MAX_MENTIONS {
        return invalid(say!(
            language(),
            "A comment may have {MAX_COMMENT} characters, {MAX_FILES} files and {MAX_MENTIONS} mentions.",
            "每条评论最多 {MAX_COMMENT} 个字符、{MAX_FILES} 个附件，最多提醒 {MAX_MENTIONS} 人。"
        ));
    }
    if talk.comments.iter().filter(|comment| comment.author == caller.username).count() >= MAX_EACH {
        return invalid(say!(
            language(),
            "One person may write {MAX_EACH} comments on a case.",
            "每人在一个实例上最多发表 {MAX_EACH} 条评论。"
        ));
    }
    let Some(outsider) = new.mentions.iter().find(|person| !talk.is_open_to(person)) else { return Ok(()) };
    let name = caller.snapshot.directory.name(outsider);
    invalid(say!(
        language(),
        "{name} cannot open this case, and so cannot be mentioned.",
        "{name} 无权查看此实例，不能提醒此人。"
    ))
}
