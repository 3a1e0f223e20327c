//! The one shape of all three controllers: observe, plan, apply, report.
//!
//! A plan is made again whenever `apply` has written or read afresh, so no step rests on what an earlier one was
//! expected to do. Each controller says in its `reconcile.rs` how much one `apply` does. The `plan` command stops
//! after the second phase.

use tracing::{Instrument, Span};

use crate::kubernetes::queue::Requeue;
use crate::model::plan::{Plan, Step};

/// Far more than any object needs. It only keeps a bug, or a fight with another writer, from holding a worker.
const MOST_ROUNDS: usize = 200;

/// One reconcile of one object.
pub(super) trait Reconcile {
    type Observed;
    type Step: Step;
    type Status;
    type Error: From<NotSettling>;

    /// Names the object in the log.
    fn span(&self) -> Span;

    /// Gathers all that the planner needs. It only reads.
    async fn observe(&mut self) -> Result<Self::Observed, Self::Error>;

    /// Decides, with no I/O and no clock.
    fn plan(&self, observed: &Self::Observed) -> PlanOf<Self>;

    /// Makes the next writes, or the fresh reads that must come before them.
    async fn apply(&mut self, observed: &Self::Observed, plan: &PlanOf<Self>) -> Result<Applied, Self::Error>;

    /// Tells the operator what the last plan says: in conditions, Events and metrics.
    async fn report(&mut self, observed: &Self::Observed, plan: &PlanOf<Self>) -> Result<Requeue, Self::Error>;

    /// Takes the place of [`Self::report`] when any phase has failed.
    async fn report_failure(&mut self, error: Self::Error) -> Requeue;
}

pub(super) type PlanOf<R> = Plan<<R as Reconcile>::Step, <R as Reconcile>::Status>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Applied {
    /// Something was written or read afresh, so the plan is out of date.
    PlanAgain,
    /// No step is left that can be taken now.
    Finished,
}

/// The plan was still changing after [`MOST_ROUNDS`].
#[derive(Debug)]
pub(super) struct NotSettling;

/// Runs one reconcile to its end, in a span that names its object.
pub(super) async fn run<R: Reconcile>(reconcile: &mut R) -> Requeue {
    let span = reconcile.span();
    let work = async {
        match converge(reconcile).await {
            Ok(requeue) => requeue,
            Err(error) => reconcile.report_failure(error).await,
        }
    };
    work.instrument(span).await
}

/// Observes and plans, and writes nothing.
pub(super) async fn dry_run<R: Reconcile>(reconcile: &mut R) -> Result<(R::Observed, PlanOf<R>), R::Error> {
    let span = reconcile.span();
    let observed = reconcile.observe().instrument(span).await?;
    let plan = reconcile.plan(&observed);
    Ok((observed, plan))
}

async fn converge<R: Reconcile>(reconcile: &mut R) -> Result<Requeue, R::Error> {
    for _ in 0..MOST_ROUNDS {
        let observed = reconcile.observe().await?;
        let plan = reconcile.plan(&observed);
        if reconcile.apply(&observed, &plan).await? == Applied::Finished {
            return reconcile.report(&observed, &plan).await;
        }
    }
    Err(NotSettling.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::change::Change;

    /// Needs `writes_left` writes, and fails in the phase that is named.
    #[derive(Default)]
    struct Countdown {
        writes_left: usize,
        fails_in: &'static str,
        phases: Vec<&'static str>,
    }

    struct Write;

    impl Step for Write {
        fn changes(&self) -> Vec<Change> {
            Vec::new()
        }
    }

    impl From<NotSettling> for () {
        fn from(_: NotSettling) {}
    }

    impl Countdown {
        fn enter(&mut self, phase: &'static str) -> Result<(), ()> {
            self.phases.push(phase);
            if phase == self.fails_in { Err(()) } else { Ok(()) }
        }
    }

    impl Reconcile for Countdown {
        type Observed = usize;
        type Step = Write;
        type Status = ();
        type Error = ();

        fn span(&self) -> Span {
            Span::none()
        }

        async fn observe(&mut self) -> Result<usize, ()> {
            self.enter("observe").map(|()| self.writes_left)
        }

        fn plan(&self, writes_left: &usize) -> PlanOf<Self> {
            Plan { steps: (0..*writes_left).map(|_| Write).collect(), ..Plan::default() }
        }

        async fn apply(&mut self, _: &usize, plan: &PlanOf<Self>) -> Result<Applied, ()> {
            if plan.steps.is_empty() {
                return Ok(Applied::Finished);
            }
            self.enter("write")?;
            self.writes_left -= 1;
            Ok(Applied::PlanAgain)
        }

        async fn report(&mut self, _: &usize, _: &PlanOf<Self>) -> Result<Requeue, ()> {
            self.enter("report").map(|()| Requeue::No)
        }

        async fn report_failure(&mut self, (): ()) -> Requeue {
            self.phases.push("failure");
            Requeue::WithBackoff
        }
    }

    #[tokio::test]
    async fn each_write_is_followed_by_a_new_plan_and_each_failure_is_reported() {
        for (writes_left, fails_in, phases, requeue) in [
            (0, "", "observe report", Requeue::No),
            (2, "", "observe write observe write observe report", Requeue::No),
            (2, "observe", "observe failure", Requeue::WithBackoff),
            (2, "write", "observe write failure", Requeue::WithBackoff),
            (0, "report", "observe report failure", Requeue::WithBackoff),
        ] {
            let mut countdown = Countdown { writes_left, fails_in, ..Countdown::default() };
            assert_eq!(run(&mut countdown).await, requeue, "{phases}");
            assert_eq!(countdown.phases.join(" "), phases);
        }
    }

    #[tokio::test]
    async fn a_plan_that_never_settles_gives_its_worker_back() {
        let mut countdown = Countdown { writes_left: MOST_ROUNDS + 5, ..Countdown::default() };
        assert_eq!(run(&mut countdown).await, Requeue::WithBackoff);
        assert_eq!(countdown.writes_left, 5);
    }

    #[tokio::test]
    async fn a_dry_run_plans_and_writes_nothing() {
        let mut countdown = Countdown { writes_left: 2, ..Countdown::default() };
        let (_, plan) = dry_run(&mut countdown).await.unwrap();
        assert_eq!(plan.steps.len(), 2);
        assert_eq!(countdown.phases, ["observe"]);
    }
}
