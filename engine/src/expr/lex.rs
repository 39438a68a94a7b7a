//! Source to tokens. A Chinese keyboard's punctuation is read as its ASCII twin.

use std::borrow::Cow;
use std::ops::Range;

use rust_decimal::Decimal;
use winnow::Parser;
use winnow::combinator::{alt, delimited, opt, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::token::{any, none_of, one_of, take_till, take_while};

use super::{ExprError, Operator};
use crate::form::typed::narrow;
use crate::phrase;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(Decimal),
    Text(String),
    Boolean(bool),
    Name(String),
    Operator(Operator),
    Not,
    /// One of `( ) [ ] , .`
    Mark(char),
}

type Lexed<T> = Result<T, EmptyError>;

pub fn tokens(source: &str) -> Result<Vec<(Token, Range<usize>)>, ExprError> {
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let start = source.len() - rest.len();
        let Ok(token) = alt((number, text, word, symbol)).parse_next(&mut rest) else {
            let message = match first {
                '"' | '\'' | '“' | '‘' | '`' => phrase!("This quotation mark is never closed.", "引号没有闭合。"),
                _ if is_digit(first) => phrase!("This number has too many digits.", "这个数字的位数太多。"),
                _ => phrase!("“{first}” has no meaning here.", "此处不能使用“{first}”。"),
            };
            return Err(ExprError::new(start..start + first.len_utf8(), message));
        };
        tokens.push((token, start..source.len() - rest.len()));
        rest = rest.trim_start();
    }
    Ok(tokens)
}

/// A name as source: in backticks, unless it is a plain word.
pub fn spell(name: &str) -> Cow<'_, str> {
    let plain = name.starts_with(starts_word) && name.chars().all(continues_word) && keyword(name).is_none();
    if plain { name.into() } else { format!("`{name}`").into() }
}

fn is_digit(character: char) -> bool {
    narrow(character).is_ascii_digit()
}

fn starts_word(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

fn continues_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn keyword(word: &str) -> Option<Token> {
    Some(match word {
        "and" | "AND" => Token::Operator(Operator::And),
        "or" | "OR" => Token::Operator(Operator::Or),
        "in" | "IN" => Token::Operator(Operator::In),
        "not" | "NOT" => Token::Not,
        "true" | "TRUE" => Token::Boolean(true),
        "false" | "FALSE" => Token::Boolean(false),
        _ => return None,
    })
}

fn number(input: &mut &str) -> Lexed<Token> {
    (take_while(1.., is_digit), opt((mark('.'), take_while(1.., is_digit))))
        .take()
        .verify_map(|digits: &str| Decimal::from_str_exact(&digits.chars().map(narrow).collect::<String>()).ok())
        .map(Token::Number)
        .parse_next(input)
}

fn text(input: &mut &str) -> Lexed<Token> {
    let close = match one_of(['"', '\'', '“', '‘']).parse_next(input)? {
        '“' => '”',
        '‘' => '’',
        same => same,
    };
    let escaped = preceded('\\', any).map(|character| if character == 'n' { '\n' } else { character });
    terminated(repeat(0.., alt((escaped, none_of([close, '\\'])))), close).map(Token::Text).parse_next(input)
}

fn word(input: &mut &str) -> Lexed<Token> {
    let name = |name: &str| Token::Name(name.into());
    let plain = (one_of(starts_word), take_while(0.., continues_word)).take();
    alt((
        plain.map(|word| keyword(word).unwrap_or_else(|| name(word))),
        delimited('`', take_till(1.., '`'), '`').map(name),
    ))
    .parse_next(input)
}

fn symbol(input: &mut &str) -> Lexed<Token> {
    let first = narrow(any.parse_next(input)?);
    let mut then = |second| opt(mark(second)).parse_next(input).is_ok_and(|found| found.is_some());
    Ok(Token::Operator(match first {
        '(' | ')' | '[' | ']' | ',' | '.' => return Ok(Token::Mark(first)),
        '【' => return Ok(Token::Mark('[')),
        '】' => return Ok(Token::Mark(']')),
        '!' if then('=') => Operator::NotEqual,
        '!' => return Ok(Token::Not),
        '=' => {
            then('=');
            Operator::Equal
        }
        '<' if then('=') => Operator::AtMost,
        '<' if then('>') => Operator::NotEqual,
        '<' => Operator::Less,
        '>' if then('=') => Operator::AtLeast,
        '>' => Operator::Greater,
        '&' if then('&') => Operator::And,
        '|' if then('|') => Operator::Or,
        '≤' => Operator::AtMost,
        '≥' => Operator::AtLeast,
        '≠' => Operator::NotEqual,
        '+' => Operator::Add,
        '-' => Operator::Subtract,
        '*' | '×' => Operator::Multiply,
        '/' | '÷' => Operator::Divide,
        _ => return Err(EmptyError),
    }))
}

fn mark<'a>(wanted: char) -> impl Parser<&'a str, char, EmptyError> {
    one_of(move |character| narrow(character) == wanted)
}
