//! A job as the protocol spells it. Every key is sent, as null if need be.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::variables::{self, Variable, camunda_time};
use crate::db;
use crate::jobs::Taken;

#[derive(Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExternalTask {
    /// The same through every retry.
    id: String,
    topic_name: String,
    worker_id: String,
    /// The step's id.
    activity_id: String,
    activity_instance_id: String,
    execution_id: String,
    /// The case's id.
    process_instance_id: String,
    process_definition_id: String,
    /// The flow's key.
    process_definition_key: String,
    process_definition_version_tag: Option<String>,
    /// The case's serial number, or else its id.
    business_key: String,
    tenant_id: Option<String>,
    retries: Option<i32>,
    priority: i32,
    suspended: bool,
    error_message: Option<String>,
    error_details: Option<String>,
    lock_expiration_time: String,
    create_time: String,
    /// The form's fields, the step's parameters and the job's inputs.
    variables: BTreeMap<String, Variable>,
    /// The job's settings.
    extension_properties: BTreeMap<String, String>,
}

impl ExternalTask {
    pub fn new(taken: &Taken, worker: &str, names: Option<&[String]>) -> Option<Self> {
        let (Taken { claim, stored }, order) = (taken, taken.order()?);
        let (case, version) = (stored.case.id.to_string(), &stored.version);
        let mut variables = variables::of(stored, &order);
        variables.retain(|name, _| names.is_none_or(|names| names.contains(name)));
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        let settings = order.definition.settings.iter().map(|(name, value)| (name.clone(), text(value)));
        Some(Self {
            id: claim.id.to_string(),
            topic_name: claim.topic.clone(),
            worker_id: worker.into(),
            activity_id: order.step.to_string(),
            activity_instance_id: format!("{}:{}", order.step, claim.id),
            execution_id: case.clone(),
            business_key: stored.serial.clone().unwrap_or_else(|| case.clone()),
            process_instance_id: case,
            process_definition_id: format!("{}:{}:{}", version.key(), version.number, version.id),
            process_definition_key: version.key().to_string(),
            process_definition_version_tag: None,
            tenant_id: None,
            retries: claim.retries,
            priority: stored.case.priority,
            suspended: false,
            error_message: claim.error.clone(),
            error_details: claim.details.clone(),
            lock_expiration_time: camunda_time(db::timestamp(claim.locked_until)),
            create_time: camunda_time(db::timestamp(claim.created)),
            variables,
            extension_properties: settings.collect(),
        })
    }
}
