//! Which of the pods that wait behind the readiness gate are working members.

use std::collections::BTreeMap;
use std::time::Duration;

use super::input::PlanInput;
use super::members;
use super::status::{GateStatus, Plan, PodMembership};
use super::step::Stage;
use super::subnets::Subnets;
use crate::balancer::endpoints::{Endpoint, EndpointState};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::spec::{PortKey, PortSpec};
use crate::model::ids::Uid;
use crate::openstack::octavia::{Member, Status};

/// How often the monitor is asked while a pod waits for it.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// For a load balancer that is not locked, once the steps for its security group are planned.
pub(super) fn report(input: PlanInput, target: &ObservedLoadBalancer, subnets: &Subnets, plan: &mut Plan) {
    let endpoints: BTreeMap<&Uid, &Endpoint> = input.observed.gated_endpoints().collect();
    let may_be_closed = plan.steps.iter().any(|step| step.stage == Stage::SecurityGroup && !step.is_minor());

    for (uid, endpoint) in endpoints {
        let membership = if members::leaves_out_pod(input, subnets, endpoint) {
            PodMembership::LeftOut
        } else if !may_be_closed && input.spec.ports.iter().all(|port| works_on(input, target, port, uid)) {
            PodMembership::Working
        } else {
            plan.look_again_within(LOOK_AGAIN);
            PodMembership::Awaited
        };
        plan.status.gated_pods.push(GateStatus { uid: uid.clone(), name: endpoint.pod.clone(), membership });
    }
}

/// True also if the pod does not have the port's target port, as it then gets none of its traffic.
fn works_on(input: PlanInput, target: &ObservedLoadBalancer, port: &PortSpec, pod: &Uid) -> bool {
    let state = EndpointState::Gated(pod.clone());
    let mut endpoints = Vec::new();
    for slice in input.observed.slices.iter().flatten().flatten() {
        let Some(&target_port) = slice.ports.get(&port.name) else { continue };
        let of_the_pod = slice.endpoints.iter().filter(|endpoint| endpoint.state == state);
        endpoints.extend(of_the_pod.map(|endpoint| (endpoint.address, target_port)));
    }
    if endpoints.is_empty() {
        return true;
    }

    let listener = target.own_listeners(input.owner).into_iter().find(|listener| PortKey::of(listener) == port.key);
    let Some(pool) = listener.and_then(|listener| target.pool_of(listener)) else { return false };
    let is_monitored = target.monitor_of(pool).is_some();
    let works = |member: &&Member| {
        member.status == Status::Active
            && member.takes_traffic()
            && (!is_monitored || member.operating_status.answers_probes())
    };
    // A pool may have members in one family only.
    let members: Vec<&Member> =
        target.members_of(pool).iter().filter(|it| endpoints.contains(&it.endpoint())).collect();
    !members.is_empty() && members.iter().all(works)
}
