//! The arrangements that have not ended.

use baton_api::stand_in::Arrangement;
use baton_engine::directory::StandIn;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder};

use self::arrangements::{Column, Entity, Model};
use crate::db;
use crate::http::Result;
use crate::table::{self, table};

table! {
    /// `flows` is a JSON array of keys.
    arrangements "stand_ins" {
        id,
        pub absent: String,
        pub deputy: String,
        pub begins: i64,
        pub ends: i64,
        pub flows: String,
    }
}

pub async fn current(db: &impl ConnectionTrait) -> Result<Vec<Arrangement>> {
    let rows =
        Entity::find().filter(Column::Ends.gt(db::millis(db::now()))).order_by_asc(Column::Begins).all(db).await?;
    let arrangement = |row: Model| {
        let (from, until, flows) =
            (db::timestamp(row.begins), db::timestamp(row.ends), serde_json::from_str(&row.flows)?);
        Ok(Arrangement {
            id: row.id,
            stand_in: StandIn { absent: row.absent.into(), deputy: row.deputy.into(), from, until, flows },
        })
    };
    rows.into_iter().map(arrangement).collect()
}

pub async fn add(db: &impl ConnectionTrait, Arrangement { id, stand_in }: &Arrangement) -> Result<()> {
    let row = Model {
        id: id.clone(),
        absent: stand_in.absent.to_string(),
        deputy: stand_in.deputy.to_string(),
        begins: db::millis(stand_in.from),
        ends: db::millis(stand_in.until),
        flows: serde_json::to_string(&stand_in.flows)?,
    };
    Ok(table::put::<Entity>(db, Column::Id, vec![row]).await?)
}

pub async fn remove(db: &impl ConnectionTrait, id: &str) -> Result<()> {
    Entity::delete_by_id(id).exec(db).await?;
    Ok(())
}
