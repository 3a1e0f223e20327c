//! Whether the Services of our class have exactly one controller. The main one serves them unless it is the Go
//! controller, and so does the class-only trial, under a Lease of its own.
//!
//! A Lease does not say which program holds it, so our main controller is known by its records.

use k8s_openapi::api::coordination::v1::Lease;
use kube::{Api, Client};

use crate::commands::diagnosis::UNREADABLE;
use crate::commands::flags::{CLASS_ONLY_LEASE, SHARED_LEASE, StatusFlags};
use crate::commands::survey::Survey;
use crate::controllers::service::{ClassFilter, show_that_we_served};
use crate::kubernetes::lease::read_leader;
use crate::kubernetes::{self, node};
use crate::model::problem::Problem;
use crate::model::words::{count, short_list};

/// Where the Go controller is published. Our records outlast a swap back to it.
const GO_REPOSITORIES: [&str; 2] = ["provider-os/", "k8scloudprovider/"];

/// The trial if the report is about the main controller, and the reverse.
#[derive(Clone, Copy, Debug, PartialEq)]
enum OtherController {
    Leads,
    Stopped,
    NeverRan,
}

/// For when the controller that the report is about has a leader.
pub async fn problem(flags: &StatusFlags, survey: &Survey) -> Option<Problem> {
    let cluster_flags = &flags.common.cluster;
    let is_the_trial = cluster_flags.load_balancer_class_only;
    let other_lease = if is_the_trial { SHARED_LEASE } else { CLASS_ONLY_LEASE };
    if other_lease == flags.lease.name(cluster_flags) {
        return None;
    }
    let other =
        match read_other(&survey.cluster.client, &flags.lease.leader_elect_resource_namespace, other_lease).await {
            Ok(other) => other,
            // The chart lets the main controller's pod read only its own Lease.
            Err(error) if error.status_code() == Some(403) => return None,
            Err(error) => return Some(Problem::blocker(UNREADABLE, error.to_string())),
        };

    let services = survey.watches.services.all();
    let of_our_class = services.iter().filter(|service| ClassFilter::OurClassOnly.handles(service));
    let image = cluster_flags.found.workload.as_ref().and_then(|workload| workload.image.as_deref());
    let has_gos_image = image.is_some_and(|image| GO_REPOSITORIES.iter().any(|name| image.contains(name)));
    let has_our_records = survey.nodes.values().any(|it| it.node.annotations.contains_key(node::STORED_SCOPE))
        || services.iter().any(|it| it.spec.load_balancer_class.is_none() && show_that_we_served(it));
    let dependent = if is_the_trial { Vec::new() } else { of_our_class.map(|service| service.id.key()).collect() };
    judge(has_our_records && !has_gos_image, other, &dependent)
}

async fn read_other(client: &Client, namespace: &str, name: &str) -> Result<OtherController, kubernetes::Error> {
    let lease = Api::<Lease>::namespaced(client.clone(), namespace).get_opt(name).await;
    if lease.map_err(|source| kubernetes::Error::new(format!("read Lease {namespace}/{name}"), source))?.is_none() {
        return Ok(OtherController::NeverRan);
    }
    Ok(read_leader(client, namespace, name).await?.map_or(OtherController::Stopped, |_| OtherController::Leads))
}

/// `dependent` are the Services that only the other controller would serve, were the main one Go's.
fn judge(main_is_ours: bool, other: OtherController, dependent: &[String]) -> Option<Problem> {
    match other {
        OtherController::Leads if main_is_ours => Some(Problem::blocker(
            "TwoControllers",
            "the main controller and the trial with --load-balancer-class-only both serve the class \
             openstack.org/octavia, and can create and delete load balancers against each other; uninstall the trial",
        )),
        OtherController::Stopped if !main_is_ours && !dependent.is_empty() => Some(Problem::blocker(
            "ClassNotServed",
            format!(
                "the trial with --load-balancer-class-only has stopped, so nobody serves {} of the class \
                 openstack.org/octavia: {}; start it again, or replace the Go controller",
                count(dependent.len(), "Service"),
                short_list(dependent)
            ),
        )),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_class_needs_exactly_one_controller() {
        use OtherController::{Leads, NeverRan, Stopped};
        for (main_is_ours, other, services, expected) in [
            (true, Leads, 0, Some("TwoControllers")),
            (true, Stopped, 1, None),
            (true, NeverRan, 1, None),
            (false, Leads, 1, None),
            (false, Stopped, 1, Some("ClassNotServed")),
            (false, Stopped, 0, None),
            (false, NeverRan, 1, None),
        ] {
            let problem = judge(main_is_ours, other, &vec!["shop/web".to_owned(); services]);
            assert_eq!(problem.map(|problem| problem.reason), expected, "{main_is_ours} {other:?} {services}");
        }
    }
}
