//! Walks a process, and unfolds its sub-processes into it.

use std::collections::HashSet;

use baton_engine::flow::{Kind, Node, NodeIx, Start};
use baton_engine::phrase;

use super::draft::{Draft, Exit};
use super::own;
use crate::xml::{Element, MODEL};

/// Where an element stands.
#[derive(Clone, Default)]
pub struct Scope {
    /// In a sub-process, the node at which its ends meet.
    pub exit: Option<NodeIx>,
    pub is_inner: bool,
    /// Who catches errors, innermost first: a code or any, and the id of the catching event.
    pub catchers: Vec<(Option<String>, String)>,
}

/// Links that can be made only once every node is known: from a node to an element's id.
pub type Jumps = Vec<(NodeIx, String)>;

pub fn is_node(element: Element) -> bool {
    let tag = element.tag();
    let is_activity = matches!(tag, "task" | "callActivity") || tag.ends_with("Task") || is_sub_process(element);
    (is_activity || tag.ends_with("Event") || tag.ends_with("Gateway")) && element.is_in(MODEL)
}

pub fn is_sub_process(element: Element) -> bool {
    matches!(element.tag(), "subProcess" | "transaction" | "adHocSubProcess")
}

impl<'a> Draft<'a> {
    pub fn read_process(&mut self) {
        let (process, mut jumps) = (self.process, Jumps::new());
        let firsts = self.read_scope(process, &Scope::default(), &mut jumps);
        let start = self.one_start(&firsts);
        for event in process.descendants().filter(|element| element.tag() == "boundaryEvent") {
            self.read_boundary(event, &jumps);
        }
        for (from, id) in jumps {
            if let Some(&to) = self.nodes.get(id.as_str()) {
                self.link(from, to);
            }
        }
        for element in process.descendants().filter(|element| element.is_in(MODEL)) {
            match element.tag() {
                "sequenceFlow" => self.read_link(element),
                tag @ ("dataObject" | "dataStoreReference" | "ioSpecification" | "group") => self.leave_out(tag),
                tag if tag.ends_with("putAssociation") => self.leave_out("dataAssociation"),
                _ => {}
            }
        }
        self.root
            .all("collaboration")
            .flat_map(|pools| pools.all("messageFlow"))
            .for_each(|_| self.leave_out("messageFlow"));
        self.read_extensions(process, start);
        self.read_annotations();
    }

    /// Gives the nodes that the scope begins with: its start events, or else those that nothing leads to.
    fn read_scope(&mut self, container: Element<'a>, outer: &Scope, jumps: &mut Jumps) -> Vec<NodeIx> {
        let mut scope = outer.clone();
        let handlers = container
            .children()
            .filter(|child| child.is("triggeredByEvent"))
            .flat_map(|handler| handler.all("startEvent"));
        scope.catchers.splice(..0, handlers.filter_map(|start| self.catcher(start)));
        let targets: HashSet<_> =
            container.all("sequenceFlow").filter_map(|link| link.reference("targetRef")).collect();
        let (mut starts, mut sources) = (Vec::new(), Vec::new());
        for element in container.children().filter(|child| is_node(*child) && child.tag() != "boundaryEvent") {
            let at = match own::node(self, element) {
                Some(at) => at,
                None if element.is("triggeredByEvent") => {
                    self.read_handler(element, outer, jumps);
                    continue;
                }
                None if is_sub_process(element) && element.children().any(is_node) => {
                    self.unfold(element, container, &scope, jumps)
                }
                None if element.tag().ends_with("Event") => self.read_event(element, &scope, jumps),
                None if element.tag().ends_with("Gateway") => self.read_gateway(element),
                None => self.read_activity(element),
            };
            self.read_extensions(element, at);
            if element.tag() == "startEvent" {
                starts.push(at);
            } else if !targets.contains(element.id())
                && !element.is("isForCompensation")
                && element.child("linkEventDefinition").is_none()
            {
                sources.push(at);
            }
        }
        if starts.is_empty() { sources } else { starts }
    }

    fn one_start(&mut self, firsts: &[NodeIx]) -> NodeIx {
        let is_start = |at: NodeIx| matches!(self.flow.nodes[at].kind, Kind::Start(_));
        let start = Kind::Start(Start::default());
        match *firsts {
            [] => self.push(Node::new("start", start)),
            [first, ref others @ ..] if is_start(first) => {
                for &other in others {
                    self.flow.nodes[other].kind = Kind::Choice {};
                    self.todo(other, phrase!(
                        "This was another way to start, and a flow has one. Link it after the start with a condition, or make it a flow of its own.",
                        "这原是另一个开始事件，而流程只能有一个发起节点。请通过条件分支连到发起节点之后，或另建一个流程。"
                    ));
                }
                first
            }
            [first, ..] => {
                let start = self.add_beside(first, "start", start);
                firsts.iter().for_each(|&first| self.link(start, first));
                start
            }
        }
    }

    fn unfold(&mut self, element: Element<'a>, container: Element<'a>, outer: &Scope, jumps: &mut Jumps) -> NodeIx {
        let entry = self.add(element, Kind::Choice {});
        // It is over when the last of its branches is.
        let exit = self.add_beside(entry, "done", Kind::Inclusive {});
        self.scaffolding.extend([entry, exit]);
        self.exits.insert(element.id(), Exit { from: exit, ..Exit::default() });
        let attached =
            container.all("boundaryEvent").filter(|event| event.reference("attachedToRef") == Some(element.id()));
        let catchers = attached.filter_map(|event| self.catcher(event)).chain(outer.catchers.clone()).collect();
        let firsts = self.read_scope(element, &Scope { exit: Some(exit), is_inner: true, catchers }, jumps);
        if firsts.len() > 1 {
            self.flow.nodes[entry].kind = Kind::Parallel {};
        }
        firsts.into_iter().for_each(|first| self.link(entry, first));
        let sources: HashSet<_> = element.all("sequenceFlow").filter_map(|link| link.reference("sourceRef")).collect();
        for last in element.children().filter(|child| {
            !sources.contains(child.id()) && !child.tag().ends_with("Event") && !child.is("isForCompensation")
        }) {
            if let Some(from) = self.exit_of(last.id()) {
                self.link(from.from, exit);
            }
        }
        let name = self.flow.nodes[entry].title();
        if element.tag() == "adHocSubProcess"
            || element.children().any(|child| child.tag().ends_with("LoopCharacteristics"))
        {
            self.todo(entry, phrase!(
                "The sub-process “{name}” repeated, or ran in any order. Here it runs once: use a sub-flow for each row of a table, or a loop.",
                "子流程“{name}”原本会重复或按任意顺序执行，现在只执行一次。请改用按明细行发起的子流程或循环。",
                name = name
            ));
        }
        self.notes.push(phrase!(
            "The sub-process “{name}” is unfolded into the flow.",
            "子流程“{name}”已展开到主流程中。",
            name = name
        ));
        entry
    }

    /// An event sub-process. Errors that are thrown in the flow lead to it; nothing else can.
    fn read_handler(&mut self, element: Element<'a>, outer: &Scope, jumps: &mut Jumps) {
        let name = Some(element.name()).filter(|name| !name.is_empty()).unwrap_or_else(|| element.id().into());
        for first in self.read_scope(element, &Scope { is_inner: true, ..outer.clone() }, jumps) {
            self.todo(first, phrase!(
                "“{name}” was an event sub-process, which can begin at any time. Check what leads here, or use an exception or a flow of its own.",
                "“{name}”原是可随时触发的事件子流程。请检查通向这里的连线，或改用异常处理、另建流程。"
            ));
        }
    }

    fn read_gateway(&mut self, element: Element<'a>) -> NodeIx {
        let at = self.add(
            element,
            match element.tag() {
                "exclusiveGateway" => Kind::Choice {},
                "parallelGateway" => Kind::Parallel {},
                "eventBasedGateway" => Kind::Race {},
                _ => Kind::Inclusive {},
            },
        );
        if element.tag() == "complexGateway" {
            self.todo(
                at,
                phrase!(
                    "This was a complex gateway. It now waits for all branches that apply.",
                    "这原是复杂网关，现按包容分支处理，请核对。"
                ),
            );
        }
        at
    }

    pub fn exit_of(&self, id: &str) -> Option<Exit> {
        self.exits.get(id).cloned().or_else(|| Some(Exit { from: *self.nodes.get(id)?, ..Exit::default() }))
    }
}
