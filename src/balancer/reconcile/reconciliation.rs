//! One reconcile of one owner's load balancer. The owner's controller calls it in rounds: observe, plan, choose the
//! next step, take it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::{Instrument, Span, field};

use super::adoption::Admission;
use super::manager::Manager;
use super::next_step;
use super::rereads::{self, Reread};
use super::state::ReconcileState;
use super::step_key::StepKey;
use super::write_locks::{self, HeldLocks};
use crate::balancer::apply::{self, Applied};
use crate::balancer::cluster::Cluster;
use crate::balancer::error::Error;
use crate::balancer::observe::observer;
use crate::balancer::observe::sources::DirectReads;
use crate::balancer::observed::{LastLock, Observed};
use crate::balancer::owner::Owner;
use crate::balancer::plan::{Action, Cause, Status, Step};
use crate::model::ids::{LoadBalancerId, Uid};
use crate::openstack::{self, Precondition};

/// How soon to ask again while too many other load balancers are being adopted.
const ADOPTION_RETRY: Duration = Duration::from_secs(1);

pub struct Reconciliation<'a> {
    manager: &'a Manager,
    pub state: &'a mut ReconcileState,
    reads: DirectReads,
    /// What has been read afresh, and still counts as fresh.
    fresh: HashSet<Reread>,
    has_begun_finalizing: bool,
    locks: HeldLocks<'a>,
    /// Steps that are left to a later reconcile.
    postponed: Vec<StepKey>,
    retry_in: Option<Duration>,
}

/// What to do with a plan.
pub enum Next<'p> {
    /// All that it rests on is fresh. Call [`Reconciliation::take`].
    Take(&'p Step, &'p Action),
    /// Something has been read afresh or postponed.
    PlanAgain,
    /// The same, and the operator should hear why the load balancer does not get its tags.
    AdoptionPaused(String),
    /// Others are creating theirs. [`Manager::creates`] says when it is this owner's turn.
    WaitToCreate,
    /// No step can be taken now. `failures` say what went wrong with those that wait for a retry.
    Nothing { failures: Vec<String> },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Taken {
    Written,
    /// Somebody else has locked the load balancer or done the same, or the precondition no longer holds.
    Overtaken,
    /// The error comes back in [`Next::Nothing`] until the step is tried again.
    Failed,
}

impl<'a> Reconciliation<'a> {
    pub fn begin(manager: &'a Manager, state: &'a mut ReconcileState) -> Self {
        Self {
            manager,
            state,
            reads: DirectReads::begin(),
            fresh: HashSet::new(),
            has_begun_finalizing: false,
            locks: manager.write_locks.none_held(),
            postponed: Vec::new(),
            retry_in: None,
        }
    }

    /// `predecessors` are the UIDs of owners of the same name that were let go a short while ago.
    pub async fn observe(
        &mut self,
        cluster: &dyn Cluster,
        owner: &Owner,
        predecessors: Vec<Uid>,
    ) -> Result<Observed, Error> {
        let mut observed =
            observer::observe(self.manager.sources(cluster), owner, predecessors, &mut self.reads).await?;
        if observed.usable.iter().all(|usable| usable.children.is_some()) {
            self.state.note_unlocked(Instant::now());
        }
        observed.attempts = self.state.earlier_attempts(owner, &observed, Instant::now());
        observed.attempts.last_locks = self.last_locks(&observed);
        Ok(observed)
    }

    fn last_locks(&self, observed: &Observed) -> HashMap<LoadBalancerId, LastLock> {
        let mut last_locks = HashMap::new();
        for unlocked in observed.usable.iter().filter(|usable| usable.children.is_some()) {
            let id = &unlocked.balancer.id;
            if let Some(lock) = self.manager.cloud.balancers.last_lock(id) {
                last_locks.insert(id.clone(), LastLock { lasted: lock.lasted, ended_ago: lock.ended.elapsed() });
            }
        }
        last_locks
    }

    pub async fn next_step<'p>(
        &mut self,
        cluster: &dyn Cluster,
        owner: &Owner,
        observed: &Observed,
        steps: &[&'p Step],
        status: &Status,
    ) -> Result<Next<'p>, Error> {
        let selection = next_step::select(steps, &self.postponed, &self.state.retries, Instant::now());
        if let Some(delay) = selection.retry_in {
            self.retry_after(delay);
        }
        let Some((step, action)) = selection.step else { return Ok(Next::Nothing { failures: selection.failures }) };

        if step.cause == Cause::Adoption
            && let Some(next) = self.postpone_adoption(owner, observed, status).await
        {
            self.postponed.push(StepKey::of(step));
            return Ok(next);
        }

        let needed = write_locks::needed_for(action, owner, observed);
        if !self.locks.holds(&needed) {
            // What was read before the locks were ours may have been overtaken by a sharer.
            self.fresh.clear();
            return if self.locks.try_take(&needed) { Ok(Next::PlanAgain) } else { Err(Error::Outdated) };
        }

        // Not the start of the reconcile: a list since then may be the very one that is in doubt.
        let mut since = Instant::now();
        if matches!(action, Action::CreateLoadBalancer(_)) {
            let Some(shared) = self.manager.creates.enter(&owner.id.key(), since) else {
                return Ok(Next::WaitToCreate);
            };
            since = shared;
        }
        let rereads = self.not_yet_fresh(rereads::before(action));
        if rereads.is_empty() {
            return Ok(Next::Take(step, action));
        }
        self.reread(cluster, rereads, since).await?;
        Ok(Next::PlanAgain)
    }

    pub async fn take(
        &mut self,
        owner: &Arc<Owner>,
        step: &Step,
        action: &Action,
        status: &Status,
        only_if: &Precondition,
    ) -> Taken {
        let began = Instant::now();
        let span = span_of_write(action);
        let result = apply::apply(&self.manager.cloud, action, &step.cause, only_if).instrument(span.clone()).await;
        if result.as_ref().is_err_and(openstack::Error::is_outdated) {
            tracing::info!("{}: not done, as a Service has changed meanwhile: {}", owner.id, step.change);
            self.distrust_earlier_reads();
            return Taken::Overtaken;
        }
        if step.cause == Cause::Adoption
            && let Some(balancer) = &status.balancer
        {
            self.manager.adoptions.lock().record(&balancer.id, &result);
        }
        self.state.record(owner, step, &result, began.elapsed(), Instant::now());

        match result {
            Ok(Applied::Overtaken) => Taken::Overtaken,
            Ok(applied) => {
                if let Applied::Created(id) = applied {
                    span.record("load_balancer", id.as_str());
                    self.manager.learnt.lock().note_created(id);
                }
                span.in_scope(|| tracing::info!("{}: {}", owner.id, step.change));
                Taken::Written
            }
            Err(_) => {
                self.distrust_earlier_reads();
                if matches!(action, Action::CreateLoadBalancer(_)) {
                    self.manager.creates.note_failure(Instant::now());
                }
                Taken::Failed
            }
        }
    }

    /// Whether the lists are fresh enough to let the owner go. If not, they are now, and the plan must be made again.
    pub async fn is_fresh_for_finalizing(&mut self, cluster: &dyn Cluster, owner: &Owner) -> Result<bool, Error> {
        if !self.has_begun_finalizing {
            // A list from before the load balancer went shows its floating IP as attached, and so hides it.
            self.fresh.clear();
            self.has_begun_finalizing = true;
        }
        let rereads = self.not_yet_fresh(rereads::before_finalizing(owner));
        if rereads.is_empty() {
            return Ok(true);
        }
        self.reread(cluster, rereads, Instant::now()).await?;
        Ok(false)
    }

    /// A write that failed may have happened all the same, so nothing read before it counts as fresh.
    pub fn distrust_earlier_reads(&mut self) {
        self.fresh.clear();
    }

    /// The earliest of several requests counts.
    pub fn retry_after(&mut self, delay: Duration) {
        self.retry_in = Some(self.retry_in.map_or(delay, |sooner| sooner.min(delay)));
    }

    /// When the next reconcile is due, if no change comes first.
    pub fn retry_in(&self) -> Option<Duration> {
        self.retry_in
    }

    fn not_yet_fresh(&self, mut rereads: Vec<Reread>) -> Vec<Reread> {
        rereads.retain(|reread| !self.fresh.contains(reread));
        rereads
    }

    async fn reread(&mut self, cluster: &dyn Cluster, rereads: Vec<Reread>, since: Instant) -> Result<(), Error> {
        for reread in rereads {
            rereads::perform(self.manager.sources(cluster), &reread, since, &mut self.reads).await?;
            self.fresh.insert(reread);
        }
        Ok(())
    }

    /// `None` if the load balancer may get its tags now.
    async fn postpone_adoption(
        &mut self,
        owner: &Owner,
        observed: &Observed,
        status: &Status,
    ) -> Option<Next<'static>> {
        let Some(balancer) = &status.balancer else { return Some(Next::PlanAgain) };
        let inventory = &self.manager.cloud.balancers;
        let admission = self.manager.adoptions.lock().admit(
            &balancer.id,
            &owner.cluster.id,
            &inventory.all,
            &inventory.children,
            &self.manager.write_locks,
        );
        let why = match admission {
            Admission::PausedSince(failed) => format!("adoption is paused since load balancer {failed} failed"),
            Admission::TooManyAtOnce => {
                self.retry_after(ADOPTION_RETRY);
                return Some(Next::PlanAgain);
            }
            // A reload would drop the listener of a certificate that Octavia can no longer read.
            Admission::Admitted => {
                let references = certificates_on(&balancer.id, observed);
                let mut unreadable =
                    observer::unreadable_certificates(&self.manager.cloud, references, &mut self.reads).await;
                let (reference, why) = unreadable.pop_first()?;
                format!("its certificate {reference} cannot be read: {why}")
            }
        };
        let message = format!("load balancer {} is managed, but not tagged as ours yet: {why}", balancer.id);
        Some(Next::AdoptionPaused(message))
    }
}

/// The client fills in the request's id.
fn span_of_write(action: &Action) -> Span {
    let span = tracing::info_span!("write", load_balancer = field::Empty, request_id = field::Empty);
    if let Action::Octavia { balancer, .. } = action {
        span.record("load_balancer", balancer.as_str());
    }
    span
}

fn certificates_on(id: &LoadBalancerId, observed: &Observed) -> Vec<String> {
    let Some(usable) = observed.usable.iter().find(|usable| usable.balancer.id == *id) else { return Vec::new() };
    usable.listeners().iter().flat_map(|listener| listener.certificates()).cloned().collect()
}
