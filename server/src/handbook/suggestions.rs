//! A suggestion's way: left by anyone, answered by whoever designs the flow, resolved by a version.

use axum::extract::State;
use axum::http::StatusCode;
use baton_api::handbook::{AnswerSuggestion, MAX_SUGGESTION, Suggest, Suggestion, SuggestionState, Suggestions};
use baton_api::notification::Topic;
use baton_engine::flow::Flow;
use baton_engine::ids::{FlowKey, Username};
use baton_engine::text::Text;
use baton_engine::{phrase, say};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, PaginatorTrait, QueryFilter, QueryOrder,
    QuerySelect, Select,
};

use self::suggestions::{Column, Entity, Model};
use crate::http::{Error, Json, Path, Result, language};
use crate::node::Node;
use crate::notifications::{self, About, Note};
use crate::sessions::Caller;
use crate::table::{self, table};
use crate::{db, flows};

const MAX_OPEN_EACH: u64 = 20;
const MOST_LISTED: u64 = 500;
/// The characters of a suggestion that a notification quotes.
const EXCERPT: usize = 80;
const STATES: [(SuggestionState, &str); 4] = [
    (SuggestionState::Open, "open"),
    (SuggestionState::Accepted, "accepted"),
    (SuggestionState::Declined, "declined"),
    (SuggestionState::Resolved, "resolved"),
];

table! {
    suggestions "suggestions" {
        id,
        pub flow: String,
        pub step: Option<String>,
        pub author: String,
        pub at: i64,
        pub text: String,
        pub state: String,
        pub answer: Option<String>,
        pub answered_by: Option<String>,
        pub version: Option<i32>,
    }
}

/// The suggestions on a flow and its steps
#[utoipa::path(get, path = "/flows/{key}/suggestions", tag = "handbook", responses((status = 200, body = Suggestions)))]
pub async fn list_suggestions(
    State(node): State<Node>,
    caller: Caller,
    Path(key): Path<FlowKey>,
) -> Result<Json<Suggestions>> {
    // A draft that was never published has none.
    let may_answer = caller.snapshot.flows.get(&key).is_some_and(|latest| designs(&caller, latest.version.flow()));
    let settled = Column::State.is_in([SuggestionState::Declined, SuggestionState::Resolved].map(stored));
    let rows = on(&key).order_by_asc(settled).order_by_desc(Column::Id).limit(MOST_LISTED).all(&node.db).await?;
    Ok(Json(Suggestions { items: rows.into_iter().map(shown).collect(), may_answer }))
}

/// Leave a suggestion on a flow or one of its steps
#[utoipa::path(post, path = "/flows/{key}/suggestions", tag = "handbook", responses((status = 201, body = Suggestion)))]
pub async fn suggest(
    State(node): State<Node>,
    caller: Caller,
    Path(key): Path<FlowKey>,
    Json(Suggest { step, text }): Json<Suggest>,
) -> Result<(StatusCode, Json<Suggestion>)> {
    let flow = flows::latest(&caller.snapshot, &key)?.version.flow();
    if let Some(step) = step.as_ref().filter(|step| flow.node(step).is_none()) {
        let detail = say!(language(), "The flow has no step `{step}` any more.", "该流程已没有步骤 `{step}`。");
        return Err(Error::invalid("step-not-found", detail));
    }
    let blank = || Error::invalid("text-required", say!(language(), "Write what you suggest.", "请填写建议内容。"));
    let (text, now) = (checked(&text)?.ok_or_else(blank)?, db::now());
    let txn = node.begin().await?;
    let own = in_state(&key, SuggestionState::Open).filter(Column::Author.eq(caller.username.as_str()));
    if own.count(&txn).await? >= MAX_OPEN_EACH {
        let detail = say!(
            language(),
            "You have {MAX_OPEN_EACH} open suggestions on this flow. Remove one, or wait for an answer.",
            "你在该流程上已有 {MAX_OPEN_EACH} 条待答复的建议，请先删除一条或等待答复。"
        );
        return Err(Error::conflict("too-many", detail));
    }
    let row = Model {
        id: db::new_id(now).to_string(),
        flow: key.to_string(),
        step: step.map(|step| step.to_string()),
        author: caller.username.to_string(),
        at: db::millis(now),
        text,
        state: stored(SuggestionState::Open),
        ..Model::default()
    };
    table::put::<Entity>(&txn, Column::Id, vec![row.clone()]).await?;
    let (who, words) = (caller.snapshot.directory.name(&caller.username), excerpt(&row.text));
    let news = phrase!("{who} suggests: “{words}”", "{who} 提出建议：“{words}”");
    tell(&node, &txn, &caller, flow, flow.owner.clone().zip(Some(news))).await?;
    txn.commit().await?;
    Ok((StatusCode::CREATED, Json(shown(row))))
}

/// Answer a suggestion on a flow that I design
#[utoipa::path(put, path = "/suggestions/{id}/answer", tag = "handbook", responses((status = 200, body = Suggestion)))]
pub async fn answer_suggestion(
    State(node): State<Node>,
    caller: Caller,
    Path(id): Path<String>,
    Json(AnswerSuggestion { state, answer }): Json<AnswerSuggestion>,
) -> Result<Json<Suggestion>> {
    let txn = node.begin().await?;
    let (row, flow) = find(&txn, &caller, &id).await?;
    if !designs(&caller, flow) {
        return Err(not_yours());
    }
    if state == SuggestionState::Resolved {
        let detail = say!(
            language(),
            "Accept the suggestion: the next version that is published resolves it.",
            "请先采纳该建议：下一个发布的版本会将其标为已解决。"
        );
        return Err(Error::invalid("invalid-request", detail));
    }
    if let Some(version) = row.version {
        let detail =
            say!(language(), "Version {version} has resolved this suggestion.", "该建议已在版本 {version} 中解决。");
        return Err(Error::conflict("suggestion-resolved", detail));
    }
    let answer = checked(&answer)?;
    if answer.is_none() && state != SuggestionState::Accepted {
        return Err(Error::invalid("text-required", say!(language(), "Write an answer.", "请填写答复。")));
    }
    let row = Model { state: stored(state), answer, answered_by: Some(caller.username.to_string()), ..row };
    table::put::<Entity>(&txn, Column::Id, vec![row.clone()]).await?;
    let (who, words) = (caller.snapshot.directory.name(&caller.username), excerpt(&row.text));
    let news = match state {
        SuggestionState::Accepted => {
            phrase!("{who} accepted your suggestion “{words}”.", "{who} 采纳了你的建议“{words}”。")
        }
        _ => phrase!("{who} answered your suggestion “{words}”.", "{who} 答复了你的建议“{words}”。"),
    };
    tell(&node, &txn, &caller, flow, [(row.author.as_str().into(), news)]).await?;
    txn.commit().await?;
    Ok(Json(shown(row)))
}

/// Remove a suggestion of mine, or one on a flow that I design
#[utoipa::path(delete, path = "/suggestions/{id}", tag = "handbook", responses((status = 204)))]
pub async fn remove_suggestion(State(node): State<Node>, caller: Caller, Path(id): Path<String>) -> Result<StatusCode> {
    let txn = node.begin().await?;
    let (row, flow) = find(&txn, &caller, &id).await?;
    if row.author != caller.username.as_str() && !designs(&caller, flow) {
        return Err(not_yours());
    }
    Entity::delete_by_id(id).exec(&txn).await?;
    txn.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A new version resolves the accepted suggestions on its flow, and tells their authors.
pub async fn resolve(node: &Node, txn: &DatabaseTransaction, caller: &Caller, flow: &Flow, version: u32) -> Result<()> {
    let accepted = in_state(&flow.key, SuggestionState::Accepted).lock_exclusive().all(txn).await?;
    let news = |row: &Model| {
        let words = excerpt(&row.text);
        let text = phrase!(
            "Version {version} resolves your suggestion “{words}”.",
            "版本 {version} 已解决你的建议“{words}”。"
        );
        (row.author.as_str().into(), text)
    };
    tell(node, txn, caller, flow, accepted.iter().map(news).collect::<Vec<_>>()).await?;
    let resolved = |row| Model { state: stored(SuggestionState::Resolved), version: Some(version as i32), ..row };
    Ok(table::put::<Entity>(txn, Column::Id, accepted.into_iter().map(resolved).collect()).await?)
}

/// Nobody is told of what they did themselves.
async fn tell(
    node: &Node,
    txn: &DatabaseTransaction,
    caller: &Caller,
    flow: &Flow,
    news: impl IntoIterator<Item = (Username, Text)>,
) -> Result<()> {
    let note = |(to, text)| Note {
        to,
        topic: Topic::Discussion,
        about: About::Page { title: flow.name.clone(), path: format!("/handbook/{}", flow.key) },
        actor: Some(caller.username.clone()),
        text,
    };
    let notes = news.into_iter().filter(|(to, _)| *to != caller.username).map(note).collect();
    notifications::send(node, txn, &caller.snapshot, notes).await
}

fn excerpt(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.char_indices().nth(EXCERPT).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

async fn find<'a>(txn: &impl ConnectionTrait, caller: &'a Caller, id: &str) -> Result<(Model, &'a Flow)> {
    let row = Entity::find_by_id(id).lock_exclusive().one(txn).await?.ok_or_else(|| {
        Error::not_found(
            "suggestion-not-found",
            say!(language(), "The suggestion has been removed.", "该建议已被删除。"),
        )
    })?;
    let flow = flows::latest(&caller.snapshot, &row.flow.as_str().into())?.version.flow();
    Ok((row, flow))
}

fn on(flow: &FlowKey) -> Select<Entity> {
    Entity::find().filter(Column::Flow.eq(flow.as_str()))
}

fn in_state(flow: &FlowKey, state: SuggestionState) -> Select<Entity> {
    on(flow).filter(Column::State.eq(stored(state)))
}

fn designs(caller: &Caller, flow: &Flow) -> bool {
    caller.rights.designs(&caller.snapshot.directory, flow)
}

fn not_yours() -> Error {
    let detail =
        say!(language(), "That is for the flow's owner and designers.", "只有流程的负责人和设计者可以这样做。");
    Error::forbidden("forbidden", detail)
}

/// Nothing, if it is blank.
fn checked(text: &str) -> Result<Option<String>> {
    let text = text.replace('\0', "").trim().to_owned();
    if text.chars().count() > MAX_SUGGESTION {
        let detail =
            say!(language(), "Write at most {MAX_SUGGESTION} characters.", "最多可写 {MAX_SUGGESTION} 个字符。");
        return Err(Error::invalid("too-long", detail));
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}

fn stored(state: SuggestionState) -> String {
    STATES.iter().filter(|(known, _)| *known == state).map(|(_, name)| *name).collect()
}

fn shown(row: Model) -> Suggestion {
    Suggestion {
        state: STATES.iter().find(|(_, name)| *name == row.state).map_or(SuggestionState::Open, |(state, _)| *state),
        id: row.id,
        step: row.step.map(Into::into),
        author: row.author.into(),
        at: db::timestamp(row.at),
        text: row.text,
        answer: row.answer,
        answered_by: row.answered_by.map(Into::into),
        version: row.version.map(|version| version as u32),
    }
}
