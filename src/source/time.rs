//! RFC 3339 timestamps, and the looser forms that only earn a warning.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

const DATE_LENGTH: usize = "2026-05-04".len();
const TIME_LENGTH: usize = "10:00:00".len();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looseness {
    DateOnly,
    NoZone,
    SpaceForT,
}

#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// Seconds since the epoch. A time with no zone is taken as UTC.
    pub seconds: i64,
    pub looseness: Option<Looseness>,
}

impl Moment {
    pub fn parse(text: &str) -> Option<Self> {
        let (date, rest) = text.as_bytes().split_at_checked(DATE_LENGTH)?;
        let date = parse_date(date)?;
        let (separator, rest) = match rest {
            [] => return Some(Self::new(date.into(), 0, Some(Looseness::DateOnly))),
            [separator @ (b'T' | b't' | b' '), rest @ ..] => (*separator, rest),
            _ => return None,
        };
        let (time, rest) = rest.split_at_checked(TIME_LENGTH)?;
        let civil = date.to_datetime(parse_time(time)?);
        let zone = skip_fraction(rest)?;
        if zone.is_empty() {
            return Some(Self::new(civil, 0, Some(Looseness::NoZone)));
        }
        let looseness = match separator {
            b' ' => Some(Looseness::SpaceForT),
            _ => None,
        };
        Some(Self::new(civil, parse_offset(zone)?, looseness))
    }

    /// `offset` is in seconds east of UTC.
    fn new(civil: DateTime, offset: i64, looseness: Option<Looseness>) -> Self {
        let epoch = Offset::UTC.to_datetime(Timestamp::UNIX_EPOCH);
        Self {
            seconds: civil.duration_since(epoch).as_secs() - offset,
            looseness,
        }
    }

    /// Whether this is surely the earlier one. An unknown zone or time of day leaves room for
    /// doubt.
    pub fn is_before(self, other: Self) -> bool {
        const DAY: i64 = 24 * 60 * 60;
        let in_doubt = self.looseness != other.looseness && (self.is_vague() || other.is_vague());
        let margin = if in_doubt { 2 * DAY } else { 0 };
        self.seconds + margin < other.seconds
    }

    fn is_vague(self) -> bool {
        matches!(
            self.looseness,
            Some(Looseness::DateOnly | Looseness::NoZone)
        )
    }
}

/// A day, an RFC 3339 time, or `N hours|days|weeks|months ago`, as seconds since the epoch.
pub fn parse_since(text: &str, now: Timestamp) -> Option<i64> {
    const HOUR: i64 = 60 * 60;
    if let Some(moment) = Moment::parse(text) {
        return matches!(moment.looseness, None | Some(Looseness::DateOnly))
            .then_some(moment.seconds);
    }
    let [number, unit, "ago"] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let hours = match unit.strip_suffix('s').unwrap_or(unit) {
        "hour" => 1,
        "day" => 24,
        "week" => 7 * 24,
        "month" => 30 * 24,
        _ => return None,
    };
    Some(now.as_second() - i64::from(number.parse::<u32>().ok()?) * hours * HOUR)
}

/// The form that taskdrift writes.
pub fn format(now: Timestamp) -> String {
    format!("{now:.0}")
}

fn parse_date(date: &[u8]) -> Option<Date> {
    let &[c1, c2, y1, y2, b'-', m1, m2, b'-', d1, d2] = date else {
        return None;
    };
    let year = i16::from(two_digits(c1, c2)?) * 100 + i16::from(two_digits(y1, y2)?);
    Date::new(year, two_digits(m1, m2)?, two_digits(d1, d2)?).ok()
}

fn parse_time(time: &[u8]) -> Option<Time> {
    let &[h1, h2, b':', m1, m2, b':', s1, s2] = time else {
        return None;
    };
    let second = match two_digits(s1, s2)? {
        // RFC 3339 allows a leap second, which jiff does not count.
        60 => 59,
        second => second,
    };
    Time::new(two_digits(h1, h2)?, two_digits(m1, m2)?, second, 0).ok()
}

fn parse_offset(zone: &[u8]) -> Option<i64> {
    match *zone {
        [b'Z' | b'z'] => Some(0),
        [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] => {
            let hours = i64::from(two_digits(h1, h2)?);
            let minutes = i64::from(two_digits(m1, m2)?);
            if hours >= 24 || minutes >= 60 {
                return None;
            }
            let seconds = hours * 3600 + minutes * 60;
            Some(if sign == b'-' { -seconds } else { seconds })
        }
        _ => None,
    }
}

fn two_digits(tens: u8, ones: u8) -> Option<i8> {
    if !tens.is_ascii_digit() || !ones.is_ascii_digit() {
        return None;
    }
    Some(((tens - b'0') * 10 + (ones - b'0')).cast_signed())
}

fn skip_fraction(tail: &[u8]) -> Option<&[u8]> {
    let [b'.', rest @ ..] = tail else {
        return Some(tail);
    };
    match rest.iter().take_while(|byte| byte.is_ascii_digit()).count() {
        0 => None,
        digits => Some(&rest[digits..]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looseness(text: &str) -> Option<Option<Looseness>> {
        Moment::parse(text).map(|moment| moment.looseness)
    }

    fn before(left: &str, right: &str) -> bool {
        let left = Moment::parse(left).unwrap();
        left.is_before(Moment::parse(right).unwrap())
    }

    #[test]
    fn each_form_is_told_apart() {
        assert_eq!(looseness("2026-05-04T10:00:00.250+02:00"), Some(None));
        assert_eq!(
            looseness("2026-05-04T10:00:00"),
            Some(Some(Looseness::NoZone))
        );
        assert_eq!(
            looseness("2026-05-04 10:00:00Z"),
            Some(Some(Looseness::SpaceForT))
        );
        assert_eq!(looseness("2026-05-04"), Some(Some(Looseness::DateOnly)));
        for bad in [
            "2026-02-30",
            "2026-05-04T24:00:00Z",
            "2026-05-04T10:00:00+2",
            "04/05/2026",
            "today",
        ] {
            assert_eq!(looseness(bad), None, "{bad}");
        }
    }

    #[test]
    fn zones_count_when_times_are_ordered() {
        assert!(before("2026-05-04T11:00:00+02:00", "2026-05-04T10:00:00Z"));
        assert!(!before("2026-05-04", "2026-05-04T10:00:00Z"));
        assert!(before("2026-04-04", "2026-05-04T10:00:00Z"));
    }
}
