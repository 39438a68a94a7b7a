use jiff::tz::TimeZone;

use super::*;

#[test]
fn numbers() {
    for text in [
        "1234.50",
        "1,234.50",
        "1 234,50",
        "1.234,50",
        "1'234.50",
        "１，２３４．５０",
        "\u{A0}+1\u{202F}234.50 ",
        "0.12345万",
    ] {
        assert_eq!(number(text).map(|number| number.normalize().to_string()), Ok("1234.5".into()), "{text}");
    }
    assert_eq!(number("−12,34,567").unwrap().to_string(), "-1234567");
    assert_eq!(number(".5").unwrap().to_string(), "0.5");
    for text in
        ["12,50", "0,123", "1,23,4", "1.2.3", "1,234 567", "12 34", "1e5", "--1", "", ".", "1".repeat(40).as_str()]
    {
        assert!(number(text).is_err(), "{text}");
    }
}

#[test]
fn dates() {
    for text in [
        "2027-01-31",
        "2027/1/31",
        "２０２７年１月３１日",
        "20270131",
        "31.01.2027",
        "1/31/2027",
        "31st Jan 2027",
        "January 31, 2027",
        "2027-01-31 00:00:00",
    ] {
        assert_eq!(date(text).map(|date| date.to_string()), Ok("2027-01-31".into()), "{text}");
    }
    for text in ["01/02/2027", "27-01-31", "31 Jan 27", "2027-02-30", "2027-01", "46418", "2027-01-31T23:00:00Z"] {
        assert!(date(text).is_err(), "{text}");
    }
}

#[test]
fn times() {
    let berlin = TimeZone::get("Europe/Berlin").unwrap();
    for text in ["2027-01-31T15:30", "2027年1月31日 15：30", "31 Jan 2027 3:30 PM", "2027-01-31T14:30:00.000+0000"]
    {
        assert_eq!(instant(text, Some(&berlin)).map(|at| at.to_string()), Ok("2027-01-31T14:30:00Z".into()), "{text}");
    }
    assert!(instant("2027-10-31 02:30", Some(&berlin)).is_err());
}
