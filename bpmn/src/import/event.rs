//! Start, end and intermediate events.

use baton_engine::expr::Term;
use baton_engine::flow::{Assign, Correlation, End, Kind, NodeIx, Outcome, Right, Schedule, Start, Subscription, Wait};
use baton_engine::form::FieldKind;
use baton_engine::phrase;
use jiff::{SignedDuration, Span, SpanRelativeTo};

use super::draft::{Draft, excerpt};
use super::juel;
use super::scope::{Jumps, Scope};
use crate::xml::Element;

impl<'a> Draft<'a> {
    pub fn read_event(&mut self, event: Element<'a>, scope: &Scope, jumps: &mut Jumps) -> NodeIx {
        let at = self.add(event, Kind::Choice {});
        let trigger = event.triggers().next();
        if event.triggers().nth(1).is_some() {
            self.todo(
                at,
                phrase!("It had several triggers. Only the first is kept.", "原有多个触发条件，仅保留了第一个。"),
            );
        }
        let kind = match (event.tag(), trigger.map(Element::tag), trigger) {
            ("startEvent", ..) if scope.is_inner => None,
            ("startEvent", ..) => Some(Kind::Start(self.read_start(event, at))),
            ("endEvent", ..) => self.read_end(event, at, scope, jumps),
            ("intermediateThrowEvent", Some("linkEventDefinition"), Some(link)) => {
                let catches = self.process.descendants().filter(|other| other.tag() == "intermediateCatchEvent");
                let mut catches = catches.filter(|other| {
                    other.child("linkEventDefinition").is_some_and(|other| other.name() == link.name())
                });
                jumps.extend(catches.next().map(|catch| (at, catch.id().into())));
                None
            }
            (_, Some("linkEventDefinition"), _) => None,
            (_, None, _) => Some(Kind::Set(Assign::default())),
            (_, Some("messageEventDefinition"), Some(message)) if event.tag().contains("Catch") => {
                Some(self.message_wait(message, at))
            }
            (_, Some("messageEventDefinition"), _) => Some(Kind::Service(self.read_job(event, at))),
            (_, Some("timerEventDefinition"), Some(timer)) => Some(Kind::Wait(self.read_timer(timer, at))),
            (tag, ..) => {
                self.unknown_trigger(event, at);
                Some(if tag.contains("Catch") { Kind::Wait(Wait::default()) } else { Kind::Set(Assign::default()) })
            }
        };
        match kind {
            Some(kind) => self.flow.nodes[at].kind = kind,
            None => drop(self.scaffolding.insert(at)),
        }
        at
    }

    fn read_start(&mut self, event: Element<'a>, at: NodeIx) -> Start {
        let mut start = Start { fields: self.read_fields(event, at), ..Start::default() };
        self.start_fields.extend(start.fields.keys().cloned());
        start.fields.retain(|_, right| *right != Right::Edit);
        let Some(trigger) = event.triggers().next() else { return start };
        match (trigger.tag(), trigger.text()) {
            ("messageEventDefinition", _) => {
                let channel = self.name_of(trigger, "messageRef").unwrap_or_else(|| event.id().into());
                start.message = Some(Subscription { channel, ..Subscription::default() });
                self.todo(
                    at,
                    phrase!(
                        "A message starts it. Check the channel, and choose the initiator.",
                        "由消息发起。请核对通道并选择发起人。"
                    ),
                );
            }
            ("timerEventDefinition", cron) if cron.split_whitespace().count() >= 5 => {
                start.schedule = Some(Schedule { cron, zone: "UTC".into(), ..Schedule::default() });
                self.todo(
                    at,
                    phrase!(
                        "A timer starts it. Check the schedule and its zone, and choose the initiator.",
                        "由定时器发起。请核对计划和时区，并选择发起人。"
                    ),
                );
            }
            _ => self.unknown_trigger(event, at),
        }
        start
    }

    /// None for an end that only leads on, out of its sub-process.
    fn read_end(&mut self, event: Element<'a>, at: NodeIx, scope: &Scope, jumps: &mut Jumps) -> Option<Kind> {
        let mut end = End::default();
        match event.triggers().next().map(|trigger| (trigger.tag(), trigger)) {
            None => {}
            Some(("errorEventDefinition", error)) => {
                let code = self.error_code(error);
                let Some((_, catcher)) = scope.catchers.iter().find(|(caught, _)| caught.is_none() || *caught == code)
                else {
                    return Some(Kind::End(End { outcome: Outcome::Failed, terminate: true }));
                };
                jumps.push((at, catcher.clone()));
                return None;
            }
            Some(("terminateEventDefinition", _)) if scope.exit.is_none() => end.terminate = true,
            Some(_) => self.unknown_trigger(event, at),
        }
        scope.exit.inspect(|&exit| self.link(at, exit)).is_none().then_some(Kind::End(end))
    }

    fn read_timer(&mut self, timer: Element<'a>, at: NodeIx) -> Wait {
        let text = timer.text();
        let mut wait = Wait { duration: timer.child("timeDuration").and_then(|_| duration(&text)), ..Wait::default() };
        if let Some(variable) = timer.child("timeDate").and_then(|_| juel::variable(&text)) {
            self.mention(variable, FieldKind::DateTime {});
            wait.until = Some(Term::name([variable]).to_string());
        } else if let Some(day) =
            timer.child("timeDate").and_then(|_| text.parse::<jiff::civil::Date>().ok()).filter(|_| !text.contains('T'))
        {
            wait.until = Some(format!("date(\"{day}\")"));
        } else if wait.duration.is_none() {
            self.unknown_trigger(Element(timer.0.parent().unwrap_or(timer.0)), at);
        }
        wait
    }

    pub fn message_wait(&mut self, holder: Element<'a>, at: NodeIx) -> Kind {
        let channel = self.name_of(holder, "messageRef").unwrap_or_else(|| self.flow.nodes[at].id.to_string());
        self.todo(at, phrase!("Give the key by which a message finds its case.", "请设置消息用来匹配申请的键。"));
        Kind::Wait(Wait { message: Some(Correlation { channel, key: String::new() }), ..Wait::default() })
    }

    fn unknown_trigger(&mut self, event: Element<'a>, at: NodeIx) {
        let (tag, what) = (event.tag(), trigger_words(event));
        self.todo(
            at,
            phrase!(
                "Baton cannot run this {tag} ({what}). Say what should happen here.",
                "Baton 无法执行此 {tag}（{what}），请设置此处应如何处理。"
            ),
        );
    }

    pub fn error_code(&self, error: Element) -> Option<String> {
        let id = error.reference("errorRef")?;
        Some(self.definitions.get(id).and_then(|error| error.get("errorCode")).unwrap_or(id).into())
    }

    /// The code that an event catches, and its id, if it catches errors.
    pub fn catcher(&self, event: Element) -> Option<(Option<String>, String)> {
        Some((self.error_code(event.child("errorEventDefinition")?), event.id().into()))
    }
}

/// Such as `timer R6/P1D`.
pub fn trigger_words(event: Element) -> String {
    let words = event
        .triggers()
        .map(|trigger| format!("{} {} ", trigger.tag().trim_end_matches("EventDefinition"), trigger.text()));
    excerpt(&words.collect::<String>())
}

/// ISO 8601, with days of 24 hours. Months and years have no one length.
pub fn duration(text: &str) -> Option<SignedDuration> {
    let span: Span = text.parse().ok().filter(|_| text.starts_with('P'))?;
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()
}
