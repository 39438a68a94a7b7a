//! Drafts of flows, and the runs that are played before a flow is published.

use sea_orm_migration::prelude::*;
use sea_orm_migration::schema::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let mut drafts = Table::create();
        drafts.table("drafts").col(text("key").primary_key()).col(integer("revision")).col(integer_null("base"));
        drafts.col(big_integer("edited")).col(text("editor")).col(text_null("document"));
        manager.create_table(drafts).await?;

        let mut runs = Table::create();
        runs.table("saved_runs").col(text("key")).col(text("name")).col(text("document"));
        runs.primary_key(Index::create().col("key").col("name"));
        manager.create_table(runs).await
    }
}
