use jiff::civil::date;
use jiff::{SignedDuration, Timestamp, ToSpan};
use serde_json::{Value, from_value, json};

use super::*;
use crate::form::sample::World;
use crate::text::Language;

fn shanghai() -> Calendar {
    from_value(json!({
        "name": "China", "zone": "Asia/Shanghai", "weekdays": [1, 2, 3, 4, 5], "sites": ["Shanghai"],
        "hours": [{"from": "09:00", "to": "12:00"}, {"from": "13:00", "to": "18:00"}],
        "holidays": ["2027-01-01", "2027-01-04", "2027-01-09"], "make_up_days": ["2027-01-03"],
    }))
    .unwrap()
}

fn at(text: &str) -> Timestamp {
    text.parse().unwrap()
}

#[test]
fn working_time_skips_lunch_and_holidays_and_counts_make_up_days() {
    let from = at("2026-12-31T11:00+08");
    for (hours, expected) in [
        (1, "2026-12-31T12:00+08"),
        (2, "2026-12-31T14:00+08"),
        (7, "2027-01-03T10:00+08"),
        (15, "2027-01-05T10:00+08"),
    ] {
        let length = SignedDuration::from_hours(hours);
        assert_eq!(shanghai().add(from, length), Some(at(expected)));
        assert_eq!(shanghai().between(from, at(expected)), length);
        assert_eq!(shanghai().between(at(expected), from), -length);
    }
    assert_eq!(shanghai().add(from, SignedDuration::MAX), None);
}

#[test]
fn a_whole_day_is_as_long_as_the_clocks_make_it() {
    let hours = from_value(json!([{"from": "00:00", "to": "00:00"}])).unwrap();
    let always = Calendar { zone: "Europe/Berlin".into(), weekdays: (1..=7).collect(), hours, ..shanghai() };
    assert_eq!(always.check(), Ok(()));
    assert_eq!(always.between(at("2027-03-28T00:00+01"), at("2027-03-29T00:00+02")).as_hours(), 23);
}

#[test]
fn working_days_are_those_that_counting_finds() {
    let (calendar, days) = (shanghai(), || date(2026, 12, 25).series(1.day()).take(25));
    for (from, to) in days().flat_map(|from| days().map(move |to| (from, to))) {
        let counted = days().filter(|day| (from..=to).contains(day) && calendar.is_working_day(*day)).count();
        assert_eq!(calendar.working_days(from, to), counted as i64, "{from} to {to}");
    }
}

#[test]
fn a_site_comes_before_a_department_and_that_before_everyone() {
    let World { directory, mut reference, .. } = World::new();
    assert_eq!(*reference.calendar(&directory, &"amy".into()), Calendar::default());
    let named = |name: &str| Calendar { name: name.into(), ..Calendar::default() };
    let office = Calendar { departments: vec!["company".into()], ..named("Office") };
    reference.calendars = [named("All"), office, shanghai()].map(|calendar| (calendar.name.clone(), calendar)).into();
    assert_eq!(
        ["amy", "ben", "wei1"].map(|name| &reference.calendar(&directory, &name.into()).name),
        ["China", "Office", "All"]
    );
}

fn checked(key: &str, rows: Value) -> Result<Table, Vec<String>> {
    let world = World::new();
    let table = Table { rows: from_value(rows).unwrap(), ..world.reference.tables[key].clone() };
    let line = |fault: &TableFault| format!("{}: {}", fault.row.unwrap(), fault.message.get(Language::English));
    table.checked(&world.directory).map_err(|faults| faults.iter().map(line).collect())
}

#[test]
fn a_band_includes_its_start_and_not_its_end() {
    let table = checked("limits", json!([["5,000.00", "", "Ben Ode"], [], ["0", "５０００", "amy"]])).unwrap();
    let approver = |key| table.row(key).map(|row| row[2].as_str());
    assert_eq!(["-0.01", "0", "4999.99", "5000"].map(approver), [None, Some("amy"), Some("amy"), Some("ben")]);
}

#[test]
fn gaps_overlaps_and_repeated_keys_are_refused() {
    for (key, rows, expected) in [
        ("limits", json!([["0", "4999"], ["5000", ""]]), "1: No band covers the numbers from 4999 up to 5000."),
        ("limits", json!([["0", "6000"], ["5000", ""]]), "1: This band overlaps the one in row 1."),
        ("limits", json!([["0", ""], ["5000", "6000"]]), "1: This band overlaps the one in row 1."),
        ("limits", json!([["5", "5"]]), "0: A band must end above where it starts."),
        ("limits", json!([["", "", "zed"]]), "0: There is nobody called “zed”."),
        ("rates", json!([["USD"], [" USD"]]), "1: Row 1 has the key “USD” too."),
    ] {
        assert_eq!(checked(key, rows), Err(vec![expected.into()]));
    }
}
