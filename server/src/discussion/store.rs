//! Comments are only ever added to.

use baton_api::discussion::Comment;
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict, Query};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};

use self::rows::{Column, Entity, Model};
use crate::cases::CaseKey;
use crate::db;
use crate::http::Result;
use crate::table::{self, table};

table! {
    /// `comment` is the JSON of a [`Comment`](super::Comment).
    rows "comments" {
        id,
        pub case_id: i64,
        pub comment: String,
    }
}

/// Oldest first.
pub async fn comments(db: &impl ConnectionTrait, case: CaseKey) -> Result<Vec<Comment>> {
    let mut rows = Entity::find().filter(Column::CaseId.eq(case.0)).all(db).await?;
    rows.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(rows.iter().map(|row| serde_json::from_str(&row.comment)).collect::<Result<_, _>>()?)
}

pub async fn add(txn: &impl ConnectionTrait, case: CaseKey, comment: &Comment) -> Result<()> {
    let row = Model { id: comment.id.clone(), case_id: case.0, comment: serde_json::to_string(comment)? };
    Ok(table::put::<Entity>(txn, Column::Id, vec![row]).await?)
}

/// Notes a nudge, unless the case has had one in the last `hours`. Of two at once, one wins.
pub async fn take_turn_to_nudge(txn: &impl ConnectionTrait, case: CaseKey, hours: i64) -> Result<bool> {
    let now = db::millis(db::now());
    let mut if_rested = OnConflict::column("case_id");
    if_rested.update_column("sent").action_and_where(Expr::col(("nudges", "sent")).lte(now - hours * 3_600_000));
    let mut insert = Query::insert();
    insert.into_table("nudges").columns(["case_id", "sent"]).values_panic([case.0.into(), now.into()]);
    Ok(txn.execute(insert.on_conflict(if_rested)).await?.rows_affected() == 1)
}
