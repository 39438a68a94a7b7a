//! Lookup tables and calendars. Every node keeps them in memory, so each is one document.

use sea_orm_migration::prelude::*;
use sea_orm_migration::schema::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        for name in ["lookup_tables", "calendars"] {
            let mut table = Table::create();
            table.table(name).col(text("key").primary_key()).col(text("document"));
            manager.create_table(table).await?;
        }
        Ok(())
    }
}
