//! What people say on a case without deciding it.

use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

const SCHEMA: &str = "
    create table comments (
        id text primary key,
        case_id bigint not null,
        comment text not null
    );
    create index comments_by_case on comments (case_id);
    create table nudges (case_id bigint primary key, sent bigint not null);
";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(SCHEMA).await.map(drop)
    }
}
