//! The input for what a clause compares with.

use baton_editor::condition::Subject;
use baton_engine::expr::Type;
use baton_kit::prelude::*;

use crate::lens::Value;
use crate::panel::among;

pub fn input(subject: Subject, values: Bind<Vec<String>>, many: bool) -> AnyView {
    let label = t!("Value", "值");
    let one = values.map(|all| all.into_iter().next().unwrap_or_default(), |one| vec![one]);
    let name = |option: &baton_engine::form::Choice| {
        if option.label.is_empty() { option.value.clone() } else { tr(&option.label) }
    };
    let options: Vec<_> = subject.options.iter().map(|option| (option.value.clone(), name(option))).collect();
    match subject.kind {
        _ if many && !options.is_empty() => {
            let all = options.into_iter().map(|(key, name)| Candidate { key, name, detail: String::new() }).collect();
            view! { <Picker value=values among=among(all) many label=Some(label) /> }.into_any()
        }
        _ if !options.is_empty() => {
            let options = [vec![(String::new(), t!("Choose…", "请选择"))], options].concat();
            view! { <Select value=one options label /> }.into_any()
        }
        Type::User if many => view! { <PeoplePicker value=keys(values) label /> }.into_any(),
        Type::User => view! { <PersonPicker value=key(values) label /> }.into_any(),
        Type::Department => view! { <DepartmentPicker value=key(values) label /> }.into_any(),
        Type::List(entry) if *entry == Type::Role => view! { <RolePicker value=key(values) label /> }.into_any(),
        Type::Date => view! { <TextInput value=one kind="date" label /> }.into_any(),
        kind => {
            view! { <TextInput value=one label attr:inputmode=kind.is_numeric().then_some("decimal") /> }.into_any()
        }
    }
}

fn keys<K: Value + From<String> + ToString>(values: Bind<Vec<String>>) -> Bind<Vec<K>> {
    values.map(|all| all.into_iter().map(K::from).collect(), |all: Vec<K>| all.iter().map(K::to_string).collect())
}

fn key<K: Value + From<String> + ToString>(values: Bind<Vec<String>>) -> Bind<Option<K>> {
    keys(values).map(|all| all.into_iter().next(), Vec::from_iter)
}
