//! Dates and times.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

use super::plain;
use crate::phrase;
use crate::text::Text;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// `2027-01-02`, `2027/1/2`, `2027年1月2日`, `20270102`, `2 Jan 2027`, or `31/1/2027` where only one order fits.
pub fn date(text: &str) -> Result<Date, Text> {
    let text = plain(text).to_lowercase();
    let text =
        ["t00:00:00", " 00:00:00", " 00:00", " 0:00"].iter().find_map(|time| text.strip_suffix(time)).unwrap_or(&text);
    let unreadable = || phrase!("Enter a date, such as 2027-01-31.", "请输入日期，如 2027-01-31。");
    let parts: Vec<_> = text.split(|mark| "-/., 年月日号".contains(mark)).filter(|part| !part.is_empty()).collect();
    let named = |part: &str| {
        MONTHS.iter().zip(1..).find(|(name, _)| part.len() >= 3 && name.starts_with(part)).map(|(_, month)| month)
    };
    let small = |part: &str| part.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse::<i8>().ok();
    let (year, month, day) = match parts[..] {
        [all] if all.len() == 8 && all.is_ascii() => (&all[..4], small(&all[4..6]), small(&all[6..])),
        [year, month, day] if year.len() == 4 && named(year).is_none() && small(year).is_none() => {
            (year, named(month).or(small(month)), small(day))
        }
        [day, month, year] | [month, day, year] if named(month).is_some() => (year, named(month), small(day)),
        [first, second, year] if year.len() == 4 => match small(first).zip(small(second)).ok_or_else(unreadable)? {
            (day, month) if day > 12 || day == month => (year, Some(month), Some(day)),
            (month, day) if day > 12 => (year, Some(month), Some(day)),
            _ => {
                return Err(phrase!(
                    "It is not clear which is the day and which the month. Put the year first, as in 2027-01-31.",
                    "无法区分月和日，请把年份写在最前，如 2027-01-31。"
                ));
            }
        },
        _ => return Err(unreadable()),
    };
    let year = year.parse().ok().filter(|year| (1000..=9998).contains(year)).ok_or_else(unreadable)?;
    let (month, day) = month.zip(day).ok_or_else(unreadable)?;
    Date::new(year, month, day).map_err(|_| phrase!("There is no such day.", "没有这一天。"))
}

/// Two dates with `~`, a dash between spaces, `to` or `至` between them.
pub fn date_range(text: &str) -> Result<(Date, Date), Text> {
    let text = plain(text);
    let halves = ["~", "–", "—", " - ", " to ", "至", "到"].iter().find_map(|mark| text.split_once(mark));
    let (from, to) = halves.ok_or_else(|| phrase!("Give a first and a last day.", "请填写开始和结束日期。"))?;
    Ok((date(from)?, date(to)?))
}

/// A moment with its offset, or a date and a time on the clocks of `zone`.
pub fn instant(text: &str, zone: Option<&TimeZone>) -> Result<Timestamp, Text> {
    let text = plain(text);
    if let Ok(instant) = text.parse() {
        return Ok(instant);
    }
    let local = local_time(&text)?;
    let zone = zone.ok_or_else(|| {
        phrase!(
            "Say which time zone is meant, as in 2027-01-31T09:30+08:00.",
            "请注明时区，如 2027-01-31T09:30+08:00。"
        )
    })?;
    zone.to_ambiguous_timestamp(local).unambiguous().map_err(|_| {
        phrase!(
            "The clocks change then, so that this time comes twice or not at all. Add its offset from UTC.",
            "该时刻正逢夏令时切换，会出现两次或不存在，请注明与 UTC 的时差。"
        )
    })
}

fn local_time(text: &str) -> Result<DateTime, Text> {
    let unreadable =
        || phrase!("Enter a date and a time, such as 2027-01-31 09:30.", "请输入日期和时间，如 2027-01-31 09:30。");
    let before_colon = &text[..text.find(':').ok_or_else(unreadable)?];
    let (day, clock) = text.split_at(before_colon.trim_end_matches(|digit: char| digit.is_ascii_digit()).len());
    let formats = ["%H:%M", "%H:%M:%S%.f", "%I:%M %p", "%I:%M:%S %p"];
    let time = formats.iter().find_map(|format| Time::strptime(format, clock).ok()).ok_or_else(unreadable)?;
    Ok(date(day.trim_end_matches('T'))?.to_datetime(time))
}
