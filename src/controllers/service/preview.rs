//! What the daemon would do for each Service, from the daemon's own observer and planner.

use std::sync::Arc;

use super::class::ClassFilter;
use super::observe::ObservedService;
use super::plan::Plan;
use super::run_state::{ServiceReconcile, ServiceState};
use super::shared::{Clients, Shared};
use super::spec::parse_spec;
use super::status::StatusInput;
use super::watches::Watches;
use super::which_cloud::Finding;
use crate::balancer::error::Error;
use crate::balancer::plan::Readiness;
use crate::balancer::reasons;
use crate::balancer::reconcile::ReconcileState;
use crate::config::LoadBalancerConfig;
use crate::controllers::context::Context;
use crate::controllers::driver;

use crate::balancer::spec::LoadBalancerSpec;
use crate::kubernetes::service::ServiceInfo;
use crate::model::change::{Change, Object, Place, Preview};

/// For the Services of one cloud. The Nodes, the Services and the servers must have been listed.
pub async fn preview(context: Context, watches: &Arc<Watches>, class_filter: ClassFilter) -> Vec<Preview> {
    // A command's client cannot write.
    let client = context.cluster.client.clone();
    let clients = Clients { status: client.clone(), annotations: client.clone() };
    let shared = Shared::new(context, watches.clone(), clients, class_filter);

    let services = shared.handled_services();
    let config = &shared.context.cloud.load_balancer_config;
    let specs: Vec<LoadBalancerSpec> = services.iter().map(|service| parse_spec(service, config)).collect();
    if specs.iter().any(|spec| spec.wants_pods() || spec.is_local()) {
        // The store keeps a failure, and the planner reports it on the Services that it concerns.
        let _ = shared.watches.slices.list_once(&client).await;
    }
    shared.watches.gates.list_once(&client, specs.iter().any(LoadBalancerSpec::wants_pods)).await;

    let mut previews = Vec::new();
    for service in services {
        let object = object_of(&service);
        previews.push(match dry_run(&shared, service).await {
            Ok((observed, plan)) => describe_plan(&observed, &plan, config),
            Err(error) => Preview::failed(object, error),
        });
    }
    previews
}

/// For the Services that no cloud serves.
pub fn preview_without_cloud(watches: &Watches, class_filter: ClassFilter) -> Vec<Preview> {
    let mut previews = Vec::new();
    for service in watches.services.all().iter().filter(|service| class_filter.handles(service)) {
        if let Finding::NotFound(problem) = watches.which_cloud.cloud_of(service) {
            previews.push(Preview { warnings: vec![problem.message], ..Preview::empty(object_of(service)) });
        }
    }
    previews
}

async fn dry_run(shared: &Shared, service: Arc<ServiceInfo>) -> Result<(ObservedService, Plan), Error> {
    let owner = shared.owner_of(&service, &shared.identity().await?);
    let mut state = ServiceState::default();
    let mut balancer_state = ReconcileState::assuming_unedited(owner.clone());
    driver::dry_run(&mut ServiceReconcile::new(shared, service, owner, &mut state, &mut balancer_state)).await
}

fn describe_plan(observed: &ObservedService, plan: &Plan, config: &LoadBalancerConfig) -> Preview {
    let ObservedService { service, owner, cloud } = observed;
    let mut preview = plan.preview(object_of(service));
    let report = StatusInput { service, owner, config, plan, failures: &[], now: cloud.now }.report();
    preview.changes.extend(report.changes().cloned());

    if let Readiness::Not { reason, message } = &plan.status.readiness
        && *reason != reasons::PROVISIONING
        && !preview.warnings.contains(message)
    {
        preview.warnings.push(message.clone());
    }
    for pod in &plan.status.gated_pods {
        let when = if pod.is_working { "" } else { " once it is a working member" };
        let summary = format!("let pod {} pass the readiness gate{when}", pod.name);
        preview.changes.push(Change::new(Place::Kubernetes, summary));
    }
    for id in &plan.status.waits_for {
        preview.warnings.push(format!("load balancer {id} is locked by Octavia, so this plan may be incomplete"));
    }
    preview
}

fn object_of(service: &ServiceInfo) -> Object {
    Object::Service { namespace: service.id.namespace.clone(), name: service.id.name.clone() }
}
