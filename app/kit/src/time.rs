//! Dates and times, in the person's zone and language.
//!
//! The zone's rules come from the browser: jiff's own database would add a tenth to the download.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use js_sys::{Array, Intl, Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsCast, JsValue};

use crate::session::me;
use crate::t;

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

thread_local! {
    /// A zone and its formatter, which is slow to make.
    static WALL_CLOCK: RefCell<Option<(Option<String>, js_sys::Function)>> = const { RefCell::new(None) };
    static MINUTE: ArcTrigger = {
        let minute = ArcTrigger::new();
        let ticking = minute.clone();
        set_interval(move || ticking.notify(), Duration::from_secs(60));
        minute
    };
}

#[component]
pub fn Time(at: Timestamp) -> AnyView {
    view! { <time datetime=at.to_string()>{date_time(at)}</time> }.into_any()
}

/// "5 min ago", kept current; after a week, the date.
#[component]
pub fn Ago(at: Timestamp) -> AnyView {
    let text = move || match seconds_since(at) {
        -59..60 => t!("just now", "刚刚"),
        seconds @ 60..604_800 => t!("{} ago", "{}前", span(seconds)),
        seconds @ -604_800..0 => t!("in {}", "{}后", span(-seconds)),
        _ => date(local(at).date()),
    };
    view! { <time datetime=at.to_string() title=date_time(at)>{text}</time> }.into_any()
}

pub fn now() -> Timestamp {
    Timestamp::from_millisecond(js_sys::Date::now() as i64).unwrap_or_default()
}

/// Read in a view, it is read again each minute.
pub fn seconds_since(at: Timestamp) -> i64 {
    MINUTE.with(Track::track);
    now().as_second() - at.as_second()
}

pub fn today() -> Date {
    local(now()).date()
}

pub fn date(date: Date) -> String {
    let (year, month, day) = (date.year(), date.month(), date.day());
    t!("{day} {} {year}", "{year}年{month}月{day}日{:.0}", MONTHS[month as usize - 1])
}

/// A date that is near enough to need no year.
pub fn day_of_year(date: Date) -> String {
    let (month, day) = (date.month(), date.day());
    t!("{day} {}", "{month}月{day}日{:.0}", MONTHS[month as usize - 1])
}

pub fn date_time(at: Timestamp) -> String {
    let at = local(at);
    format!("{} {:02}:{:02}", date(at.date()), at.hour(), at.minute())
}

/// A length of time, in its largest unit.
pub fn span(seconds: i64) -> String {
    match seconds {
        ..60 => t!("{} s", "{} 秒", seconds.max(0)),
        60..3600 => t!("{} min", "{} 分钟", seconds / 60),
        3600..172_800 => t!("{} h", "{} 小时", seconds / 3600),
        _ => t!("{} days", "{} 天", seconds / 86_400),
    }
}

/// What the person's wall clock shows at an instant.
pub fn local(at: Timestamp) -> DateTime {
    let shown = wall_clock().call1(&JsValue::NULL, &(at.as_millisecond() as f64).into());
    shown.ok().and_then(|text| text.as_string()?.parse().ok()).unwrap_or_else(|| Offset::UTC.to_datetime(at))
}

/// The instant at which the person's wall clock shows `time`.
pub fn instant(time: DateTime) -> Timestamp {
    let as_utc = Offset::UTC.to_timestamp(time).unwrap_or_default();
    let correct = |guess: Timestamp| guess.checked_add(time.duration_since(local(guess))).unwrap_or(guess);
    // The second pass is for a first guess that fell on the other side of a change of the clocks.
    correct(correct(as_utc))
}

/// The name of the person's zone.
pub fn zone() -> String {
    let browsers =
        || Reflect::get(&Intl::DateTimeFormat::default().resolved_options(), &"timeZone".into()).ok()?.as_string();
    me().time_zone.or_else(browsers).unwrap_or_else(|| "UTC".into())
}

/// The zones that the browser knows, and `present`, each with its label.
pub fn zones(present: Option<String>) -> Vec<(String, String)> {
    let zones: BTreeSet<_> = supported_values_of("timeZone").into_iter().chain(present).chain(["UTC".into()]).collect();
    zones.into_iter().map(|zone| (zone.clone(), zone.replace('_', " "))).collect()
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Intl, js_name = supportedValuesOf)]
    fn supported_values_of(key: &str) -> Vec<String>;
}

/// Swedish writes a time as ISO 8601 does: `2027-01-02 09:30:00`.
fn wall_clock() -> js_sys::Function {
    let zone = me().time_zone;
    WALL_CLOCK.with_borrow_mut(|made| {
        made.take_if(|(made_for, _)| *made_for != zone);
        let (_, format) = made.get_or_insert_with(|| {
            let options = Object::new();
            let zone_option = zone.as_deref().map(|zone| ("timeZone", zone));
            for (key, value) in [("dateStyle", "short"), ("timeStyle", "medium")].into_iter().chain(zone_option) {
                _ = Reflect::set(&options, &key.into(), &value.into());
            }
            (zone.clone(), Intl::DateTimeFormat::new(&Array::of1(&"sv-SE".into()), &options).format().unchecked_into())
        });
        format.clone()
    })
}
