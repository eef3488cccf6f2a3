//! RFC 3339 timestamps, and the looser forms that only earn a warning.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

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
        let (date, rest) = text.as_bytes().split_at_checked(10)?;
        let &[c1, c2, y1, y2, b'-', m1, m2, b'-', d1, d2] = date else {
            return None;
        };
        let year = i16::from(two_digits(c1, c2)?) * 100 + i16::from(two_digits(y1, y2)?);
        let (month, day) = (two_digits(m1, m2)?, two_digits(d1, d2)?);
        let (time, offset, looseness) = match *rest {
            [] => ([0; 3], 0, Some(Looseness::DateOnly)),
            [
                gap @ (b'T' | b't' | b' '),
                h1,
                h2,
                b':',
                m1,
                m2,
                b':',
                s1,
                s2,
                ref tail @ ..,
            ] => {
                let time = [
                    two_digits(h1, h2)?,
                    two_digits(m1, m2)?,
                    two_digits(s1, s2)?,
                ];
                match skip_fraction(tail)? {
                    [] => (time, 0, Some(Looseness::NoZone)),
                    zone => (
                        time,
                        offset(zone)?,
                        (gap == b' ').then_some(Looseness::SpaceForT),
                    ),
                }
            }
            _ => return None,
        };
        // RFC 3339 allows a leap second, which jiff does not count.
        let second = if time[2] == 60 { 59 } else { time[2] };
        let civil = DateTime::new(year, month, day, time[0], time[1], second, 0).ok()?;
        let epoch = Offset::UTC.to_datetime(Timestamp::UNIX_EPOCH);
        Some(Self {
            seconds: civil.duration_since(epoch).as_secs() - offset,
            looseness,
        })
    }

    /// Whether this is surely the earlier one. An unknown zone or time of day leaves room for doubt.
    pub fn is_before(self, other: Self) -> bool {
        const DAY: i64 = 24 * 60 * 60;
        let is_vague = |moment: Self| {
            matches!(
                moment.looseness,
                Some(Looseness::DateOnly | Looseness::NoZone)
            )
        };
        let in_doubt = self.looseness != other.looseness && (is_vague(self) || is_vague(other));
        self.seconds + if in_doubt { 2 * DAY } else { 0 } < other.seconds
    }
}

/// The form that taskdrift writes.
pub fn format(now: Timestamp) -> String {
    format!("{now:.0}")
}

fn two_digits(tens: u8, ones: u8) -> Option<i8> {
    let both_digits = tens.is_ascii_digit() && ones.is_ascii_digit();
    both_digits.then(|| ((tens - b'0') * 10 + (ones - b'0')).cast_signed())
}

fn skip_fraction(tail: &[u8]) -> Option<&[u8]> {
    let [b'.', rest @ ..] = tail else {
        return Some(tail);
    };
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then(|| &rest[digits..])
}

fn offset(zone: &[u8]) -> Option<i64> {
    match *zone {
        [b'Z' | b'z'] => Some(0),
        [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] => {
            let (hours, minutes) = (two_digits(h1, h2)?, two_digits(m1, m2)?);
            let seconds = i64::from(hours) * 3600 + i64::from(minutes) * 60;
            (hours < 24 && minutes < 60).then_some(if sign == b'-' { -seconds } else { seconds })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_told_apart() {
        let looseness = |text| Moment::parse(text).map(|moment| moment.looseness);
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
        let before = |a, b| {
            Moment::parse(a)
                .unwrap()
                .is_before(Moment::parse(b).unwrap())
        };
        assert!(before("2026-05-04T11:00:00+02:00", "2026-05-04T10:00:00Z"));
        assert!(!before("2026-05-04", "2026-05-04T10:00:00Z"));
        assert!(before("2026-04-04", "2026-05-04T10:00:00Z"));
    }
}
