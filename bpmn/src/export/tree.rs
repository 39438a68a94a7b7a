//! An XML element to be written.

use std::io;

use quick_xml::Writer;
use quick_xml::escape::partial_escape;
use quick_xml::events::BytesText;

use crate::xml::printable;

pub struct Tag {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    children: Vec<Tag>,
    text: Option<String>,
}

impl Tag {
    pub fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new(), children: Vec::new(), text: None }
    }

    /// An empty value is left out.
    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        let value = printable(&value.to_string());
        self.attributes.extend((!value.is_empty()).then_some((name, value)));
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn text(self, text: impl AsRef<str>) -> Self {
        Self { text: Some(printable(text.as_ref())), ..self }
    }

    pub fn document(&self) -> String {
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
        self.write(&mut writer).expect("writing to memory does not fail");
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", String::from_utf8_lossy(&writer.into_inner()))
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let attributes = self.attributes.iter().map(|(name, value)| (*name, value.as_str()));
        let element = writer.create_element(self.name).with_attributes(attributes);
        match &self.text {
            Some(text) => element.write_text_content(BytesText::from_escaped(partial_escape(text))),
            None if self.children.is_empty() => element.write_empty(),
            None => {
                element.write_inner_content(|writer| self.children.iter().try_for_each(|child| child.write(writer)))
            }
        }
        .map(drop)
    }
}
