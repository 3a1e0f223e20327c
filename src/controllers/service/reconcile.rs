//! One reconcile of one Service, in the shape that all controllers have.

use std::sync::Arc;

use super::observe::{ClusterView, ObservedService};
use super::plan::{self, Plan, Step};
use super::run_state::ServiceReconcile;
use super::which_cloud::{CloudRecord, must_be_recorded};
use super::{apply, report};
use crate::balancer::error::Error;
use crate::balancer::plan::Status;
use crate::controllers::context::Context;
use crate::controllers::driver::{Applied, NotSettling, Reconcile};
use crate::kubernetes::queue::Requeue;
use crate::kubernetes::service::ServiceInfo;

impl Reconcile for ServiceReconcile<'_> {
    type Observed = ObservedService;
    type Step = Step;
    type Status = Status;
    type Error = Error;

    fn span(&self) -> tracing::Span {
        self.service.id.span()
    }

    async fn observe(&mut self) -> Result<ObservedService, Error> {
        let shared = self.shared;
        if !self.owner.is_gone() {
            let current = shared.watches.services.get(&self.service.id.key());
            let is_still_ours = |current: &Arc<ServiceInfo>| {
                current.id.uid == self.service.id.uid && shared.request_of(current).is_some()
            };
            self.service = current.filter(is_still_ours).ok_or(Error::Outdated)?;
            self.owner = shared.owner_of(&self.service, &self.owner.cluster);
        }
        self.name_in_the_log(self.owner.spec.balancer_id.clone());
        if shared.manager.needs_endpoints(&self.owner) {
            shared.watches.wait_for_slices().await;
        }
        let predecessors = shared.finalized.lock().predecessors_of(&self.service);
        let view = ClusterView { shared, service: &self.service, owner: &self.owner };
        let cloud = self.balancer.observe(&view, &self.owner, predecessors).await?;
        Ok(ObservedService { service: self.service.clone(), owner: self.owner.clone(), cloud })
    }

    fn plan(&self, observed: &ObservedService) -> Plan {
        let ObservedService { service, owner, cloud: in_the_cloud } = observed;
        let Context { clouds, cloud, .. } = &self.shared.context;
        let mut plan = plan::plan(service, owner, self.shared.class_filter, &cloud.load_balancer_config, in_the_cloud);
        if !must_be_recorded(service, clouds) {
            return plan;
        }
        if in_the_cloud.right_project {
            plan.record_cloud_first(service, owner, &CloudRecord::of_cloud(cloud));
        } else {
            // The record would tie the Service to the wrong project.
            plan.leave_out_a_needless_finalizer();
        }
        plan
    }

    async fn apply(&mut self, observed: &ObservedService, plan: &Plan) -> Result<Applied, Error> {
        // Not in `report`: during a rolling update, each reconcile ends behind the lock of its own write.
        self.shared.watches.gates.note_memberships(observed.owner.uid(), &plan.status.gated_pods);
        self.name_in_the_log(plan.status.balancer.as_ref().map(|balancer| balancer.id.clone()));
        apply::next_step(self, observed, plan).await
    }

    async fn report(&mut self, observed: &ObservedService, plan: &Plan) -> Result<Requeue, Error> {
        report::after_plan(self, observed, plan).await
    }

    async fn report_failure(&mut self, error: Error) -> Requeue {
        report::after_failure(self, error).await
    }
}

impl From<NotSettling> for Error {
    fn from(_: NotSettling) -> Self {
        Self::Outdated
    }
}
