//! What a node or a link does, in a manager's words.

use baton_engine::flow::{Edge, Flow, Group, Kind, Mode, Node, On, Outcome, Picker, Rule, Task, Threshold, Who};
use baton_engine::ids::{DepartmentKey, FieldKey, NodeId, RoleKey, Username};
use baton_engine::say;
use baton_engine::text::Language;

#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub flow: &'a Flow,
    pub language: Language,
    pub names: &'a dyn Names,
}

/// What the directory calls people, roles and departments.
pub trait Names {
    fn person(&self, username: &Username) -> String;
    fn role(&self, key: &RoleKey) -> String;
    fn department(&self, key: &DepartmentKey) -> String;
}

impl Words<'_> {
    pub fn title(&self, node: &Node) -> String {
        match &node.kind {
            _ if !node.name.is_empty() => node.name.get(self.language).to_owned(),
            Kind::End(end) if end.outcome != Outcome::Completed => self.outcome(end.outcome),
            kind if kind.is_step() => node.id.to_string(),
            kind => kind.name(self.language),
        }
    }

    /// Who is asked or what is done, and then when and how.
    pub fn summary(&self, node: &Node) -> Vec<String> {
        let language = self.language;
        let main = match &node.kind {
            Kind::Start(start) => match (&start.message, &start.schedule) {
                (Some(message), _) => say!(language, "By a message on {}", "由消息 {} 发起", message.channel),
                (_, Some(_)) => say!(language, "On a schedule", "定时发起"),
                _ if self.flow.starters.is_empty() => say!(language, "Anyone", "所有人"),
                _ => self.list(self.flow.starters.iter().map(|group| self.group(group))),
            },
            Kind::Task(task) => self.rules(&task.assignees),
            Kind::Notice(notice) => self.rules(&notice.assignees),
            Kind::Subflow(subflow) => match &subflow.each {
                Some(table) => {
                    say!(language, "{}, for each row of {}", "{}，按{}逐行发起", subflow.flow, self.field(table))
                }
                None => subflow.flow.to_string(),
            },
            Kind::Service(job) => match job.topic.as_str() {
                "baton.http" => say!(language, "An HTTP call", "HTTP 调用"),
                "baton.mail" => say!(language, "An e-mail", "发送邮件"),
                "baton.document" => say!(language, "A document", "生成文档"),
                "baton.directory" => say!(language, "A change to the directory", "修改组织数据"),
                topic => topic.into(),
            },
            Kind::Set(assign) => self.list(assign.values.keys().map(|key| self.field(key))),
            Kind::Wait(wait) => match (&wait.duration, &wait.until, &wait.message) {
                (Some(duration), ..) => say!(language, "For {duration:#}", "等待 {duration:#}"),
                (_, Some(until), _) => say!(language, "Until {}", "直到{}", self.expression(until)),
                (.., Some(message)) => say!(language, "For a message on {}", "等待消息 {}", message.channel),
                _ => String::new(),
            },
            _ => return Vec::new(),
        };
        let main = if main.is_empty() { say!(language, "Not set yet", "尚未设置") } else { main };
        let when = node.when.iter().map(|when| say!(language, "If {}", "当{}时", self.expression(when)));
        let notes: Vec<_> = when.chain(node.task().and_then(|task| self.mode(task))).collect();
        [main, notes.join(" · ")].into_iter().filter(|line| !line.is_empty()).collect()
    }

    /// When a link is taken.
    pub fn branch(&self, edge: &Edge) -> String {
        let language = self.language;
        match (&edge.when, edge.on, &edge.code) {
            _ if !edge.label.is_empty() => edge.label.get(language).to_owned(),
            (Some(when), ..) if when.trim().is_empty() => say!(language, "Set a condition", "请设置条件"),
            (Some(when), ..) => self.expression(when),
            (_, Some(On::Reject), _) => say!(language, "If rejected", "被拒绝时"),
            (_, Some(On::Timeout), _) => say!(language, "If overdue", "超时时"),
            (_, Some(On::Error), Some(code)) => code.clone(),
            (_, Some(On::Error), None) => say!(language, "On an error", "出错时"),
            (None, None, _) => say!(language, "Otherwise", "其他情况"),
        }
    }

    pub fn rule(&self, rule: &Rule) -> String {
        let language = self.language;
        match &rule.who {
            Who::User(username) => self.names.person(username),
            Who::Role(key) => {
                let limits = [
                    (rule.below, say!(language, "and roles below", "含下级角色")),
                    (rule.own_department, say!(language, "same department", "同部门")),
                    (rule.least_loaded, say!(language, "least busy", "最空闲者")),
                ];
                let limits = self.list(limits.into_iter().filter_map(|(applies, words)| applies.then_some(words)));
                let role = self.names.role(key);
                if limits.is_empty() { role } else { say!(language, "{role} ({limits})", "{role}（{limits}）") }
            }
            Who::Manager(1) | Who::Managers(1) => say!(language, "Direct manager", "直属上级"),
            Who::Manager(level) => say!(language, "Manager, {level} levels up", "第 {level} 级上级"),
            Who::Managers(level) => say!(language, "Managers, up to level {level}", "逐级上级，至第 {level} 级"),
            Who::Head(1) | Who::Heads(1) => say!(language, "Department head", "部门负责人"),
            Who::Head(level) => say!(language, "Department head, level {level}", "第 {level} 级部门负责人"),
            Who::Heads(level) => {
                say!(language, "Department heads, up to level {level}", "逐级部门负责人，至第 {level} 级")
            }
            Who::Department(key) => say!(language, "Head of {}", "{}负责人", self.names.department(key)),
            Who::Initiator(_) => say!(language, "The initiator", "发起人"),
            Who::Field(key) => say!(language, "As in “{}”", "由“{}”指定", self.field(key)),
            Who::Handler(step) => say!(language, "Whoever handled {}", "“{}”的处理人", self.step(step)),
            Who::Picked(pick) if pick.by == Picker::Initiator => {
                say!(language, "Picked by the initiator", "由发起人选择")
            }
            Who::Picked(_) => say!(language, "Picked at the step before", "由上一步处理人选择"),
            Who::Expression(source) => self.expression(source),
        }
    }

    pub fn outcome(&self, outcome: Outcome) -> String {
        match outcome {
            Outcome::Completed => say!(self.language, "End as completed", "结束：已完成"),
            Outcome::Cancelled => say!(self.language, "End as cancelled", "结束：已撤销"),
            Outcome::Rejected => say!(self.language, "End as rejected", "结束：已拒绝"),
            Outcome::Failed => say!(self.language, "End as failed", "结束：失败"),
        }
    }

    fn rules(&self, rules: &[Rule]) -> String {
        self.list(rules.iter().map(|rule| self.rule(rule)))
    }

    fn mode(&self, task: &Task) -> Option<String> {
        let language = self.language;
        Some(match (task.mode, task.pass.map(|pass| pass.0)) {
            (Mode::Any, _) if task.assignees.len() < 2 => return None,
            (Mode::Any, _) => say!(language, "Any one of them", "任意一人即可"),
            (Mode::All, _) => say!(language, "All of them", "需所有人"),
            (Mode::Sequence, _) => say!(language, "One after another", "依次处理"),
            (Mode::Each, _) => say!(language, "One from each", "每组各一人"),
            (Mode::Vote, Some(Threshold::Count(count))) => {
                say!(language, "Vote: {count} must approve", "投票：需 {count} 票")
            }
            (Mode::Vote, Some(Threshold::Percent(share))) => {
                say!(language, "Vote: {share}% must approve", "投票：需 {share}%")
            }
            (Mode::Vote, None) => say!(language, "Vote", "投票"),
        })
    }

    fn group(&self, group: &Group) -> String {
        match group {
            Group::User(username) => self.names.person(username),
            Group::Role(key) => self.names.role(key),
            Group::Department(key) => self.names.department(key),
        }
    }

    fn field(&self, key: &FieldKey) -> String {
        let field = self.field_named(key.as_str());
        field.map_or_else(|| key.to_string(), |field| field.title().get(self.language).to_owned())
    }

    fn step(&self, id: &NodeId) -> String {
        self.flow.node(id).map_or_else(|| id.to_string(), |node| self.title(node))
    }

    pub(crate) fn list(&self, items: impl Iterator<Item = String>) -> String {
        items.collect::<Vec<_>>().join(&say!(self.language, ", ", "、"))
    }
}
