//! Reads values as people type and paste them. What could mean two things is refused, with a message.

mod date;
mod number;
#[cfg(test)]
mod tests;

pub use date::{date, date_range, instant};
pub use number::{amount, minor_digits, number};

use crate::directory::Directory;
use crate::ids::{DepartmentKey, Username};
use crate::phrase;
use crate::text::Text;

/// The ASCII twin of a full-width character or a typographic minus.
pub fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(u32::from(character) - 0xFEE0).unwrap_or(character),
        '。' => '.',
        '−' => '-',
        '￥' => '¥',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

/// Without the spaces and invisible marks that pasting leaves around a value.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || is_invisible(character))
}

fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' | '\u{FEFF}')
}

fn plain(text: &str) -> String {
    trim(text).chars().filter(|&character| !is_invisible(character)).map(narrow).collect()
}

pub fn text(text: &str, limit: usize) -> Result<String, Text> {
    let text = trim(text).replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') {
        Err(phrase!("This has a NUL character in it, which cannot be stored.", "内容含有无法保存的空字符。"))
    } else if text.chars().nth(limit).is_some() {
        Err(phrase!("This may have {limit} characters.", "最多 {limit} 个字符。"))
    } else {
        Ok(text)
    }
}

pub fn boolean(text: &str) -> Result<bool, Text> {
    match plain(text).to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" | "是" | "✓" => Ok(true),
        "false" | "no" | "n" | "0" | "否" => Ok(false),
        _ => Err(phrase!("Answer yes or no.", "请填写“是”或“否”。")),
    }
}

/// By username, or by a name that only one person has.
pub fn person(text: &str, directory: &Directory) -> Result<Username, Text> {
    if let Some(person) = directory.person(&text.into()) {
        return Ok(person.username.clone());
    }
    let people = directory.people().filter(|person| same(&person.name, text) || same(person.username.as_str(), text));
    only(people, text, || phrase!("There is nobody called “{text}”.", "找不到人员“{text}”。"))
        .map(|person| person.username.clone())
}

/// By key, or by a name that only one department has.
pub fn department(text: &str, directory: &Directory) -> Result<DepartmentKey, Text> {
    if let Some(unit) = directory.department(&text.into()) {
        return Ok(unit.key.clone());
    }
    let units = directory.departments().filter(|unit| same(&unit.name, text) || same(unit.key.as_str(), text));
    only(units, text, || phrase!("There is no department “{text}”.", "找不到部门“{text}”。"))
        .map(|unit| unit.key.clone())
}

/// Whether two names differ only in case or width.
pub(super) fn same(left: &str, right: &str) -> bool {
    folded(left).eq(folded(right))
}

/// In small letters of ordinary width.
pub fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(narrow).flat_map(char::to_lowercase)
}

pub(super) fn only<T>(mut matches: impl Iterator<Item = T>, text: &str, none: impl Fn() -> Text) -> Result<T, Text> {
    match (matches.next(), matches.next()) {
        (Some(found), None) => Ok(found),
        (None, _) => Err(none()),
        _ => Err(phrase!(
            "More than one is called “{text}”. Choose it from the list.",
            "有多个“{text}”，请从列表中选择。"
        )),
    }
}
