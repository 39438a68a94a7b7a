//! Which department a person was in when they started a case, so that a move leaves old figures as they are.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use baton_engine::directory::Directory;
use baton_engine::ids::{DepartmentKey, Username};
use jiff::Timestamp;
use sea_orm::ConnectionTrait;
use sea_orm::sea_query::{Expr, ExprTrait, Query};

use crate::db;
use crate::http::Result;

/// For each person, their department from each time on. It is empty for none.
pub struct Placements(HashMap<Username, BTreeMap<i64, DepartmentKey>>);

impl Placements {
    pub async fn load(db: &impl ConnectionTrait, people: BTreeSet<&Username>) -> Result<Self> {
        let mut placements = HashMap::<_, BTreeMap<_, _>>::new();
        if people.is_empty() {
            return Ok(Self(placements));
        }
        let mut query = Query::select();
        query.columns(["username", "since", "department"]).from("placements");
        query.and_where(Expr::col("username").is_in(people.into_iter().map(Username::as_str)));
        for row in db.query_all(&query).await? {
            let (username, since, department): (String, i64, String) = row.try_get_many_by_index()?;
            placements.entry(username.into()).or_default().insert(since, department.into());
        }
        Ok(Self(placements))
    }

    /// Nothing, for a case that has not been counted yet.
    pub fn at(&self, person: &Username, time: Timestamp) -> Option<&DepartmentKey> {
        Some(self.0.get(person)?.range(..=db::millis(time)).next_back()?.1)
    }

    /// Notes where the initiator of a new case is, unless that is known.
    pub async fn note(
        &mut self,
        db: &impl ConnectionTrait,
        person: &Username,
        started: Timestamp,
        directory: &Directory,
    ) -> Result<()> {
        let department = directory.person(person).and_then(|person| person.department.clone()).unwrap_or_default();
        let since = db::millis(started);
        if self.at(person, started) == Some(&department) || self.0.get(person).is_some_and(|it| it.contains_key(&since))
        {
            return Ok(());
        }
        let mut insert = Query::insert();
        insert.into_table("placements").columns(["username", "since", "department"]);
        db.execute(insert.values_panic([person.as_str().into(), since.into(), department.as_str().into()])).await?;
        self.0.entry(person.clone()).or_default().insert(since, department);
        Ok(())
    }
}
