//! Has the writes to many ports under way at once.

use std::time::Duration;

use futures::{Stream, StreamExt, stream};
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

/// Gives up on writes that hang while others have ended. The first is awaited in any case, so a slow cloud is not cut off.
pub async fn for_each_port_that_answers<T: Copy, E, F>(items: &[T], write: impl Fn(T) -> F) -> NotWritten<T, E>
where
    F: Future<Output = Result<(), E>>,
{
    let mut outcomes = write_all(items, write);
    let mut unanswered: Vec<Option<T>> = items.iter().copied().map(Some).collect();
    let mut failed = Vec::new();
    let mut longest_wait: Option<Duration> = None;
    loop {
        let patience = longest_wait.map_or(Duration::MAX, |wait| HANGING_AFTER.max(wait * HANGING_AFTER_LONGEST_WAITS));
        let began = Instant::now();
        let Ok(Some((index, outcome))) = timeout(patience, outcomes.next()).await else { break };
        longest_wait = longest_wait.max(Some(began.elapsed()));
        unanswered[index] = None;
        if let Err(error) = outcome {
            failed.push((items[index], error));
        }
    }
    NotWritten { failed, unanswered: unanswered.into_iter().flatten().collect() }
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
            (vec![20, 50, 3, 10], vec![(3, ())], vec![], 50),
            (vec![3, 60], vec![(3, ())], vec![60], 15),
        ] {
            let began = Instant::now();
            let left = for_each_port_that_answers(&items, write).await;
            assert_eq!((left.failed, left.unanswered, began.elapsed().as_secs()), (failed, unanswered, seconds));
        }
    }
}
