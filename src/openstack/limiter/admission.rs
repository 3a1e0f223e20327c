//! Makes a call wait until its service has room for it, under the limit that was found and the caps that were given.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::capacity::{Answer, Capacity};

const LONGEST_INTERVAL: Duration = Duration::from_secs(3600);
/// A call is overdue after this long, or after so many times its usual time if that is longer.
const OVERDUE_AFTER: Duration = Duration::from_secs(1);
const OVERDUE_AFTER_USUAL_TIMES: u32 = 4;
/// So many overdue calls do not count against the limit, so that a few that hang hold up no other.
const MOST_OVERDUE_CALLS: usize = 16;

/// Each is served in order. They are apart so that slow writes cannot keep every read waiting, or the reverse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Queue {
    Reads,
    Writes,
    /// To ports and routers, so that trouble with floating IPs leaves no Node without its route.
    WritesForNodes,
    Urgent,
}

impl Queue {
    /// How many of its calls may be in flight even when the limit is reached. The caps still apply.
    fn reserved_calls(self) -> usize {
        match self {
            Self::Reads | Self::Writes | Self::WritesForNodes => 1,
            Self::Urgent => 4,
        }
    }
}

#[derive(Debug)]
pub struct Limiter {
    /// The first call of each queue holds its lock.
    queues: [tokio::sync::Mutex<()>; 4],
    state: Mutex<State>,
    call_ended: Notify,
    /// `--openstack-api-concurrency`.
    concurrency_cap: usize,
    under_the_cap: Semaphore,
    /// From `--openstack-api-qps`. Calls are spaced evenly, as a burst would trip a cloud that counts in windows.
    least_interval: Duration,
    next_slot: tokio::sync::Mutex<Instant>,
}

#[derive(Debug)]
struct State {
    capacity: Capacity,
    in_flight: Vec<CallInFlight>,
    calls_admitted: u64,
    /// Then the service is slow, and an overdue call is in its queue and does not hang.
    last_answer_was_overdue: bool,
    paused_until: Instant,
    last_read_time: Duration,
}

#[derive(Debug)]
struct CallInFlight {
    number: u64,
    queue: Queue,
    overdue_at: Instant,
}

/// Its call counts as in flight until it is dropped.
pub struct Permit<'a> {
    limiter: &'a Limiter,
    number: u64,
    began: Instant,
    overdue_at: Instant,
    _under_the_cap: Option<SemaphorePermit<'a>>,
}

impl Limiter {
    /// A rate of zero is no cap.
    pub fn new(per_second: f64, concurrency: Option<usize>) -> Self {
        let interval = if per_second > 0.0 { (1.0 / per_second).min(LONGEST_INTERVAL.as_secs_f64()) } else { 0.0 };
        let now = Instant::now();
        let concurrency_cap = concurrency.unwrap_or(usize::MAX).min(Semaphore::MAX_PERMITS);
        let state = State {
            capacity: Capacity::new(now),
            in_flight: Vec::new(),
            calls_admitted: 0,
            last_answer_was_overdue: false,
            paused_until: now,
            last_read_time: Duration::ZERO,
        };
        Self {
            queues: Default::default(),
            state: Mutex::new(state),
            call_ended: Notify::new(),
            concurrency_cap,
            under_the_cap: Semaphore::new(concurrency_cap),
            least_interval: Duration::from_secs_f64(interval),
            next_slot: tokio::sync::Mutex::new(now),
        }
    }

    /// Waits until the call may be sent. `request` is its label in the API metrics.
    pub async fn admit(&self, queue: Queue, request: &str) -> Permit<'_> {
        let _first_in_its_queue = self.queues[queue as usize].lock().await;
        self.wait_for_room(queue).await;
        let under_the_cap = self.under_the_cap.acquire().await.ok();
        self.wait_for_a_slot().await;

        let began = Instant::now();
        let mut state = self.state.lock();
        let usual_time = state.capacity.usual_time(request).unwrap_or_default();
        let overdue_at = began + OVERDUE_AFTER.max(usual_time * OVERDUE_AFTER_USUAL_TIMES);
        state.calls_admitted += 1;
        let number = state.calls_admitted;
        state.in_flight.push(CallInFlight { number, queue, overdue_at });
        Permit { limiter: self, number, began, overdue_at, _under_the_cap: under_the_cap }
    }

    async fn wait_for_room(&self, queue: Queue) {
        loop {
            // Made first, so that a call that ends during the check is not missed.
            let call_ended = self.call_ended.notified();
            let now = Instant::now();
            if self.state.lock().has_room(queue, now) {
                return;
            }
            let look_again_at = self.state.lock().next_to_be_overdue(now).unwrap_or(now + LONGEST_INTERVAL);
            let _ = timeout_at(look_again_at, call_ended).await;
        }
    }

    async fn wait_for_a_slot(&self) {
        let mut next_slot = self.next_slot.lock().await;
        let mut slot = Instant::now().max(*next_slot);
        // A pause may begin while this call sleeps.
        loop {
            slot = slot.max(self.state.lock().paused_until);
            if slot <= Instant::now() {
                break;
            }
            sleep_until(slot).await;
        }
        *next_slot = slot + self.least_interval.max(self.state.lock().capacity.spacing());
    }

    /// How long the service took over the latest read.
    pub fn last_read_time(&self) -> Duration {
        self.state.lock().last_read_time
    }

    pub fn record_read_time(&self, took: Duration) {
        self.state.lock().last_read_time = took;
    }
}

impl State {
    fn has_room(&mut self, queue: Queue, now: Instant) -> bool {
        let overdue = self.in_flight.iter().filter(|call| call.overdue_at <= now).count();
        let hanging = if self.last_answer_was_overdue { 0 } else { overdue.min(MOST_OVERDUE_CALLS) };
        let counted = self.in_flight.len() - hanging;
        let of_its_queue = self.in_flight.iter().filter(|call| call.queue == queue).count();
        self.capacity.has_room(counted, now) || of_its_queue < queue.reserved_calls()
    }

    fn next_to_be_overdue(&self, now: Instant) -> Option<Instant> {
        self.in_flight.iter().map(|call| call.overdue_at).filter(|at| *at > now).min()
    }
}

impl Permit<'_> {
    /// Returns the limit that now holds.
    pub fn note(&self, answer: Answer) -> usize {
        let now = Instant::now();
        let mut state = self.limiter.state.lock();
        if matches!(answer, Answer::Served { .. }) {
            state.last_answer_was_overdue = now >= self.overdue_at;
        }
        state.capacity.note(answer, self.began, now);
        state.capacity.limit().min(self.limiter.concurrency_cap)
    }

    /// `Retry-After` speaks to the client, not to one call. Returns false if a pause had already begun.
    pub fn pause_all_calls(&self, duration: Duration) -> bool {
        let now = Instant::now();
        let mut state = self.limiter.state.lock();
        let is_a_new_pause = state.paused_until <= now;
        state.paused_until = (now + duration).max(state.paused_until);
        is_a_new_pause
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.limiter.state.lock().in_flight.retain(|call| call.number != self.number);
        self.limiter.call_ended.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use futures::future::{join, join_all};
    use tokio::time::sleep;

    use super::*;

    /// When a call that lasts `lasting` milliseconds was admitted.
    async fn admitted(limiter: &Limiter, queue: Queue, lasting: u64) -> u128 {
        let asked = Instant::now();
        let _permit = limiter.admit(queue, "port_get").await;
        let waited = asked.elapsed().as_millis();
        sleep(Duration::from_millis(lasting)).await;
        waited
    }

    async fn reads(limiter: &Limiter, count: usize, lasting: u64) -> Vec<u128> {
        join_all((0..count).map(|_| admitted(limiter, Queue::Reads, lasting))).await
    }

    #[tokio::test(start_paused = true)]
    async fn calls_wait_for_the_limit_and_for_the_caps() {
        for (per_second, concurrency, lasting, expected) in [
            (0.0, None, 100, [0, 0, 0, 0, 100]),
            (20.0, None, 10, [0, 50, 100, 150, 200]),
            (0.0, Some(2), 100, [0, 0, 100, 100, 200]),
            (0.0, Some(2), 60_000, [0, 0, 60_000, 60_000, 120_000]),
        ] {
            assert_eq!(reads(&Limiter::new(per_second, concurrency), 5, lasting).await, expected);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_few_calls_that_hang_hold_up_no_other_for_long_but_many_do() {
        let waits = reads(&Limiter::new(0.0, None), 21, 60_000).await;
        assert_eq!([waits[3], waits[4], waits[19], waits[20]], [0, 1000, 4000, 60_000]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_write_or_an_urgent_call_does_not_wait_behind_reads() {
        for queue in [Queue::Writes, Queue::Urgent] {
            let limiter = Limiter::new(0.0, None);
            assert_eq!(join(reads(&limiter, 20, 500), admitted(&limiter, queue, 0)).await.1, 0);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_write_for_a_node_does_not_wait_behind_other_writes_that_hang() {
        let limiter = Limiter::new(0.0, None);
        let hanging = join_all((0..32).map(|_| admitted(&limiter, Queue::Writes, 60_000)));
        let later = async {
            sleep(Duration::from_secs(10)).await;
            admitted(&limiter, Queue::WritesForNodes, 0).await
        };
        assert_eq!(join(hanging, later).await.1, 0);
    }

    #[tokio::test(start_paused = true)]
    async fn the_limit_that_is_shown_is_never_above_the_cap() {
        for (cap, expected) in [(None, 4), (Some(2), 2), (Some(9), 4)] {
            assert_eq!(Limiter::new(0.0, cap).admit(Queue::Reads, "port_get").await.note(Answer::Other), expected);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn an_urgent_call_skips_the_queue_but_not_the_rate() {
        let limiter = Limiter::new(20.0, None);
        assert_eq!(join(reads(&limiter, 20, 0), admitted(&limiter, Queue::Urgent, 0)).await.1, 100);
    }

    #[tokio::test(start_paused = true)]
    async fn a_pause_holds_calls_that_were_already_waiting() {
        let limiter = Limiter::new(20.0, None);
        let permit = limiter.admit(Queue::Writes, "port_update").await;
        let pause = async {
            assert!(permit.pause_all_calls(Duration::from_secs(2)));
            assert!(!permit.pause_all_calls(Duration::from_secs(1)));
        };
        assert_eq!(join(reads(&limiter, 2, 0), pause).await.0, [2000, 2050]);
    }

    #[tokio::test(start_paused = true)]
    async fn calls_that_are_overdue_count_once_the_service_has_answered_one() {
        let limiter = Limiter::new(0.0, None);
        let slow = limiter.admit(Queue::Reads, "port_get").await;
        sleep(Duration::from_secs(5)).await;
        slow.note(Answer::Served { request: "port_get", bytes: 0 });
        drop(slow);
        assert_eq!(reads(&limiter, 5, 5000).await, [0, 0, 0, 0, 5000]);
    }

    /// A service with so many workers, whose calls take 100 ms give or take a third.
    struct Service {
        workers: Semaphore,
        random: Mutex<fastrand::Rng>,
    }

    impl Service {
        async fn call(&self) {
            let _worker = self.workers.acquire().await;
            let milliseconds = self.random.lock().u64(67..=133);
            sleep(Duration::from_millis(milliseconds)).await;
        }
    }

    async fn send_through(limiter: &Limiter, service: &Service, request: &'static str) {
        let permit = limiter.admit(Queue::Writes, request).await;
        service.call().await;
        permit.note(Answer::Served { request, bytes: 0 });
    }

    #[tokio::test(start_paused = true)]
    async fn a_burst_uses_most_of_a_service_and_at_most_doubles_another_tenants_latency() {
        for workers in [4, 8, 16, 48] {
            let service = Service { workers: Semaphore::new(workers), random: Mutex::new(fastrand::Rng::with_seed(1)) };
            let limiter = Limiter::new(0.0, None);
            let began = Instant::now();
            let mut latencies = Vec::new();
            let other_tenant = async {
                loop {
                    let asked = Instant::now();
                    service.call().await;
                    latencies.push(asked.elapsed());
                }
            };
            // The second kind is first timed while the service is busy with the first.
            let burst = async {
                for request in ["port_tag_add", "port_update"] {
                    join_all((0..workers * 100).map(|_| send_through(&limiter, &service, request))).await;
                }
            };
            tokio::select! {
                () = burst => {}
                () = other_tenant => {}
            }

            latencies.sort();
            let (median, ninth_decile) = (latencies[latencies.len() / 2], latencies[latencies.len() * 9 / 10]);
            assert!(median <= Duration::from_millis(200), "{workers} workers: {median:?}");
            assert!(ninth_decile <= 2 * Duration::from_millis(126), "{workers} workers: {ninth_decile:?}");
            let with_all_workers = Duration::from_secs(20);
            assert!(began.elapsed() < with_all_workers * 3 / 2, "{workers} workers: {:?}", began.elapsed());
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_rate_limit_without_retry_after_is_found() {
        let limiter = Limiter::new(0.0, None);
        let served_at: Mutex<Vec<Instant>> = Mutex::default();
        let began = Instant::now();
        let send = || async {
            let permit = limiter.admit(Queue::Reads, "port_get").await;
            sleep(Duration::from_millis(20)).await;
            let mut served_at = served_at.lock();
            if served_at.iter().filter(|at| at.elapsed() < Duration::from_secs(1)).count() >= 10 {
                permit.note(Answer::TooManyRequests);
            } else {
                served_at.push(Instant::now());
                permit.note(Answer::Served { request: "port_get", bytes: 0 });
            }
        };
        join_all((0..1000).map(|_| send())).await;
        let served = served_at.lock().len();
        assert!(served > 930, "{served}");
        assert!(began.elapsed() < Duration::from_secs(150), "{:?}", began.elapsed());
    }
}
