//! Why has the controller's DaemonSet no pods?

use std::sync::Arc;

use k8s_openapi::api::apps::v1::DaemonSet;
use k8s_openapi::api::core::v1::{Container, PodSpec};
use kube::api::ListParams;
use kube::{Api, Client, ResourceExt};

use super::findings::Finding;
use super::scheduling::obstacles;
use crate::commands::flags::PROGRAM;
use crate::kubernetes::error::describe;
use crate::kubernetes::node::NodeInfo;
use crate::model::words::count;

const DAEMON_SET: &str = "DaemonSet";
const ROLE_LABELS: [&str; 3] =
    ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/controlplane", "node-role.kubernetes.io/master"];
/// Where no Node is marked as control plane, this many others show what is wrong.
const SAMPLE: usize = 5;

pub async fn check(client: &Client, nodes: &[Arc<NodeInfo>]) -> Vec<Finding> {
    match Api::<DaemonSet>::all(client.clone()).list(&ListParams::default()).await {
        Ok(sets) => of_all(&sets.items, nodes),
        Err(kube::Error::Api(status)) if status.is_forbidden() => {
            vec![Finding::skipped(DAEMON_SET, "this identity may not list DaemonSets")]
        }
        Err(error) => vec![Finding::unchecked(DAEMON_SET, describe(&error))],
    }
}

fn of_all(sets: &[DaemonSet], nodes: &[Arc<NodeInfo>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for set in sets {
        let Some(pod) = set.spec.as_ref().and_then(|spec| spec.template.spec.as_ref()) else { continue };
        if pod.containers.iter().any(runs_a_controller) {
            findings.extend(of_daemon_set(set, pod, nodes));
        }
    }
    if findings.is_empty() {
        findings.push(Finding::skipped(DAEMON_SET, "none runs an OpenStack controller"));
    }
    findings
}

fn runs_a_controller(container: &Container) -> bool {
    let mut words = container.command.iter().chain(&container.args).flatten().chain(&container.image);
    container.name == PROGRAM || words.any(|word| word.contains(PROGRAM))
}

fn of_daemon_set(set: &DaemonSet, pod: &PodSpec, nodes: &[Arc<NodeInfo>]) -> Vec<Finding> {
    let namespace = set.namespace().unwrap_or_default();
    let name = set.name_any();
    let see_kubectl = format!("see `kubectl -n {namespace} describe daemonset {name}`");
    let status = set.status.clone().unwrap_or_default();

    let pods = usize::try_from(status.current_number_scheduled).unwrap_or(0);
    if pods > 0 {
        let message = format!("{namespace}/{name} has {}, {} ready", count(pods, "pod"), status.number_ready);
        if status.number_ready > 0 {
            return vec![Finding::ok(DAEMON_SET, message)];
        }
        return vec![Finding::warning(DAEMON_SET, message).fix(see_kubectl)];
    }

    let no_pods = |why: &str| Finding::problem(DAEMON_SET, format!("{namespace}/{name} has no pods{why}"));
    if nodes.is_empty() {
        return vec![no_pods(", as there are no Nodes").fix("start a kubelet")];
    }
    if let Some(node) = nodes.iter().find(|node| obstacles(pod, node).is_empty()) {
        return vec![no_pods(&format!(", although one fits Node {}", node.id.name)).fix(see_kubectl)];
    }
    let mut findings = Vec::new();
    for node in nodes_to_explain(nodes) {
        let obstacles = obstacles(pod, node);
        let reasons: Vec<&str> = obstacles.iter().map(|obstacle| obstacle.reason.as_str()).collect();
        let fixes: Vec<&str> = obstacles.iter().map(|obstacle| obstacle.fix.as_str()).collect();
        let why = format!(": on Node {}, {}", node.id.name, reasons.join(", and "));
        findings.push(no_pods(&why).fix(fixes.join(", and ")));
    }
    findings
}

fn nodes_to_explain(nodes: &[Arc<NodeInfo>]) -> Vec<&Arc<NodeInfo>> {
    let is_control_plane = |node: &&Arc<NodeInfo>| ROLE_LABELS.iter().any(|label| node.labels.contains_key(*label));
    let control_plane: Vec<_> = nodes.iter().filter(is_control_plane).collect();
    if control_plane.is_empty() { nodes.iter().take(SAMPLE).collect() } else { control_plane }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;
    use crate::commands::check::findings::Verdict;

    #[test]
    fn the_controllers_daemon_set_is_fine_once_a_pod_is_ready() {
        for (image, scheduled, ready, node_count, verdict, message) in [
            ("nginx", 0, 0, 1, Verdict::Skipped, "none runs an OpenStack controller"),
            (PROGRAM, 2, 1, 2, Verdict::Ok, "n/ccm has 2 pods, 1 ready"),
            (PROGRAM, 1, 0, 1, Verdict::Warning, "n/ccm has 1 pod, 0 ready"),
            (PROGRAM, 0, 0, 0, Verdict::Problem, "n/ccm has no pods, as there are no Nodes"),
            (PROGRAM, 0, 0, 1, Verdict::Problem, "n/ccm has no pods, although one fits Node "),
        ] {
            let set = json!({
                "metadata": {"namespace": "n", "name": "ccm"},
                "spec": {"template": {"spec": {"containers": [{"name": "main", "image": image}]}}},
                "status": {"currentNumberScheduled": scheduled, "numberReady": ready},
            });
            let findings = of_all(&[from_value(set).unwrap()], &vec![Arc::default(); node_count]);
            let found: Vec<_> = findings.iter().map(|finding| (finding.verdict, finding.message.as_str())).collect();
            assert_eq!(found, [(verdict, message)]);
        }
    }
}
