//! Finds how many calls a service takes at once without slowing down. It has no clock of its own.
//!
//! Calls are judged in rounds. After a quick round the limit grows, and after a slow one or a refusal it is halved.
//! Halving empties the service's queue, so the usual times are measured again and again without one.

use std::time::Duration;

use tokio::time::Instant;

use super::usual_times::{Kind, UsualTimes};

const LOWEST_LIMIT: usize = 2;
const FIRST_LIMIT: usize = 4;
const HIGHEST_LIMIT: usize = 64;
const FEWEST_CALLS_IN_A_ROUND: usize = 8;
/// A limit that has been half unused for this long says nothing about the service any more, and nor does a
/// refusal that long ago.
const LIMIT_HOLDS_FOR: Duration = Duration::from_secs(30);

/// A call may take half as long again as usual, or this much longer, which a network or a busy processor adds too.
const LEAST_ALLOWED_DELAY: Duration = Duration::from_millis(20);
/// In allowed delays. So one call that hangs cannot make its whole round slow.
const WORST_COUNTED_DELAY: f64 = 3.0;

/// In allowed delays. Above it, the limit is near what the service takes, and grows by one.
const SLIGHT_DELAY: f64 = 0.4;

const SHORTEST_SPACING: Duration = Duration::from_millis(10);
const LONGEST_SPACING: Duration = Duration::from_millis(500);
/// It takes 35 answers to undo one doubling, so a rate limit refuses about one call in that many.
const SPACING_LEFT_AFTER_AN_ANSWER: f64 = 0.98;

/// What a finished call says about the load on its service.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    /// `bytes` are those of the request and the reply together.
    Served { request: &'static str, bytes: usize },
    /// 429, which counts calls in a time and not calls at once.
    TooManyRequests,
    /// 503, 504, or no whole answer.
    Overloaded,
    /// Such as "not found", which is quicker than any work.
    Other,
}

#[derive(Debug)]
pub(super) struct Capacity {
    limit: usize,
    spacing: Duration,
    usual_times: UsualTimes,
    round: Round,
    /// Calls that began earlier were sent under another limit.
    last_change: Instant,
    last_cut: Option<Instant>,
    last_used: Instant,
}

#[derive(Debug, Default)]
struct Round {
    calls: u32,
    /// The sum of their delays, each as a multiple of what was allowed.
    delays: f64,
    /// Only a limit that held a call back has been put to the test.
    has_reached_the_limit: bool,
}

impl Capacity {
    pub fn new(now: Instant) -> Self {
        Self {
            limit: FIRST_LIMIT,
            spacing: Duration::ZERO,
            usual_times: UsualTimes::default(),
            round: Round::default(),
            last_change: now,
            last_cut: None,
            last_used: now,
        }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// The least time between two calls. It is zero unless the service has answered 429.
    pub fn spacing(&self) -> Duration {
        self.spacing
    }

    pub fn usual_time(&self, request: &str) -> Option<Duration> {
        self.usual_times.longest_of(request)
    }

    /// Whether one more call may join those in flight.
    pub fn has_room(&mut self, in_flight: usize, now: Instant) -> bool {
        if now.saturating_duration_since(self.last_used) > LIMIT_HOLDS_FOR {
            self.set_limit(FIRST_LIMIT, now);
        }
        if self.last_cut.is_some_and(|cut| now.saturating_duration_since(cut) > LIMIT_HOLDS_FOR) {
            self.spacing = Duration::ZERO;
        }
        if in_flight >= self.limit / 2 {
            self.last_used = now;
        }
        self.round.has_reached_the_limit |= in_flight >= self.limit;
        in_flight < self.limit
    }

    pub fn note(&mut self, answer: Answer, began: Instant, now: Instant) {
        // The calls that were refused together are one sign.
        let began_after_the_last_cut = self.last_cut.is_none_or(|cut| began > cut);
        match answer {
            Answer::Served { request, bytes } => self.note_served(Kind::new(request, bytes), began, now),
            Answer::TooManyRequests if began_after_the_last_cut => {
                self.spacing = (self.spacing * 2).clamp(SHORTEST_SPACING, LONGEST_SPACING);
                self.halve(now);
            }
            Answer::Overloaded if began_after_the_last_cut => self.halve(now),
            Answer::TooManyRequests | Answer::Overloaded | Answer::Other => {}
        }
    }

    fn note_served(&mut self, kind: Kind, began: Instant, now: Instant) {
        self.spacing = self.spacing.mul_f64(SPACING_LEFT_AFTER_AN_ANSWER);
        if self.spacing < SHORTEST_SPACING / 2 {
            self.spacing = Duration::ZERO;
        }

        let took = now.saturating_duration_since(began);
        let usual = self.usual_times.of(kind);
        self.usual_times.note(kind, took);
        if began < self.last_change {
            return;
        }
        // Without a usual time it would count as quick, however long it had queued.
        let Some(usual) = usual else { return };
        let allowed = (usual / 2).max(LEAST_ALLOWED_DELAY);
        self.round.delays += took.saturating_sub(usual).div_duration_f64(allowed).min(WORST_COUNTED_DELAY);
        self.round.calls += 1;
        if self.round.calls as usize >= self.limit.max(FEWEST_CALLS_IN_A_ROUND) {
            self.end_round(now);
        }
    }

    fn end_round(&mut self, now: Instant) {
        let round = std::mem::take(&mut self.round);
        let mean_delay = round.delays / f64::from(round.calls);
        if mean_delay > 1.0 {
            if self.limit == LOWEST_LIMIT {
                // So few calls are not the cause. The service has become slower, and that is now usual.
                self.usual_times.forget();
            }
            self.halve(now);
        } else if round.has_reached_the_limit {
            let more = if mean_delay < SLIGHT_DELAY { self.limit / 2 } else { 1 };
            self.set_limit(self.limit + more, now);
        }
    }

    fn halve(&mut self, now: Instant) {
        self.set_limit(self.limit / 2, now);
        self.last_cut = Some(now);
    }

    fn set_limit(&mut self, limit: usize, now: Instant) {
        self.limit = limit.clamp(LOWEST_LIMIT, HIGHEST_LIMIT);
        self.round = Round::default();
        self.last_change = now;
        self.last_used = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const READ: Answer = Answer::Served { request: "port_get", bytes: 900 };

    /// Sends calls in waves that are as large as the limit allows.
    struct Waves {
        capacity: Capacity,
        now: Instant,
    }

    impl Waves {
        fn new() -> Self {
            let now = Instant::now();
            Self { capacity: Capacity::new(now), now }
        }

        fn after(waves: usize) -> Self {
            let mut started = Self::new();
            started.send(waves, usize::MAX, READ, 100);
            started
        }

        /// Returns the limit afterwards.
        fn send(&mut self, waves: usize, wanted: usize, answer: Answer, milliseconds: u64) -> usize {
            for _ in 0..waves {
                self.now += Duration::from_millis(1);
                let began = self.now;
                let sent = (0..wanted).take_while(|in_flight| self.capacity.has_room(*in_flight, began)).count();
                self.now += Duration::from_millis(milliseconds);
                for _ in 0..sent {
                    self.capacity.note(answer, began, self.now);
                }
            }
            self.capacity.limit()
        }
    }

    #[test]
    fn the_limit_follows_the_answers() {
        let larger = Answer::Served { request: "port_get", bytes: 90_000 };
        let create = Answer::Served { request: "loadbalancer_create", bytes: 900 };
        for (case, wanted, answer, milliseconds, expected) in [
            ("quick", usize::MAX, READ, 110, 28),
            ("a little slower", usize::MAX, READ, 140, 20),
            ("slow", usize::MAX, READ, 160, 9),
            ("quick, but the limit holds nothing back", 19, READ, 100, 19),
            ("a larger call may take longer", usize::MAX, larger, 900, 19),
            ("and so may another kind", usize::MAX, create, 9000, 19),
            ("many refusals at once are one", usize::MAX, Answer::Overloaded, 1, 9),
            ("too many requests", usize::MAX, Answer::TooManyRequests, 1, 9),
            ("not found", usize::MAX, Answer::Other, 900, 19),
        ] {
            let mut waves = Waves::after(8);
            assert_eq!(waves.capacity.limit(), 19);
            assert_eq!(waves.send(1, wanted, answer, milliseconds), expected, "{case}");
        }
    }

    #[test]
    fn it_stays_within_its_bounds_and_recovers_from_an_outage() {
        let mut waves = Waves::after(30);
        assert_eq!(waves.capacity.limit(), HIGHEST_LIMIT);
        assert_eq!(waves.send(30, usize::MAX, Answer::Overloaded, 1), LOWEST_LIMIT);
        assert_eq!(waves.send(30, usize::MAX, READ, 100), HIGHEST_LIMIT);
    }

    #[test]
    fn a_service_that_has_become_slower_for_good_is_measured_anew() {
        assert_eq!(Waves::after(30).send(50, usize::MAX, READ, 400), HIGHEST_LIMIT);
    }

    #[test]
    fn a_burst_after_a_quiet_time_starts_low() {
        let mut waves = Waves::after(30);
        assert_eq!(waves.send(40, 1, READ, 100), HIGHEST_LIMIT);
        assert_eq!(waves.send(300, 1, READ, 100), FIRST_LIMIT);
    }

    #[test]
    fn only_429_spaces_the_calls_and_answers_end_that() {
        let mut waves = Waves::after(8);
        waves.send(3, 1, Answer::Overloaded, 1);
        assert_eq!(waves.capacity.spacing(), Duration::ZERO);
        waves.send(3, 1, Answer::TooManyRequests, 1);
        assert_eq!(waves.capacity.spacing(), Duration::from_millis(40));
        waves.send(30, 1, Answer::TooManyRequests, 1);
        assert_eq!(waves.capacity.spacing(), LONGEST_SPACING);
        waves.send(230, 1, READ, 100);
        assert_eq!(waves.capacity.spacing(), Duration::ZERO);

        waves.send(30, 1, Answer::TooManyRequests, 1);
        waves.send(2, 1, Answer::Other, 31_000);
        assert_eq!(waves.capacity.spacing(), Duration::ZERO, "after a quiet time");
    }
}
