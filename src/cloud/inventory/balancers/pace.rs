//! When to look again at Octavia's locks: soon while they come and go, and rarely while nothing happens.

use std::time::{Duration, Instant};

use super::locks::{Lock, LockCause};

const QUICKEST: Duration = Duration::from_millis(300);
const SLOWEST: Duration = Duration::from_secs(10);
/// A slow create says little about the quick change beside it, so it delays that one by no more than this.
const SLOWEST_AFTER_A_LONG_LOCK: Duration = Duration::from_secs(2);

pub struct Pace {
    last_round: Instant,
    /// The last round that found a lock gone.
    last_release: Instant,
    read_took: Duration,
    /// A share of the length of the last lock that ended.
    pause_for_slow_work: Duration,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self { last_round: now, last_release: now, read_took: Duration::ZERO, pause_for_slow_work: Duration::ZERO }
    }

    /// A lock has begun after a time with none.
    pub fn resume(&mut self, now: Instant) {
        self.last_round = now;
        self.pause_for_slow_work = Duration::ZERO;
    }

    /// `ended` is the youngest of the locks that this round found gone.
    pub fn polled(&mut self, now: Instant, read_took: Duration, ended: Option<&Lock>) {
        self.last_round = now;
        self.read_took = read_took;
        if let Some(lock) = ended {
            self.last_release = now;
            let lasted = now.saturating_duration_since(lock.since);
            let share = match lock.cause {
                // A create is long by nature, and the others of its burst are about to end.
                LockCause::OurCreate => lasted / 40,
                // A long change means that Octavia is busy.
                LockCause::OurChange | LockCause::Unknown => lasted / 20,
            };
            self.pause_for_slow_work = share.min(SLOWEST_AFTER_A_LONG_LOCK);
        }
    }

    pub fn due(&self, newest_lock: Instant) -> Instant {
        // The longer no lock has begun or ended, the longer that will last.
        let last_change = newest_lock.max(self.last_release);
        let for_stillness = self.last_round.saturating_duration_since(last_change) / 10;
        // More calls do not help an Octavia that is slow to answer, or to work.
        let for_slow_answers = self.read_took * 4;
        let pause = for_stillness.max(for_slow_answers).max(self.pause_for_slow_work);
        self.last_round + pause.clamp(QUICKEST, SLOWEST)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::locks::AfterLock;
    use super::*;

    fn lock(since: Instant, cause: LockCause) -> Lock {
        Lock { since, after: AfterLock::KeepChildren, cause, waiters: BTreeSet::new() }
    }

    /// In milliseconds, after a round at second `at` under a lock from second 0.
    fn pause(pace: &mut Pace, start: Instant, at: u64, read_took: u64, ended: Option<(u64, LockCause)>) -> u128 {
        let second = |number| start + Duration::from_secs(number);
        let ended = ended.map(|(from, cause)| lock(second(from), cause));
        pace.polled(second(at), Duration::from_millis(read_took), ended.as_ref());
        (pace.due(start) - second(at)).as_millis()
    }

    #[test]
    fn rounds_thin_out_while_nothing_ends_or_octavia_answers_slowly() {
        let start = Instant::now();
        let pace = &mut Pace::new(start);
        assert_eq!(pause(pace, start, 1, 10, None), 300);
        assert_eq!(pause(pace, start, 2, 500, None), 2000);
        assert_eq!(pause(pace, start, 30, 10, None), 3000);
        assert_eq!(pause(pace, start, 900, 10, None), 10_000);
    }

    #[test]
    fn rounds_follow_the_length_and_the_cause_of_the_last_lock_that_ended() {
        let start = Instant::now();
        let pace = &mut Pace::new(start);
        assert_eq!(pause(pace, start, 20, 10, Some((0, LockCause::OurCreate))), 500);
        assert_eq!(pause(pace, start, 40, 10, Some((20, LockCause::OurChange))), 1000);
        assert_eq!(pause(pace, start, 60, 10, Some((40, LockCause::Unknown))), 1000);
        assert_eq!(pause(pace, start, 600, 10, Some((0, LockCause::OurCreate))), 2000);
        assert_eq!(pause(pace, start, 602, 10, Some((600, LockCause::OurChange))), 300);
    }

    #[test]
    fn a_lock_after_a_time_with_none_is_polled_quickly() {
        let start = Instant::now();
        let minute = Duration::from_secs(60);
        let mut pace = Pace::new(start);
        pace.polled(start + minute, Duration::ZERO, Some(&lock(start, LockCause::OurChange)));
        let later = start + 2 * minute;
        pace.resume(later);
        assert_eq!(pace.due(later), later + QUICKEST);
    }
}
