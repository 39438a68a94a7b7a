//! What a flow says about itself.

use std::collections::HashSet;

use super::{Code, Problem};
use crate::flow::{FORMAT, Flow, Kind, Recovery};
use crate::phrase;

pub fn check(flow: &Flow) -> Vec<Problem> {
    let mut faults = Vec::new();
    if flow.format != FORMAT {
        faults.push(phrase!("The flow's `format` must be {FORMAT}.", "流程的 `format` 须为 {FORMAT}。"));
    }
    if !is_key(flow.key.as_str(), 100) {
        faults.push(phrase!(
            "The flow's key must be 1 to 100 letters, digits, `-`, `_` or `.`, such as `expense`.",
            "流程标识须由 1 至 100 个文字、数字、`-`、`_` 或 `.` 组成，如 `expense`。"
        ));
    }
    if flow.name.is_empty() {
        faults.push(phrase!("Give the flow a name.", "请填写流程名称。"));
    }
    if flow.serial.as_ref().is_some_and(|prefix| !is_key(prefix, 16)) {
        faults.push(phrase!(
            "The serial prefix must be 1 to 16 letters or digits, such as EXP.",
            "编号前缀须为 1 至 16 个字母或数字，如 EXP。"
        ));
    }
    let mut keys = HashSet::new();
    for exception in &flow.exceptions {
        let name = if exception.name.is_empty() { exception.key.as_str().into() } else { exception.name.clone() };
        if exception.key.is_empty() || !keys.insert(&exception.key) {
            faults.push(phrase!(
                "The exception “{name}” needs a key of its own.",
                "异常“{name}”需要唯一的标识。",
                name = name
            ));
        }
        if let Recovery::Back(target) = &exception.then
            && !flow.node(target).is_some_and(|node| node.kind.is_step() || matches!(node.kind, Kind::Start(_)))
        {
            faults.push(phrase!(
                "The exception “{name}” goes back to `{target}`, which is not a step or the start of this flow.",
                "异常“{name}”要退回到 `{target}`，但它不是本流程的步骤或发起节点。",
                name = name
            ));
        }
    }
    faults.into_iter().map(|message| Problem::error(Code::Settings, message)).collect()
}

/// Keys go into URLs and file names.
fn is_key(key: &str, limit: usize) -> bool {
    key.chars().count() <= limit
        && key.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && key.chars().all(|character| character.is_alphanumeric() || matches!(character, '-' | '_' | '.'))
}
