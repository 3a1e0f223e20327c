//! Which failures are worth another attempt, and after how long.

use std::time::Duration;

use jiff::Timestamp;

use super::call::Call;
use super::error::{Error, Kind};

const MOST_ATTEMPTS: u32 = 4;
/// A longer `Retry-After` is cut to this, so that one bad header cannot stop the controller for a day.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// A call that hung gets one more attempt, not three.
pub(super) fn has_attempts_left(failures: u32, elapsed: Duration, request_timeout: Duration) -> bool {
    failures < MOST_ATTEMPTS && elapsed < request_timeout.saturating_mul(2)
}

/// A write is repeated only when it provably was not applied. Otherwise its caller must look first.
pub(super) fn may_repeat(call: &Call, error: &Error) -> bool {
    match error.kind() {
        Kind::Unreachable => true,
        Kind::Interrupted => !call.is_write(),
        Kind::Answered { status, .. } => match status.as_u16() {
            429 => true,
            408 | 500 | 502 | 503 | 504 => !call.is_write(),
            _ => false,
        },
        Kind::Unsent | Kind::Outdated | Kind::MissingEndpoint | Kind::NoLogin { .. } | Kind::Unreadable => false,
    }
}

/// Seconds or an HTTP date.
pub(super) fn retry_after(header: &str, now: Timestamp) -> Option<Duration> {
    let asked = match header.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok()?,
        Err(_) => {
            let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header).ok()?;
            date.duration_since(now).try_into().ok()?
        }
    };
    Some(asked.min(LONGEST_PAUSE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_has_four_attempts_within_twice_the_timeout() {
        let timeout = Duration::from_secs(30);
        for (failures, seconds, expected) in [(1, 0, true), (3, 59, true), (4, 0, false), (1, 30, true), (2, 60, false)]
        {
            assert_eq!(has_attempts_left(failures, Duration::from_secs(seconds), timeout), expected, "{failures}");
        }
    }

    #[test]
    fn retry_after_is_seconds_or_a_date_and_is_capped() {
        let now = "2026-03-01T12:00:00Z".parse().unwrap();
        for (header, seconds) in [
            ("3", Some(3)),
            ("86400", Some(60)),
            ("Sun, 01 Mar 2026 12:00:07 GMT", Some(7)),
            ("Sun, 01 Mar 2026 11:00:00 GMT", None),
            ("-1", None),
            ("NaN", None),
            ("soon", None),
        ] {
            assert_eq!(retry_after(header, now), seconds.map(Duration::from_secs), "{header}");
        }
    }
}
