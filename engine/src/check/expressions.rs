//! Finds every expression outside the form, and checks that it gives what its place needs.

use std::collections::HashMap;

use super::steps::rules;
use super::{Code, Problem};
use crate::expr::{Expr, Type};
use crate::flow::{Flow, Kind, Node, Who};
use crate::phrase;

/// An expression's place in a flow.
pub struct Site<'a> {
    pub source: &'a str,
    pub node: Option<&'a Node>,
    /// The types that will do there.
    wanted: Vec<Type>,
}

pub fn compile(flow: &Flow, problems: &mut Vec<Problem>) -> HashMap<String, Expr> {
    let mut compiled = HashMap::new();
    for Site { source, node, wanted } in sites(flow) {
        let expr = compiled.remove(source).map_or_else(|| Expr::new(source, &flow.form), Ok);
        let fits = expr.and_then(|expr| {
            let fits = wanted
                .iter()
                .map(|kind| expr.expect(kind))
                .reduce(|first, next| first.or_else(|error| next.or(Err(error))));
            compiled.insert(source.to_owned(), expr);
            fits.unwrap_or(Ok(()))
        });
        if let Err(error) = fits {
            let message = match node {
                Some(node) if node.kind.is_gateway() && source.trim().is_empty() => {
                    phrase!("One of its branches needs a condition.", "有一个分支尚未设置条件。")
                }
                _ => error.describe(source),
            };
            let problem = Problem::error(Code::Expression, message);
            problems.push(node.into_iter().fold(problem, Problem::at));
        }
    }
    compiled
}

pub fn sites(flow: &Flow) -> Vec<Site<'_>> {
    let mut sites = Vec::new();
    sites.extend(flow.title.iter().map(|source| Site { source, node: None, wanted: Vec::new() }));
    sites.extend(flow.priority.iter().map(|source| Site { source, node: None, wanted: vec![Type::Number] }));
    for node in &flow.nodes {
        node_sites(flow, node, &mut |source, wanted| sites.push(Site { source, node: Some(node), wanted }));
    }
    let nodes: HashMap<_, _> = flow.nodes.iter().map(|node| (&node.id, node)).collect();
    sites.extend(flow.edges.iter().filter_map(|edge| {
        Some(Site { source: edge.when.as_ref()?, node: nodes.get(&edge.from).copied(), wanted: vec![Type::Boolean] })
    }));
    sites
}

fn node_sites<'a>(flow: &Flow, node: &'a Node, add: &mut dyn FnMut(&'a str, Vec<Type>)) {
    node.when.iter().for_each(|source| add(source, vec![Type::Boolean]));
    let parameters = node.library.iter().flat_map(|library| library.parameters.values());
    node.jobs().flat_map(|job| job.input.values()).chain(parameters).for_each(|source| add(source, Vec::new()));
    for rule in rules(node) {
        if let Who::Expression(source) = &rule.who {
            add(source, vec![Type::User, Type::User.list()]);
        }
    }
    match &node.kind {
        Kind::Start(start) => {
            start.message.iter().flat_map(|message| &message.filter).for_each(|source| add(source, vec![Type::Boolean]))
        }
        Kind::Subflow(subflow) => subflow.input.values().for_each(|source| add(source, Vec::new())),
        Kind::Set(assign) => {
            for (key, source) in &assign.values {
                add(source, flow.form.iter().find(|field| field.key == *key).and_then(Type::of).into_iter().collect());
            }
        }
        Kind::Wait(wait) => {
            wait.until.iter().for_each(|source| add(source, vec![Type::Date, Type::DateTime]));
            wait.message.iter().for_each(|message| add(&message.key, vec![Type::Text, Type::Number]));
        }
        _ => {}
    }
}
