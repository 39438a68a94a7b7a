//! What the nodes of one installation share: its epochs and its sign-ins.

use std::hash::{BuildHasher, RandomState};

use sea_orm_migration::prelude::*;
use sea_orm_migration::schema::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let mut installation = Table::create();
        installation
            .table("installation")
            .col(big_integer("id").primary_key())
            .col(big_integer("snapshot_epoch").default(1))
            .col(big_integer("sign_in_epoch").default(1));
        manager.create_table(installation).await?;
        // The id keeps apart the sign-ins of installations that share a Redis.
        let id = (RandomState::new().hash_one(()) >> 1) as i64;
        let mut row = Query::insert();
        row.into_table("installation").columns(["id"]).values_panic([id.into()]);
        manager.execute(row).await?;

        let mut nodes = Table::create();
        nodes.table("nodes").col(text("name").primary_key()).col(big_integer("seen")).col(text("status"));
        manager.create_table(nodes).await?;

        let mut sign_ins = Table::create();
        sign_ins.table("sign_ins").col(text("id").primary_key()).col(text("data")).col(big_integer("expires"));
        manager.create_table(sign_ins).await
    }
}
