//! The schedules that can be chosen without writing a cron line.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recurrence {
    pub days: Days,
    pub hour: u8,
    pub minute: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Days {
    Daily,
    Weekdays,
    /// From 1 for Monday.
    Weekly(u8),
    /// A day that every month has.
    Monthly(u8),
    LastOfMonth,
}

impl Default for Recurrence {
    fn default() -> Self {
        Self { days: Days::Daily, hour: 9, minute: 0 }
    }
}

impl Recurrence {
    /// Nothing, if the line says something else.
    pub fn read(cron: &str) -> Option<Self> {
        let [minute, hour, day, "*", weekday] = cron.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let up_to = |text: &str, most| text.parse().ok().filter(|number| (1..=most).contains(number));
        let days = match (day, weekday) {
            ("*", "*") => Days::Daily,
            ("*", "1-5") => Days::Weekdays,
            ("*", weekday) => Days::Weekly(up_to(weekday, 7)?),
            ("L", "*") => Days::LastOfMonth,
            (day, "*") => Days::Monthly(up_to(day, 28)?),
            _ => return None,
        };
        Self { days, ..Self::default() }.at(&format!("{hour}:{minute}"))
    }

    /// The same days at a time such as `09:30`.
    pub fn at(self, time: &str) -> Option<Self> {
        let (hour, minute) = time.split_once(':')?;
        Some(Self { hour: hour.parse().ok()?, minute: minute.parse().ok()?, ..self })
            .filter(|it| it.hour < 24 && it.minute < 60)
    }

    pub fn time(self) -> String {
        format!("{:02}:{:02}", self.hour, self.minute)
    }
}

/// As a cron line.
impl fmt::Display for Recurrence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {} ", self.minute, self.hour)?;
        match self.days {
            Days::Daily => write!(out, "* * *"),
            Days::Weekdays => write!(out, "* * 1-5"),
            Days::Weekly(weekday) => write!(out, "* * {weekday}"),
            Days::Monthly(day) => write!(out, "{day} * *"),
            Days::LastOfMonth => write!(out, "L * *"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_read_only_if_it_can_be_written_back_unchanged() {
        for line in ["0 9 * * *", "30 17 * * 1-5", "5 0 * * 7", "0 8 28 * *", "0 8 L * *"] {
            assert_eq!(Recurrence::read(line).map(|it| it.to_string()).as_deref(), Some(line));
        }
        for line in ["*/5 * * * *", "0 9 31 * *", "0 9 1 * 1", "0 9 * 1 *", "0 24 * * *", "0 0 9 * * *"] {
            assert_eq!(Recurrence::read(line), None, "{line}");
        }
    }
}
