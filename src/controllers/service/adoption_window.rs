//! When an adoption that `--adopt-after` or `--adopt-until` puts off will happen, in words.

use std::ops::Range;

use jiff::Timestamp;

use crate::model::problem::Problem;

pub const ADOPTION_PUT_OFF: &str = "AdoptionPutOff";

pub fn put_off(window: &Range<Timestamp>, now: Timestamp) -> Problem {
    Problem::advice(ADOPTION_PUT_OFF, format!("its load balancer gets our tags {}", adoption_time(window, now)))
}

pub fn adoption_time(window: &Range<Timestamp>, now: Timestamp) -> String {
    let Range { start, end } = *window;
    if now >= end {
        format!(
            "only in a new window, as --adopt-until ended the last one at {end:.0}; give another, or drop the flags"
        )
    } else if end == Timestamp::MAX {
        format!("after {start:.0}")
    } else {
        format!("between {start:.0} and {end:.0}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_says_when_the_window_opens_or_that_it_has_closed() {
        let day = |day: u8| format!("2030-01-0{day}T00:00:00Z").parse::<Timestamp>().unwrap();
        for (window, expected) in [
            (day(4)..Timestamp::MAX, "tags after 2030-01-04T00:00:00Z"),
            (day(4)..day(5), "between 2030-01-04T00:00:00Z and 2030-01-05T00:00:00Z"),
            (day(1)..day(2), "ended the last one at 2030-01-02T00:00:00Z"),
            (Timestamp::MIN..day(3), "ended the last one at 2030-01-03T00:00:00Z"),
        ] {
            let message = put_off(&window, day(3)).message;
            assert!(message.contains(expected), "{message}");
        }
    }
}
