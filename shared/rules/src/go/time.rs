//! Timestamps, as Go's `time.Parse` reads them with the layout `time.RFC3339`.
//!
//! That is not quite the RFC. Go also takes an hour of one digit, a comma before the fraction and an
//! offset of up to `24:60`. It refuses a leap second, and `t` or `z` in lower case.

use std::ops::RangeInclusive;

const SECONDS_PER_DAY: i64 = 86_400;

/// An instant. Earlier ones sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp {
    /// Whole seconds since 1970 began in UTC.
    pub seconds: i64,
    /// The part of a second after those.
    pub nanoseconds: u32,
}

/// The instant that text such as `2024-05-01T12:00:00+02:00` names, if it names one.
pub fn parse_rfc3339(text: &str) -> Option<Timestamp> {
    let mut reader = Reader(text.as_bytes());
    let days = reader.date()?;
    reader.expect_byte(b'T')?;
    let time_of_day = reader.time_of_day()?;
    let nanoseconds = reader.fraction()?;
    let seconds = days * SECONDS_PER_DAY + time_of_day - reader.offset()?;
    reader.0.is_empty().then_some(Timestamp { seconds, nanoseconds })
}

/// The bytes that are still to be read.
struct Reader<'t>(&'t [u8]);

impl<'t> Reader<'t> {
    /// Days since 1970 began.
    fn date(&mut self) -> Option<i64> {
        let year = self.number(4..=4, 0..=9999)?;
        self.expect_byte(b'-')?;
        let month = self.number(2..=2, 1..=12)?;
        self.expect_byte(b'-')?;
        let day = self.number(2..=2, 1..=days_in_month(year, month))?;
        let earlier_months: i64 = (1..month).map(|month| days_in_month(year, month)).sum();
        Some(days_before(year) - days_before(1970) + earlier_months + day - 1)
    }

    /// Seconds since midnight.
    fn time_of_day(&mut self) -> Option<i64> {
        let hour = self.number(1..=2, 0..=23)?;
        self.expect_byte(b':')?;
        let minute = self.number(2..=2, 0..=59)?;
        self.expect_byte(b':')?;
        Some(hour * 3600 + minute * 60 + self.number(2..=2, 0..=59)?)
    }

    /// Nanoseconds. Digits beyond the ninth are dropped.
    fn fraction(&mut self) -> Option<u32> {
        let [b'.' | b',', rest @ ..] = self.0 else { return Some(0) };
        self.0 = rest;
        let digits = self.digits();
        let padded = digits.iter().chain(&[b'0'; 9]).take(9);
        (!digits.is_empty()).then(|| padded.fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')))
    }

    /// Seconds east of UTC.
    fn offset(&mut self) -> Option<i64> {
        let sign = match self.0.split_off_first()? {
            b'Z' => return Some(0),
            b'+' => 1,
            b'-' => -1,
            _ => return None,
        };
        let hours = self.number(2..=2, 0..=24)?;
        self.expect_byte(b':')?;
        Some(sign * (hours * 3600 + self.number(2..=2, 0..=60)? * 60))
    }

    fn number(&mut self, width: RangeInclusive<usize>, range: RangeInclusive<i64>) -> Option<i64> {
        let digits = Some(self.digits()).filter(|digits| width.contains(&digits.len()))?;
        let number = digits.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
        range.contains(&number).then_some(number)
    }

    fn digits(&mut self) -> &'t [u8] {
        let length = self.0.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.0.split_off(..length).unwrap_or_default()
    }

    fn expect_byte(&mut self, byte: u8) -> Option<()> {
        (*self.0.split_off_first()? == byte).then_some(())
    }
}

fn days_in_month(year: i64, month: i64) -> i64 {
    match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The days from the start of year 0, which is a leap year, to the start of this one.
fn days_before(year: i64) -> i64 {
    year * 365 + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::epoch("1970-01-01T00:00:00Z", 0, 0)]
    #[case::leap_day("2000-02-29T12:00:00Z", 951_825_600, 0)]
    #[case::first_year("0000-01-01T00:00:00Z", -62_167_219_200, 0)]
    #[case::last_second("9999-12-31T23:59:59Z", 253_402_300_799, 0)]
    #[case::east("1970-01-01T02:30:00+02:30", 0, 0)]
    #[case::west("1969-12-31T23:00:00-01:00", 0, 0)]
    #[case::largest_offset("1970-01-02T01:00:00+24:60", 0, 0)]
    #[case::short_hour("1970-01-01T1:00:00Z", 3600, 0)]
    #[case::comma("1970-01-01T00:00:00,5Z", 0, 500_000_000)]
    #[case::long_fraction("1970-01-01T00:00:00.1234567899Z", 0, 123_456_789)]
    fn reads(#[case] text: &str, #[case] seconds: i64, #[case] nanoseconds: u32) {
        assert_eq!(parse_rfc3339(text), Some(Timestamp { seconds, nanoseconds }));
    }

    #[rstest]
    #[case::empty("")]
    #[case::date_only("2024-05-01")]
    #[case::no_zone("2024-05-01T12:00:00")]
    #[case::lower_case("2024-05-01t12:00:00z")]
    #[case::short_month("2024-5-01T12:00:00Z")]
    #[case::century_is_not_leap("1900-02-29T12:00:00Z")]
    #[case::hour_24("2024-05-01T24:00:00Z")]
    #[case::leap_second("2016-12-31T23:59:60Z")]
    #[case::empty_fraction("2024-05-01T12:00:00.Z")]
    #[case::offset_without_colon("2024-05-01T12:00:00+0200")]
    #[case::offset_too_large("2024-05-01T12:00:00+25:00")]
    #[case::trailing_text("2024-05-01T12:00:00Z ")]
    fn refuses(#[case] text: &str) {
        assert_eq!(parse_rfc3339(text), None);
    }
}
