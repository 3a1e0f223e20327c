//! What counts as wrong with an object, for `status` and `explain`. The gravest problem comes first.
//!
//! Advice is left out, and so are changes that only keep our own books.

use std::process::ExitCode;

use jiff::{SignedDuration, Timestamp};

use super::exit::exit_code_of_findings;
use super::member_states::MemberCount;
use super::survey::SurveyedNode;
use crate::balancer::observed::Observed;
use crate::controllers::node::{self, Match};
use crate::controllers::service::{Inspection, Planned};
use crate::kubernetes::service::ServiceInfo;
use crate::model::change::Preview;
use crate::model::problem::Problem;

/// The reason for a call that failed, after which the report is incomplete.
pub const UNREADABLE: &str = "Unreadable";

/// The same as in the chart's alert.
const CERTIFICATE_NOTICE: SignedDuration = SignedDuration::from_hours(7 * 24);

pub fn exit_code<'a>(problems: impl Iterator<Item = &'a Problem>) -> ExitCode {
    let (errors, others): (Vec<_>, Vec<_>) = problems.partition(|problem| problem.reason == UNREADABLE);
    exit_code_of_findings(errors.len(), others.len())
}

pub fn of_preview(preview: &Preview) -> Vec<Problem> {
    or_pending_change(reported_in(preview), preview)
}

pub fn of_node(surveyed: &SurveyedNode) -> Vec<Problem> {
    let SurveyedNode { node, matched, routes, preview, .. } = surveyed;
    let mut problems = reported_in(preview);
    match matched.as_ref().map(|matched| &matched.outcome) {
        Some(Match::Foreign { .. }) => return problems,
        Some(Match::Server { server, .. }) if server.is_out_of_order() => {
            problems.push(Problem::warning("ServerNotRunning", format!("its server is {}", server.status)));
        }
        Some(Match::Missing { server_id, .. }) if problems.is_empty() => {
            problems.push(node::server_not_found(server_id));
        }
        _ => {}
    }
    if node.is_uninitialised() {
        problems.push(Problem::warning("NotInitialised", "it is not initialised, so pods do not start on it"));
    } else if routes.as_ref().is_some_and(Vec::is_empty) && !node.pod_cidrs.is_empty() {
        problems.push(Problem::warning("NotRouted", "the router has no route to its pods"));
    }
    or_pending_change(problems, preview)
}

pub fn of_service(inspection: &Inspection) -> Vec<Problem> {
    let service = &inspection.service;
    let mut problems = Vec::from_iter(inspection.recorded_failure());
    problems.extend(reported_in(&inspection.preview));
    if service.is_load_balancer() && !service.deleting && service.ingress.is_empty() {
        problems.push(Problem::warning("NoAddress", "it has no address"));
    }
    problems.extend(inspection.planned.as_ref().and_then(of_health));
    problems.extend(inspection.planned.iter().flat_map(of_certificates));
    or_pending_change(problems, &inspection.preview)
}

fn of_health(planned: &Planned) -> Option<Problem> {
    let usable = planned.balancer().filter(|_| planned.owner.is_served() && planned.shows_members())?;
    let of_members = MemberCount::of(planned).problem(planned.owner.spec.is_local());
    let message = format!("its operating status in Octavia is {}", usable.balancer.operating_status);
    of_members.or_else(|| planned.is_unhealthy().then(|| Problem::warning("Unhealthy", message)))
}

fn of_certificates(planned: &Planned) -> Vec<Problem> {
    let Observed { tls_secrets, now, .. } = &planned.observed;
    let usable = tls_secrets.iter().filter_map(|(name, content)| Some((name, content.as_ref().ok()?)));
    usable.filter_map(|(secret, certificate)| expires_soon(secret, certificate.not_after, *now)).collect()
}

/// The planner reports one that has expired.
fn expires_soon(secret: &str, expiry: Timestamp, now: Timestamp) -> Option<Problem> {
    let is_soon = (SignedDuration::ZERO..CERTIFICATE_NOTICE).contains(&expiry.duration_since(now));
    let message = format!("the certificate in Secret {secret} expires at {expiry:.0}; renew it");
    is_soon.then(|| Problem::warning("CertificateExpiresSoon", message))
}

/// The addresses and hostnames that the Service publishes.
pub fn addresses_of(service: &ServiceInfo) -> Vec<String> {
    service.ingress.iter().filter_map(|ingress| ingress.ip.clone().or_else(|| ingress.hostname.clone())).collect()
}

fn reported_in(preview: &Preview) -> Vec<Problem> {
    let mut problems = Vec::from_iter(preview.error.iter().map(|error| Problem::blocker(UNREADABLE, error)));
    problems.extend(preview.warnings.iter().filter(|problem| !problem.is_advice()).cloned());
    problems.sort_by_key(|problem| !problem.blocks());
    problems
}

/// Work that is left is worth a word only if nothing else says that the object is not as it should be.
fn or_pending_change(mut problems: Vec<Problem>, preview: &Preview) -> Vec<Problem> {
    if problems.is_empty()
        && let Some(change) = preview.changes.iter().find(|change| change.place.can_be_noticed_by_users())
    {
        problems.push(Problem::warning("ChangePending", format!("the controller has yet to {}", change.summary)));
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_certificate_is_a_problem_in_its_last_week() {
        let now = Timestamp::UNIX_EPOCH;
        for (hours_left, expected) in [(-1, false), (1, true), (167, true), (168, false)] {
            let expiry = now + SignedDuration::from_hours(hours_left);
            assert_eq!(expires_soon("shop", expiry, now).is_some(), expected, "{hours_left}");
        }
    }
}
