//! Who acts for whom during an absence.

use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

const SCHEMA: &str = "
    create table stand_ins (
        id text primary key,
        absent text not null,
        deputy text not null,
        begins bigint not null,
        ends bigint not null,
        flows text not null
    );
";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(SCHEMA).await.map(drop)
    }
}
