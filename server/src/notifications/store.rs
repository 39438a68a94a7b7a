//! Each person's notifications, and the topics that they have switched off.

use std::collections::HashMap;

use baton_api::notification::{Muted, Topic};
use baton_engine::ids::Username;
use sea_orm::sea_query::{Expr, ExprTrait, Order, Query};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, FromQueryResult, QueryFilter};

use super::{About, Note};
use crate::cases::CaseKey;
use crate::db;
use crate::http::Result;
use crate::node::Node;
use crate::table::{self, CHUNK, table};

const KEPT_DAYS: i64 = 90;
const COLUMNS: [&str; 7] = ["recipient", "id", "case_id", "topic", "actor", "text", "unread"];

table! {
    /// `muted` is the JSON of a [`Muted`](super::Muted).
    muted_topics "muted_topics" {
        username,
        pub muted: String,
    }
}

#[derive(FromQueryResult)]
pub struct Row {
    /// It tells the time too.
    pub id: i64,
    pub case_id: i64,
    pub actor: Option<String>,
    /// JSON: the text, and then the title and path of the page, if it is about one.
    pub text: String,
    pub unread: bool,
}

pub async fn add(txn: &impl ConnectionTrait, notes: &[&Note]) -> Result<()> {
    let now = db::now();
    for notes in notes.chunks(CHUNK) {
        let mut insert = Query::insert().into_table("notifications").columns(COLUMNS).take();
        for note @ Note { to, topic, about, actor, text } in notes {
            let page = if let About::Page { title, path } = about { Some((title, path)) } else { None };
            insert.values_panic([
                to.as_str().into(),
                db::new_id(now).into(),
                note.case().0.into(),
                serde_json::to_string(topic)?.into(),
                actor.as_ref().map(Username::as_str).into(),
                serde_json::to_string(&(text, page))?.into(),
                true.into(),
            ]);
        }
        txn.execute(&insert).await?;
    }
    Ok(())
}

/// Newest first.
pub async fn before(
    db: &impl ConnectionTrait,
    person: &Username,
    muted: &[Topic],
    id: i64,
    limit: usize,
) -> Result<Vec<Row>> {
    let muted = muted.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    let mut select = Query::select().columns(COLUMNS).from("notifications").take();
    select.and_where(Expr::col("recipient").eq(person.as_str())).and_where(Expr::col("id").lt(id));
    select.and_where(Expr::col("topic").is_not_in(muted)).order_by("id", Order::Desc).limit(limit as u64);
    Ok(db.query_all(&select).await?.iter().map(|row| Row::from_query_result(row, "")).collect::<Result<_, _>>()?)
}

pub async fn mark_read(db: &impl ConnectionTrait, person: &Username, case: Option<CaseKey>) -> Result<()> {
    let mut update = Query::update().table("notifications").value("unread", false).take();
    update.and_where(Expr::col("recipient").eq(person.as_str())).and_where(Expr::col("unread").eq(true));
    db.execute(update.and_where_option(case.map(|key| Expr::col("case_id").eq(key.0)))).await?;
    Ok(())
}

/// A person at a time, so that no action waits long for the table.
pub async fn sweep(node: &Node) -> Result<()> {
    let oldest = db::first_id_at(db::millis(db::now()) - KEPT_DAYS * 86_400_000);
    let mut whose = Query::select().distinct().column("recipient").from("notifications").take();
    for row in node.db.query_all(whose.and_where(Expr::col("id").lt(oldest))).await? {
        let theirs = Expr::col("recipient").eq(row.try_get_by_index::<String>(0)?);
        node.db
            .execute(
                Query::delete().from_table("notifications").and_where(theirs).and_where(Expr::col("id").lt(oldest)),
            )
            .await?;
    }
    Ok(())
}

pub async fn muted(db: &impl ConnectionTrait, people: &[Username]) -> Result<HashMap<Username, Muted>> {
    let mut muted = HashMap::new();
    for people in people.chunks(CHUNK) {
        let theirs = muted_topics::Column::Username.is_in(people.iter().map(Username::as_str));
        for row in muted_topics::Entity::find().filter(theirs).all(db).await? {
            muted.insert(row.username.into(), serde_json::from_str(&row.muted)?);
        }
    }
    Ok(muted)
}

pub async fn mute(db: &impl ConnectionTrait, person: &Username, muted: &Muted) -> Result<()> {
    let row = muted_topics::Model { username: person.to_string(), muted: serde_json::to_string(muted)? };
    Ok(table::put::<muted_topics::Entity>(db, muted_topics::Column::Username, vec![row]).await?)
}
