//! Text with placeholders, such as `Dear {{ customer }}`. Each names a field, a parameter or an input of the job.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    Name(&'a str),
}

/// Braces that are never closed are text.
pub fn pieces(template: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut rest) = (Vec::new(), template);
    while let Some((before, (name, after))) =
        rest.split_once("{{").and_then(|(before, more)| Some((before, more.split_once("}}")?)))
    {
        pieces.extend([Piece::Text(before), Piece::Name(name.trim())]);
        rest = after;
    }
    pieces.push(Piece::Text(rest));
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}

pub fn names(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).into_iter().filter_map(|piece| if let Piece::Name(name) = piece { Some(name) } else { None })
}

/// The name, if the template is one placeholder and nothing more.
pub fn only_name(template: &str) -> Option<&str> {
    if let [Piece::Name(name)] = pieces(template.trim())[..] { Some(name) } else { None }
}

/// What `value` gives is never read as a template itself.
pub fn fill(template: &str, mut value: impl FnMut(&str) -> String) -> String {
    let text = |piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Name(name) => value(name),
    };
    pieces(template).into_iter().map(text).collect()
}
