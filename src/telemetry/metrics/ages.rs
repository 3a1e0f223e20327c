//! The moments from which the gauges of an age are worked out at each scrape.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Those of one cloud.
#[derive(Default)]
pub struct StartTimes {
    /// The start of the term until the first list has succeeded, as no alert fires on a missing series. A standby has
    /// none.
    pub servers_listed: Option<Instant>,
    /// Set while Services need the load balancers listed, and that fails.
    pub balancers_failing_since: Option<Instant>,
    running: Vec<RunningItem>,
}

/// An object that a worker has in hand.
struct RunningItem {
    queue: &'static str,
    started: Instant,
}

/// How long the objects that one queue's workers have in hand have taken so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RunningTime {
    pub total: Duration,
    pub longest: Duration,
}

impl StartTimes {
    /// That of its oldest part.
    pub fn inventory_age(&self, now: Instant) -> Option<Duration> {
        let servers = self.servers_listed?;
        let oldest = self.balancers_failing_since.map_or(servers, |balancers| balancers.min(servers));
        Some(now.duration_since(oldest))
    }

    pub fn forget_work(&mut self) {
        self.running.clear();
    }

    pub fn work_started(&mut self, queue: &'static str, now: Instant) {
        self.running.push(RunningItem { queue, started: now });
    }

    /// Items have no ids here: the one that finished is the one that has run for as long as `took`.
    pub fn work_finished(&mut self, queue: &'static str, took: Duration, now: Instant) {
        let in_queue = self.running.iter().enumerate().filter(|(_, item)| item.queue == queue);
        let closest = in_queue.min_by_key(|(_, item)| now.duration_since(item.started).abs_diff(took));
        if let Some((index, _)) = closest {
            self.running.swap_remove(index);
        }
    }

    /// Only the queues that have something in hand.
    pub fn running_time_by_queue(&self, now: Instant) -> BTreeMap<&'static str, RunningTime> {
        let mut by_queue: BTreeMap<&'static str, RunningTime> = BTreeMap::new();
        for item in &self.running {
            let age = now.duration_since(item.started);
            let time = by_queue.entry(item.queue).or_default();
            time.total += age;
            time.longest = time.longest.max(age);
        }
        by_queue
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inventory_is_as_old_as_its_oldest_part_and_a_standby_has_none() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        for (servers, balancers, expected) in
            [(None, Some(1), None), (Some(7), None, Some(3)), (Some(7), Some(1), Some(9)), (Some(2), Some(5), Some(8))]
        {
            let times = StartTimes {
                servers_listed: servers.map(at),
                balancers_failing_since: balancers.map(at),
                ..StartTimes::default()
            };
            assert_eq!(times.inventory_age(at(10)), expected.map(Duration::from_secs), "{servers:?} {balancers:?}");
        }
    }

    #[test]
    fn the_item_that_finished_is_the_one_of_that_queue_whose_age_fits() {
        let seconds = Duration::from_secs;
        let start = Instant::now();
        let now = start + seconds(10);
        for (queue, took, total, longest) in [("node", 10, 2, 2), ("node", 3, 10, 10), ("service", 10, 12, 10)] {
            let mut times = StartTimes::default();
            times.work_started("node", start);
            times.work_started("node", start + seconds(8));
            times.work_finished(queue, seconds(took), now);

            let expected = RunningTime { total: seconds(total), longest: seconds(longest) };
            assert_eq!(times.running_time_by_queue(now), BTreeMap::from([("node", expected)]), "{queue} {took}");
        }
    }
}
