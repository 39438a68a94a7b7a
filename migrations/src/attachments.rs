//! What is known of each uploaded file. Its bytes are in the object store, under its id.

use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

const SCHEMA: &str = "
    create table attachments (
        id text primary key,
        name text not null,
        size bigint not null,
        media_type text not null,
        uploader text not null,
        uploaded bigint not null
    );
    create index attachments_by_uploader on attachments (uploader, uploaded);
";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(SCHEMA).await.map(drop)
    }
}
