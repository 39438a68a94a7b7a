//! The directory, permissions, credentials and the audit log.

use sea_orm_migration::prelude::*;
use sea_orm_migration::schema::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        for table in directory().into_iter().chain(access()).chain(credentials()) {
            manager.create_table(table).await?;
        }
        for (table, column) in [("accounts", "oidc_subject"), ("tickets", "username"), ("audit_log", "actor")] {
            let mut index = Index::create();
            index.name(format!("{table}_by_{column}")).table(table).col(column);
            manager.create_index(index).await?;
        }
        Ok(())
    }
}

fn directory() -> Vec<TableCreateStatement> {
    let people = [
        text("folded").unique_key().take(),
        text("name"),
        text_null("email"),
        text_null("department"),
        text("other_departments"),
        text_null("manager"),
        text("roles"),
        boolean("active"),
        text("attributes"),
        text("source"),
    ];
    vec![
        keyed("people", "username", people),
        keyed("roles", "key", [text("name"), text_null("parent")]),
        keyed("departments", "key", [text("name"), text_null("parent"), text_null("head")]),
        keyed("directory_lock", "key", []),
    ]
}

fn access() -> Vec<TableCreateStatement> {
    let tokens = [
        text("digest"),
        text("username"),
        text("name"),
        text("grants"),
        boolean("everyday"),
        big_integer("created"),
        big_integer("expires"),
    ];
    let audit_log = [
        big_integer("at"),
        text_null("actor"),
        text_null("address"),
        text("action"),
        text("subject"),
        text("before"),
        text("after"),
    ];
    vec![
        keyed("role_grants", "role", [text("grants")]),
        keyed("functions", "key", [text("name"), text_null("parent")]),
        keyed("tokens", "id", tokens),
        keyed("audit_log", "id", audit_log),
    ]
}

fn credentials() -> Vec<TableCreateStatement> {
    let accounts = [
        text_null("password_hash"),
        text_null("totp_secret"),
        text_null("totp_offer"),
        big_integer("totp_step"),
        text_null("oidc_subject"),
        text_null("language"),
        text_null("time_zone"),
        big_integer_null("last_sign_in"),
    ];
    vec![
        keyed("accounts", "username", accounts),
        keyed("tickets", "digest", [text("purpose"), text("username"), text("note"), big_integer("expires")]),
        keyed("sign_in_failures", "key", [big_integer("failures"), big_integer("since")]),
        keyed("sign_in_settings", "key", [text("value")]),
    ]
}

fn keyed(name: &'static str, key: &'static str, columns: impl IntoIterator<Item = ColumnDef>) -> TableCreateStatement {
    let mut table = Table::create();
    table.table(name).col(text(key).primary_key());
    for column in columns {
        table.col(column);
    }
    table
}
