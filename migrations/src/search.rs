//! The search index: for each term, the cases that have it, a bucket of cases to a row.

use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

const SCHEMA: &str = "
    create table search_terms (
        term {name} not null,
        bucket bigint not null,
        cases text not null,
        primary key (term, bucket)
    ) {in_key_order};
    create table search_progress (id bigint primary key, indexed bigint not null);
    insert into search_progress values (1, 0);
";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(&crate::dialect(SCHEMA, manager)).await.map(drop)
    }
}
