//! Which Node is which server, and which Node could lose its name when it leaves the in-tree provider.

use std::sync::Arc;

use super::findings::Finding;
use crate::commands::command_clouds::CommandClouds;
use crate::controllers::cluster::Cluster;
use crate::controllers::context::Context;
use crate::controllers::node::{self, Match, NodeMatch, WhyKept};
use crate::kubernetes::node::{NodeInfo, UNINITIALIZED};

const NODES: &str = "Nodes";

pub async fn check(cluster: &Arc<Cluster>, enabled: &mut CommandClouds) -> Vec<Finding> {
    if enabled.clouds.scopes().next().is_none() {
        return vec![Finding::skipped(NODES, "not matched to servers, for want of Nova and Neutron")];
    }
    let without_cloud = match enabled.find_nodes(cluster).await {
        Ok(nodes) => nodes,
        Err(error) => return vec![Finding::problem(NODES, error)],
    };

    let mut findings = Vec::new();
    for (name, error) in &enabled.failures {
        findings.push(Finding::problem(format!("{NODES} of cloud {name}"), error));
    }
    for context in enabled.contexts(cluster) {
        let mut of_cloud = check_cloud(&context).await;
        if enabled.clouds.are_named() {
            for finding in &mut of_cloud {
                finding.message = format!("in cloud {}, {}", context.cloud.name, finding.message);
            }
        }
        findings.extend(of_cloud);
    }
    findings
        .extend(without_cloud.iter().map(|(node, problem)| Finding::problem(node.id.to_string(), &problem.message)));
    findings
}

async fn check_cloud(context: &Context) -> Vec<Finding> {
    if matches!(context.is_right_project().await, Ok(false)) {
        let message = "the project holds none of the servers behind this cluster's Nodes, or only a few new ones";
        return vec![Finding::problem(NODES, message).fix("use credentials of the cluster's own project and region")];
    }
    let inspections = node::inspect(context, &node::Settings::from_environment()).await;
    inspections.iter().map(|inspection| of_match(&inspection.matched)).collect()
}

pub fn of_match(NodeMatch { node, outcome }: &NodeMatch) -> Finding {
    let subject = node.id.to_string();
    match outcome {
        Match::Foreign { why } => Finding::skipped(subject, format!("left alone: {why}")),
        Match::Unreadable { why } => Finding::unchecked(subject, why),
        Match::Unmatched { why } => Finding::problem(subject, why),
        Match::Missing { server_id, evidence, why_kept } => {
            let missing = format!("its server {server_id}, known by {evidence}, does not exist");
            of_missing_server(subject, &missing, why_kept.as_ref())
        }
        Match::Server { server, evidence, duplicates } => {
            let matched = format!("is server {} ({}), by {evidence}", server.name, server.id);
            if server.is_deleted() {
                let message = format!("{matched}, which is soft-deleted, so the Node stays until Nova reclaims it");
                return Finding::warning(subject, message).fix("restore the server, or force its deletion");
            }
            of_matched_node(node, &matched, duplicates)
        }
    }
}

/// A Node that the controller keeps may well be alive, so the advice is never simply to delete it.
fn of_missing_server(subject: String, missing: &str, why_kept: Option<&WhyKept>) -> Finding {
    let check_credentials = "check the project and the region in cloud.conf";
    let (doubt, fix) = match why_kept {
        Some(WhyKept::RunsOnAnotherServer) => (
            "its systemUUID names another server".to_owned(),
            "drain and delete the Node, and restart its kubelet to register it again",
        ),
        Some(WhyKept::MatchedInAnotherProject(stored)) => (format!("it was matched in {stored}"), check_credentials),
        Some(WhyKept::MatchedInAnotherRegion(region)) => {
            (format!("it was matched in region {region}"), check_credentials)
        }
        Some(WhyKept::ProjectNotConfirmed) => ("this may not be the cluster's project".to_owned(), check_credentials),
        Some(WhyKept::MayRunInSilentCloud(cloud)) => {
            (format!("its systemUUID may be that of a server in cloud {cloud}"), "see to it that the cloud answers")
        }
        Some(WhyKept::ActivePort(port)) => (
            format!("Neutron shows the server's port {port} as ACTIVE"),
            "if the server is really gone, delete the Node by hand",
        ),
        Some(WhyKept::KubeletStillReports) => (
            "its kubelet is not silent yet".to_owned(),
            "wait until its Ready condition is Unknown; if the kubelet goes on reporting, check its --provider-id",
        ),
        Some(WhyKept::AlreadyBeingDeleted) => {
            ("a finalizer holds up its deletion".to_owned(), "see to the controller that owns the finalizer")
        }
        _ => return Finding::warning(subject, missing).fix("delete the Node, or leave that to the controller"),
    };
    Finding::warning(subject, format!("{missing}, but the Node is kept because {doubt}")).fix(fix)
}

fn of_matched_node(node: &NodeInfo, matched: &str, duplicates: &[String]) -> Finding {
    let subject = node.id.to_string();
    if !duplicates.is_empty() {
        let fix = "give the kubelet --hostname-override with the name to keep, and delete the other Node";
        return Finding::problem(subject, format!("{matched}, and so is Node {}", duplicates.join(" and "))).fix(fix);
    }
    if !may_be_in_tree(node) {
        return Finding::ok(subject, matched);
    }
    // The in-tree provider names a Node after its server. Without it, the kubelet goes by the machine's hostname.
    let name = &node.id.name;
    let flag = format!("--hostname-override={name}");
    let other_hostname =
        node.addresses.iter().find(|entry| entry.type_ == "Hostname" && !entry.address.eq_ignore_ascii_case(name));
    let Some(hostname) = other_hostname else {
        return Finding::ok(subject, format!("{matched}; off the in-tree provider, {flag} keeps its name"));
    };
    let message = format!("{matched}; off the in-tree provider, its kubelet may rename it to {}", hostname.address);
    Finding::warning(subject, message).fix(format!("give the kubelet {flag}"))
}

/// Nothing on it shows that its kubelet runs with `--cloud-provider=external`.
fn may_be_in_tree(node: &NodeInfo) -> bool {
    !node.has_taint(UNINITIALIZED)
        && !node.annotations.contains_key("alpha.kubernetes.io/provided-node-ip")
        && node.stored_scope().is_none()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::{from_value, json};

    use super::*;
    use crate::commands::check::findings::Verdict;
    use crate::controllers::node::Evidence;
    use crate::kubernetes::store::Trimmed;
    use crate::openstack::nova::Server;

    #[test]
    fn only_a_node_that_the_controller_would_delete_is_advised_to_be_deleted() {
        for (why_kept, ending, advice) in [
            (None, "gone", "delete the Node, or"),
            (Some(WhyKept::RunsOnAnotherServer), "names another server", "drain"),
            (Some(WhyKept::MatchedInAnotherProject("One/q".into())), "matched in One/q", "check the project"),
            (Some(WhyKept::MatchedInAnotherRegion("Two".into())), "in region Two", "check the project"),
            (Some(WhyKept::ProjectNotConfirmed), "the cluster's project", "check the project"),
            (Some(WhyKept::MayRunInSilentCloud("west".into())), "a server in cloud west", "see to it"),
            (Some(WhyKept::ActivePort("p1".into())), "port p1 as ACTIVE", "if the server is really gone"),
            (Some(WhyKept::KubeletStillReports), "not silent yet", "wait"),
            (Some(WhyKept::AlreadyBeingDeleted), "holds up its deletion", "see to"),
        ] {
            let finding = of_missing_server("Node a".into(), "gone", why_kept.as_ref());
            let gives_advice = finding.fix.as_ref().is_some_and(|fix| fix.starts_with(advice));
            assert!(finding.message.ends_with(ending) && gives_advice, "{finding:?}");
        }
    }

    #[test]
    fn a_soft_deleted_server_is_a_warning_and_a_stopped_one_is_none() {
        for (status, verdict) in [("SOFT_DELETED", Verdict::Warning), ("SHUTOFF", Verdict::Ok)] {
            let server = Arc::new(Server { status: status.into(), ..Server::default() });
            let outcome = Match::Server { server, evidence: Evidence::ProviderId, duplicates: Vec::new() };
            assert_eq!(of_match(&NodeMatch { node: Arc::default(), outcome }).verdict, verdict, "{status}");
        }
    }

    #[test]
    fn a_matched_node_is_fine_unless_it_has_a_duplicate_or_may_be_renamed() {
        for (taint, hostname, duplicates, verdict, ending) in [
            (UNINITIALIZED, "a.novalocal", &[][..], Verdict::Ok, "matched"),
            (UNINITIALIZED, "a", &["b".to_owned()], Verdict::Problem, "and so is Node b"),
            ("other", "A", &[], Verdict::Ok, "--hostname-override=a keeps its name"),
            ("other", "a.novalocal", &[], Verdict::Warning, "may rename it to a.novalocal"),
        ] {
            let node = json!({
                "metadata": {"name": "a"},
                "spec": {"taints": [{"key": taint, "effect": "NoSchedule"}]},
                "status": {"addresses": [{"type": "Hostname", "address": hostname}]},
            });
            let finding = of_matched_node(&NodeInfo::trim(from_value(node).unwrap()).unwrap(), "matched", duplicates);
            assert!(finding.verdict == verdict && finding.message.ends_with(ending), "{finding:?}");
        }
    }
}
