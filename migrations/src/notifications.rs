//! What each person has been told. Every case adds a row, so there is no index but the key.

use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

const SCHEMA: &str = "
    create table notifications (
        recipient {name} not null,
        id bigint not null,
        case_id bigint not null,
        topic text not null,
        actor text,
        text text not null,
        unread boolean not null,
        primary key (recipient, id)
    ) {in_key_order};
    create table muted_topics (username text primary key, muted text not null);
";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(&crate::dialect(SCHEMA, manager)).await.map(drop)
    }
}
