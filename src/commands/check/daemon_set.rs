//! Why has the controller's DaemonSet no pods?

use std::sync::Arc;

use k8s_openapi::api::apps::v1::DaemonSet;
use k8s_openapi::api::core::v1::{NodeSelectorRequirement, NodeSelectorTerm, PodSpec, Taint, Toleration};
use kube::api::ListParams;
use kube::{Api, Client, ResourceExt};

use super::findings::Finding;
use crate::commands::flags::PROGRAM;
use crate::commands::output::count;
use crate::kubernetes::client::describe;
use crate::kubernetes::node::NodeInfo;

const ROLE_LABELS: [&str; 3] =
    ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/controlplane", "node-role.kubernetes.io/master"];
/// Where no Node is marked as control plane, this many others show what is wrong.
const SAMPLE: usize = 5;

pub async fn check(client: &Client, nodes: &[Arc<NodeInfo>]) -> Vec<Finding> {
    let sets = match Api::<DaemonSet>::all(client.clone()).list(&ListParams::default()).await {
        Ok(sets) => sets.items,
        Err(kube::Error::Api(status)) if status.is_forbidden() => {
            return vec![Finding::skipped("DaemonSet", "this identity may not list DaemonSets")];
        }
        Err(error) => {
            return vec![Finding::warning("DaemonSet", format!("could not be checked: {}", describe(&error)))];
        }
    };
    let findings: Vec<_> = sets.iter().flat_map(|set| judge(set, nodes)).collect();
    if findings.is_empty() {
        vec![Finding::skipped("DaemonSet", "none runs an OpenStack controller")]
    } else {
        findings
    }
}

fn runs_a_controller(pod: &PodSpec) -> bool {
    pod.containers.iter().any(|container| {
        let mut words = container.command.iter().chain(&container.args).flatten().chain(&container.image);
        container.name == PROGRAM || words.any(|word| word.contains(PROGRAM))
    })
}

fn judge(set: &DaemonSet, nodes: &[Arc<NodeInfo>]) -> Vec<Finding> {
    let pod = set.spec.as_ref().and_then(|spec| spec.template.spec.as_ref());
    let Some(pod) = pod.filter(|pod| runs_a_controller(pod)) else { return Vec::new() };
    let (namespace, name) = (set.namespace().unwrap_or_default(), set.name_any());
    let status = set.status.clone().unwrap_or_default();
    let look = format!("see `kubectl -n {namespace} describe daemonset {name}`");
    if let Ok(pods @ 1..) = usize::try_from(status.current_number_scheduled) {
        let message = format!("{namespace}/{name} has {}, {} ready", count(pods, "pod"), status.number_ready);
        let is_up = status.number_ready > 0;
        return vec![if is_up {
            Finding::ok("DaemonSet", message)
        } else {
            Finding::warning("DaemonSet", message).fix(look)
        }];
    }

    let podless = |why: &str| Finding::problem("DaemonSet", format!("{namespace}/{name} has no pods{why}"));
    if let Some(node) = nodes.iter().find(|node| obstacles(pod, node).is_empty()) {
        return vec![podless(&format!(", although one fits Node {}", node.id.name)).fix(look)];
    }
    let is_control_plane = |node: &&Arc<NodeInfo>| ROLE_LABELS.iter().any(|label| node.labels.contains_key(*label));
    let mut meant: Vec<_> = nodes.iter().filter(is_control_plane).collect();
    if meant.is_empty() {
        meant = nodes.iter().take(SAMPLE).collect();
    }
    if meant.is_empty() {
        return vec![podless(", as there are no Nodes").fix("start a kubelet")];
    }
    let kept_off = |node: &Arc<NodeInfo>| {
        let (reasons, fixes): (Vec<_>, Vec<_>) = obstacles(pod, node).into_iter().unzip();
        podless(&format!(": on Node {}, {}", node.id.name, reasons.join(", and "))).fix(fixes.join(", and "))
    };
    meant.into_iter().map(kept_off).collect()
}

/// What keeps the pod off the Node, each with its fix.
fn obstacles(pod: &PodSpec, node: &NodeInfo) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (key, wanted) in pod.node_selector.iter().flatten() {
        let wants = format!("nodeSelector wants {key}={wanted:?}");
        found.extend(match node.labels.get(key) {
            Some(actual) if actual == wanted => None,
            Some(actual) => {
                Some((format!("{wants} but the label is {actual:?}"), format!("select on {key}={actual:?}")))
            }
            None => Some((format!("{wants} but the label is missing"), format!("label the Node or drop {key}"))),
        });
    }
    let affinity = pod.affinity.as_ref().and_then(|affinity| affinity.node_affinity.as_ref());
    if let Some(required) =
        affinity.and_then(|rules| rules.required_during_scheduling_ignored_during_execution.as_ref())
    {
        let unmet: Option<Vec<_>> = required.node_selector_terms.iter().map(|term| unmet(term, node)).collect();
        found.extend(
            unmet.map(|unmet| (format!("nodeAffinity wants {}", unmet.join(" or ")), "widen nodeAffinity".into())),
        );
    }
    let tolerated = |taint: &Taint| pod.tolerations.iter().flatten().any(|toleration| tolerates(toleration, taint));
    for taint in node.taints.iter().filter(|taint| repels(taint, pod) && !tolerated(taint)) {
        let value = taint.value.as_ref().filter(|value| !value.is_empty()).map(|value| format!("={value}"));
        let reason = format!("the taint {}{}:{} is not tolerated", taint.key, value.unwrap_or_default(), taint.effect);
        found.push((reason, format!("add the toleration {{key: {}, operator: Exists}}", taint.key)));
    }
    found
}

/// The first requirement of the term that the Node does not meet.
fn unmet(term: &NodeSelectorTerm, node: &NodeInfo) -> Option<String> {
    let on_labels = term.match_expressions.iter().flatten().map(|rule| (rule, node.labels.get(&rule.key)));
    let on_name = term.match_fields.iter().flatten().map(|rule| (rule, Some(&node.id.name)));
    let (rule, _) = on_labels.chain(on_name).find(|(rule, actual)| !holds(rule, *actual))?;
    let values = rule.values.as_ref().map(|values| format!(" {values:?}")).unwrap_or_default();
    Some(format!("{} {}{values}", rule.key, rule.operator))
}

fn holds(rule: &NodeSelectorRequirement, actual: Option<&String>) -> bool {
    let values = rule.values.as_deref().unwrap_or_default();
    let is_listed = actual.is_some_and(|actual| values.contains(actual));
    let number = |text: Option<&String>| text?.parse::<i64>().ok();
    let numbers = number(actual).zip(number(values.first()));
    match rule.operator.as_str() {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => actual.is_some(),
        "DoesNotExist" => actual.is_none(),
        "Gt" => numbers.is_some_and(|(actual, bound)| actual > bound),
        "Lt" => numbers.is_some_and(|(actual, bound)| actual < bound),
        _ => false,
    }
}

/// Kubernetes adds some tolerations to every DaemonSet's pods. The one for `not-ready` covers only `NoExecute`.
fn repels(taint: &Taint, pod: &PodSpec) -> bool {
    match (taint.key.strip_prefix("node.kubernetes.io/"), taint.effect.as_str()) {
        (_, "PreferNoSchedule")
        | (Some("not-ready" | "unreachable"), "NoExecute")
        | (Some("disk-pressure" | "memory-pressure" | "pid-pressure" | "unschedulable"), "NoSchedule") => false,
        (Some("network-unavailable"), "NoSchedule") => pod.host_network != Some(true),
        _ => true,
    }
}

fn tolerates(toleration: &Toleration, taint: &Taint) -> bool {
    let covers =
        |wanted: &Option<String>, actual: &str| wanted.as_deref().is_none_or(|text| text.is_empty() || text == actual);
    let same_value = toleration.value.as_deref().unwrap_or_default() == taint.value.as_deref().unwrap_or_default();
    covers(&toleration.key, &taint.key)
        && covers(&toleration.effect, &taint.effect)
        && (toleration.operator.as_deref() == Some("Exists") || same_value)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn reasons(mut pod: Value, taint: Value) -> Vec<String> {
        pod["containers"] = json!([]);
        let labels = [("role".to_owned(), "true".to_owned())].into();
        let node = NodeInfo { labels, taints: from_value(taint).unwrap(), ..NodeInfo::default() };
        obstacles(&from_value(pod).unwrap(), &node).into_iter().map(|(reason, _)| reason).collect()
    }

    #[test]
    fn selectors_and_affinity_are_read_as_the_scheduler_reads_them() {
        let affinity = |rules: &[Value]| {
            let terms: Vec<_> = rules.iter().map(|rule| json!({"matchExpressions": [rule]})).collect();
            json!({"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}})
        };
        let (master, role) =
            (json!({"key": "master", "operator": "Exists"}), json!({"key": "role", "operator": "Exists"}));
        let not_true = json!({"key": "role", "operator": "NotIn", "values": ["true"]});
        for (pod, expected) in [
            (json!({"nodeSelector": {"role": "true"}}), ""),
            (json!({"nodeSelector": {"role": ""}}), r#"nodeSelector wants role="" but the label is "true""#),
            (affinity(&[master.clone(), role]), ""),
            (affinity(&[master, not_true]), r#"nodeAffinity wants master Exists or role NotIn ["true"]"#),
        ] {
            assert_eq!(reasons(pod, json!([])).join("; "), expected);
        }
    }

    #[test]
    fn a_taint_is_an_obstacle_unless_the_pod_or_every_daemon_set_tolerates_it() {
        for (toleration, key, effect, repelled) in [
            (json!({"operator": "Exists"}), "a", "NoExecute", false),
            (json!({"key": "a", "value": "true"}), "a", "NoExecute", false),
            (json!({"key": "a"}), "a", "NoExecute", true),
            (json!({"key": "a", "operator": "Exists", "effect": "NoSchedule"}), "a", "NoExecute", true),
            (json!({"key": "b"}), "a", "PreferNoSchedule", false),
            (json!({"key": "b"}), "node.kubernetes.io/not-ready", "NoExecute", false),
            (json!({"key": "b"}), "node.kubernetes.io/not-ready", "NoSchedule", true),
        ] {
            let found =
                reasons(json!({"tolerations": [toleration]}), json!([{"key": key, "value": "true", "effect": effect}]));
            assert_eq!(!found.is_empty(), repelled, "{toleration} {key} {effect}");
        }
    }
}
