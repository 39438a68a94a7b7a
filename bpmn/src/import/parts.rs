//! What hangs on the nodes: links, extension elements and annotations.

use std::collections::HashMap;

use baton_engine::flow::NodeIx;
use baton_engine::phrase;
use baton_engine::text::Text;

use super::draft::{Draft, Link, excerpt};
use super::own;
use crate::xml::{BATON, Element};

impl<'a> Draft<'a> {
    pub fn read_link(&mut self, element: Element<'a>) {
        let (source, target) =
            (element.reference("sourceRef").unwrap_or_default(), element.reference("targetRef").unwrap_or_default());
        let (Some(exit), Some(&to)) = (self.exit_of(source), self.nodes.get(target)) else {
            let id = element.id();
            return self.notes.push(phrase!(
                "The link `{id}` is left out: one of its ends is missing.",
                "连线 `{id}` 缺少一端，未导入。"
            ));
        };
        let from = exit.from;
        let mut link = Link {
            exit,
            to,
            label: Some(element.name())
                .filter(|name| !name.is_empty())
                .or_else(|| self.outcome_names.get(source).cloned())
                .unwrap_or_default()
                .into(),
            bends: self.layout.bends(element.id()),
            condition: element.child("conditionExpression").map(Element::text).filter(|text| !text.is_empty()),
            is_default: self.defaults.contains(element.id()),
            ..Link::default()
        };
        own::link(self, element, &mut link);
        self.links.push(link);
        self.read_extensions(element, from);
        append(&mut self.flow.nodes[from].instructions, &element.documentation());
    }

    /// Code in extension elements becomes a to-do; what other tools keep there for themselves is counted.
    pub fn read_extensions(&mut self, element: Element<'a>, at: NodeIx) {
        let mut code = Vec::new();
        for extension in element.extensions().filter(|extension| !extension.is_in(BATON)) {
            match extension.tag() {
                "formProperty"
                | "formData"
                | "in"
                | "out"
                | "taskDefinition"
                | "assignmentDefinition"
                | "calledElement" => {}
                _ if is_code(extension) => code.push(format!("`{}`", excerpt(&spelled_out(extension)))),
                tag => self.leave_out(tag),
            }
        }
        if !code.is_empty() {
            let code = code.join(", ");
            self.todo(
                at,
                phrase!(
                    "Baton does not run {code}. If that is still needed, add a step for it.",
                    "Baton 不会执行 {code}。如仍需要，请添加相应步骤。"
                ),
            );
        }
        if own::is_damaged(element) {
            self.todo(
                at,
                phrase!(
                    "The settings that Baton saved here are damaged, or come from a newer release. Set them again.",
                    "Baton 在此保存的设置已损坏或来自更新的版本，请重新设置。"
                ),
            );
        }
        if element.get("formKey").is_some() {
            self.leave_out("formKey");
        }
    }

    /// An annotation joins the instructions of its node, or else the flow's guidelines.
    pub fn read_annotations(&mut self) {
        let parts = || self.root.all("collaboration").chain([self.process]).flat_map(Element::descendants);
        let ends = parts()
            .filter(|part| part.tag() == "association")
            .filter_map(|line| line.reference("sourceRef").zip(line.reference("targetRef")));
        let partners: HashMap<_, _> = ends.flat_map(|(a, b)| [(a, b), (b, a)]).collect();
        for note in parts().filter(|part| part.tag() == "textAnnotation").collect::<Vec<_>>() {
            let text = note.child("text").map(Element::text).unwrap_or_default();
            match partners.get(note.id()).and_then(|id| self.nodes.get(id)) {
                Some(&at) => append(&mut self.flow.nodes[at].instructions, &text),
                None => append(&mut self.flow.guidelines, &text),
            }
        }
    }
}

fn is_code(extension: Element) -> bool {
    let (tag, namespace) = (extension.tag(), extension.0.tag_name().namespace().unwrap_or_default());
    let is_an_engines = ["activiti", "flowable", "camunda", "operaton"].iter().any(|engine| namespace.contains(engine));
    tag.contains("Listener")
        || is_an_engines && matches!(tag, "inputOutput" | "ioMapping" | "connector" | "field" | "script")
}

/// Its tag, with all the values and text within it.
fn spelled_out(extension: Element) -> String {
    let values = extension.descendants().flat_map(|part| part.0.attributes()).map(|attribute| attribute.value());
    format!("{} {} {}", extension.tag(), values.collect::<Vec<_>>().join(" "), extension.text())
}

pub fn append(text: &mut Text, more: &str) {
    let add = |text: &mut String| text.extend([if text.is_empty() { "" } else { "\n\n" }, more]);
    match text {
        _ if more.is_empty() => {}
        Text::Plain(text) => add(text),
        Text::ByLanguage(texts) => texts.values_mut().for_each(add),
    }
}
