//! Help for editors: the names that an expression can use, and renaming one.

use super::Type;
use super::lex::{Token, spell, tokens};
use super::op::Member;
use crate::form::Field;
use crate::phrase;
use crate::text::Text;

/// A name that an expression can use. [`Function::ALL`](super::Function::ALL) has the functions.
#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// As it is written in an expression.
    pub source: String,
    pub label: Text,
    pub kind: Type,
}

/// The form's fields and columns, then the initiator with the `attributes` that an admin has defined.
pub fn completions(form: &[Field], attributes: &[String]) -> Vec<Completion> {
    let mut all = Vec::new();
    for field in form {
        let Some(kind) = Type::of(field) else { continue };
        let whole = Completion { source: spell(field.key.as_str()).into(), label: field.title(), kind };
        let columns = field.columns().iter();
        let columns =
            columns.filter_map(|column| Some(whole.part(column.key.as_str(), &column.title(), Type::of(column)?)));
        all.extend([whole.clone()].into_iter().chain(columns).chain(whole.members()));
    }
    let initiator =
        Completion { source: "initiator".into(), label: phrase!("Initiator", "发起人"), kind: Type::User };
    all.extend([initiator.clone()].into_iter().chain(initiator.members()));
    all.extend(attributes.iter().map(|name| initiator.part(name, &name.as_str().into(), Type::Text)));
    all
}

impl Completion {
    fn part(&self, name: &str, label: &Text, kind: Type) -> Self {
        let label = phrase!("{whole} › {part}", "{whole} › {part}", whole = self.label, part = label);
        Self { source: format!("{}.{}", self.source, spell(name)), label, kind }
    }

    fn members(&self) -> impl Iterator<Item = Self> {
        Member::all(&self.kind).into_iter().map(|(name, member, kind)| {
            let chinese = match member {
                Member::PersonName => "姓名",
                Member::Department => "部门",
                Member::Manager => "直属上级",
                Member::Roles => "角色",
                Member::DepartmentName => "名称",
                Member::Head => "负责人",
                Member::Parent => "上级部门",
                Member::From => "开始",
                Member::To => "结束",
                Member::Attribute(_) => name,
            };
            self.part(name, &Text::both(name, chinese), kind)
        })
    }
}

/// Gives the last name of `path` (a field, or a table and its column) a new name, and keeps the rest as
/// it was typed. Source with a stray character or an open quotation comes back unchanged.
pub fn rename(source: &str, path: &[&str], to: &str) -> String {
    let tokens = tokens(source).unwrap_or_default();
    let wanted: Vec<_> = path.iter().flat_map(|name| [Token::Mark('.'), Token::Name((*name).into())]).skip(1).collect();
    let is_mark = |at: Option<usize>, mark| {
        at.and_then(|at| tokens.get(at)).is_some_and(|(token, _)| *token == Token::Mark(mark))
    };
    let mut renamed = source.to_owned();
    for (at, window) in tokens.windows(wanted.len().max(1)).enumerate().rev() {
        if window.iter().map(|(token, _)| token).eq(&wanted)
            && !is_mark(at.checked_sub(1), '.')
            && !is_mark(Some(at + window.len()), '(')
            && let Some((_, span)) = window.last()
        {
            renamed.replace_range(span.clone(), &spell(to));
        }
    }
    renamed
}
