//! Taking rows of a queue for a while, so that other nodes leave them alone.

use sea_orm::sea_query::{
    CommonTableExpression, Expr, ExprTrait, LockBehavior, LockType, Order, Query, SelectStatement,
};
use sea_orm::{ConnectionTrait, DatabaseConnection, DbErr, QueryResult};

/// A table whose rows any node may take up once their `due` has come.
pub struct Queue {
    pub table: &'static str,
    pub key: &'static [&'static str],
    /// How long the taker has before others may.
    pub lease_millis: i64,
}

impl Queue {
    /// Takes up to `limit` of the due rows that meet `conditions`, the oldest first. Gives their key, then `columns`.
    pub async fn claim(
        &self,
        db: &DatabaseConnection,
        conditions: impl IntoIterator<Item = Expr>,
        limit: u64,
        columns: &[&'static str],
    ) -> Result<Vec<QueryResult>, DbErr> {
        let (now, key) = (super::millis(super::now()), || self.key.iter().copied());
        let mut due = Query::select().columns(key()).from(self.table).and_where(Expr::col("due").lte(now)).take();
        for condition in conditions {
            due.and_where(condition);
        }
        // Looking first keeps an idle SQLite from taking its write lock.
        if db.query_one(due.order_by("due", Order::Asc).limit(1)).await?.is_none() {
            return Ok(Vec::new());
        }
        let mut claim = Query::update();
        claim.table(self.table).value("due", now + self.lease_millis);
        claim.and_where(among_unlocked(self.key, due.limit(limit).take()));
        db.query_all(claim.returning(Query::returning().columns(key().chain(columns.iter().copied())))).await
    }
}

/// The condition that a row's `key` is among those that `rows` finds, passing over any that someone has locked.
pub fn among_unlocked(key: &[&'static str], mut rows: SelectStatement) -> Expr {
    rows.lock_with_behavior(LockType::Update, LockBehavior::SkipLocked);
    // As a plain subquery PostgreSQL may run it again for each row, and so take more than its limit.
    let once = CommonTableExpression::new().table_name("taken").materialized(true).query(rows).to_owned();
    let taken = Query::select().columns(key.iter().copied()).from("taken").with_cte(once).take();
    Expr::tuple(key.iter().copied().map(Expr::col)).in_subquery(taken)
}
