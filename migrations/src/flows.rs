//! Published flows. A version never changes.

use sea_orm_migration::prelude::*;
use sea_orm_migration::schema::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let mut flows = Table::create();
        flows.table("flows").col(text("key").primary_key()).col(integer("latest")).col(boolean("retired"));
        manager.create_table(flows).await?;

        let mut versions = Table::create();
        versions
            .table("flow_versions")
            .col(big_integer("id").primary_key())
            .col(text("key"))
            .col(integer("number"))
            // The case whose own, changed copy of that number this is.
            .col(big_integer_null("case_id"))
            .col(big_integer("published"))
            .col(text("publisher"))
            .col(text_null("note"))
            .col(text("document"));
        manager.create_table(versions).await?;
        let by_number =
            "create unique index flow_versions_by_number on flow_versions (key, number) where case_id is null";
        manager.get_connection().execute_unprepared(by_number).await.map(drop)
    }
}
