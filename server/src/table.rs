//! Plain tables: a text key, no relations.

use sea_orm::sea_query::OnConflict;
use sea_orm::{ColumnTrait, ConnectionTrait, DbErr, EntityTrait, IntoActiveModel, Iterable, QueryFilter};

/// Rows to a statement, well within what either database takes as parameters.
pub const CHUNK: usize = 500;

/// Declares a sea-orm entity in a module named like its table. The first field is the key.
macro_rules! table {
    ($(#[$doc:meta])* $module:ident $name:literal { $key:ident, $($fields:tt)* }) => {
        $(#[$doc])*
        pub mod $module {
            use sea_orm::entity::prelude::*;

            #[derive(Clone, Debug, Default, PartialEq, DeriveEntityModel)]
            #[sea_orm(table_name = $name)]
            pub struct Model {
                #[sea_orm(primary_key, auto_increment = false)]
                pub $key: String,
                $($fields)*
            }

            #[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
            pub enum Relation {}

            impl ActiveModelBehavior for ActiveModel {}
        }
    };
}
pub(crate) use table;

/// Inserts the rows, each in place of any that has its `key`.
pub async fn put<E>(db: &impl ConnectionTrait, key: E::Column, rows: Vec<E::Model>) -> Result<(), DbErr>
where
    E: EntityTrait<Model: IntoActiveModel<E::ActiveModel>>,
{
    let replace = OnConflict::column(key).update_columns(E::Column::iter()).to_owned();
    for chunk in rows.chunks(CHUNK) {
        let insert = E::insert_many(chunk.iter().cloned().map(IntoActiveModel::into_active_model));
        insert.on_conflict(replace.clone()).exec_without_returning(db).await?;
    }
    Ok(())
}

pub async fn delete<E: EntityTrait>(db: &impl ConnectionTrait, key: E::Column, keys: &[String]) -> Result<(), DbErr> {
    for chunk in keys.chunks(CHUNK) {
        E::delete_many().filter(key.is_in(chunk)).exec(db).await?;
    }
    Ok(())
}
