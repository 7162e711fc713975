//! When to ask again after a server has said "not now".

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;

pub(crate) const MAX_RETRIES: u32 = 3;
/// A longer pause is reported, and not sat out.
pub(crate) const MAX_PAUSE: Duration = Duration::from_secs(60);

/// The pause before retry number `retry`, from 0. `None` where asking again would not help.
pub(crate) fn pause(
    status: u16,
    retry_after: Option<&str>,
    retry: u32,
    now: Timestamp,
) -> Option<Duration> {
    let asked = retry_after.map(str::trim).and_then(|text| {
        let until = || DateTimeParser::new().parse_timestamp(text).ok();
        let seconds = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
        seconds.or_else(|| Some(now.duration_until(until()?).try_into().unwrap_or_default()))
    });
    match status {
        429 => asked.or(Some(Duration::from_secs(1 << retry))),
        503 => asked,
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_has_seconds_or_a_date() {
        let now = "2027-01-02T10:00:00Z".parse().unwrap();
        let cases = [
            (429, Some(" 7"), Some(7)),
            (503, Some("Sat, 02 Jan 2027 10:00:30 GMT"), Some(30)),
            (429, Some("Sat, 02 Jan 2027 09:00:00 GMT"), Some(0)),
            (429, Some("soon"), Some(4)),
            (429, Some("-1"), Some(4)),
            (429, None, Some(4)),
            (503, None, None),
            (500, Some("1"), None),
        ];
        for (status, header, seconds) in cases {
            assert_eq!(
                pause(status, header, 2, now),
                seconds.map(Duration::from_secs),
                "{header:?}"
            );
        }
    }
}
