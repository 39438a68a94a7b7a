//! Each step's own settings.

use super::{Code, Problem};
use crate::flow::{Flow, Graph, Kind, Mode, Node, NodeIx, Overdue, Right, Rights, Rule, Subflow, Task, Undo, Who};
use crate::form::{FieldKind, Form};
use crate::ids::{FieldKey, NodeId};
use crate::phrase;
use crate::text::Text;

/// Ten years.
const MAX_HOURS: i64 = 87_660;

pub fn check(flow: &Flow, graph: &Graph, form: &Form) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (at, node) in flow.nodes.iter().enumerate() {
        let mut step = Step { flow, graph, form, at, node, problems: &mut problems };
        node.todo.iter().for_each(|todo| step.refuse(Code::Todo, todo.clone()));
        step.extras();
        step.kind();
        rules(node).for_each(|rule| step.rule(rule));
    }
    problems
}

/// Every assignee rule of a node.
pub fn rules(node: &Node) -> impl Iterator<Item = &Rule> {
    let own: &[Rule] = match &node.kind {
        Kind::Task(task) => &task.assignees,
        Kind::Notice(notice) => &notice.assignees,
        _ => &[],
    };
    let undoers: &[Rule] = if let Some(Undo::Task(rules)) = &node.undo { rules } else { &[] };
    own.iter().chain(undoers)
}

struct Step<'a> {
    flow: &'a Flow,
    graph: &'a Graph,
    form: &'a Form,
    at: NodeIx,
    node: &'a Node,
    problems: &'a mut Vec<Problem>,
}

impl Step<'_> {
    fn extras(&mut self) {
        let node = self.node;
        if !node.kind.is_step()
            && (node.when.is_some() || node.ask.is_some() || node.deadline.is_some() || node.undo.is_some())
        {
            self.refuse(
                Code::Step,
                phrase!(
                    "Only a step can have an entry rule, a deadline or an undo.",
                    "只有步骤可以设置进入条件、时限或撤销操作。"
                ),
            );
        }
        if node.jobs().any(|job| job.topic.trim().is_empty()) {
            self.refuse(Code::Step, phrase!("Name the topic that a worker serves.", "请填写由工作程序处理的主题。"));
        }
        let channel = match &node.kind {
            Kind::Start(start) => start.message.as_ref().map(|message| &message.channel),
            Kind::Wait(wait) => wait.message.as_ref().map(|message| &message.channel),
            _ => None,
        };
        let mut names = node.jobs().map(|job| &job.topic).chain(channel);
        if names.any(|name| name.trim() != name || name.chars().count() > 255) {
            let fault = phrase!(
                "A topic or channel has at most 255 characters, and no space at either end.",
                "主题或消息通道最多 255 个字符，且首尾不能有空格。"
            );
            self.refuse(Code::Step, fault);
        }
        if matches!(&node.undo, Some(Undo::Task(rules)) if rules.is_empty()) {
            self.refuse(Code::Assignees, phrase!("Say who undoes it.", "请指定由谁撤销。"));
        }
        let Some(deadline) = &node.deadline else { return };
        if !deadline.after.is_positive() || deadline.after.as_hours() > MAX_HOURS {
            self.refuse(
                Code::Step,
                phrase!("Its deadline must be above zero and at most ten years.", "时限须大于零且不超过十年。"),
            );
        }
        match (&deadline.then, node.task()) {
            (Overdue::Reject, Some(Task { work: true, .. })) => {
                self.refuse(
                    Code::Step,
                    phrase!("Work cannot be rejected, even when it is overdue.", "办理步骤不能在超时后自动拒绝。"),
                );
            }
            (Overdue::Remind | Overdue::Timeout, _) | (_, Some(_)) => {}
            (_, None) => self.refuse(
                Code::Step,
                phrase!(
                    "Nobody decides it, so its deadline can only remind or follow a timeout link.",
                    "此步骤无人处理，超时后只能提醒或走超时连线。"
                ),
            ),
        }
    }

    fn kind(&mut self) {
        match &self.node.kind {
            Kind::Start(start) => {
                self.rights(&start.fields);
                let by_message = start.message.iter().map(|message| &message.initiator);
                if by_message
                    .chain(start.schedule.iter().map(|schedule| &schedule.initiator))
                    .any(|name| name.as_str().is_empty())
                {
                    self.refuse(
                        Code::Step,
                        phrase!(
                            "Choose who counts as the initiator of its automatic cases.",
                            "请选择自动发起时的发起人。"
                        ),
                    );
                }
                if start.message.as_ref().is_some_and(|message| message.channel.trim().is_empty()) {
                    self.refuse(Code::Step, phrase!("Name the channel that the message comes on.", "请填写消息通道。"));
                }
            }
            Kind::Task(task) => self.task(task),
            Kind::Notice(notice) => {
                self.rights(&notice.fields);
                if notice.assignees.is_empty() {
                    self.refuse(Code::Assignees, phrase!("Say who gets the notice.", "请指定抄送人。"));
                }
            }
            Kind::Subflow(subflow) => self.subflow(subflow),
            Kind::Set(assign) => assign.values.keys().for_each(|key| self.writable(key)),
            Kind::Wait(wait) => {
                if [wait.duration.is_some(), wait.until.is_some(), wait.message.is_some()]
                    .iter()
                    .filter(|&&has| has)
                    .count()
                    != 1
                {
                    self.refuse(
                        Code::Step,
                        phrase!(
                            "Say what it waits for: a length of time, a date or a message.",
                            "请指定等待的内容：时长、日期或消息（三选一）。"
                        ),
                    );
                }
                if wait.duration.is_some_and(|duration| duration.is_negative() || duration.as_hours() > MAX_HOURS) {
                    self.refuse(
                        Code::Step,
                        phrase!("A wait lasts from zero to ten years.", "等待时长须在零到十年之间。"),
                    );
                }
                if wait.message.as_ref().is_some_and(|message| message.channel.trim().is_empty()) {
                    self.refuse(Code::Step, phrase!("Name the channel that the message comes on.", "请填写消息通道。"));
                }
            }
            _ => {}
        }
    }

    fn task(&mut self, task: &Task) {
        self.rights(&task.fields);
        if task.assignees.is_empty() {
            self.refuse(Code::Assignees, phrase!("Say who is asked.", "请指定处理人。"));
        }
        if task.mode == Mode::Vote && task.pass.is_none() {
            self.refuse(Code::Step, phrase!("Say how many votes it needs to pass.", "请设置通过所需的票数或比例。"));
        }
        if task.mode != Mode::Vote && (task.pass.is_some() || task.veto) {
            self.refuse(
                Code::Step,
                phrase!("Only a vote has a pass mark or a veto.", "只有投票可以设置通过票数或一票否决。"),
            );
        }
        for other in &task.not {
            self.handled(other);
        }
    }

    fn subflow(&mut self, subflow: &Subflow) {
        if subflow.flow.as_str().is_empty() {
            self.refuse(Code::Step, phrase!("Choose the flow that it starts.", "请选择要发起的子流程。"));
        }
        let Some(each) = &subflow.each else { return subflow.output.keys().for_each(|key| self.writable(key)) };
        let Some(columns) = self.form.field(each).map(|table| table.columns()).filter(|columns| !columns.is_empty())
        else {
            return self.refuse(Code::Step, phrase!("The form has no table `{each}`.", "表单中没有明细表 `{each}`。"));
        };
        for key in subflow.output.keys() {
            if !columns.iter().any(|column| column.key == *key && column.formula.is_none()) {
                self.refuse(
                    Code::Step,
                    phrase!(
                        "The table `{each}` has no column `{key}` to write to.",
                        "明细表 `{each}` 没有可写入的 `{key}` 列。"
                    ),
                );
            }
        }
    }

    fn rule(&mut self, rule: &Rule) {
        let kind = |key| self.form.field(key).map(|field| &field.kind);
        let message = match &rule.who {
            _ if rule.weight.is_some_and(|weight| !(1..=1000).contains(&weight)) => {
                phrase!("A vote's weight is from 1 to 1000.", "票的权重须在 1 至 1000 之间。")
            }
            Who::User(name) if name.as_str().is_empty() => phrase!("Choose the person.", "请选择人员。"),
            Who::Role(key) if key.as_str().is_empty() => phrase!("Choose the role.", "请选择角色。"),
            Who::Department(key) if key.as_str().is_empty() => phrase!("Choose the department.", "请选择部门。"),
            Who::Role(_) => return,
            _ if rule.below || rule.own_department || rule.least_loaded => phrase!(
                "`below`, `own_department` and `least_loaded` go with a role only.",
                "`below`、`own_department` 和 `least_loaded` 只能用于角色。"
            ),
            Who::Manager(0) | Who::Managers(0) | Who::Head(0) | Who::Heads(0) => {
                phrase!("Levels count from 1.", "层级从 1 开始。")
            }
            Who::Initiator(false) => phrase!("`initiator` can only be true.", "`initiator` 只能为 true。"),
            Who::Field(key) if !matches!(kind(key), Some(FieldKind::User {} | FieldKind::Department {})) => {
                phrase!("The form has no person or department field `{key}`.", "表单中没有人员或部门字段 `{key}`。")
            }
            Who::Handler(step) => match self.handled(step) {
                Some(at) if at != self.at && !self.graph.before(self.at).contains(at) => phrase!(
                    "It asks whoever handled “{name}”, which does not come before it.",
                    "处理人取自“{name}”，但该步骤不在它之前。",
                    name = self.flow.nodes[at].title()
                ),
                _ => return,
            },
            _ => return,
        };
        self.refuse(Code::Assignees, message);
    }

    /// The step with this id, which must be one that people handle.
    fn handled(&mut self, id: &NodeId) -> Option<NodeIx> {
        let found =
            self.graph.find(id).filter(|&at| matches!(self.flow.nodes[at].kind, Kind::Task(_) | Kind::Start(_)));
        if found.is_none() {
            self.refuse(
                Code::Assignees,
                phrase!(
                    "It refers to `{id}`, which is not a task of this flow.",
                    "引用的 `{id}` 不是本流程的人工步骤。"
                ),
            );
        }
        found
    }

    fn rights(&mut self, rights: &Rights) {
        for (key, right) in rights {
            if self.form.field(key).is_none() {
                self.missing(key);
            } else if *right == Right::Edit && matches!(self.node.kind, Kind::Notice(_)) {
                self.refuse(Code::Step, phrase!("A notice cannot edit `{key}`.", "抄送不能编辑 `{key}`。"));
            }
        }
    }

    fn writable(&mut self, key: &FieldKey) {
        match self.form.field(key) {
            None => self.missing(key),
            Some(field) if field.formula.is_some() || matches!(field.kind, FieldKind::Section {}) => {
                let message = phrase!(
                    "“{name}” is a formula or a heading, and cannot be set.",
                    "“{name}”是公式或分组标题，不能赋值。",
                    name = field.title()
                );
                self.problems.push(Problem::error(Code::Step, message).at(self.node).about(key));
            }
            Some(_) => {}
        }
    }

    fn missing(&mut self, key: &FieldKey) {
        self.refuse(Code::Step, phrase!("The form has no field `{key}`.", "表单中没有字段 `{key}`。"));
    }

    fn refuse(&mut self, code: Code, message: Text) {
        self.problems.push(Problem::error(code, message).at(self.node));
    }
}
