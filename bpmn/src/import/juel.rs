//! Reads the ordinary part of other engines' expressions: `${…}`, and simple FEEL and XPath.

use baton_engine::expr::{self, Operator, Syntax, Term};

/// What is inside `${…}` or `#{…}`, or after FEEL's `=`.
pub fn unwrapped(text: &str) -> Option<&str> {
    let braced = || text.strip_prefix("${").or_else(|| text.strip_prefix("#{"))?.strip_suffix('}');
    braced().or_else(|| text.strip_prefix('=')).map(str::trim)
}

/// The name in `${name}`.
pub fn variable(text: &str) -> Option<&str> {
    unwrapped(text).filter(|name| name.starts_with(char::is_alphabetic) && name.chars().all(is_word))
}

/// None for anything but variables, constants and operators.
pub fn parse(text: &str) -> Option<Term> {
    let inner = unwrapped(text);
    let term = plain(expr::parse(&respelled(inner.unwrap_or(text))).ok()?)?;
    // A bare word is a label.
    (inner.is_some() || text.contains('(') || !matches!(term.syntax, Syntax::Name(_))).then_some(term)
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// With operators that are words, and the usual ways to fetch and compare a variable, in Baton's spelling.
fn respelled(source: &str) -> String {
    let source = source.replace("bpmn:getDataObject(", "variable(").replace("execution.getVariable(", "variable(");
    let (mut out, mut rest, mut is_testing) = (String::new(), source.as_str(), false);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
            '.' if rest.starts_with(".equals(") => ".equals".len(),
            _ if is_word(first) => rest.find(|character| !is_word(character)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        match piece {
            "eq" | ".equals" => out += "==",
            "ne" => out += "!=",
            "lt" => out += "<",
            "le" => out += "<=",
            "gt" => out += ">",
            "ge" => out += ">=",
            "div" => out += "/",
            _ if is_testing && is_word(first) => out += &format!("({piece})"),
            _ => out += piece,
        }
        is_testing = piece == "empty" || is_testing && first.is_whitespace();
    }
    out
}

fn plain(term: Term) -> Option<Term> {
    let inner = |term: Box<Term>| plain(*term).map(Box::new);
    let syntax = match term.syntax {
        Syntax::Binary(operator @ (Operator::Equal | Operator::NotEqual), left, right)
            if *right == Term::name(["null"]) =>
        {
            let test = Term::call("empty", vec![plain(*left)?]);
            if operator == Operator::Equal { test.syntax } else { Syntax::Not(Box::new(test)) }
        }
        Syntax::Binary(operator, left, right) => Syntax::Binary(operator, inner(left)?, inner(right)?),
        Syntax::Not(term) => Syntax::Not(inner(term)?),
        Syntax::Negate(term) => Syntax::Negate(inner(term)?),
        Syntax::Call(function, mut arguments) => match (function.as_str(), arguments.pop()?, arguments.is_empty()) {
            ("variable", Term { syntax: Syntax::Text(name), .. }, true) => Syntax::Name(vec![name]),
            ("empty", argument, true) => Syntax::Call(function, vec![plain(argument)?]),
            _ => return None,
        },
        Syntax::Name(path) if path.len() > 1 || path[0] == "null" => return None,
        Syntax::List(entries) => Syntax::List(entries.into_iter().map(plain).collect::<Option<_>>()?),
        constant => constant,
    };
    Some(syntax.into())
}
