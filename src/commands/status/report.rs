//! What `status` has found. The names of the fields are those of its JSON output.

use std::collections::BTreeSet;
use std::fmt::Display;

use jiff::Timestamp;
use serde::Serialize;

use super::clouds::CloudStatus;
use crate::commands::diagnosis;
use crate::commands::flags::FoundWorkload;
use crate::commands::member_states::MemberCount;
use crate::commands::survey::{ServerSummary, Survey, SurveyedNode};
use crate::controllers::service::{Inspection, adoption_time};
use crate::kubernetes::lease::Leader;
use crate::model::cloud_name::CloudName;
use crate::model::ids::LoadBalancerId;
use crate::model::problem::Problem;
use crate::openstack::neutron::Route;

#[derive(Default, Serialize)]
pub struct StatusReport {
    pub problems: Vec<ObjectProblem>,
    pub controller: ControllerStatus,
    pub clouds: Vec<CloudStatus>,
    pub nodes: Vec<NodeStatus>,
    pub services: Vec<ServiceStatus>,
    /// `--all`. JSON always has everything.
    #[serde(skip)]
    pub shows_all: bool,
}

#[derive(Serialize)]
pub struct ObjectProblem {
    /// Such as `Service shop/front`.
    pub object: String,
    #[serde(flatten)]
    pub problem: Problem,
}

impl ObjectProblem {
    pub fn all(object: impl Display, problems: Vec<Problem>) -> Vec<Self> {
        problems.into_iter().map(|problem| Self { object: object.to_string(), problem }).collect()
    }
}

#[derive(Default, Serialize)]
pub struct ControllerStatus {
    pub workload: Option<FoundWorkload>,
    /// `None` without leader election.
    pub lease: Option<String>,
    pub leader: Option<Leader>,
    /// What the report does not cover.
    pub left_out: Option<&'static str>,
    pub adoption: Option<AdoptionStatus>,
}

#[derive(Serialize)]
pub struct AdoptionStatus {
    /// The load balancers whose adoption the window puts off.
    pub waiting: usize,
    pub when: String,
}

impl AdoptionStatus {
    /// `None` if none waits.
    pub fn of(survey: &Survey) -> Option<Self> {
        let planned = survey.services.iter().filter_map(|inspection| inspection.planned.as_ref());
        let balancers = planned.filter(|planned| planned.status.awaits_adoption).filter_map(|it| it.balancer());
        let waiting: BTreeSet<&LoadBalancerId> = balancers.map(|usable| &usable.balancer.id).collect();
        let when = adoption_time(&survey.cluster.settings.adoption_window, Timestamp::now());
        (!waiting.is_empty()).then_some(Self { waiting: waiting.len(), when })
    }
}

#[derive(Default, Serialize)]
pub struct NodeStatus {
    pub name: String,
    pub cloud: Option<CloudName>,
    pub ready: bool,
    pub server: Option<ServerSummary>,
    /// `None` if they are not managed.
    pub routes: Option<Vec<Route>>,
    /// The reason of its gravest problem.
    pub problem: Option<&'static str>,
}

impl NodeStatus {
    pub fn new(surveyed: &SurveyedNode, problem: Option<&Problem>) -> Self {
        Self {
            name: surveyed.node.id.name.clone(),
            cloud: surveyed.cloud.clone(),
            ready: surveyed.node.ready,
            server: surveyed.server(),
            routes: surveyed.routes.clone(),
            problem: problem.map(|problem| problem.reason),
        }
    }
}

#[derive(Default, Serialize)]
pub struct ServiceStatus {
    /// `namespace/name`.
    pub name: String,
    pub cloud: Option<CloudName>,
    pub addresses: Vec<String>,
    pub load_balancer: Option<BalancerStatus>,
    /// The reason of its gravest problem.
    pub problem: Option<&'static str>,
}

#[derive(Default, Serialize)]
pub struct BalancerStatus {
    pub id: LoadBalancerId,
    pub provider: String,
    pub provisioning_status: &'static str,
    pub operating_status: String,
    pub members: MemberCount,
}

impl ServiceStatus {
    pub fn new(inspection: &Inspection, problem: Option<&Problem>) -> Self {
        let load_balancer = inspection.planned.as_ref().and_then(|planned| {
            let balancer = &planned.balancer()?.balancer;
            Some(BalancerStatus {
                id: balancer.id.clone(),
                provider: balancer.provider.clone(),
                provisioning_status: balancer.status.as_str(),
                operating_status: balancer.operating_status.clone(),
                members: MemberCount::of(planned),
            })
        });
        Self {
            name: inspection.service.id.key(),
            cloud: inspection.cloud.as_ref().map(|cloud| cloud.name.clone()),
            addresses: diagnosis::addresses_of(&inspection.service),
            load_balancer,
            problem: problem.map(|problem| problem.reason),
        }
    }
}
