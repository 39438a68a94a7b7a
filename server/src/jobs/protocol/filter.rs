//! A topic's filters, as conditions on a job's row in `cases`.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use sea_orm::DatabaseConnection;
use sea_orm::sea_query::{Expr, ExprTrait};
use serde::Deserialize;
use serde_json::Value;

use crate::cases::CaseKey;
use crate::db;

/// A filter that is null or empty is not used.
#[derive(Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = TopicFilter)]
pub struct Filter {
    /// A case's serial number, or its id.
    business_key: Option<String>,
    process_definition_id: Option<String>,
    process_definition_id_in: Option<Vec<String>>,
    /// A flow's key.
    process_definition_key: Option<String>,
    process_definition_key_in: Option<Vec<String>>,
    /// No flow has a tag, so this matches nothing.
    process_definition_version_tag: Option<String>,
    /// No case has a tenant, so this matches nothing.
    tenant_id_in: Option<Vec<String>>,
    /// The values that fields must have.
    process_variables: Option<BTreeMap<String, Value>>,
}

impl Filter {
    pub fn conditions(&self, db: &DatabaseConnection) -> Vec<Expr> {
        let given = |one: &Option<String>, many: &Option<Vec<String>>| {
            let lists =
                [one.iter().filter(|text| !text.is_empty()).cloned().collect(), many.clone().unwrap_or_default()];
            lists.into_iter().filter(|list: &Vec<String>| !list.is_empty())
        };
        let flows = given(&self.process_definition_key, &self.process_definition_key_in);
        let versions = given(&self.process_definition_id, &self.process_definition_id_in);
        let version = |id: &String| id.rsplit(':').next()?.parse::<i64>().ok();
        let cases = given(&self.business_key, &None).flatten().map(|key| {
            let id = CaseKey::of(&key.as_str().into()).map_or(0, |case| case.0);
            Expr::col("serial").eq(key).or(Expr::col("id").eq(id))
        });
        let values = self.process_variables.iter().flatten().map(|(field, value)| has_value(db, field, value));
        flows
            .map(|keys| Expr::col("flow").is_in(keys))
            .chain(versions.map(|ids| Expr::col("version").is_in(ids.iter().filter_map(version))))
            .chain(given(&self.process_definition_version_tag, &self.tenant_id_in).map(|_| Expr::cust("1 = 0")))
            .chain(cases)
            .chain(values)
            .collect()
    }
}

fn has_value(db: &DatabaseConnection, field: &str, value: &Value) -> Expr {
    let stored = if db::is_postgres(db) {
        Expr::cust_with_values("(document::json -> 'data' -> $1::text)::text", [field])
    } else {
        Expr::cust_with_values("(document -> ?)", [format!("$.data.{}", Value::from(field))])
    };
    match value {
        Value::Null => stored.is_null(),
        // A decimal is kept as a string, and an amount with its currency's places.
        Value::Number(number) => {
            let number = number.to_string().parse::<Decimal>().map(|number| number.normalize());
            let spellings = number.into_iter().flat_map(|number| {
                (number.scale()..=Ord::max(number.scale(), 4))
                    .map(move |places| format!("\"{number:.*}\"", places as usize))
            });
            stored.is_in(spellings)
        }
        other => stored.eq(other.to_string()),
    }
}
