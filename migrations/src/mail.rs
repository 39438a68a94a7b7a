//! Mail that has not been sent yet.

use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

const SCHEMA: &str = "
    create table outbox (
        id text primary key,
        address text not null,
        subject text not null,
        body text not null,
        attempts bigint not null,
        due bigint not null
    );
    create index outbox_by_due on outbox (due);
";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(SCHEMA).await.map(drop)
    }
}
