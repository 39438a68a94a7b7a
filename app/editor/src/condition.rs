//! A condition as the builder shows it: rows of field, test and value. It reads and writes expression source.

use baton_engine::expr::{Completion, Expr, Operator, Syntax, Term, Type, completions, parse};
use baton_engine::form::{Choice, Field, FieldKind, typed};
use baton_engine::say;
use baton_engine::text::Language;

/// Holds if all the clauses of some group do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition(pub Vec<Vec<Clause>>);

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub subject: Subject,
    pub test: Test,
    /// As typed or picked.
    pub values: Vec<String>,
}

/// Something that a clause can test.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub source: String,
    pub kind: Type,
    pub options: Vec<Choice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Compare(Operator),
    OneOf,
    NoneOf,
    Includes,
    Lacks,
    Contains,
    Within,
    Yes,
    No,
    Empty,
    Filled,
}

/// The form's fields, their totals and lengths, and the initiator.
pub fn subjects(form: &[Field], attributes: &[String]) -> Vec<Subject> {
    let subject = |source: String| {
        let expr = Expr::new(&source, form).ok()?;
        let field = form.iter().find(|field| Term::name([field.key.as_str()]).to_string() == source);
        let options = match field.map(|field| &field.kind) {
            Some(FieldKind::Choice(choices) | FieldKind::Choices(choices)) => choices.options.clone(),
            _ => Vec::new(),
        };
        Some(Subject { source, kind: expr.kind().clone(), options })
    };
    let names = completions(form, attributes).into_iter().filter(|name| !name.source.ends_with(".name"));
    let sources = names.flat_map(|Completion { source, kind, .. }| {
        let is_column = Expr::new(&source, form).is_ok_and(|expr| *expr.kind() != kind);
        match kind {
            kind if is_column => Vec::from_iter(kind.is_numeric().then(|| format!("sum({source})"))),
            Type::DateRange => vec![format!("days({source})"), format!("working_days({source})")],
            Type::DateTime => vec![format!("date({source})")],
            Type::List(entry) if matches!(*entry, Type::Row | Type::File) => vec![format!("count({source})")],
            _ => vec![source],
        }
    });
    sources.filter_map(subject).collect()
}

impl Condition {
    /// Nothing, if the source says more than the builder can show.
    pub fn read(source: &str, subjects: &[Subject]) -> Option<Self> {
        if source.trim().is_empty() {
            return Some(Self::default());
        }
        let term = parse(source).ok()?;
        let group = |group| parts(group, Operator::And).into_iter().map(|term| Clause::read(term, subjects)).collect();
        parts(&term, Operator::Or).into_iter().map(group).collect::<Option<_>>().map(Self)
    }

    /// A clause without its value is written as far as it goes, so that the checker stops at it.
    pub fn source(&self) -> String {
        let group = |clauses: &Vec<Clause>| clauses.iter().map(Clause::source).collect::<Vec<_>>().join(" and ");
        self.0.iter().filter(|clauses| !clauses.is_empty()).map(group).collect::<Vec<_>>().join(" or ")
    }
}

impl Clause {
    pub fn on(subject: Subject) -> Self {
        Self { test: subject.tests()[0], subject, values: Vec::new() }
    }

    /// Reads a term by finding the clause that would be written as it.
    fn read(term: &Term, subjects: &[Subject]) -> Option<Self> {
        let inner = if let Syntax::Not(inner) = &term.syntax { inner } else { term };
        let operands: Vec<&Term> = match &inner.syntax {
            Syntax::Binary(_, left, right) => vec![left, right],
            Syntax::Call(_, arguments) => arguments.iter().collect(),
            _ => vec![inner],
        };
        let subject = operands.iter().find_map(|it| subjects.iter().find(|known| known.source == it.to_string()))?;
        let values: Vec<_> = operands.into_iter().flat_map(literals).collect();
        let mut clauses =
            subject.tests().into_iter().map(|test| Self { subject: subject.clone(), test, values: values.clone() });
        clauses.find(|clause| parse(&clause.source()).is_ok_and(|written| written == *term))
    }

    fn source(&self) -> String {
        let subject = &self.subject.source;
        let values: Vec<_> =
            self.values.iter().filter(|it| !it.trim().is_empty()).map(|it| self.subject.literal(it)).collect();
        let value = values.first().map_or("", String::as_str);
        let list = if values.is_empty() { String::new() } else { format!("[{}]", values.join(", ")) };
        match self.test {
            Test::Compare(operator) => format!("{subject} {} {value}", operator.symbol()),
            Test::OneOf => format!("{subject} in {list}"),
            Test::NoneOf => format!("{subject} not in {list}"),
            Test::Includes => format!("{value} in {subject}"),
            Test::Lacks => format!("{value} not in {subject}"),
            Test::Contains => format!("contains({subject}, {value})"),
            Test::Within => format!("within({subject}, {value})"),
            Test::Yes => subject.clone(),
            Test::No => format!("not {subject}"),
            Test::Empty => format!("empty({subject})"),
            Test::Filled => format!("not empty({subject})"),
        }
    }
}

impl Subject {
    /// The likeliest first.
    pub fn tests(&self) -> Vec<Test> {
        use Operator::*;
        let same = [Equal, NotEqual].map(Test::Compare).to_vec();
        let own = match &self.kind {
            Type::Boolean => return vec![Test::Yes, Test::No],
            Type::List(_) => vec![Test::Includes, Test::Lacks],
            Type::Department => [vec![Test::Within], same].concat(),
            kind if kind.is_ordered() => [Greater, AtLeast, Less, AtMost, Equal, NotEqual].map(Test::Compare).to_vec(),
            Type::Text if self.options.is_empty() => [same, vec![Test::Contains]].concat(),
            _ => [same, vec![Test::OneOf, Test::NoneOf]].concat(),
        };
        [own, vec![Test::Empty, Test::Filled]].concat()
    }

    fn literal(&self, typed: &str) -> String {
        let text = |text: &str| Term::from(Syntax::Text(text.into())).to_string();
        match &self.kind {
            Type::Number | Type::Money(_) => typed::number(typed).map_or_else(|_| text(typed), |it| it.to_string()),
            Type::Date => format!("date({})", text(typed)),
            _ => text(typed),
        }
    }
}

impl Test {
    pub fn takes_value(self) -> bool {
        !matches!(self, Self::Yes | Self::No | Self::Empty | Self::Filled)
    }

    pub fn takes_many(self) -> bool {
        matches!(self, Self::OneOf | Self::NoneOf)
    }

    pub fn name(self, kind: &Type, language: Language) -> String {
        match (self, *kind == Type::Date) {
            (Self::Compare(Operator::Greater), false) => say!(language, "is more than", "大于"),
            (Self::Compare(Operator::Greater), true) => say!(language, "is after", "晚于"),
            (Self::Compare(Operator::AtLeast), false) => say!(language, "is at least", "大于等于"),
            (Self::Compare(Operator::AtLeast), true) => say!(language, "is on or after", "不早于"),
            (Self::Compare(Operator::Less), false) => say!(language, "is less than", "小于"),
            (Self::Compare(Operator::Less), true) => say!(language, "is before", "早于"),
            (Self::Compare(Operator::AtMost), false) => say!(language, "is at most", "小于等于"),
            (Self::Compare(Operator::AtMost), true) => say!(language, "is on or before", "不晚于"),
            (Self::Compare(Operator::NotEqual), _) => say!(language, "is not", "不等于"),
            (Self::Compare(_), _) => say!(language, "is", "等于"),
            (Self::OneOf, _) => say!(language, "is one of", "属于"),
            (Self::NoneOf, _) => say!(language, "is none of", "不属于"),
            (Self::Includes, _) => say!(language, "includes", "包含"),
            (Self::Lacks, _) => say!(language, "does not include", "不包含"),
            (Self::Contains, _) => say!(language, "contains", "含有"),
            (Self::Within, _) => say!(language, "is within", "隶属于"),
            (Self::Yes, _) => say!(language, "is yes", "为是"),
            (Self::No, _) => say!(language, "is no", "为否"),
            (Self::Empty, _) => say!(language, "is empty", "未填写"),
            (Self::Filled, _) => say!(language, "is filled in", "已填写"),
        }
    }
}

fn parts(term: &Term, joined_by: Operator) -> Vec<&Term> {
    match &term.syntax {
        Syntax::Binary(operator, left, right) if *operator == joined_by => {
            [parts(left, joined_by), parts(right, joined_by)].concat()
        }
        _ => vec![term],
    }
}

fn literals(term: &Term) -> Vec<String> {
    match &term.syntax {
        Syntax::Text(text) => vec![text.clone()],
        Syntax::Number(_) | Syntax::Negate(_) => vec![term.to_string()],
        Syntax::List(terms) | Syntax::Call(_, terms) => terms.iter().flat_map(literals).collect(),
        _ => Vec::new(),
    }
}
