//! One process of a BPMN file as a flow.

mod activity;
mod boundary;
mod conditions;
mod draft;
mod event;
mod form;
mod juel;
mod layout;
mod own;
mod parts;
mod people;
mod routing;
mod scope;

use baton_engine::flow::Flow;
use baton_engine::phrase;
use baton_engine::phrase::quoted;
use baton_engine::text::Text;

use crate::xml::{self, Element};
use draft::Draft;

/// Events, activities, gateways and links. More than a flow may have, so that it can be opened and split.
const MAX_PARTS: usize = 12_000;
const MAX_POOLS: usize = 200;

#[derive(Clone, Debug)]
pub struct Import {
    /// What cannot run is in its nodes' `todo`.
    pub flow: Flow,
    /// What was changed or left out.
    pub notes: Vec<Text>,
    /// Every process in the file that has something in it.
    pub pools: Vec<Pool>,
    /// The id of the one that was read.
    pub pool: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    pub id: String,
    pub name: String,
}

/// Reads the pool with this id or name; without one, the largest, with executable processes first.
pub fn import(bytes: &[u8], pool: Option<&str>) -> Result<Import, Text> {
    let text = xml::decode(bytes)?;
    let document = xml::parse(&text)?;
    let root = Element(document.root_element());
    let size = |process: Element| {
        process.descendants().filter(|part| scope::is_node(*part) || part.tag() == "sequenceFlow").count()
    };
    if size(root) > MAX_PARTS || root.all("process").count() > MAX_POOLS {
        return Err(phrase!(
            "A BPMN file may have {MAX_PARTS} nodes and links, in {MAX_POOLS} pools.",
            "BPMN 文件最多 {MAX_PARTS} 个节点和连线、{MAX_POOLS} 个泳池。"
        ));
    }
    let processes: Vec<_> = root.all("process").filter(|process| size(*process) > 0).collect();
    let pools: Vec<_> = processes.iter().map(|process| describe(root, *process)).collect();
    let names = |but: Option<usize>| {
        quoted((0..pools.len()).filter(|&at| Some(at) != but).map(|at| pools[at].name.as_str().into()))
    };
    let chosen = match pool {
        _ if pools.is_empty() => {
            return Err(phrase!("The file has no process with anything in it.", "文件中没有包含内容的流程。"));
        }
        None => (0..pools.len())
            .rev()
            .max_by_key(|&at| (processes[at].is("isExecutable"), size(processes[at])))
            .unwrap_or(0),
        Some(wanted) => (pools
            .iter()
            .position(|pool| pool.id == wanted)
            .or_else(|| pools.iter().position(|pool| pool.name == wanted)))
        .ok_or_else(|| {
            phrase!(
                "The file has no pool “{wanted}”. It has {names}.",
                "文件中没有泳池“{wanted}”，现有：{names}。",
                names = names(None)
            )
        })?,
    };

    let mut draft = Draft::new(root, processes[chosen], &pools[chosen].name);
    if pools.len() > 1 {
        let (name, others) = (&pools[chosen].name, names(Some(chosen)));
        draft.notes.push(phrase!(
            "This is the pool “{name}”. The file also has {others}.",
            "已导入泳池“{name}”，文件中还有{others}。",
            others = others
        ));
    }
    draft.read_process();
    draft.translate_conditions();
    draft.complete_routing();
    draft.settle_form();
    let (flow, notes) = draft.finish();
    Ok(Import { flow, notes, pool: pools[chosen].id.clone(), pools })
}

fn describe(root: Element, process: Element) -> Pool {
    let mut participants = root.all("collaboration").flat_map(|collaboration| collaboration.all("participant"));
    let participant = participants.find(|participant| participant.reference("processRef") == Some(process.id()));
    let names = participant.map(Element::name).into_iter().chain([process.name(), process.id().into()]);
    Pool { id: process.id().into(), name: names.into_iter().find(|name| !name.is_empty()).unwrap_or_default() }
}
