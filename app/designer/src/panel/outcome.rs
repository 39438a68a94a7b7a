//! Where a step leads when it does not end in the usual way.

use baton_canvas::words;
use baton_editor::Path;
use baton_engine::flow::{Flow, Graph, On};
use baton_engine::ids::NodeId;
use baton_kit::prelude::*;

use crate::automation::library::is_being_defined;
use crate::studio::studio;

#[component]
pub fn OutcomePath(step: NodeId, on: On) -> AnyView {
    if is_being_defined() {
        return ().into_any();
    }
    let (studio, step) = (studio(), StoredValue::new(step));
    let (label, without) = match on {
        On::Reject => (t!("If it is rejected", "被拒绝时"), t!("The case ends as rejected", "流程结束，结果为已拒绝")),
        On::Error => {
            (t!("If it reports an error", "出错时"), t!("The case managers are called", "交由流程实例管理员处理"))
        }
        On::Timeout => (t!("If it is overdue", "超时时"), t!("Nothing is drawn yet", "尚未设置")),
    };
    let earlier = earlier_steps(&studio.flow.read_untracked(), &step.read_value());
    let back: Vec<_> = earlier.iter().map(|(id, _)| id.clone()).collect();
    let path = Memo::new(move |_| {
        let flow = studio.flow.read();
        match flow.edges.iter().find(|it| it.from == *step.read_value() && it.on == Some(on) && it.code.is_none()) {
            None => Path::None,
            Some(edge) if back.contains(&edge.to) => Path::To(edge.to.clone()),
            Some(_) => Path::Own,
        }
    });
    let value =
        Bind::new(move || path.get(), move |path| _ = studio.edit(|edit| edit.set_path(&step.get_value(), on, path)));
    let mut options = vec![(Path::None, without), (Path::Own, t!("Take a path of its own", "走单独的路径"))];
    options.extend(earlier.into_iter().map(|(id, name)| (Path::To(id), t!("Go back to {name}", "回到“{name}”"))));
    view! { <Field label>{select_of(value, options)}</Field> }.into_any()
}

fn earlier_steps(flow: &Flow, step: &NodeId) -> Vec<(NodeId, String)> {
    let earlier = Graph::new(flow).ok().and_then(|graph| Some(graph.before(graph.find(step)?))).unwrap_or_default();
    let steps = earlier.ones().map(|at| &flow.nodes[at]).filter(|node| node.kind.is_step() && node.id != *step);
    steps.map(|node| (node.id.clone(), words(flow).title(node))).collect()
}
