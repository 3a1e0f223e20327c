//! What the daemon would do for each Service, from the daemon's own observer and planner. Nothing here writes.

use std::sync::Arc;
use std::time::Instant;

use super::adoption_window;
use super::class::ClassFilter;
use super::conditions;
use super::membership::Membership;
use super::observe::ObservedService;
use super::plan::Plan;
use super::run_state::{ServiceReconcile, ServiceState};
use super::shared::{Clients, Shared};
use super::spec::parse_spec;
use super::status::StatusInput;
use super::watches::Watches;
use super::which_cloud::Finding;
use crate::balancer::error::Error;
use crate::balancer::observed::Observed;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::Owner;
use crate::balancer::plan::{PodMembership, Readiness, Status};
use crate::balancer::reasons;
use crate::balancer::reconcile::ReconcileState;
use crate::balancer::spec::LoadBalancerSpec;
use crate::cloud::CloudScope;
use crate::config::LoadBalancerConfig;
use crate::controllers::context::Context;
use crate::controllers::driver;
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::service::ServiceInfo;
use crate::model::change::{Change, Object, Place, Preview};
use crate::model::problem::Problem;
use crate::openstack;

/// All that the controller knows of one Service, and what it would do.
pub struct Inspection {
    pub service: Arc<ServiceInfo>,
    /// `None` if no cloud serves it.
    pub cloud: Option<Arc<CloudScope>>,
    pub preview: Preview,
    /// `None` if no plan could be made.
    pub planned: Option<Planned>,
}

pub struct Planned {
    pub owner: Arc<Owner>,
    pub observed: Observed,
    pub status: Status,
    /// Work is left that traffic depends on.
    has_steps: bool,
}

impl Planned {
    /// `None` while that cannot be seen.
    pub fn membership_of(&self, node: &NodeInfo, is_deleted: bool) -> Option<Membership> {
        self.shows_members().then(|| Membership::of(node, is_deleted, &self.owner, &self.observed, self.has_steps))
    }

    /// By the rule of the condition `LoadBalancerHealthy`.
    pub fn is_unhealthy(&self) -> bool {
        let is_local = self.owner.spec.is_local();
        self.balancer().is_some_and(|it| conditions::health(&it.balancer.operating_status, is_local).0 == "False")
    }

    /// They are not read while Octavia has the load balancer locked.
    pub fn shows_members(&self) -> bool {
        self.balancer().is_none_or(|usable| usable.children.is_some())
    }

    /// The load balancer that serves the Service, or that it is leaving.
    pub fn balancer(&self) -> Option<&ObservedLoadBalancer> {
        self.observed.usable.iter().find(|usable| match &self.status.balancer {
            Some(serving) => usable.balancer.id == serving.id,
            None => usable.is_used_by(&self.owner),
        })
    }
}

impl Inspection {
    fn unplanned(service: Arc<ServiceInfo>, cloud: Option<Arc<CloudScope>>) -> Self {
        let object = Object::Service { namespace: service.id.namespace.clone(), name: service.id.name.clone() };
        Self { service, cloud, preview: Preview::empty(object), planned: None }
    }

    /// What OpenStack last refused the daemon, which no plan can foresee.
    pub fn recorded_failure(&self) -> Option<Problem> {
        conditions::recorded_failure(&self.service)
    }
}

/// Of the Services that no cloud serves.
pub fn inspect_without_cloud(watches: &Watches, class_filter: ClassFilter) -> Vec<Inspection> {
    let mut inspections = Vec::new();
    for service in watches.services.all().into_iter().filter(|service| class_filter.handles(service)) {
        if let Finding::NotFound(problem) = watches.which_cloud.cloud_of(&service) {
            let mut inspection = Inspection::unplanned(service, None);
            inspection.preview.warnings.push(problem);
            inspections.push(inspection);
        }
    }
    inspections
}

/// For the Services of one cloud. The Nodes, the Services and the servers must have been listed.
pub struct Inspector(Shared);

impl Inspector {
    pub fn new(context: Context, watches: Arc<Watches>, class_filter: ClassFilter) -> Self {
        // Its gate is closed.
        let client = context.cluster.client.clone();
        Self(Shared::new(context, watches, Clients { status: client.clone(), annotations: client }, class_filter))
    }

    pub fn services(&self) -> Vec<Arc<ServiceInfo>> {
        self.0.handled_services()
    }

    /// For a command. After an error, each Service would fail in the same way, and slowly.
    pub async fn read_once(&self) -> Result<(), openstack::Error> {
        let Context { cluster, cloud, .. } = &self.0.context;
        let config = &cloud.load_balancer_config;
        let specs: Vec<LoadBalancerSpec> = self.services().iter().map(|service| parse_spec(service, config)).collect();
        if specs.iter().any(|spec| spec.wants_pods() || spec.is_local()) {
            // The store keeps a failure, and the planner reports it on the Services that it concerns.
            let _ = self.0.watches.slices.list_once(&cluster.client).await;
        }
        self.0.watches.gates.list_once(&cluster.client, specs.iter().any(LoadBalancerSpec::wants_pods)).await;

        cloud.balancers.version().await?;
        cloud.balancers.refresh(cloud.began).await
    }

    /// The same for a dry run, whose watches keep up with the cluster.
    pub async fn refresh(&self, since: Instant) -> Result<(), openstack::Error> {
        if !self.0.needs_the_lists() {
            return Ok(());
        }
        self.0.context.cloud.balancers.version().await?;
        let refreshed = self.0.manager.refresh_inventory(since).await;
        self.0.context.clouds.note_change();
        refreshed
    }

    /// For a dry run. Never returns.
    pub async fn follow_tls_secrets(&self) {
        self.0.tls_secrets.follow(&self.0.context.cluster.client, |_| {}).await;
    }

    /// For when the cloud cannot be read.
    pub fn without_a_plan(&self, service: Arc<ServiceInfo>) -> Inspection {
        Inspection::unplanned(service, Some(self.0.context.cloud.clone()))
    }

    pub async fn inspect(&self, service: Arc<ServiceInfo>) -> Inspection {
        let mut inspection = self.without_a_plan(service.clone());
        match self.dry_run(service).await {
            Ok((observed, plan)) => {
                let config = &self.0.context.cloud.load_balancer_config;
                inspection.preview = describe_plan(inspection.preview.object, &observed, &plan, config);
                if plan.status.awaits_adoption {
                    let window = &self.0.context.cluster.settings.adoption_window;
                    inspection.preview.warnings.push(adoption_window::put_off(window, observed.cloud.now));
                }
                let has_steps = plan.cloud_steps().iter().any(|step| !step.is_minor());
                let ObservedService { owner, cloud: observed, .. } = observed;
                inspection.planned = Some(Planned { owner, observed, status: plan.status, has_steps });
            }
            Err(error) => inspection.preview.error = Some(error.to_string()),
        }
        inspection
    }

    async fn dry_run(&self, service: Arc<ServiceInfo>) -> Result<(ObservedService, Plan), Error> {
        let owner = self.0.owner_of(&service, &self.0.identity().await?);
        let mut state = ServiceState::default();
        let mut balancer_state = ReconcileState::assuming_unedited(owner.clone());
        driver::dry_run(&mut ServiceReconcile::new(&self.0, service, owner, &mut state, &mut balancer_state)).await
    }
}

fn describe_plan(object: Object, observed: &ObservedService, plan: &Plan, config: &LoadBalancerConfig) -> Preview {
    let ObservedService { service, owner, cloud } = observed;
    let mut preview = plan.preview(object);
    let report = StatusInput { service, owner, config, plan, failures: &[], now: cloud.now }.report();
    preview.changes.extend(report.changes().cloned());

    let unreadiness = match &plan.status.readiness {
        Readiness::Not { reason, message } if *reason != reasons::PROVISIONING => {
            Some(Problem::blocker(reason, message))
        }
        Readiness::Slow { message } => Some(Problem::warning(reasons::SLOW, message)),
        _ => None,
    };
    let is_new = |problem: &Problem| !plan.problems.iter().any(|known| known.message == problem.message);
    preview.warnings.extend(unreadiness.filter(is_new));

    for pod in &plan.status.gated_pods {
        let when = match pod.membership {
            PodMembership::Working => "",
            PodMembership::Awaited => " once it is a working member",
            PodMembership::LeftOut => continue,
        };
        let summary = format!("let pod {} pass the readiness gate{when}", pod.name);
        preview.changes.push(Change::new(Place::Kubernetes, summary));
    }
    for id in &plan.status.waits_for {
        let message = format!("load balancer {id} is locked by Octavia, so this plan may be incomplete");
        preview.warnings.push(Problem::blocker(reasons::PROVISIONING, message));
    }
    if let Some(why) = plan.status.unverified.as_ref().filter(|_| plan.status.waits_for.is_empty()) {
        preview.warnings.push(Problem::warning("Pending", why));
    }
    preview
}
