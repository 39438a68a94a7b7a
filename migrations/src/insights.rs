//! The handbook's suggestions, and the figures that analytics keep.

use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

/// A row of `figures` covers a day, a week or a month (`span` 0, 1, 2) from `day`, which counts from 1970.
/// Its department is `*` for the sum of all, and empty for people who have none.
const SCHEMA: &str = "
    create table suggestions (
        id text primary key,
        flow text not null,
        step text,
        author text not null,
        at bigint not null,
        text text not null,
        state text not null,
        answer text,
        answered_by text,
        version integer
    );
    create index suggestions_by_flow on suggestions (flow, state);

    create table figures (
        department text not null,
        span integer not null,
        day integer not null,
        flow text not null,
        version integer not null,
        cases text not null,
        steps text not null,
        work text not null,
        primary key (department, span, day, flow, version)
    );
    create table placements (
        username text not null,
        since bigint not null,
        department text not null,
        primary key (username, since)
    );
    create table cost_rates (id text primary key, document text not null);
";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(SCHEMA).await.map(drop)
    }
}
