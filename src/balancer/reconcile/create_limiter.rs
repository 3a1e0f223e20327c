//! Lets a few owners at a time create their load balancers. The others wait in order, and hold no worker meanwhile.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// Octavia checks a project's creates nearly one by one. More at once only outlast the timeout, and go on unseen.
const CREATES_AT_ONCE: usize = 3;
/// Those who wait share a list of load balancers for this long, instead of each spending a call on its own.
const LIST_LASTS: Duration = Duration::from_secs(1);

/// Owners are named by `namespace/name`.
#[derive(Default)]
pub struct CreateLimiter(Mutex<State>);

#[derive(Default)]
struct State {
    admitted: HashSet<String>,
    waiting: VecDeque<Waiter>,
    last_failure: Option<Instant>,
}

struct Waiter {
    owner: String,
    since: Instant,
}

impl CreateLimiter {
    /// Admits the owner until it leaves, and returns how recent the list before its create must be. `None` if it has
    /// to wait.
    pub(super) fn enter(&self, owner: &str, now: Instant) -> Option<Instant> {
        let mut state = self.0.lock();
        let waiting_since = state.waiting.iter().find(|waiter| waiter.owner == owner).map(|waiter| waiter.since);
        let is_full = state.admitted.len() >= CREATES_AT_ONCE && !state.admitted.contains(owner);
        if is_full {
            if waiting_since.is_none() {
                state.waiting.push_back(Waiter { owner: owner.to_owned(), since: now });
            }
            return None;
        }
        state.waiting.retain(|waiter| waiter.owner != owner);
        state.admitted.insert(owner.to_owned());

        let mut oldest_usable_list = waiting_since.unwrap_or(now);
        if let Some(a_moment_ago) = now.checked_sub(LIST_LASTS) {
            oldest_usable_list = oldest_usable_list.max(a_moment_ago);
        }
        if let Some(failure) = state.last_failure {
            oldest_usable_list = oldest_usable_list.max(failure);
        }
        Some(oldest_usable_list)
    }

    /// A create that failed may have been applied, and for a share group that another owner is in.
    pub(super) fn note_failure(&self, now: Instant) {
        self.0.lock().last_failure = Some(now);
    }

    /// Call after each reconcile that did not end in waiting.
    pub fn leave(&self, owner: &str) {
        let mut state = self.0.lock();
        state.admitted.remove(owner);
        state.waiting.retain(|waiter| waiter.owner != owner);
    }

    /// The owners for which there is room now.
    pub fn next_in_line(&self) -> Vec<String> {
        let state = self.0.lock();
        let room = CREATES_AT_ONCE.saturating_sub(state.admitted.len());
        state.waiting.iter().take(room).map(|waiter| waiter.owner.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn full_limiter(now: Instant) -> CreateLimiter {
        let limiter = CreateLimiter::default();
        let admitted = ["a", "b", "c", "d", "e", "d"].map(|owner| limiter.enter(owner, now).is_some());
        assert_eq!(admitted, [true, true, true, false, false, false]);
        limiter
    }

    #[test]
    fn room_is_offered_in_order_and_not_to_one_that_has_left() {
        let limiter = full_limiter(Instant::now());
        assert!(limiter.next_in_line().is_empty());
        limiter.leave("a");
        assert_eq!(limiter.next_in_line(), ["d"]);
        limiter.leave("d");
        assert_eq!(limiter.next_in_line(), ["e"]);
    }

    #[test]
    fn the_list_is_younger_than_the_wait_than_a_second_and_than_any_failed_create() {
        let zero = Instant::now();
        let at = |milliseconds| zero + Duration::from_millis(milliseconds);
        for (failure, admission, oldest_list) in [(None, 400, 0), (None, 60_000, 59_000), (Some(300), 400, 300)] {
            let limiter = full_limiter(zero);
            if let Some(failure) = failure {
                limiter.note_failure(at(failure));
            }
            limiter.leave("a");
            assert_eq!(limiter.enter("d", at(admission)), Some(at(oldest_list)));
        }
        assert_eq!(CreateLimiter::default().enter("a", at(400)), Some(at(400)));
    }
}
