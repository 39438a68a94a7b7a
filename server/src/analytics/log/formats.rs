//! XES (IEEE 1849), and CSV with the column names that pm4py expects.

use std::fmt::Write;

use baton_api::insights::LogFormat;
use jiff::Timestamp;

use crate::sheet::{self, Cell};

const CASE: [&str; 6] = ["concept:name", "serial", "flow", "version", "department", "initiator"];
const EVENT: [&str; 6] = ["concept:name", "lifecycle:transition", "org:resource", "event", "step", "result"];
const TIME: &str = "time:timestamp";
const XES_HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<log xes.version="1849-2016" xmlns="http://www.xes-standard.org/">
<extension name="Concept" prefix="concept" uri="http://www.xes-standard.org/concept.xesext"/>
<extension name="Time" prefix="time" uri="http://www.xes-standard.org/time.xesext"/>
<extension name="Lifecycle" prefix="lifecycle" uri="http://www.xes-standard.org/lifecycle.xesext"/>
<extension name="Organizational" prefix="org" uri="http://www.xes-standard.org/org.xesext"/>
<classifier name="Activity" keys="concept:name"/>
<string key="lifecycle:model" value="standard"/>
"#;

/// The values of [`CASE`] or [`EVENT`]. One that is empty is left out.
pub type Attributes = [String; 6];

pub struct Record {
    pub case: Attributes,
    pub events: Vec<(Timestamp, Attributes)>,
}

/// What comes before and after the records.
pub fn frame(format: LogFormat) -> anyhow::Result<(Vec<u8>, Vec<u8>)> {
    Ok(match format {
        LogFormat::Xes => (XES_HEAD.into(), "</log>\n".into()),
        LogFormat::Csv => {
            let names =
                CASE.iter().map(|name| format!("case:{name}")).chain([TIME.into()]).chain(EVENT.map(Into::into));
            let table = sheet::Table { name: String::new(), header: names.collect(), rows: Vec::new() };
            (sheet::write(baton_api::sheet::Format::Csv, &[table])?, Vec::new())
        }
    })
}

pub fn write(format: LogFormat, records: impl Iterator<Item = Record>) -> anyhow::Result<Vec<u8>> {
    match format {
        LogFormat::Xes => Ok(xes(records)?.into_bytes()),
        LogFormat::Csv => {
            let rows = records.flat_map(|Record { case, events }| {
                let row = move |(at, event)| {
                    case.clone().into_iter().chain([time(at)]).chain(event).map(Cell::Text).collect()
                };
                events.into_iter().map(row)
            });
            let mut part = Vec::new();
            sheet::csv_rows(rows.map(Ok::<Vec<_>, _>), &mut part)?;
            Ok(part)
        }
    }
}

fn xes(records: impl Iterator<Item = Record>) -> Result<String, std::fmt::Error> {
    let strings = |xml: &mut String, keys: [&str; 6], values: Attributes| {
        let mut given = keys.into_iter().zip(values).filter(|(_, value)| !value.is_empty());
        given.try_for_each(|(key, value)| write!(xml, r#"<string key="{key}" value="{}"/>"#, escaped(&value)))
    };
    let mut xml = String::new();
    for Record { case, events } in records {
        xml += "<trace>";
        strings(&mut xml, CASE, case)?;
        for (at, event) in events {
            write!(xml, "\n<event><date key=\"{TIME}\" value=\"{}\"/>", time(at))?;
            strings(&mut xml, EVENT, event)?;
            xml += "</event>";
        }
        xml += "\n</trace>\n";
    }
    Ok(xml)
}

/// Always with milliseconds, since pandas takes the first row's form for all.
fn time(at: Timestamp) -> String {
    format!("{:.3}", at.display_with_offset(jiff::tz::Offset::UTC))
}

/// XML 1.0 has no way to hold most control characters.
fn escaped(text: &str) -> String {
    let text = text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
