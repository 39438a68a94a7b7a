//! A plain Word document. Unlike a PDF it needs no font of ours to show Chinese.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub enum Block {
    /// Of level 1 or 2.
    Heading(usize, String),
    Paragraph(String),
    /// The first row is its header.
    Table(Vec<Vec<String>>),
}

const TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>"#;
const RELATIONS: &str = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="main" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>"#;
const NAMESPACE: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
/// Sizes are in half points.
const TEXT: usize = 22;

pub fn write(blocks: &[Block]) -> zip::result::ZipResult<Vec<u8>> {
    let body: String = blocks.iter().map(block).collect();
    let document = format!(r#"<w:document xmlns:w="{NAMESPACE}"><w:body>{body}</w:body></w:document>"#);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [("[Content_Types].xml", TYPES), ("_rels/.rels", RELATIONS), ("word/document.xml", &document)] {
        zip.start_file(name, SimpleFileOptions::default())?;
        write!(zip, r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{xml}"#)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(level, text) => paragraph(text, 44 - 8 * level, true),
        Block::Paragraph(text) => paragraph(text, TEXT, false),
        Block::Table(rows) => {
            let edges = ["top", "left", "bottom", "right", "insideH", "insideV"];
            let borders = edges.map(|edge| format!(r#"<w:{edge} w:val="single" w:sz="4" w:color="999999"/>"#)).concat();
            let grid = "<w:gridCol/>".repeat(rows.first().map_or(0, Vec::len));
            let row = |(nth, cells): (usize, &Vec<String>)| {
                let cells = cells.iter().map(|text| format!("<w:tc>{}</w:tc>", paragraph(text, TEXT, nth == 0)));
                format!("<w:tr>{}</w:tr>", cells.collect::<String>())
            };
            let rows: String = rows.iter().enumerate().map(row).collect();
            format!(
                r#"<w:tbl><w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders>{borders}</w:tblBorders></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl><w:p/>"#
            )
        }
    }
}

fn paragraph(text: &str, size: usize, bold: bool) -> String {
    // XML has no way to write the other control characters.
    let legal =
        text.replace(|c: char| c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{fffe}' | '\u{ffff}'), "");
    let escaped = legal.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let lines: Vec<_> = escaped.lines().map(|line| format!(r#"<w:t xml:space="preserve">{line}</w:t>"#)).collect();
    let (lines, bold) = (lines.join("<w:br/>"), if bold { "<w:b/>" } else { "" });
    format!(
        r#"<w:p><w:pPr><w:spacing w:after="100"/></w:pPr><w:r><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/>{bold}<w:sz w:val="{size}"/></w:rPr>{lines}</w:r></w:p>"#
    )
}
