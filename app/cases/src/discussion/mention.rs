//! `@Name` in a comment's text.

/// What follows the `@` that the text ends in, while a name is being typed.
pub fn being_typed(text: &str) -> Option<&str> {
    let (before, name) = text.rsplit_once('@')?;
    let is_address = before.ends_with(|character: char| character.is_ascii_alphanumeric());
    (!is_address && !name.contains(char::is_whitespace)).then_some(name)
}

pub fn completed(text: &str, name: &str) -> String {
    let kept = being_typed(text).map_or(text, |typed| &text[..text.len() - typed.len() - 1]);
    format!("{kept}@{name} ")
}

/// The text in pieces, each with whether it is the mention of one of `names`.
pub fn pieces<'a>(text: &'a str, names: &[String]) -> Vec<(&'a str, bool)> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (at, _) in text.match_indices('@') {
        let longest = names.iter().filter(|name| text[at + 1..].starts_with(name.as_str())).map(String::len).max();
        if let Some(length) = longest.filter(|_| at >= done) {
            pieces.extend([(&text[done..at], false), (&text[at..at + 1 + length], true)]);
            done = at + 1 + length;
        }
    }
    pieces.push((&text[done..], false));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_completed_and_then_marked() {
        assert_eq!(being_typed("write to ann@example.com"), None);
        let text = completed(&completed("请@王", "王芳"), "Ann Lee");
        assert_eq!(text, "请@王芳 @Ann Lee ");
        assert_eq!(being_typed(&text), None);
        let names = ["Ann", "Ann Lee", "王芳"].map(String::from);
        assert_eq!(
            pieces(&text, &names),
            [("请", false), ("@王芳", true), (" ", false), ("@Ann Lee", true), (" ", false)]
        );
    }
}
