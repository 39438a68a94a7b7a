//! How a node and a condition are written in BPMN. Export writes this; import compares with it to see
//! what another tool has changed since.

use baton_engine::expr::{Operator, Syntax, Term, parse};
use baton_engine::flow::{Edge, End, Kind, Mode, Node, Outcome, Rule, Start, Wait, Who};
use baton_engine::text::Text;

/// The error code of the boundary event that stands for a rejection.
pub const REJECTED: &str = "baton.rejected";
/// Begins every id that an export makes up.
pub const MADE_UP: &str = "Baton_";

pub struct Notation {
    pub tag: &'static str,
    /// Each with its prefix. An empty one is not written.
    pub attributes: Vec<(&'static str, String)>,
    pub trigger: Option<Trigger>,
    /// For several people or rows: whether they take turns.
    pub in_turn: Option<bool>,
}

#[derive(Clone, PartialEq)]
pub enum Trigger {
    /// The element's name and its text.
    Timer(&'static str, String),
    Message(String),
    Error(Option<String>),
    Terminate,
}

impl Notation {
    pub fn of(node: &Node) -> Self {
        let bare = |tag| Self { tag, attributes: Vec::new(), trigger: None, in_turn: None };
        let event = |tag, trigger| Self { trigger, ..bare(tag) };
        match &node.kind {
            Kind::Start(start) => event("startEvent", start_trigger(start)),
            Kind::Task(task) => Self {
                attributes: people(&task.assignees),
                in_turn: (task.mode != Mode::Any).then_some(task.mode == Mode::Sequence),
                ..bare("userTask")
            },
            Kind::Notice(_) => bare("sendTask"),
            Kind::Choice {} => bare("exclusiveGateway"),
            Kind::Parallel {} => bare("parallelGateway"),
            Kind::Inclusive {} => bare("inclusiveGateway"),
            Kind::Race {} => bare("eventBasedGateway"),
            Kind::Subflow(subflow) => Self {
                attributes: vec![("calledElement", subflow.flow.to_string())],
                in_turn: subflow.each.as_ref().map(|_| false),
                ..bare("callActivity")
            },
            Kind::Service(job) => Self {
                attributes: vec![("camunda:type", "external".into()), ("camunda:topic", job.topic.clone())],
                ..bare("serviceTask")
            },
            Kind::Set(_) => bare("task"),
            Kind::Wait(wait) => event("intermediateCatchEvent", wait_trigger(wait)),
            Kind::End(End { outcome: Outcome::Failed, terminate: true }) => {
                event("endEvent", Some(Trigger::Error(Some("failed".into()))))
            }
            Kind::End(end) => event("endEvent", end.terminate.then_some(Trigger::Terminate)),
        }
    }
}

fn start_trigger(start: &Start) -> Option<Trigger> {
    let message = start.message.as_ref().map(|message| Trigger::Message(message.channel.clone()));
    message.or_else(|| Some(Trigger::Timer("timeCycle", start.schedule.as_ref()?.cron.clone())))
}

fn wait_trigger(wait: &Wait) -> Option<Trigger> {
    let duration = wait.duration.map(|duration| Trigger::Timer("timeDuration", duration.to_string()));
    let until = || wait.until.as_ref().map(|source| Trigger::Timer("timeDate", expression(source)));
    duration.or_else(until).or_else(|| Some(Trigger::Message(wait.message.as_ref()?.channel.clone())))
}

fn people(rules: &[Rule]) -> Vec<(&'static str, String)> {
    let listed = |name: fn(&Who) -> Option<String>| {
        rules.iter().filter_map(|rule| name(&rule.who)).collect::<Vec<_>>().join(",")
    };
    let users = listed(user);
    let (assignee, candidates) = if rules.len() == 1 { (users, String::new()) } else { (String::new(), users) };
    let groups = listed(|who| if let Who::Role(role) = who { Some(role.to_string()) } else { None });
    vec![("camunda:assignee", assignee), ("camunda:candidateUsers", candidates), ("camunda:candidateGroups", groups)]
}

pub fn user(who: &Who) -> Option<String> {
    match who {
        Who::User(name) => Some(name.to_string()),
        Who::Initiator(_) => Some("${initiator}".into()),
        Who::Field(key) => Some(format!("${{{key}}}")),
        _ => None,
    }
}

/// A diagram shows a link's name and not its condition, so that stands in for a missing label.
pub fn label(edge: &Edge) -> Text {
    edge.when.as_deref().filter(|_| edge.label.is_empty()).map_or_else(|| edge.label.clone(), Text::from)
}

/// As `${…}` where other engines can run it, and otherwise as it is.
pub fn expression(source: &str) -> String {
    parse(source).ok().and_then(portable).map_or_else(|| source.into(), |term| format!("${{{term}}}"))
}

/// The same term in the part of Baton's language that JUEL shares.
fn portable(term: Term) -> Option<Term> {
    let inner = |term: Box<Term>| portable(*term).map(Box::new);
    let syntax = match term.syntax {
        Syntax::Binary(operator @ (Operator::In | Operator::NotIn), value, list) => {
            let (value, Syntax::List(entries)) = (portable(*value)?, list.syntax) else { return None };
            let tests =
                entries.into_iter().map(|entry| Some(Term::binary(Operator::Equal, value.clone(), portable(entry)?)));
            let tests = tests.collect::<Option<Vec<_>>>().filter(|tests| tests.len() <= 50)?;
            let any = tests.into_iter().reduce(|left, right| Term::binary(Operator::Or, left, right))?;
            if operator == Operator::In { any.syntax } else { Syntax::Not(Box::new(any)) }
        }
        Syntax::Binary(operator, left, right) => Syntax::Binary(operator, inner(left)?, inner(right)?),
        Syntax::Not(term) => Syntax::Not(inner(term)?),
        Syntax::Negate(term) => Syntax::Negate(inner(term)?),
        Syntax::Name(path) if path.len() > 1 || path.iter().any(|name| name.contains('-')) => return None,
        Syntax::Call(..) | Syntax::List(_) => return None,
        plain => plain,
    };
    Some(syntax.into())
}
