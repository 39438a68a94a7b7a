//! Cases, and all that an action writes along with its case.
//!
//! Every index here is paid for by every action. Most are partial, and hold nothing of an ordinary
//! one. This is SQL because the tables' physical form differs between the databases, and matters.

use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

/// `status` is 0 for running, 1 for suspended, 2 for completed, and more for the other ends.
/// `list` is 0 for pending, 1 team, 2 submitted, 3 completed, 4 notices. `rank` is the priority, negated.
/// `outcome` is the status in the completed list, and 0 elsewhere. It, `flow` and `initiator` are in the key only so
/// that a filter is tested in the index.
const SCHEMA: &str = "
    create table cases (
        id {row_id} primary key,
        version bigint not null,
        started bigint not null,
        revision integer not null,
        status integer not null,
        incident integer not null,
        flow {name} not null,
        initiator {name} not null,
        serial text,
        origin text,
        document text not null
    ) {with_room};
    create index cases_by_flow on cases (flow, started);
    create index cases_by_initiator on cases (initiator, started);
    create index cases_under_way on cases (version, started) where status < 2;
    create index cases_unusual on cases (status, started) where status <> 0 and status <> 2;
    create index cases_with_incidents on cases (started) where incident = 1;
    create unique index cases_by_origin on cases (origin) where origin is not null;
    create unique index cases_by_serial on cases (serial) where serial is not null;

    create table history (
        case_id bigint not null,
        version bigint not null,
        revision integer not null,
        entry text not null,
        primary key (case_id, revision)
    );

    create table worklists (
        since bigint not null,
        case_id bigint not null,
        list integer not null,
        item integer not null,
        rank bigint not null,
        seen integer not null default 0,
        due bigint,
        outcome integer not null,
        audience {name} not null,
        flow {name} not null,
        initiator {name} not null,
        step text,
        left_out text,
        primary key (list, audience, since, case_id, item, outcome, flow, initiator)
    ) {in_key_order};
    create index worklists_by_due on worklists (list, audience, due, since, case_id, item) where due is not null;
    create index worklists_by_rank on worklists (list, audience, rank, since, case_id, item) where rank <> 0;
    create index worklists_unread on worklists (audience) where list = 4 and seen = 0;

    create table jobs (
        case_id bigint not null,
        ticket integer not null,
        topic text not null,
        step text not null,
        created bigint not null,
        available bigint not null,
        rank bigint not null,
        primary key (case_id, ticket)
    );
    create table timers (case_id bigint not null, ticket integer not null, due bigint not null, primary key (case_id, ticket));
    create table waits (
        case_id bigint not null,
        ticket integer not null,
        channel text not null,
        correlation text not null,
        primary key (case_id, ticket)
    );
    create table posts (
        case_id bigint not null,
        revision integer not null,
        place integer not null,
        due bigint not null,
        post text not null,
        primary key (case_id, revision, place)
    );
    create table rechecks (id {row_id} primary key, due bigint not null, audiences text not null);

    create table answers (
        request {name} primary key,
        case_id bigint not null,
        fingerprint text not null,
        created bigint not null,
        status integer not null,
        body text not null
    );
    create table serials (series text primary key, latest bigint not null);

    create table feed_inbox (news text not null);
    create table feed (place {row_id} primary key, created bigint not null, news text not null);
    create table followers (name text primary key, place bigint not null);
    insert into followers values ('feed', 0);
";

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        manager.get_connection().execute_unprepared(&crate::dialect(SCHEMA, manager)).await.map(drop)
    }
}
