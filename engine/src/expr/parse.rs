//! Tokens to a tree, within limits that keep every later walk of it shallow.

use std::ops::Range;

use super::lex::{Token, tokens};
use super::term::binds;
use super::{ExprError, Operator, Syntax, Term};
use crate::phrase;

const MAX_CHARACTERS: usize = 10_000;
const MAX_NESTING: usize = 32;
const MAX_OPERATORS: usize = 200;

pub fn parse(source: &str) -> Result<Term, ExprError> {
    if source.chars().nth(MAX_CHARACTERS).is_some() {
        let message =
            phrase!("An expression may have {MAX_CHARACTERS} characters.", "表达式最多 {MAX_CHARACTERS} 个字符。");
        return Err(ExprError::new(0..source.len(), message));
    }
    let mut parser = Parser { source, tokens: tokens(source)?, next: 0, nesting: 0, operators: 0 };
    let term = parser.binary(0)?;
    if parser.peek(0).is_some() { Err(parser.unexpected()) } else { Ok(term) }
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    nesting: usize,
    operators: usize,
}

impl Parser<'_> {
    fn binary(&mut self, at_least: u8) -> Result<Term, ExprError> {
        let (start, mut compared) = (self.here().start, false);
        let mut left = self.nested(Self::operand)?;
        while let Some((operator, length)) = self.operator().filter(|(operator, _)| operator.binding() >= at_least) {
            let compares = operator.binding() == binds::COMPARISON;
            if compares && compared {
                let message = phrase!(
                    "Join two comparisons with `and`, as in `1 < x and x < 5`.",
                    "两个比较请用 `and` 连接，如 `1 < x and x < 5`。"
                );
                return Err(ExprError::new(self.here(), message));
            }
            compared = compares;
            self.count_operator()?;
            self.next += length;
            let right = self.binary(operator.binding() + 1)?;
            left = self.term(start, Syntax::Binary(operator, Box::new(left), Box::new(right)));
        }
        Ok(left)
    }

    /// The operator that comes next, and how many tokens it takes.
    fn operator(&self) -> Option<(Operator, usize)> {
        match (self.peek(0)?, self.peek(1)) {
            (Token::Operator(operator), _) => Some((*operator, 1)),
            (Token::Not, Some(Token::Operator(Operator::In))) => Some((Operator::NotIn, 2)),
            _ => None,
        }
    }

    fn operand(&mut self) -> Result<Term, ExprError> {
        let start = self.here().start;
        let token = self.peek(0).cloned().ok_or_else(|| self.unexpected())?;
        self.next += 1;
        let syntax = match token {
            Token::Number(number) => Syntax::Number(number),
            Token::Text(text) => Syntax::Text(text),
            Token::Boolean(value) => Syntax::Boolean(value),
            Token::Not => Syntax::Not(Box::new(self.binary(binds::NOT)?)),
            Token::Operator(Operator::Subtract) => match self.nested(Self::operand)? {
                Term { syntax: Syntax::Number(number), .. } => Syntax::Number(-number),
                term => Syntax::Negate(Box::new(term)),
            },
            Token::Mark('(') => {
                let inner = self.binary(0)?;
                self.close(')')?;
                inner.syntax
            }
            Token::Mark('[') => Syntax::List(self.list(']')?),
            Token::Name(name) if self.take('(') => Syntax::Call(name, self.list(')')?),
            Token::Name(name) => Syntax::Name(self.path(name)?),
            Token::Operator(_) | Token::Mark(_) => {
                self.next -= 1;
                return Err(self.unexpected());
            }
        };
        Ok(self.term(start, syntax))
    }

    fn path(&mut self, first: String) -> Result<Vec<String>, ExprError> {
        let mut path = vec![first];
        while self.take('.') {
            self.count_operator()?;
            let Some(Token::Name(name)) = self.peek(0) else { return Err(self.unexpected()) };
            path.push(name.clone());
            self.next += 1;
        }
        Ok(path)
    }

    fn list(&mut self, close: char) -> Result<Vec<Term>, ExprError> {
        let mut terms = Vec::new();
        while !self.take(close) {
            terms.push(self.binary(0)?);
            if !self.take(',') {
                self.close(close)?;
                break;
            }
        }
        Ok(terms)
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Result<Term, ExprError>) -> Result<Term, ExprError> {
        if self.nesting == MAX_NESTING {
            let message =
                phrase!("An expression may nest {MAX_NESTING} levels deep.", "表达式最多嵌套 {MAX_NESTING} 层。");
            return Err(ExprError::new(self.here(), message));
        }
        self.nesting += 1;
        let term = inner(self);
        self.nesting -= 1;
        term
    }

    fn count_operator(&mut self) -> Result<(), ExprError> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            let message =
                phrase!("An expression may have {MAX_OPERATORS} operators.", "表达式最多 {MAX_OPERATORS} 个运算符。");
            return Err(ExprError::new(self.here(), message));
        }
        Ok(())
    }

    fn close(&mut self, mark: char) -> Result<(), ExprError> {
        match self.peek(0) {
            None => Err(ExprError::new(self.here(), phrase!("A closing `{mark}` is missing.", "缺少 `{mark}`。"))),
            Some(_) => self.take(mark).then_some(()).ok_or_else(|| self.unexpected()),
        }
    }

    fn take(&mut self, mark: char) -> bool {
        let found = self.peek(0) == Some(&Token::Mark(mark));
        self.next += usize::from(found);
        found
    }

    fn peek(&self, ahead: usize) -> Option<&Token> {
        self.tokens.get(self.next + ahead).map(|(token, _)| token)
    }

    fn here(&self) -> Range<usize> {
        self.tokens.get(self.next).map_or(self.source.len()..self.source.len(), |(_, span)| span.clone())
    }

    fn term(&self, start: usize, syntax: Syntax) -> Term {
        Term { syntax, span: start..self.tokens[self.next - 1].1.end }
    }

    fn unexpected(&self) -> ExprError {
        let found = &self.source[self.here()];
        let message = match (self.peek(0), self.next.checked_sub(1).map(|last| &self.tokens[last].0)) {
            (None, None) => phrase!("The expression is empty.", "表达式为空。"),
            (None, _) => phrase!("The expression ends too soon.", "表达式不完整。"),
            (Some(Token::Mark(',')), Some(Token::Number(_))) => {
                phrase!("Write numbers without commas, as in 5000.50.", "数字请不要加逗号，如 5000.50。")
            }
            _ => phrase!("`{found}` is not expected here.", "此处不应出现 `{found}`。"),
        };
        ExprError::new(self.here(), message)
    }
}
