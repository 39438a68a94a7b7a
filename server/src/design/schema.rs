//! The JSON Schema of a flow file, generated from the types that read one.

use baton_engine::flow::Flow;
use serde_json::{Map, Value, json};
use utoipa::{PartialSchema, ToSchema};

use crate::http::Json;

/// The JSON Schema of a flow file, for editors and validators.
#[utoipa::path(get, path = "/flow.schema.json", tag = "design", responses((status = 200, body = Object)))]
pub async fn schema() -> Json<Value> {
    let mut parts = Vec::new();
    Flow::schemas(&mut parts);
    let mut schema = json!(Flow::schema());
    schema["$defs"] = parts.into_iter().map(|(name, part)| (name, json!(part))).collect::<Map<_, _>>().into();
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    schema["title"] = "Baton flow".into();
    let mut flattened = Vec::new();
    stand_alone(&mut schema, &mut flattened);
    let wholes = schema["$defs"].as_object_mut().into_iter().flatten().filter(|(name, _)| !flattened.contains(name));
    for (_, whole) in wholes.filter(|(_, it)| it.get("properties").or(it.get("allOf")).is_some()) {
        whole["unevaluatedProperties"] = false.into();
    }
    schema["unevaluatedProperties"] = false.into();
    Json(schema)
}

/// Points references at `$defs`, and notes the types that are `flattened` into others. Only a whole can
/// refuse unknown keys: `additionalProperties` on one part would refuse the keys of the other parts.
fn stand_alone(schema: &mut Value, flattened: &mut Vec<String>) {
    let named = |schema: &Value| Some(schema.get("$ref")?.as_str()?.rsplit('/').next()?.to_owned());
    flattened.extend(schema.get("allOf").and_then(Value::as_array).into_iter().flatten().filter_map(named));
    if let Some(name) = named(schema) {
        schema["$ref"] = format!("#/$defs/{name}").into();
    }
    match schema {
        Value::Array(entries) => entries.iter_mut().for_each(|entry| stand_alone(entry, flattened)),
        Value::Object(keys) => {
            keys.retain(|key, value| !(key == "additionalProperties" && *value == false));
            keys.values_mut().for_each(|value| stand_alone(value, flattened));
        }
        _ => {}
    }
}
