//! The panel of a node that was made from a library step: its parameters, and little else.

use baton_api::automation::LibraryStep;
use baton_engine::expr::{Syntax, Term, Type, completions, parse};
use baton_engine::flow::{Kind, LibraryUse, Node, On};
use baton_engine::form::{Field as FormField, FieldKind};
use baton_kit::prelude::*;

use super::Library;
use crate::automation::inputs::choice_of;
use crate::condition::ExpressionInput;
use crate::lens::{update, within};
use crate::panel::OutcomePath;
use crate::studio::studio;

pub fn settings(node: Bind<Node>) -> AnyView {
    let used = Memo::new(move |_| node.get().library.map(|used| (used.key, used.version)).unwrap_or_default());
    let step = load(move || {
        http::get::<LibraryStep>(&format!("/steps/{}/versions/{}", http::encode(&used.read().0), used.read().1))
    });
    let library = Library::get();
    let newer = move || {
        let latest =
            library.steps().into_iter().find(|step| step.key == used.read().0 && step.version > used.read().1)?;
        let said = t!("Version {} is available.", "已有版本 {}。", latest.version);
        let take = move |_| update(node, |node| *node = latest.place(node, &arguments(node)));
        Some(
            view! { <Note tone=Tone::Accent>{said}" "<button class="link-button" on:click=take>{t!("Update", "更新")}</button></Note> },
        )
    };
    let outcome = match node.get().kind {
        Kind::Service(_) => Some(On::Error),
        Kind::Task(task) if task.work => None,
        _ => Some(On::Reject),
    };
    view! {
        <p class="muted small">{move || t!("From the step library, version {}.", "来自步骤库，版本 {}。", used.read().1)}</p>
        {newer}
        {step.view(move |step| anew(|| (), move |()| parameters(node, step.clone())))}
        {outcome.map(|on| view! { <OutcomePath step=node.get().id on /> })}
    }
    .into_any()
}

fn arguments(node: &Node) -> baton_api::automation::Arguments {
    node.library.clone().map(|LibraryUse { parameters, .. }| parameters).unwrap_or_default()
}

fn parameters(node: Bind<Node>, step: LibraryStep) -> AnyView {
    let input = |parameter: &FormField| {
        let (key, name, step) = (parameter.key.to_string(), parameter.key.to_string(), step.clone());
        let put = move |node: &mut Node, source| {
            let mut given = arguments(node);
            given.insert(name.clone(), source);
            *node = step.place(node, &given);
        };
        Some(argument(
            parameter,
            Type::of(parameter)?,
            within(node, move |node| Some(arguments(node).remove(&key).unwrap_or_default()), put),
        ))
    };
    view! { <p>{tr(&step.definition.description)}</p>{step.definition.parameters.iter().filter_map(input).collect_view()} }.into_any()
}

#[derive(Clone, PartialEq)]
enum Source {
    /// A field or an option, by its expression.
    Listed(String),
    Fixed,
    Formula,
}

fn argument(parameter: &FormField, kind: Type, stored: Bind<String>) -> AnyView {
    let literal = |text: String| Term::from(Syntax::Text(text)).to_string();
    let source = stored.map(|source| if source == "\"\"" { String::new() } else { source }, |source| source);
    let mut listed = vec![(String::new(), t!("Choose…", "请选择…"))];
    match &parameter.kind {
        FieldKind::Choice(choices) => {
            let name =
                |it: &baton_engine::form::Choice| if it.label.is_empty() { it.value.clone() } else { tr(&it.label) };
            listed.extend(choices.options.iter().map(|it| (literal(it.value.clone()), name(it))));
        }
        FieldKind::Boolean {} => listed.extend([("true".into(), t!("Yes", "是")), ("false".into(), t!("No", "否"))]),
        _ => {}
    }
    let names =
        completions(&studio().flow.read_untracked().form, &[]).into_iter().filter(|it| it.kind.common(&kind).is_some());
    listed.extend(names.map(|it| (it.source, t!("Field: {}", "字段：{}", tr(&it.label)))));
    let is_text = matches!(parameter.kind, FieldKind::Text {} | FieldKind::LongText {});
    let as_text = |source: &str| if let Syntax::Text(text) = parse(source).ok()?.syntax { Some(text) } else { None };

    let mut options: Vec<_> = listed.into_iter().map(|(source, name)| (Source::Listed(source), name)).collect();
    let known: Vec<_> = options.iter().map(|option| option.0.clone()).collect();
    options.extend(is_text.then(|| (Source::Fixed, t!("A fixed text…", "固定文本…"))));
    options.push((Source::Formula, t!("A number or formula…", "数值或公式…")));
    // Once chosen, typing goes on even through a text that is also in the list.
    let typing = RwSignal::new(None);
    let read = move || match Source::Listed(source.get()) {
        _ if let Some(way) = typing.get() => way,
        listed if known.contains(&listed) => listed,
        _ if is_text && as_text(&source.get()).is_some() => Source::Fixed,
        _ => Source::Formula,
    };
    let write = move |way| match way {
        Source::Listed(chosen) => {
            typing.set(None);
            source.set(chosen);
        }
        way => typing.set(Some(way)),
    };
    let label = tr(&parameter.title());
    let (name, help) = (label.clone(), tr(&parameter.help));
    let details = move |way: Source| {
        let (label, keep) = (t!("{name}: value", "{name}：值"), way.clone());
        let write = move |typed| {
            typing.set(Some(keep.clone()));
            source.set(typed);
        };
        let source = Bind::new(move || source.get(), write);
        match way {
            Source::Listed(_) => ().into_any(),
            Source::Fixed => {
                view! { <TextInput value=source.map(move |it| as_text(&it).unwrap_or_default(), literal) label /> }
                    .into_any()
            }
            Source::Formula => view! { <ExpressionInput value=source wanted=vec![kind.clone()] label /> }.into_any(),
        }
    };
    view! { {choice_of(label, Bind::new(read, write), options, details)}{(!help.is_empty()).then(|| view! { <p class="muted small">{help}</p> })} }.into_any()
}
