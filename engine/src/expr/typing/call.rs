//! The arguments that each function takes, and the type that it gives.

use super::{Checked, Checker, Typed};
use crate::expr::op::Op;
use crate::expr::{ExprError, Function, Syntax, Term, Type};
use crate::form::typed;
use crate::phrase;

type Signature = Result<Option<(Vec<Op>, Type)>, ExprError>;

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, name: &str, arguments: &[Term], whole: &Term) -> Checked<'a> {
        let refuse = |message| ExprError::new(whole.span.clone(), message);
        let function = Function::named(name)
            .ok_or_else(|| refuse(phrase!("There is no function `{name}`.", "没有名为 `{name}` 的函数。")))?;
        let usage = function.usage();
        let (ops, kind) = self
            .signature(function, arguments)?
            .ok_or_else(|| refuse(phrase!("Write it as `{usage}`.", "写法应为 `{usage}`。")))?;
        Ok(Typed::new(Op::Call(function, ops), kind))
    }

    /// None if the function does not take such arguments.
    fn signature(&mut self, function: Function, arguments: &[Term]) -> Signature {
        use Function as F;
        use Type as T;
        match (function, arguments) {
            (F::If, [condition, branches @ ..]) if branches.len() == 2 => {
                let condition = self.wanted(condition, &T::Boolean)?;
                let (mut ops, kind) = self.alike(branches)?;
                ops.insert(0, condition.op);
                Ok(Some((ops, kind)))
            }
            (F::Empty, [term @ Term { syntax: Syntax::Name(path), .. }]) => {
                Ok(Some((vec![self.bare_name(path, term)?.op], T::Boolean)))
            }
            (F::Empty, _) => self.plain(arguments, &[T::Any], T::Boolean),
            (F::Coalesce, [_, _, ..]) => self.alike(arguments).map(Some),
            (F::Min | F::Max, [_, _, ..]) => {
                let (ops, kind) = self.alike(arguments)?;
                Ok(kind.is_ordered().then(|| (vec![Op::List(ops)], kind)))
            }
            (F::Sum | F::Average | F::Min | F::Max | F::Count | F::Any | F::All | F::Join, [list, rest @ ..]) => {
                self.aggregate(function, list, rest)
            }
            (F::Round, [number, places]) => {
                let number = self.wanted(number, &T::Number)?;
                Ok(Some((vec![number.op, self.wanted(places, &T::Number)?.op], number.kind)))
            }
            (F::Round | F::Floor | F::Ceiling | F::Abs, [number]) => {
                self.wanted(number, &T::Number).map(|number| Some((vec![number.op], number.kind)))
            }
            (F::Number, [value]) => self.conversion(value, &[T::Number, T::Text], T::Number),
            (F::Date, [value]) => {
                if let Syntax::Text(text) = &value.syntax {
                    typed::date(text).map_err(|message| ExprError::new(value.span.clone(), message))?;
                }
                self.conversion(value, &[T::Date, T::DateTime, T::Text], T::Date)
            }
            (F::Text, _) => self.plain(arguments, &[T::Any], T::Text),
            (F::Length, _) => self.plain(arguments, &[T::Text], T::Number),
            (F::Lower | F::Upper, _) => self.plain(arguments, &[T::Text], T::Text),
            (F::Contains | F::StartsWith | F::EndsWith, _) => self.plain(arguments, &[T::Text, T::Text], T::Boolean),
            (F::Today, _) => self.plain(arguments, &[], T::Date),
            (F::Now, _) => self.plain(arguments, &[], T::DateTime),
            (F::Year | F::Month | F::Day | F::Weekday, _) => self.plain(arguments, &[T::Date], T::Number),
            (F::Days | F::WorkingDays, [_]) => self.plain(arguments, &[T::DateRange], T::Number),
            (F::Days | F::WorkingDays, _) => self.plain(arguments, &[T::Date, T::Date], T::Number),
            (F::Hours, _) => self.plain(arguments, &[T::DateTime, T::DateTime], T::Number),
            (F::Within, _) => self.plain(arguments, &[T::Department, T::Department], T::Boolean),
            (F::Lookup, [Term { syntax: Syntax::Text(table), .. }, _, Term { syntax: Syntax::Text(column), .. }]) => {
                self.uses.lookups.push((table.clone(), column.clone()));
                self.plain(arguments, &[T::Text, T::Any, T::Text], T::Any)
            }
            _ => Ok(None),
        }
    }

    fn plain(&mut self, arguments: &[Term], takes: &[Type], gives: Type) -> Signature {
        if arguments.len() != takes.len() {
            return Ok(None);
        }
        let ops = arguments.iter().zip(takes).map(|(term, wanted)| Ok(self.wanted(term, wanted)?.op));
        Ok(Some((ops.collect::<Result<_, _>>()?, gives)))
    }

    fn conversion(&mut self, term: &Term, takes: &[Type], gives: Type) -> Signature {
        let value = self.term(term)?;
        Ok(takes.iter().any(|kind| kind.common(&value.kind).is_some()).then(|| (vec![value.op], gives)))
    }

    fn aggregate(&mut self, function: Function, list: &Term, rest: &[Term]) -> Signature {
        let Typed { op, kind: Type::List(entry), .. } = self.over_rows(list)? else { return Ok(None) };
        let kind = match (function, rest) {
            (Function::Sum | Function::Average, []) if entry.is_numeric() => *entry,
            (Function::Min | Function::Max, []) if entry.is_ordered() => *entry,
            (Function::Any | Function::All, []) if entry.common(&Type::Boolean).is_some() => Type::Boolean,
            (Function::Count, []) => Type::Number,
            (Function::Join, [separator]) => {
                return Ok(Some((vec![op, self.wanted(separator, &Type::Text)?.op], Type::Text)));
            }
            _ => return Ok(None),
        };
        Ok(Some((vec![op], kind)))
    }
}
