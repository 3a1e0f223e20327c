//! One reconcile of the router.
//!
//! It plans, reads afresh what the plan rests on, and plans again until the plan is confirmed. It then sends one batch
//! of writes and plans a last time, for the report. What is left after that is for the next reconcile.

use std::time::Instant;

use super::apply::applier;
use super::error::Error;
use super::managed_router::ManagedRouter;
use super::observe::observer::{Freshness, Observed, Observer};
use super::plan::planner;
use super::plan::status::{RoutePlan, Status};
use super::plan::step::Step;
use super::report::{self, Reporter};
use super::schedule::{Outcome, Progress};
use crate::controllers::driver::{self, Applied, Reconcile};
use crate::kubernetes::queue::Requeue;

pub struct RouterReconcile<'a, 'cloud> {
    router: &'a mut ManagedRouter<'cloud>,
    /// `None` in a dry run, which may have no cluster to report to.
    reporter: Option<&'a mut Reporter>,
    observer: Observer,
    /// How much work the batch of writes set out to do. It is zero until that is sent.
    work_sent: usize,
    cloud_writes: Outcome,
}

impl<'a, 'cloud> RouterReconcile<'a, 'cloud> {
    pub fn new(router: &'a mut ManagedRouter<'cloud>, reporter: Option<&'a mut Reporter>) -> Self {
        Self { router, reporter, observer: Observer::new(), work_sent: 0, cloud_writes: Outcome::Done }
    }
}

/// The plan that a reconcile would carry out now. It makes the same fresh reads, and no write.
pub async fn confirmed_plan(router: &mut ManagedRouter<'_>) -> Result<RoutePlan, Error> {
    let mut reconcile = RouterReconcile::new(router, None);
    loop {
        let (_, plan) = driver::dry_run(&mut reconcile).await?;
        if reconcile.observer.confirm(&plan, reconcile.router).await? == Freshness::Confirmed {
            return Ok(plan);
        }
    }
}

impl Reconcile for RouterReconcile<'_, '_> {
    type Observed = Observed;
    type Step = Step;
    type Status = Status;
    type Error = Error;

    fn span(&self) -> tracing::Span {
        tracing::info_span!("router", router = %self.router.settings.router_id)
    }

    async fn observe(&mut self) -> Result<Observed, Error> {
        Ok(self.observer.observe(self.router).await?)
    }

    fn plan(&self, observed: &Observed) -> RoutePlan {
        planner::plan(&self.observer.plan_input(observed, self.router))
    }

    async fn apply(&mut self, _: &Observed, plan: &RoutePlan) -> Result<Applied, Error> {
        if self.work_sent > 0 {
            return Ok(Applied::Finished);
        }
        if self.observer.confirm(plan, self.router).await? == Freshness::Outdated {
            return Ok(Applied::PlanAgain);
        }
        if plan.status.cloud_work == 0 {
            return Ok(Applied::Finished);
        }
        if let Some(reporter) = &self.reporter {
            reporter.count_drift(&plan.steps);
        }
        self.work_sent = plan.status.cloud_work;
        self.cloud_writes = applier::apply(self.router, &plan.steps).await;
        self.observer.note_writes();
        Ok(Applied::PlanAgain)
    }

    async fn report(&mut self, _: &Observed, plan: &RoutePlan) -> Result<Requeue, Error> {
        let Some(reporter) = &mut self.reporter else { return Ok(Requeue::No) };
        let ManagedRouter { settings, client, state, .. } = &mut *self.router;
        let departed = &self.observer.kubelets.departed;

        reporter.log_what_is_left_alone(&settings.router_name(), &plan.status);
        reporter.count_what_is_left_alone(&settings.router_id, &plan.status);
        reporter.note_unrouted_nodes(&settings.router_id, &plan.status);
        reporter.warn_of_failed_writes(state, &self.observer.nodes, departed).await;
        state.remember(&plan.status, client.router(), departed, Instant::now());
        let conditions = reporter.set_conditions(&plan.steps).await;

        let progress = Progress {
            cloud_writes: self.cloud_writes,
            conditions,
            work_before: self.work_sent,
            work_left: plan.status.cloud_work,
            next_attempt: state.next_attempt(Instant::now()),
        };
        Ok(progress.requeue())
    }

    async fn report_failure(&mut self, error: Error) -> Requeue {
        report::log_failure(&self.router.settings.router_name(), &error);
        Requeue::WithBackoff
    }
}
