//! Puts a Node's plan together.
//!
//! It is a deletion alone, or else up to three writes in this order: the addresses, the condition, and one edit of
//! everything else. So a Node has its addresses before its uninitialized taint goes.

use k8s_openapi::api::core::v1::Taint;

use super::deletion::{self, Decision, WhyKept};
use super::edit::{Desired, Edit, Initialisation};
use super::step::Step;
use super::{addresses, labels, messages};
use crate::config::NetworkingConfig;
use crate::controllers::node::matching::{Evidence, Identity};
use crate::controllers::node::observed::ObservedNode;
use crate::controllers::node::observed_server::ObservedServer;
use crate::controllers::node::problems::{self, INVALID_NODE_IP, NO_INTERNAL_IP, SERVER_NOT_IDENTIFIED};
use crate::controllers::node::settings::Settings;
use crate::kubernetes::node::{
    NodeInfo, SHUTDOWN, STORED_CLOUD, STORED_ENDPOINT, STORED_REGION, STORED_SCOPE, STORED_SERVER, ServerScope,
    UNINITIALIZED,
};
use crate::kubernetes::provider_id;
use crate::model::plan::Plan;
use crate::model::problem::Problem;
use crate::openstack::nova::Server;

pub type NodePlan = Plan<Step, Status>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// `None` if the plan deletes the Node.
    pub why_kept: Option<WhyKept>,
}

impl Status {
    /// The Node will be deleted if a later read agrees that its server is gone.
    pub fn awaits_confirmation(&self) -> bool {
        self.why_kept == Some(WhyKept::AwaitsConfirmation)
    }
}

/// With nothing `observed`, because the cloud cannot be read, this is the part that needs no cloud.
pub fn plan(
    node: &NodeInfo,
    observed: Option<&ObservedNode>,
    settings: &Settings,
    networking: &NetworkingConfig,
) -> NodePlan {
    let why_kept = match deletion::decide(node, observed, settings) {
        Decision::Delete(server_id) => return Plan { steps: vec![Step::Delete { server_id }], ..Plan::default() },
        Decision::Keep(why_kept) => why_kept,
    };
    if matches!(why_kept, WhyKept::Foreign | WhyKept::AwaitsConfirmation) {
        return Plan { status: Status { why_kept: Some(why_kept) }, ..Plan::default() };
    }

    let mut planner = Planner { node, settings, networking, desired: Desired::unchanged(node), plan: Plan::default() };
    planner.plan_without_cloud();
    if let Some(observed) = observed {
        planner.plan_with_cloud(observed, &why_kept);
        planner.plan_condition();
    }

    let mut plan = planner.plan;
    if let Some(edit) = Edit::between(node, planner.desired) {
        plan.steps.push(Step::Edit(edit));
    }
    plan.status.why_kept = Some(why_kept);
    plan
}

/// For a Node that is not Ready, and whose cloud cannot say whether its server exists.
pub fn while_the_cloud_fails(node: &NodeInfo, problem: &Problem) -> NodePlan {
    let problems = vec![problem.clone()];
    let condition = problems::condition(&problems);
    let mut steps = Vec::new();
    if condition != node.problem {
        steps.push(Step::SetCondition { old: node.problem.clone(), new: condition });
    }
    Plan { steps, problems, status: Status { why_kept: Some(WhyKept::CloudNotRead) } }
}

struct Planner<'a> {
    node: &'a NodeInfo,
    settings: &'a Settings,
    networking: &'a NetworkingConfig,
    desired: Desired,
    plan: NodePlan,
}

/// The Node's addresses once the plan is carried out.
#[derive(PartialEq)]
enum AddressOutcome {
    Right,
    NotSet,
}

impl Planner<'_> {
    fn plan_without_cloud(&mut self) {
        if self.settings.initialise && !self.node.is_uninitialised() {
            self.desired.labels = labels::stable_from_beta(&self.node.labels);
        }
        if self.settings.lifecycle && self.node.ready {
            self.desired.taints.retain(|taint| taint.key != SHUTDOWN);
        }
    }

    fn plan_with_cloud(&mut self, observed: &ObservedNode, why_kept: &WhyKept) {
        match &observed.identity {
            Identity::Foreign(_) => {}
            Identity::Unmatched(why) => self.plan.add_problem(Problem::warning(SERVER_NOT_IDENTIFIED, why)),
            Identity::Server { id, evidence } => {
                if let Some(actual) = observed.replacement_of(id) {
                    // What becomes of the old server says nothing about the Node any more, so nothing follows from it.
                    self.plan.add_problem(messages::replaced_server(self.node, id, actual, observed));
                } else if let Some(server) = &observed.server {
                    self.follow_server(server, *evidence, observed);
                } else if let Some(problem) = messages::missing_server(self.node, id, &observed.scope, why_kept) {
                    self.plan.add_problem(problem);
                }
            }
        }
    }

    fn follow_server(&mut self, server: &ObservedServer, evidence: Evidence, observed: &ObservedNode) {
        let node = self.node;
        self.record_match(&server.nova, &observed.scope);
        if self.settings.initialise {
            let addresses = self.plan_addresses(server);
            if addresses == AddressOutcome::Right && node.is_uninitialised() {
                self.initialise(&server.nova, evidence, observed);
            }
            let is_being_initialised = self.desired.initialisation.is_some();
            self.desired.labels.extend(labels::host_id(&node.labels, &server.nova.host_id, is_being_initialised));
        }
        if let Some(cloud) = &observed.cloud_name {
            self.desired.labels.insert(labels::CLOUD, cloud.to_string());
            self.desired.annotations.insert(STORED_CLOUD, cloud.to_string());
        }

        let is_shut_down = !node.ready && server.nova.is_stopped();
        if self.settings.lifecycle && is_shut_down && !node.has_taint(SHUTDOWN) {
            self.desired.taints.push(Taint { key: SHUTDOWN.into(), effect: "NoSchedule".into(), ..Taint::default() });
        }
        if let Some(problem) = messages::duplicates(node, &server.nova.id, observed) {
            self.plan.add_problem(problem);
        }
    }

    fn record_match(&mut self, server: &Server, scope: &ServerScope) {
        let annotations = &mut self.desired.annotations;
        // An administrator can read servers of other projects, whose absence this project's view could never prove.
        let project = if server.is_in(&scope.project) { &scope.project } else { &server.project_id };
        annotations.insert(STORED_SCOPE, ServerScope { project: project.clone(), ..scope.clone() }.to_string());
        if !scope.catalog_region.is_empty() {
            annotations.insert(STORED_REGION, scope.catalog_region.clone());
        }
        if !scope.compute_endpoint.is_empty() {
            annotations.insert(STORED_ENDPOINT, scope.compute_endpoint.clone());
        }
        if self.node.provider_id.is_empty() && !self.node.is_uninitialised() {
            annotations.insert(STORED_SERVER, server.id.to_string());
        }
    }

    fn plan_addresses(&mut self, server: &ObservedServer) -> AddressOutcome {
        let node = self.node;
        let still_building = server.nova.status == "BUILD" && server.ips().next().is_none();
        if server.ports.is_none() || still_building {
            // Nothing new is known, so an earlier complaint stands.
            if let Some(condition) = &node.problem
                && let Some(reason) = [INVALID_NODE_IP, NO_INTERNAL_IP].into_iter().find(|it| *it == condition.reason)
            {
                self.plan.add_problem(Problem::warning(reason, problems::first_message(condition)));
            }
            return AddressOutcome::NotSet;
        }
        match addresses::wanted(node, server, self.networking) {
            Ok(wanted) => {
                if let Some(why) = addresses::why_no_internal_ip(&wanted, server, self.networking) {
                    self.plan.add_problem(Problem::warning(NO_INTERNAL_IP, why));
                }
                if wanted != node.addresses {
                    self.plan.steps.push(Step::SetAddresses { old: node.addresses.clone(), new: wanted });
                }
                AddressOutcome::Right
            }
            Err(invalid) => {
                self.plan.add_problem(Problem::warning(INVALID_NODE_IP, invalid.to_string()));
                AddressOutcome::NotSet
            }
        }
    }

    fn initialise(&mut self, server: &Server, evidence: Evidence, observed: &ObservedNode) {
        let region = &observed.scope.region;
        self.desired.initialisation = Some(Initialisation { server_id: server.id.clone(), evidence });
        self.desired.labels = labels::initial(&observed.flavor_name, server.flavor_id.as_str(), &server.zone, region);
        if self.node.provider_id.is_empty() {
            let named_region = if self.settings.regional { region } else { "" };
            self.desired.provider_id = Some(provider_id::format(&server.id, named_region));
        }
        self.desired.taints.retain(|taint| taint.key != UNINITIALIZED);
    }

    fn plan_condition(&mut self) {
        let condition = problems::condition(&self.plan.problems);
        if condition != self.node.problem {
            self.plan.steps.push(Step::SetCondition { old: self.node.problem.clone(), new: condition });
        }
    }
}
