//! The columns of each kind of sheet, and the headers by which they are known.

use baton_api::directory::RecordKind;
use baton_engine::say;
use baton_engine::text::Language;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    Key,
    Name,
    Email,
    Department,
    OtherDepartments,
    Manager,
    Roles,
    Active,
    Parent,
    Head,
    Attribute(String),
}

/// A column, with its English and its Chinese headers. An export writes the first of each.
type Headers = (Column, &'static [&'static str], &'static [&'static str]);

const PEOPLE: &[Headers] = &[
    (Column::Key, &["Username", "Login", "Account", "User ID"], &["用户名", "账号", "帐号", "登录名"]),
    (Column::Name, &["Name", "Full name", "Display name"], &["姓名", "名称"]),
    (Column::Email, &["Email", "Mail", "Email address"], &["邮箱", "电子邮箱", "电子邮件"]),
    (Column::Department, &["Department", "Dept"], &["部门", "所属部门", "主部门"]),
    (Column::OtherDepartments, &["Other departments"], &["其他部门", "兼职部门"]),
    (Column::Manager, &["Manager", "Reports to", "Supervisor"], &["上级", "直属上级", "主管", "直属主管"]),
    (Column::Roles, &["Roles", "Role"], &["角色"]),
    (Column::Active, &["Active", "Status", "Enabled"], &["在职", "状态", "启用"]),
];
const DEPARTMENTS: &[Headers] = &[
    (Column::Key, &["Department", "Department key", "Department code"], &["部门", "部门编码"]),
    (Column::Name, &["Name", "Department name"], &["名称", "部门名称"]),
    (Column::Parent, &["Parent", "Parent department"], &["上级部门"]),
    (Column::Head, &["Head"], &["负责人", "部门负责人"]),
];
const ROLES: &[Headers] = &[
    (Column::Key, &["Role", "Role key", "Role code"], &["角色", "角色编码"]),
    (Column::Name, &["Name", "Role name"], &["名称", "角色名称"]),
    (Column::Parent, &["Parent", "Parent role"], &["上级角色"]),
];

fn known(kind: RecordKind) -> &'static [Headers] {
    match kind {
        RecordKind::People => PEOPLE,
        RecordKind::Departments => DEPARTMENTS,
        RecordKind::Roles => ROLES,
    }
}

impl Column {
    pub fn all(kind: RecordKind) -> impl Iterator<Item = Self> {
        known(kind).iter().map(|headers| headers.0.clone())
    }

    /// Case, spaces and punctuation do not count.
    pub fn from_header(kind: RecordKind, header: &str) -> Option<Self> {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        if let Some((prefix, name)) = header.split_once([':', '：'])
            && kind == RecordKind::People
            && matches!(letters(prefix).as_str(), "attribute" | "属性")
        {
            return Some(Self::Attribute(name.trim().into()));
        }
        let header = letters(header);
        let names =
            |(_, english, chinese): &&Headers| english.iter().chain(*chinese).any(|name| letters(name) == header);
        known(kind).iter().find(names).map(|headers| headers.0.clone())
    }

    pub fn header(&self, kind: RecordKind, language: Language) -> String {
        match (self, known(kind).iter().find(|headers| headers.0 == *self)) {
            (Self::Attribute(name), _) => say!(language, "Attribute: {name}", "属性：{name}"),
            (_, Some((_, english, _))) if language == Language::English => english[0].into(),
            (_, headers) => headers.map_or("", |(_, _, chinese)| chinese[0]).into(),
        }
    }
}
