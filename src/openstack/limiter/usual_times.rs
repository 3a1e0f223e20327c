//! How long a service takes over each kind of call when no queue has formed in it.
//!
//! One figure for all calls would not do: reading a port takes milliseconds, and creating a load balancer seconds.

use std::collections::HashMap;
use std::time::Duration;

/// The lowest single time would be a lucky one, which most calls to an idle service miss.
const CALLS_IN_A_MEAN: u32 = 8;
/// Below this, the size of a call says little about its cost.
const SMALL_CALL_BYTES: usize = 4096;

/// Calls that should take about as long as each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    /// The `request` label of the API metrics.
    request: &'static str,
    /// Each is twice as large as the one before.
    size_class: u32,
}

impl Kind {
    /// `bytes` are those of the request and the reply together.
    pub fn new(request: &'static str, bytes: usize) -> Self {
        Self { request, size_class: bytes.max(SMALL_CALL_BYTES).ilog2() }
    }
}

#[derive(Debug, Default)]
pub(super) struct UsualTimes(HashMap<Kind, Times>);

#[derive(Debug, Default)]
struct Times {
    lowest_mean: Option<Duration>,
    /// Of the calls since the last mean.
    sum: Duration,
    count: u32,
}

impl UsualTimes {
    /// `None` until enough calls of the kind have been made.
    pub fn of(&self, kind: Kind) -> Option<Duration> {
        self.0.get(&kind)?.lowest_mean
    }

    /// For a call whose size is not known yet.
    pub fn longest_of(&self, request: &str) -> Option<Duration> {
        self.0.iter().filter(|(kind, _)| kind.request == request).filter_map(|(_, times)| times.lowest_mean).max()
    }

    pub fn note(&mut self, kind: Kind, took: Duration) {
        let times = self.0.entry(kind).or_default();
        times.sum += took;
        times.count += 1;
        if times.count == CALLS_IN_A_MEAN {
            let mean = times.sum / CALLS_IN_A_MEAN;
            let lowest = times.lowest_mean.map_or(mean, |earlier| earlier.min(mean));
            *times = Times { lowest_mean: Some(lowest), ..Times::default() };
        }
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }
}
