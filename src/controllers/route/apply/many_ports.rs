//! Has the writes to many ports under way at once.

use std::time::Duration;

use futures::{Stream, StreamExt, stream};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

/// The client's own limit decides how many are really sent at once.
const PORTS_AT_ONCE: usize = 32;
/// The writes that are left count as hanging when none has ended for this long, or for so many times the longest wait
/// before if that is longer.
const HANGING_AFTER: Duration = Duration::from_secs(5);
const HANGING_AFTER_LONGEST_WAITS: u32 = 4;

pub struct NotWritten<T, E> {
    pub failed: Vec<(T, E)>,
    /// They may be written all the same.
    pub unanswered: Vec<T>,
}

/// Returns the items that failed, each with its error.
pub async fn for_each_port<T: Copy, E, F>(items: &[T], write: impl Fn(T) -> F) -> Vec<(T, E)>
where
    F: Future<Output = Result<(), E>>,
{
    let outcomes: Vec<_> = write_all(items, write).collect().await;
    outcomes.into_iter().filter_map(|(index, outcome)| Some((items[index], outcome.err()?))).collect()
}

/// How long one reconcile waits for an answer, by the answers that it has had.
#[derive(Default)]
pub struct Patience {
    longest_wait: Mutex<Option<Duration>>,
}

impl Patience {
    /// Gives up on writes that hang while others have ended. Before any has, it waits, so a slow cloud is not cut off.
    pub async fn for_each_port<T: Copy, E, F>(&self, items: &[T], write: impl Fn(T) -> F) -> NotWritten<T, E>
    where
        F: Future<Output = Result<(), E>>,
    {
        let mut outcomes = write_all(items, write);
        let mut unanswered: Vec<Option<T>> = items.iter().copied().map(Some).collect();
        let mut failed = Vec::new();
        while let Some((index, outcome)) = self.next_of(&mut outcomes).await {
            unanswered[index] = None;
            if let Err(error) = outcome {
                failed.push((items[index], error));
            }
        }
        NotWritten { failed, unanswered: unanswered.into_iter().flatten().collect() }
    }

    /// `None` if no write is left, or those that are left hang.
    async fn next_of<S: Stream + Unpin>(&self, outcomes: &mut S) -> Option<S::Item> {
        let began = Instant::now();
        loop {
            let next = timeout(HANGING_AFTER, outcomes.next()).await;
            let mut longest_wait = self.longest_wait.lock();
            if let Ok(next) = next {
                return next.inspect(|_| *longest_wait = longest_wait.max(Some(began.elapsed())));
            }
            if longest_wait.is_some_and(|wait| began.elapsed() >= wait * HANGING_AFTER_LONGEST_WAITS) {
                return None;
            }
        }
    }
}

/// Each outcome comes with the index of its item.
fn write_all<T: Copy, F: Future>(
    items: &[T],
    write: impl Fn(T) -> F,
) -> impl Stream<Item = (usize, F::Output)> + Unpin {
    // A stream over an iterator with a closure would keep the caller from being `Send`.
    let mut writes = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let written = write(*item);
        writes.push(Box::pin(async move { (index, written.await) }));
    }
    stream::iter(writes).buffer_unordered(PORTS_AT_ONCE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_write_is_given_up_only_if_it_takes_far_longer_than_the_others() {
        // Each item is the seconds that its write takes. One of 3 s fails.
        let write = |seconds| async move {
            tokio::time::sleep(Duration::from_secs(seconds)).await;
            if seconds == 3 { Err(()) } else { Ok(()) }
        };
        for (items, failed, unanswered, seconds) in [
            (vec![], vec![], vec![], 0),
            (vec![60], vec![], vec![], 60),
            (vec![1, 60, 1], vec![], vec![60], 6),
            (vec![21, 49, 3, 11], vec![(3, ())], vec![], 49),
            (vec![3, 60], vec![(3, ())], vec![60], 18),
        ] {
            let began = Instant::now();
            let left = Patience::default().for_each_port(&items, write).await;
            assert_eq!((left.failed, left.unanswered, began.elapsed().as_secs()), (failed, unanswered, seconds));
        }

        let patience = Patience::default();
        let (alone, _) = tokio::join!(patience.for_each_port(&[60], write), patience.for_each_port(&[1], write));
        assert_eq!(alone.unanswered, [60], "the answers in another batch count too");
    }
}
