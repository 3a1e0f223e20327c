//! What one reconcile of a Service works with, and what is kept of the Service from one reconcile to the next.

use std::sync::Arc;
use std::time::Instant;

use super::observe::{ClusterView, ObservedService};
use super::operation::UnderWay;
use super::plan::MetadataEdit;
use super::shared::Shared;
use crate::balancer::owner::Owner;
use crate::balancer::reconcile::{ReconcileState, Reconciliation, Retries};
use crate::kubernetes::service::ServiceInfo;
use crate::model::ids::LoadBalancerId;

/// Losing it, as a restart does, harms nothing.
#[derive(Default)]
pub struct ServiceState {
    /// The load balancer that serves it.
    pub balancer_id: Option<LoadBalancerId>,
    pub under_way: Option<UnderWay>,
    pub last_warning: Option<Instant>,
    /// The status could not be written, so it does not show which problems have had their Event.
    pub is_status_behind: bool,
    /// Reconciles in a row that had to start over.
    pub restarts: u32,
    pub write_retries: Retries<MetadataEdit>,
}

pub struct ServiceReconcile<'a> {
    pub shared: &'a Shared,
    pub state: &'a mut ServiceState,
    pub balancer: Reconciliation<'a>,
    /// The Service and its owner as they were last observed.
    pub service: Arc<ServiceInfo>,
    pub owner: Arc<Owner>,
    pub began: Instant,
    /// A read or a write has failed in this reconcile.
    pub has_failed: bool,
    pub ending: Ending,
    /// The load balancer that the span names.
    logged_balancer: Option<LoadBalancerId>,
}

/// How the applying of steps ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// No step can be taken now. `failures` say what went wrong with those that wait for a retry.
    NothingToTake {
        failures: Vec<String>,
    },
    WaitsToCreate,
    Created,
    /// The Service has been let go.
    Finalized,
}

impl<'a> ServiceReconcile<'a> {
    pub fn new(
        shared: &'a Shared,
        service: Arc<ServiceInfo>,
        owner: Arc<Owner>,
        state: &'a mut ServiceState,
        balancer_state: &'a mut ReconcileState,
    ) -> Self {
        Self {
            shared,
            state,
            balancer: Reconciliation::begin(&shared.manager, balancer_state),
            service,
            owner,
            began: Instant::now(),
            has_failed: false,
            ending: Ending::NothingToTake { failures: Vec::new() },
            logged_balancer: None,
        }
    }

    /// The text log would repeat a field that is recorded again, so the first load balancer stays.
    pub fn name_in_the_log(&mut self, balancer: Option<LoadBalancerId>) {
        if let Some(id) = balancer.filter(|_| self.logged_balancer.is_none()) {
            tracing::Span::current().record("load_balancer", id.as_str());
            self.logged_balancer = Some(id);
        }
    }
}

pub fn view<'a>(shared: &'a Shared, observed: &'a ObservedService) -> ClusterView<'a> {
    ClusterView { shared, service: &observed.service, owner: &observed.owner }
}
