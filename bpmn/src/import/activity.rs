//! Tasks of every kind, and call activities.

use baton_engine::expr::Term;
use baton_engine::flow::{Deadline, Job, Kind, NodeIx, Overdue, Subflow, Task};
use baton_engine::form::FieldKind;
use baton_engine::phrase;

use super::draft::{Draft, excerpt};
use super::event::duration;
use super::juel;
use crate::xml::Element;

impl<'a> Draft<'a> {
    pub fn read_activity(&mut self, element: Element<'a>) -> NodeIx {
        let at = self.add(element, Kind::Choice {});
        self.flow.nodes[at].kind = match element.tag() {
            "task" | "userTask" | "manualTask" => Kind::Task(self.read_task(element, at)),
            "receiveTask" => self.message_wait(element, at),
            tag if tag.ends_with("Task") => Kind::Service(self.read_job(element, at)),
            _ => Kind::Subflow(self.read_call(element, at)),
        };
        let is_task = self.flow.nodes[at].task().is_some();
        if element.child("standardLoopCharacteristics").is_some()
            || !is_task && element.child("multiInstanceLoopCharacteristics").is_some()
        {
            self.todo(at, phrase!(
                "This step repeated, and here it runs once. Draw a loop, or use a sub-flow for each row of a table.",
                "此步骤原本会重复执行，现在只执行一次。请画出循环，或改用按明细行发起的子流程。"
            ));
        }
        at
    }

    /// A BPMN task is completed, never refused, so it is work: a rejection would be a path that nobody drew.
    fn read_task(&mut self, element: Element<'a>, at: NodeIx) -> Task {
        let mut task = Task { work: true, fields: self.read_fields(element, at), ..Task::default() };
        self.read_people(element, at, &mut task);
        if let Some(due) = element.get("dueDate") {
            match duration(due) {
                Some(after) => {
                    self.flow.nodes[at].deadline =
                        Some(Deadline { after, round_the_clock: true, then: Overdue::Remind })
                }
                None => self.todo(
                    at,
                    phrase!("It was due at `{due}`. Give it a deadline.", "原到期时间为 `{due}`，请设置时限。"),
                ),
            }
        }
        task
    }

    pub fn read_job(&mut self, element: Element<'a>, at: NodeIx) -> Job {
        let holders = || [element].into_iter().chain(element.triggers());
        let said = |name| holders().find_map(|holder| holder.get(name));
        let zeebe = || element.extensions().find(|extension| extension.tag() == "taskDefinition")?.get("type");
        if let Some(topic) = said("topic").or_else(zeebe).filter(|topic| juel::unwrapped(topic).is_none()) {
            return Job { topic: topic.into(), ..Job::default() };
        }
        let code =
            ["class", "delegateExpression", "expression", "decisionRef", "topic", "type"].into_iter().find_map(said);
        let code = element.child("script").map(Element::text).or(code.map(Into::into));
        let topic = self.flow.nodes[at].id.to_string();
        self.todo(at, match code.as_deref().map(excerpt) {
            Some(code) => phrase!(
                "Baton does not run `{code}`. Have a worker serve the topic `{topic}`, or use another kind of step.",
                "Baton 不会执行 `{code}`。请让工作程序处理主题 `{topic}`，或改用其他步骤。"
            ),
            None => phrase!(
                "The file does not say how this is done. Have a worker serve the topic `{topic}`, or use another kind of step.",
                "文件未说明此步骤如何执行。请让工作程序处理主题 `{topic}`，或改用其他步骤。"
            ),
        });
        Job { topic, ..Job::default() }
    }

    fn read_call(&mut self, element: Element<'a>, at: NodeIx) -> Subflow {
        let zeebe = || element.extensions().find(|extension| extension.tag() == "calledElement")?.get("processId");
        let called =
            element.reference("calledElement").or_else(zeebe).filter(|called| juel::unwrapped(called).is_none());
        if called.is_none() {
            self.todo(
                at,
                phrase!(
                    "The file does not say what happens here. Choose a flow to start.",
                    "文件未说明此处的内容，请选择要发起的子流程。"
                ),
            );
        }
        let mut subflow = Subflow { flow: called.unwrap_or_default().into(), ..Subflow::default() };
        for mapping in element.extensions().filter(|extension| matches!(extension.tag(), "in" | "out")) {
            let source = mapping.get("source").or_else(|| juel::variable(mapping.get("sourceExpression")?));
            match (mapping.tag(), source, mapping.get("target")) {
                // The child has the same initiator.
                ("in", Some(source), Some(target)) if source == target && self.initiators.contains(source) => {}
                ("in", Some(source), Some(target)) if self.initiators.contains(source) => {
                    subflow.input.insert(target.into(), "initiator".into());
                }
                ("in", Some(source), Some(target)) => {
                    self.mention(source, FieldKind::Text {});
                    subflow.input.insert(target.into(), Term::name([source]).to_string());
                }
                ("out", Some(source), Some(target)) => {
                    self.mention(target, FieldKind::Text {});
                    subflow.output.insert(target.into(), source.into());
                }
                (tag, ..) => {
                    let said = excerpt(
                        &mapping
                            .0
                            .attributes()
                            .map(|attribute| format!("{}={} ", attribute.name(), attribute.value()))
                            .collect::<String>(),
                    );
                    self.todo(
                        at,
                        phrase!(
                            "Map the data of `{tag} {said}` field by field.",
                            "请逐个字段设置 `{tag} {said}` 的数据传递。"
                        ),
                    );
                }
            }
        }
        subflow
    }
}
