//! Figures in words, the same in the server's findings and on the pages.

use baton_engine::say;
use baton_engine::text::Language;

/// "45 min", "3.5 h", "1.8 days".
pub fn duration(seconds: f64, language: Language) -> String {
    let in_units = |unit: f64| {
        let tenths = (seconds / unit * 10.0).round();
        if tenths < 100.0 { tenths / 10.0 } else { (seconds / unit).round() }
    };
    match seconds {
        ..59.5 => say!(language, "{seconds:.0} s", "{seconds:.0} 秒"),
        ..3570.0 => say!(language, "{:.0} min", "{:.0} 分钟", seconds / 60.0),
        ..84_600.0 => say!(language, "{} h", "{} 小时", in_units(3600.0)),
        _ if in_units(86_400.0) == 1.0 => say!(language, "1 day", "1 天"),
        _ => say!(language, "{} days", "{} 天", in_units(86_400.0)),
    }
}

/// A share that is rounded to 0% or 100% only if it is exactly that.
pub fn share(part: u64, whole: u64) -> String {
    match (part * 200 + whole).checked_div(whole * 2) {
        None => "–".into(),
        Some(0) if part > 0 => "<1%".into(),
        Some(100) if part < whole => ">99%".into(),
        Some(percent) => format!("{percent}%"),
    }
}

/// A number, with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let mut text = number.to_string();
    let (first, point) = (usize::from(text.starts_with('-')), text.find('.').unwrap_or(text.len()));
    (first + 1..point).rev().filter(|at| (point - at) % 3 == 0).for_each(|at| text.insert(at, ','));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_as_people_say_them() {
        let durations = [0.2, 59.6, 3599.0, 12_600.0, 86_000.0, 155_520.0, 1_100_000.0];
        let said = durations.map(|seconds| duration(seconds, Language::English));
        assert_eq!(said, ["0 s", "1 min", "1 h", "3.5 h", "1 day", "1.8 days", "13 days"]);
        let shares = [(0, 0), (0, 9), (1, 999), (1, 8), (998, 999), (9, 9)].map(|(part, whole)| share(part, whole));
        assert_eq!(shares, ["–", "0%", "<1%", "13%", ">99%", "100%"]);
        assert_eq!(["999", "1000", "-123456.7891"].map(grouped), ["999", "1,000", "-123,456.7891"]);
    }
}
