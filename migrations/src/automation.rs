//! What drains the jobs, timers and waits that actions write, and what automatic steps are set up with.

use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

/// A job can be fetched from `available`: when it was made, or when its lease or its pause before a retry ends.
/// A wait has a `message` from when that is meant for it until the case has taken it.
/// Wherever there is a `due`, any node may take the row up from then on.
const SCHEMA: &str = "
    alter table jobs add column worker text;
    alter table jobs add column held integer not null default 0;
    alter table jobs add column retries integer;
    alter table jobs add column error text;
    alter table jobs add column details text;
    create index jobs_by_topic on jobs (topic, available);
    create index jobs_by_rank on jobs (topic, rank, available) where rank < 0;
    create table workers (
        id text primary key,
        name text not null,
        topic text not null,
        seen bigint not null,
        last_minute bigint not null
    );

    create table topic_alerts (topic text primary key, sent bigint not null);

    create index timers_by_due on timers (due);
    create table schedules (flow text primary key, rule text not null, due bigint not null);

    alter table waits add column message text;
    alter table waits add column due bigint;
    create index waits_by_key on waits (channel, correlation);
    create index waits_served on waits (due) where due is not null;
    create table messages (
        id text primary key,
        channel text not null,
        correlation text,
        received bigint not null,
        data text not null,
        taken_by text not null,
        due bigint
    );
    create index messages_by_key on messages (channel, correlation, received) where correlation is not null;
    create index messages_by_age on messages (received);
    create index messages_unfinished on messages (due) where due is not null;

    create table connections (key text primary key, document text not null, secret text not null);
    create table library_steps (
        id text primary key,
        key text not null,
        version integer not null,
        current boolean not null,
        document text not null
    );

    create table webhooks (
        id text primary key,
        owner text not null,
        settings text not null,
        secret text not null,
        old_secret text,
        rotated bigint not null
    );
    create table webhook_deliveries (
        id text primary key,
        webhook text not null,
        event text not null,
        case_id bigint not null,
        body text not null,
        created bigint not null,
        attempts integer not null,
        delivered boolean not null,
        outcome text not null,
        due bigint
    );
    create index webhook_deliveries_by_webhook on webhook_deliveries (webhook, id);
    create index webhook_deliveries_due on webhook_deliveries (due) where due is not null;
    create index audit_log_by_subject on audit_log (subject);
";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(SCHEMA).await.map(drop)
    }
}
