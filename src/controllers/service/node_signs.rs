//! What a Node's taints, labels and conditions mean for its members.

use crate::balancer::keys::{EXCLUSION_LABEL, REACHABLE_LABEL};
use crate::config::DrainTaint;
use crate::kubernetes::node::NodeInfo;

/// Each is set only on a Node that is to be removed.
const TAINTS_OF_REMOVAL: [&str; 4] = [
    "ToBeDeletedByClusterAutoscaler",
    "karpenter.sh/disrupted",
    // The same, before Karpenter 1.0.
    "karpenter.sh/disruption",
    "node.kubernetes.io/out-of-service",
];

/// Cluster API and Gardener put these on all old Nodes when a rollout begins. A cordon then says whose turn it is.
const TAINTS_OF_A_ROLLOUT: [&str; 2] =
    ["node.cluster.x-k8s.io/outdated-revision", "deployment.machine.sapcloud.io/prefer-no-schedule"];

const UNSCHEDULABLE: &str = "node.kubernetes.io/unschedulable";

/// Gardener keeps it on a new Node until kube-proxy and the network plugin run there.
const COMPONENTS_NOT_READY: &str = "node.gardener.cloud/critical-components-not-ready";

pub fn is_about_to_go(node: &NodeInfo, drain_taints: &[DrainTaint]) -> bool {
    let has_one_of = |keys: &[&str]| keys.iter().any(|key| node.has_taint(key));
    node.deleting
        || node.terminating
        || has_one_of(&TAINTS_OF_REMOVAL)
        || (node.cordoned && has_one_of(&TAINTS_OF_A_ROLLOUT))
        || drain_taints.iter().any(|wanted| has_drain_taint(node, wanted))
}

/// A cordon counts before Kubernetes has added the taint for it.
fn has_drain_taint(node: &NodeInfo, wanted: &DrainTaint) -> bool {
    (node.cordoned && wanted.matches(UNSCHEDULABLE, "", "NoSchedule"))
        || node.taints.iter().any(|it| wanted.matches(&it.key, it.value.as_deref().unwrap_or_default(), &it.effect))
}

pub fn is_excluded(node: &NodeInfo) -> bool {
    // These are the spellings that Go reads as false.
    let says_no = |value: &String| matches!(value.as_str(), "0" | "f" | "F" | "false" | "False" | "FALSE");
    node.labels.get(EXCLUSION_LABEL).is_some_and(|value| !says_no(value))
}

pub fn is_unready(node: &NodeInfo) -> bool {
    !node.ready || node.has_taint(COMPONENTS_NOT_READY)
}

pub fn is_declared_reachable(node: &NodeInfo) -> bool {
    node.labels.get(REACHABLE_LABEL).is_some_and(|value| value == "true")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::controllers::service::tests::fixture::from;
    use crate::kubernetes::store::Trimmed;

    fn node(taint: &str, cordoned: bool, condition: Value) -> NodeInfo {
        let spec = json!({"unschedulable": cordoned, "taints": [{"key": taint, "effect": "NoSchedule"}]});
        NodeInfo::trim(from(json!({"spec": spec, "status": {"conditions": [condition]}}))).unwrap()
    }

    #[test]
    fn a_node_is_about_to_go_on_each_tools_sign_and_on_a_cordon_only_if_asked() {
        let ready = json!({"type": "Ready", "status": "True"});
        for (taint, cordoned, configured, expected) in [
            ("ToBeDeletedByClusterAutoscaler", false, None, true),
            ("DeletionCandidateOfClusterAutoscaler", false, None, false),
            ("karpenter.sh/disrupted", false, None, true),
            ("karpenter.sh/disruption", false, None, true),
            ("node.kubernetes.io/out-of-service", false, None, true),
            ("node.kubernetes.io/unreachable", false, None, false),
            ("node.cluster.x-k8s.io/outdated-revision", false, None, false),
            ("node.cluster.x-k8s.io/outdated-revision", true, None, true),
            ("deployment.machine.sapcloud.io/prefer-no-schedule", false, None, false),
            ("deployment.machine.sapcloud.io/prefer-no-schedule", true, None, true),
            (UNSCHEDULABLE, true, None, false),
            ("other", true, Some(UNSCHEDULABLE), true),
            ("other", false, Some(UNSCHEDULABLE), false),
            ("other", false, Some("other:NoSchedule"), true),
        ] {
            let drain_taints = Vec::from_iter(configured.and_then(DrainTaint::parse));
            let goes = is_about_to_go(&node(taint, cordoned, ready.clone()), &drain_taints);
            assert_eq!(goes, expected, "{taint} {cordoned} {configured:?}");
        }
        for (status, expected) in [("True", true), ("False", false)] {
            let condition = json!({"type": "Terminating", "status": status});
            assert_eq!(is_about_to_go(&node("other", false, condition), &[]), expected);
        }
        assert!(is_unready(&node(COMPONENTS_NOT_READY, false, ready)));
    }

    #[test]
    fn the_label_excludes_a_node_unless_go_would_read_it_as_false() {
        for (value, expected) in [("", true), ("no", true), ("False", false), ("0", false)] {
            let node = NodeInfo { labels: [(EXCLUSION_LABEL.into(), value.into())].into(), ..NodeInfo::default() };
            assert_eq!(is_excluded(&node), expected, "{value:?}");
        }
    }
}
