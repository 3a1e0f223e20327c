//! The steps that store and delete the copies of a Service's TLS Secrets in Barbican.
//!
//! A copy is deleted once no listener has it and the Service has a better one, or no longer names its Secret.

use std::collections::HashSet;
use std::time::Duration;

use super::action::Action;
use super::certificate_copies::Copies;
use super::deletion;
use super::difference::cloud;
use super::input::PlanInput;
use super::status::Plan;
use super::step::{Cause, Stage, Step};
use crate::balancer::capabilities::Feature;
use crate::balancer::certificate::Certificate;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::reasons;
use crate::balancer::recorded::Record;
use crate::balancer::stored_certificate::StoredCertificate;
use crate::model::problem::Problem;
use crate::openstack::octavia::Status;

/// How soon to try again to list Barbican's secrets.
const LIST_AGAIN: Duration = Duration::from_secs(15);

/// For a Service that is served.
pub fn plan(input: PlanInput, plan: &mut Plan) {
    let PlanInput { owner, observed, .. } = input;
    let stored = &observed.stored_certificates;
    if stored.unknown.is_some() {
        plan.look_again_within(LIST_AGAIN);
        return;
    }
    if !observed.right_project {
        return;
    }

    let may_have_a_use = input.capabilities.has(Feature::Proxying) || input.spec.replace_on_change;
    let mut wanted = HashSet::new();
    let mut stores_one = false;
    for name in owner.spec.tls_secrets() {
        let copies = Copies::of(&name, observed);
        wanted.extend(copies.best.map(|copy| &copy.secret.id));
        if may_have_a_use && let Some(certificate) = copies.to_store() {
            plan.steps.push(store(input, &name, certificate));
            stores_one = true;
        }
    }

    // While a TLS setting is unclear, it is not known which Secrets are meant.
    let is_clear = !owner.spec.too_many_ports && !owner.spec.ports.iter().any(|port| port.tls.is_frozen());
    if is_clear && are_all_listeners_settled(input) {
        for copy in stored.own.iter().filter(|copy| !wanted.contains(&copy.secret.id)) {
            if !stored.in_use.contains(&copy.secret.id) {
                plan.steps.push(deletion::certificate(copy).cause(Cause::Leftover));
            }
        }
    }

    // Stored before the first copy, so that it is looked for whatever happens next.
    let has_copies = stores_one || !stored.own.is_empty();
    if has_copies != owner.recorded.has_stored_certificates {
        plan.status.records.push(Record::HasStoredCertificates(has_copies));
    }
}

/// For a Service that is removed. A copy that somebody else's listener has stays.
pub fn delete_all(input: PlanInput, plan: &mut Plan) {
    let stored = &input.observed.stored_certificates;
    if let Some(why) = &stored.unknown {
        let message = format!("the copies of the Service's Secrets cannot be deleted from Barbican: {why}");
        plan.add_problem(Problem::warning(reasons::UNUSABLE_SECRET, message));
        // The step holds the finalizer.
        plan.steps.push(Step::new(Stage::Certificates, cloud("delete the copies of its Secrets from Barbican"), None));
        plan.look_again_within(LIST_AGAIN);
        return;
    }
    // Octavia fails to delete a listener whose certificate is gone.
    let is_on_a_load_balancer = input.load_balancers_in_use().next().is_some();
    for copy in &stored.own {
        if is_on_a_load_balancer {
            plan.steps.push(Step { action: None, ..deletion::certificate(copy) });
        } else if !stored.in_use.contains(&copy.secret.id) {
            plan.steps.push(deletion::certificate(copy));
        }
    }
}

/// A lock hides the listeners. Behind one, or in `ERROR`, an amphora may still have a listener's former certificate.
fn are_all_listeners_settled(input: PlanInput) -> bool {
    let is_settled = |usable: &ObservedLoadBalancer| {
        usable.children.is_some() && usable.own_listeners(input.owner).iter().all(|it| it.status == Status::Active)
    };
    input.observed.usable.iter().all(is_settled) && input.observed.attempts.create_may_land.is_none()
}

fn store(input: PlanInput, name: &str, certificate: &Certificate) -> Step {
    let mut change = cloud(format!("store the certificate of Secret {name} in Barbican"));
    change = change.field("valid until", None, Some(certificate.not_after.to_string()));
    for port in &input.owner.spec.ports {
        if port.tls.known().into_iter().flatten().any(|tls| tls.secrets.iter().any(|secret| secret == name)) {
            change = change.field("for listener", None, Some(port.key.to_string()));
        }
    }
    let name = StoredCertificate::name(input.owner, name, certificate);
    Step::new(Stage::Certificates, change, Some(Action::StoreCertificate { name, bundle: certificate.bundle.clone() }))
}
