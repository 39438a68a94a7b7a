use baton_editor::condition::{Clause, Condition, subjects};
use baton_editor::templates;
use baton_engine::expr::{Expr, Type};

use crate::expense;

#[test]
fn whatever_the_builder_offers_is_a_condition_that_it_reads_back() {
    for flow in templates::all() {
        let subjects = subjects(&flow.form, &["site".into()]);
        for (subject, test) in subjects.iter().flat_map(|it| it.tests().into_iter().map(move |test| (it, test))) {
            let value = match (&subject.kind, subject.options.first()) {
                (_, Some(option)) => &option.value,
                (Type::Date, _) => "2027-01-31",
                (kind, _) if kind.is_numeric() => "-12.5",
                _ => "say \"hi\"",
            };
            let values = Vec::from_iter(test.takes_value().then(|| value.to_owned()));
            let clause = Clause { subject: subject.clone(), test, values };
            let condition = Condition(vec![vec![clause.clone(), clause.clone()], vec![clause]]);
            let source = condition.source();
            let checked = Expr::new(&source, &flow.form).and_then(|expr| expr.expect(&Type::Boolean));
            assert_eq!(checked, Ok(()), "{source}");
            assert_eq!(Condition::read(&source, &subjects), Some(condition), "{source}");
        }
    }
}

#[test]
fn a_number_is_read_as_people_type_it_and_a_missing_one_is_never_dropped() {
    let (form, subjects) = (expense().form, subjects(&expense().form, &[]));
    let typed = |value: &str| {
        Condition(vec![vec![Clause { values: vec![value.into()], ..Clause::on(subjects[0].clone()) }]]).source()
    };
    assert_eq!(typed("１２，５００.50"), "amount > 12500.50");
    assert!(Expr::new(&typed(""), &form).is_err() && Expr::new(&typed("a lot"), &form).is_err());
    assert_eq!(Condition::read("amount * 2 > 5", &subjects), None);
}
