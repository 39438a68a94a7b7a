//! The functions that routes and buttons ask for, and the tree on which they are granted.

use baton_engine::is_default;
use baton_engine::text::{Language, Text};
use serde::{Deserialize, Serialize};

use super::Grant;

/// The key of the tree's root, whose grant covers every function.
pub const EVERYTHING: &str = "all";

// The key is a `tt`, since utoipa passes over a `literal` in `rename`.
macro_rules! functions {
    ($($name:ident $key:tt in $group:literal by $limits:ident: $english:literal $chinese:literal,)*) => {
        /// One thing that can be permitted: a leaf of the function tree.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        pub enum Function {
            $(#[serde(rename = $key)] $name,)*
        }

        /// In the order of the enum.
        const FACTS: &[Facts] =
            &[$(Facts { key: $key, group: $group, limits: Limits::$limits, english: $english, chinese: $chinese },)*];

        impl Function {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

functions! {
    People "directory.people" in "directory" by Department: "Edit people" "管理人员",
    Departments "directory.departments" in "directory" by Department: "Edit departments" "管理部门",
    Roles "directory.roles" in "directory" by Nothing: "Edit roles" "管理角色",
    Import "directory.import" in "directory" by Nothing: "Import and export the directory" "导入导出组织数据",
    Grants "access.grants" in "access" by Nothing: "Grant functions and arrange their tree" "授权与管理功能树",
    Audit "access.audit" in "access" by Nothing: "Read the audit log" "查看审计日志",
    SignIns "access.sign-ins" in "access" by Department: "See who is online and end sign-ins" "查看在线人员与强制退出",
    SignInSettings "access.sign-in-settings" in "access" by Nothing: "Set up single sign-on and LDAP" "配置单点登录与 LDAP",
    Tokens "access.tokens" in "access" by Nothing: "Manage service accounts and tokens" "管理服务账号与令牌",
    DesignFlows "flows.design" in "flows" by Both: "Design flows" "设计流程",
    PublishFlows "flows.publish" in "flows" by Both: "Publish and retire flows" "发布与停用流程",
    ReadCases "cases.read" in "cases" by Both: "Read cases, with every field" "查看流程实例及全部字段",
    StartOnBehalf "cases.start-on-behalf" in "cases" by Both: "Start a case for someone else" "代他人发起",
    SuspendCases "cases.suspend" in "cases.manage" by Both: "Suspend and resume" "挂起与恢复",
    CancelCases "cases.cancel" in "cases.manage" by Both: "Cancel" "撤销",
    TerminateCases "cases.terminate" in "cases.manage" by Both: "Terminate" "终止",
    ReturnCases "cases.return" in "cases.manage" by Both: "Return to an earlier step" "退回到之前的步骤",
    JumpCases "cases.jump" in "cases.manage" by Both: "Jump ahead" "向前跳转",
    MigrateCases "cases.migrate" in "cases.manage" by Both: "Move to another version" "迁移到其他版本",
    ReassignItems "cases.reassign" in "cases.manage" by Both: "Reassign and close work items" "改派与关闭工作项",
    EditCases "cases.edit" in "cases.manage" by Both: "Edit form data" "修改表单数据",
    ResolveIncidents "cases.incidents" in "cases.manage" by Both: "Resolve incidents and raise exceptions" "处理故障与触发异常",
    LookupTables "data.tables" in "data" by Nothing: "Edit lookup tables" "管理对照表",
    Calendars "data.calendars" in "data" by Nothing: "Edit working calendars" "管理工作日历",
    StepLibrary "automation.steps" in "automation" by Nothing: "Edit the step library" "管理步骤库",
    Connections "automation.connections" in "automation" by Nothing: "Edit connections" "管理连接",
    Webhooks "automation.webhooks" in "automation" by Nothing: "Edit webhooks" "管理 Webhook",
    Work "automation.work" in "automation" by Nothing: "Take jobs as a worker" "作为执行器领取作业",
    PostMessages "automation.messages" in "automation" by Nothing: "Post messages to cases" "向流程实例发送消息",
    Analytics "insights.analytics" in "insights" by Both: "See analytics" "查看统计",
    FiguresByPerson "insights.by-person" in "insights" by Both: "See figures by person" "查看个人统计",
    CostRates "insights.rates" in "insights" by Nothing: "Set the hourly rates of roles" "设置角色的小时费率",
    Operations "operations" in "all" by Nothing: "See and run operations" "运维管理",
}

/// Key, parent and names of the groups that Baton starts with.
const GROUPS: &[(&str, Option<&str>, &str, &str)] = &[
    (EVERYTHING, None, "Everything", "全部"),
    ("directory", Some(EVERYTHING), "Directory", "组织"),
    ("access", Some(EVERYTHING), "Access", "权限与安全"),
    ("flows", Some(EVERYTHING), "Flows", "流程"),
    ("cases", Some(EVERYTHING), "Cases", "流程实例"),
    ("cases.manage", Some("cases"), "Manage cases", "管理流程实例"),
    ("data", Some(EVERYTHING), "Reference data", "基础数据"),
    ("automation", Some(EVERYTHING), "Automation", "自动化"),
    ("insights", Some(EVERYTHING), "Insights", "统计分析"),
];

struct Facts {
    key: &'static str,
    group: &'static str,
    limits: Limits,
    english: &'static str,
    chinese: &'static str,
}

/// What a grant of a function can be limited by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Limits {
    Nothing,
    Department,
    /// A department, a category of flows, or both.
    Both,
}

impl Function {
    /// The single actions of a case manager.
    pub const MANAGE_CASES: &[Self] = &[
        Self::SuspendCases,
        Self::CancelCases,
        Self::TerminateCases,
        Self::ReturnCases,
        Self::JumpCases,
        Self::MigrateCases,
        Self::ReassignItems,
        Self::EditCases,
        Self::ResolveIncidents,
    ];

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|function| function.key() == key)
    }

    pub fn key(self) -> &'static str {
        self.facts().key
    }

    /// Whether the function can be held within the grant's limits. If not, the grant does not give it.
    pub fn takes(self, grant: &Grant) -> bool {
        match self.facts().limits {
            Limits::Nothing => grant.within.is_none() && grant.category.is_none(),
            Limits::Department => grant.category.is_none(),
            Limits::Both => true,
        }
    }

    pub fn name(self, language: Language) -> &'static str {
        match language {
            Language::English => self.facts().english,
            Language::Chinese => self.facts().chinese,
        }
    }

    fn facts(self) -> &'static Facts {
        &FACTS[self as usize]
    }
}

/// A function, or a group of them. A grant on a node covers the functions below it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FunctionNode {
    pub key: String,
    pub name: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<String>,
}

impl FunctionNode {
    /// The tree before an admin has arranged it.
    pub fn defaults() -> Vec<Self> {
        let functions = FACTS.iter().map(|facts| (facts.key, Some(facts.group), facts.english, facts.chinese));
        let node = |(key, parent, english, chinese): (&str, Option<&str>, &str, &str)| Self {
            key: key.into(),
            name: Text::both(english, chinese),
            parent: parent.map(Into::into),
        };
        GROUPS.iter().copied().chain(functions).map(node).collect()
    }
}

/// The body of `PUT /functions/{key}`. A new key makes a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct PutFunction {
    pub name: Text,
    pub parent: String,
}
