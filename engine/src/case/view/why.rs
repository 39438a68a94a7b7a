//! "Why me?"

use crate::case::model::*;
use crate::case::reading::{OpenItem, Reading};
use crate::flow::{Picker, Rule, Who};
use crate::ids::Username;
use crate::say;

impl Reading<'_> {
    pub(super) fn why(self, open: OpenItem, person: &Username, cx: &Context) -> String {
        let language = cx.language;
        let name = |username| cx.directory.name(username);
        let chain: Vec<_> = open.item.holder.iter().chain(&open.item.advisers).collect();
        if let [.., asker, _] = chain[..] {
            return say!(language, "{} asked for your advice.", "{} 征询您的意见。", name(asker));
        }
        let pool = open.seat.offer.roles.iter().find(|pool| pool.has(person, cx.directory));
        let rule = self
            .node(open.visit)
            .task()
            .filter(|_| open.seat.offer.people.len() <= 1)
            .and_then(|task| task.assignees.get(open.seat.rule));
        match (&open.item.origin, pool, rule) {
            (Some(Origin::Transferred(by)), ..) => {
                say!(language, "{} transferred it to you.", "{} 转办给您。", name(by))
            }
            (Some(Origin::Added(by)), ..) => say!(language, "{} added you as a signer.", "{} 为您加签。", name(by)),
            (Some(Origin::Reassigned), ..) => say!(language, "It was reassigned to you.", "已改派给您。"),
            (Some(Origin::InsteadOf(other)), ..) => say!(
                language,
                "You are asked in place of {}, who cannot take it.",
                "{} 无法处理，改由您处理。",
                name(other)
            ),
            (Some(Origin::Escalated(other)), ..) => {
                say!(language, "Its deadline passed while {} had it.", "{} 未在期限内处理。", name(other))
            }
            (Some(Origin::Returned), ..) => {
                say!(language, "You handled this step before the case came back to it.", "流程退回前由您处理该步骤。")
            }
            _ if open.visit == 0 => {
                say!(language, "The request has come back to be resubmitted.", "申请已退回，需要重新提交。")
            }
            (None, Some(pool), _) => {
                say!(language, "You hold the role {}.", "您拥有“{}”角色。", cx.role_name(pool).name)
            }
            (None, None, Some(rule)) if open.seat.offer.roles.is_empty() && self.purpose(open) != Purpose::Undo => {
                self.by_rule(rule, cx)
            }
            _ => say!(language, "You are among the people that this step asks.", "您是该步骤的处理人之一。"),
        }
    }

    fn by_rule(self, rule: &Rule, cx: &Context) -> String {
        let (language, initiator) = (cx.language, cx.directory.name(&self.case.initiator));
        match &rule.who {
            Who::User(_) => say!(language, "The step names you.", "该步骤指定由您处理。"),
            Who::Role(role) => {
                let role = cx.role_name(&Pool { role: role.clone(), department: None }).name;
                say!(language, "You hold the role {role}.", "您拥有“{role}”角色。")
            }
            Who::Manager(1) => say!(language, "You are {initiator}’s manager.", "您是 {initiator} 的直属上级。"),
            Who::Manager(_) | Who::Managers(_) => {
                say!(language, "You are one of the managers above {initiator}.", "您是 {initiator} 的上级。")
            }
            Who::Head(_) | Who::Heads(_) => say!(
                language,
                "You head {initiator}’s department, or one above it.",
                "您是 {initiator} 所在部门或其上级部门的负责人。"
            ),
            Who::Department(_) => {
                say!(language, "You head the department that the step names.", "您是该步骤指定部门的负责人。")
            }
            Who::Initiator(_) => say!(language, "You made this request.", "您是发起人。"),
            Who::Field(_) => say!(language, "The form names you, or your department.", "表单中指定了您或您的部门。"),
            Who::Handler(step) => {
                let step = self.flow.flow.node(step).map(|node| cx.step(node).name).unwrap_or_default();
                say!(language, "You handled “{step}”.", "您处理过“{step}”。")
            }
            Who::Picked(pick) if pick.by == Picker::Initiator => {
                say!(language, "{initiator} chose you.", "{initiator} 选择了您。")
            }
            Who::Picked(_) => say!(language, "The previous approver chose you.", "上一步的处理人选择了您。"),
            Who::Expression(_) => {
                say!(language, "The step’s rule gives you for this request.", "按该步骤的规则，此申请由您处理。")
            }
        }
    }
}
