//! A case's flow for someone who sees only some of its fields.

use baton_engine::expr::Expr;
use baton_engine::flow::Flow;
use baton_engine::form::{Field, FieldKind};
use baton_engine::ids::FieldKey;
use baton_engine::text::Text;

use crate::flows::without_job_settings;

/// Stands for a condition that reads a hidden field: beside the path taken, it would tell the value.
const WITHHELD: &str = "…";

pub fn redact(whole: &Flow, visible: &[FieldKey]) -> Flow {
    let mut flow = without_job_settings(whole.clone());
    let reads_hidden = |source: &str, table: Option<&Field>| {
        Expr::in_row(source, &whole.form, table)
            .is_ok_and(|expr| expr.fields().iter().any(|key| !visible.contains(key)))
    };
    let withhold = |condition: &mut Option<String>| {
        let hidden = condition.as_ref().is_some_and(|source| reads_hidden(source, None));
        hidden.then(|| *condition = Some(WITHHELD.into())).is_some()
    };
    for edge in &mut flow.edges {
        if withhold(&mut edge.when) {
            edge.label = Text::default();
        }
    }
    for node in &mut flow.nodes {
        withhold(&mut node.when);
    }
    (flow.title, flow.priority) = (None, None);

    let trim = |field: &mut Field, table: Option<&Field>| {
        for source in [&mut field.default, &mut field.formula, &mut field.when] {
            source.take_if(|source| reads_hidden(source, table));
        }
        field.checks.retain(|check| !reads_hidden(&check.that, table));
    };
    for (field, original) in flow.form.iter_mut().zip(&whole.form) {
        trim(field, None);
        if let FieldKind::Table { columns } = &mut field.kind {
            columns.iter_mut().for_each(|column| trim(column, Some(original)));
        }
    }
    flow.form.retain(|field| visible.contains(&field.key));
    flow
}
