//! Boundary events, as deadlines, outcome links and undos.

use baton_engine::flow::{Deadline, Kind, NodeIx, On, Overdue, Undo, Wait};
use baton_engine::phrase;

use super::draft::{Draft, Exit};
use super::event::{duration, trigger_words};
use super::parts::append;
use super::scope::Jumps;
use crate::notation::{MADE_UP, REJECTED};
use crate::xml::Element;

impl<'a> Draft<'a> {
    pub fn read_boundary(&mut self, event: Element<'a>, jumps: &Jumps) {
        let host = event.reference("attachedToRef").and_then(|id| self.nodes.get(id).copied());
        if let Some(host) = host
            && self.attach(event, host).is_some()
        {
            self.read_extensions(event, host);
            return append(&mut self.flow.nodes[host].instructions, &event.documentation());
        }
        let is_thrown_to = jumps.iter().any(|(_, id)| id == event.id());
        let at = self.add(event, if is_thrown_to { Kind::Choice {} } else { Kind::Wait(Wait::default()) });
        self.read_extensions(event, at);
        if is_thrown_to {
            self.scaffolding.insert(at);
        } else {
            let (what, name) =
                (trigger_words(event), host.map(|host| self.flow.nodes[host].title()).unwrap_or_default());
            self.todo(at, phrase!(
                "This event ({what}) was on the edge of “{name}”, where Baton cannot run it. Give that step a deadline or an exception, or link this in.",
                "此事件（{what}）原附着于“{name}”，Baton 无法这样执行。请为该步骤设置时限或异常，或把此节点连入流程。",
                name = name
            ));
        }
    }

    /// None if Baton has nothing like it.
    fn attach(&mut self, event: Element<'a>, host: NodeIx) -> Option<()> {
        let trigger = event
            .triggers()
            .next()
            .filter(|_| event.triggers().count() == 1 && self.flow.nodes[host].kind.is_step())?;
        let is_own = event.id().starts_with(MADE_UP);
        let interrupts = !matches!(event.get("cancelActivity"), Some("false" | "0"));
        let code = self.error_code(trigger);
        let node = &mut self.flow.nodes[host];
        let (on, code) = match (trigger.tag(), &mut node.kind) {
            ("compensateEventDefinition", _) => return self.attach_undo(event, host),
            ("timerEventDefinition", _) if interrupts => {
                let after = trigger.child("timeDuration").and_then(|text| duration(&text.text()));
                match (&mut node.deadline, after) {
                    (Some(deadline), Some(after)) if is_own => deadline.after = after,
                    (None, None) if is_own => {}
                    (None, Some(after)) => {
                        node.deadline = Some(Deadline { after, round_the_clock: true, then: Overdue::Timeout })
                    }
                    _ => return None,
                }
                (On::Timeout, None)
            }
            ("errorEventDefinition", _) if code.as_deref() == Some(REJECTED) => (On::Reject, None),
            ("errorEventDefinition", kind) if is_own || matches!(kind, Kind::Service(_) | Kind::Subflow(_)) => {
                (On::Error, code)
            }
            ("errorEventDefinition", Kind::Task(task)) if task.work => {
                task.work = false;
                (On::Reject, None)
            }
            _ => return None,
        };
        self.exits.insert(event.id(), Exit { from: host, on: Some(on), code });
        self.outcome_names.insert(event.id(), event.name());
        Some(())
    }

    fn attach_undo(&mut self, event: Element<'a>, host: NodeIx) -> Option<()> {
        let container = Element(event.0.parent()?);
        let line = container.all("association").find(|line| line.reference("sourceRef") == Some(event.id()))?;
        let at = *self.nodes.get(line.reference("targetRef")?).filter(|&&at| at != host)?;
        let handler = self.flow.nodes[at].clone();
        self.flow.nodes[host].undo = Some(match &handler.kind {
            Kind::Service(job) => Undo::Job(job.clone()),
            Kind::Task(task) => Undo::Task(task.assignees.clone()),
            _ => return None,
        });
        self.notes.push(phrase!(
            "“{name}” is now the undo of “{host}”.",
            "“{name}”已成为“{host}”的撤销操作。",
            name = handler.title(),
            host = self.flow.nodes[host].title()
        ));
        let todos = std::mem::take(&mut self.flow.nodes[at].todo);
        self.flow.nodes[host].todo.extend(todos);
        self.flow.nodes[at].kind = Kind::Choice {};
        self.scaffolding.insert(at);
        Some(())
    }
}
