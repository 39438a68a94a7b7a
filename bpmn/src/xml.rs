//! Reads XML within limits, and finds BPMN's parts in it.

use std::borrow::Cow;

use baton_engine::phrase;
use baton_engine::text::Text;
use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::events::Event;
use roxmltree::{Document, ParsingOptions};

pub const MAX_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 64;
const MAX_ATTRIBUTES: usize = 200;
const MAX_ITEMS: u32 = 1_000_000;

pub const MODEL: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";
pub const BATON: &str = "urn:baton:bpmn:1";

/// By the byte-order mark, or else the declared encoding, or else as UTF-8.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Text> {
    if bytes.len() > MAX_BYTES {
        let megabytes = MAX_BYTES >> 20;
        return Err(phrase!("A BPMN file may have {megabytes} MB.", "BPMN 文件最大 {megabytes} MB。"));
    }
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let declared = match Reader::from_str(head.trim_start()).read_event() {
        Ok(Event::Decl(declaration)) => {
            declaration.encoding().and_then(|label| Encoding::for_label(label.ok()?.as_bytes()))
        }
        _ => None,
    };
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    match declared.filter(|encoding| encoding.is_ascii_compatible()).unwrap_or(UTF_8).decode(bytes) {
        (text, _, false) => Ok(text),
        (_, encoding, true) => {
            let name = encoding.name();
            Err(phrase!(
                "The file is not {name} text. Save it as UTF-8.",
                "文件不是有效的 {name} 文本，请另存为 UTF-8。"
            ))
        }
    }
}

pub fn parse(text: &str) -> Result<Document<'_>, Text> {
    let text = text.trim_start();
    within_limits(text)?;
    let options = ParsingOptions { nodes_limit: MAX_ITEMS, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::DtdDetected => {
            phrase!(
                "The file has a DOCTYPE, which BPMN does not use. Remove it.",
                "文件含有 BPMN 不使用的 DOCTYPE，请删除。"
            )
        }
        _ => phrase!("The file is not well-formed XML: {error}.", "文件不是有效的 XML：{error}。"),
    })?;
    if !document.root_element().has_tag_name((MODEL, "definitions")) {
        return Err(phrase!("The file is XML, but not BPMN 2.0.", "文件是 XML，但不是 BPMN 2.0。"));
    }
    Ok(document)
}

/// Faults of form are left for the parser, which says where they are.
fn within_limits(text: &str) -> Result<(), Text> {
    let (mut reader, mut depth) = (Reader::from_str(text), 0_usize);
    loop {
        let tag = match reader.read_event() {
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(Event::Empty(tag)) => tag,
            Ok(Event::Start(tag)) => {
                depth += 1;
                tag
            }
            Ok(event) => {
                depth = depth.saturating_sub(usize::from(matches!(event, Event::End(_))));
                continue;
            }
        };
        if depth > MAX_DEPTH || tag.attributes().with_checks(false).nth(MAX_ATTRIBUTES).is_some() {
            return Err(phrase!(
                "A BPMN file may nest {MAX_DEPTH} elements deep, each with {MAX_ATTRIBUTES} attributes.",
                "BPMN 文件最多嵌套 {MAX_DEPTH} 层，每个元素最多 {MAX_ATTRIBUTES} 个属性。"
            ));
        }
    }
}

/// An element. Engines' extensions go by their local names, which Activiti and its descendants share.
#[derive(Clone, Copy)]
pub struct Element<'a>(pub roxmltree::Node<'a, 'a>);

impl<'a> Element<'a> {
    pub fn tag(self) -> &'a str {
        self.0.tag_name().name()
    }

    pub fn id(self) -> &'a str {
        self.get("id").unwrap_or_default()
    }

    pub fn name(self) -> String {
        tidy(self.get("name").unwrap_or_default())
    }

    /// An attribute that is not blank, in any namespace but XML Schema's.
    pub fn get(self, name: &str) -> Option<&'a str> {
        let is_schema = |attribute: &roxmltree::Attribute| {
            attribute.namespace().is_some_and(|uri| uri.ends_with("XMLSchema-instance"))
        };
        let named = self.0.attributes().filter(|attribute| attribute.name() == name && !is_schema(attribute));
        named.map(|attribute| attribute.value().trim()).find(|value| !value.is_empty())
    }

    /// The id that an attribute refers to, which may have a namespace prefix.
    pub fn reference(self, name: &str) -> Option<&'a str> {
        self.get(name).map(local)
    }

    pub fn is(self, name: &str) -> bool {
        matches!(self.get(name), Some("true" | "1"))
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.0.children().filter(roxmltree::Node::is_element).map(Self)
    }

    pub fn all(self, tag: &'static str) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.tag() == tag)
    }

    pub fn child(self, tag: &'static str) -> Option<Self> {
        self.all(tag).next()
    }

    /// With itself.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.0.descendants().filter(roxmltree::Node::is_element).map(Self)
    }

    pub fn extensions(self) -> impl Iterator<Item = Self> {
        self.all("extensionElements").flat_map(Self::children)
    }

    pub fn is_in(self, namespace: &str) -> bool {
        self.0.tag_name().namespace() == Some(namespace)
    }

    /// All the text within it, trimmed.
    pub fn text(self) -> String {
        let parts = self.0.descendants().filter(roxmltree::Node::is_text).filter_map(|node| node.text());
        parts.collect::<String>().trim().into()
    }

    pub fn documentation(self) -> String {
        let texts: Vec<_> = self.all("documentation").map(Self::text).filter(|text| !text.is_empty()).collect();
        texts.join("\n\n")
    }

    /// An event's definitions, such as `timerEventDefinition`.
    pub fn triggers(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.tag().ends_with("EventDefinition") || child.tag() == "eventDefinitionRef")
    }
}

pub fn local(reference: &str) -> &str {
    reference.rsplit(':').next().unwrap_or(reference)
}

/// On one line. Modellers break names by hand to fit their shapes.
pub fn tidy(text: &str) -> String {
    printable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Without the characters that XML cannot hold.
pub fn printable(text: &str) -> String {
    text.replace(|c| matches!(c, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}'), "")
}
