//! What keeps a DaemonSet's pod off a Node, by the scheduler's rules for selectors, affinity and taints.

use k8s_openapi::api::core::v1::{NodeSelectorRequirement, NodeSelectorTerm, PodSpec, Taint, Toleration};

use crate::kubernetes::node::NodeInfo;

pub struct Obstacle {
    pub reason: String,
    pub fix: String,
}

pub fn obstacles(pod: &PodSpec, node: &NodeInfo) -> Vec<Obstacle> {
    let mut obstacles = of_node_selector(pod, node);
    obstacles.extend(of_node_affinity(pod, node));
    obstacles.extend(of_taints(pod, node));
    obstacles
}

fn of_node_selector(pod: &PodSpec, node: &NodeInfo) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    for (key, wanted) in pod.node_selector.iter().flatten() {
        match node.labels.get(key) {
            Some(actual) if actual == wanted => {}
            Some(actual) => obstacles.push(Obstacle {
                reason: format!("nodeSelector wants {key}={wanted:?} but the label is {actual:?}"),
                fix: format!("select on {key}={actual:?}"),
            }),
            None => obstacles.push(Obstacle {
                reason: format!("nodeSelector wants {key}={wanted:?} but the label is missing"),
                fix: format!("label the Node or drop {key}"),
            }),
        }
    }
    obstacles
}

fn of_node_affinity(pod: &PodSpec, node: &NodeInfo) -> Option<Obstacle> {
    let affinity = pod.affinity.as_ref()?.node_affinity.as_ref()?;
    let required = affinity.required_during_scheduling_ignored_during_execution.as_ref()?;
    let mut unmet = Vec::new();
    for term in &required.node_selector_terms {
        // The terms are alternatives, so one that is met is enough.
        let requirement = first_unmet_requirement(term, node)?;
        unmet.push(describe_requirement(requirement));
    }
    Some(Obstacle {
        reason: format!("nodeAffinity wants {}", unmet.join(" or ")),
        fix: "label the Node, or change nodeAffinity, which the chart makes from its value nodeSelector".to_owned(),
    })
}

fn first_unmet_requirement<'a>(term: &'a NodeSelectorTerm, node: &NodeInfo) -> Option<&'a NodeSelectorRequirement> {
    let on_labels = term.match_expressions.iter().flatten().find(|rule| !is_met(rule, node.labels.get(&rule.key)));
    // The name is the only field that a term can match.
    let on_name = term.match_fields.iter().flatten().find(|rule| !is_met(rule, Some(&node.id.name)));
    on_labels.or(on_name)
}

fn is_met(rule: &NodeSelectorRequirement, actual: Option<&String>) -> bool {
    let values = rule.values.as_deref().unwrap_or_default();
    let is_listed = actual.is_some_and(|actual| values.contains(actual));
    let compare_as_numbers = || {
        let actual: i64 = actual?.parse().ok()?;
        let bound: i64 = values.first()?.parse().ok()?;
        Some(actual.cmp(&bound))
    };
    match rule.operator.as_str() {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => actual.is_some(),
        "DoesNotExist" => actual.is_none(),
        "Gt" => compare_as_numbers() == Some(std::cmp::Ordering::Greater),
        "Lt" => compare_as_numbers() == Some(std::cmp::Ordering::Less),
        _ => false,
    }
}

fn describe_requirement(rule: &NodeSelectorRequirement) -> String {
    match &rule.values {
        Some(values) => format!("{} {} {values:?}", rule.key, rule.operator),
        None => format!("{} {}", rule.key, rule.operator),
    }
}

fn of_taints(pod: &PodSpec, node: &NodeInfo) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    for taint in &node.taints {
        let is_tolerated = pod.tolerations.iter().flatten().any(|toleration| tolerates(toleration, taint));
        if needs_a_toleration(taint, pod) && !is_tolerated {
            obstacles.push(Obstacle {
                reason: format!("the taint {} is not tolerated", describe_taint(taint)),
                fix: format!("add the toleration {{key: {}, operator: Exists}}", taint.key),
            });
        }
    }
    obstacles
}

fn describe_taint(taint: &Taint) -> String {
    match taint.value.as_deref() {
        None | Some("") => format!("{}:{}", taint.key, taint.effect),
        Some(value) => format!("{}={value}:{}", taint.key, taint.effect),
    }
}

/// Kubernetes adds some tolerations to every DaemonSet's pods. The one for `not-ready` covers only `NoExecute`.
fn needs_a_toleration(taint: &Taint, pod: &PodSpec) -> bool {
    match (taint.key.strip_prefix("node.kubernetes.io/"), taint.effect.as_str()) {
        (_, "PreferNoSchedule")
        | (Some("not-ready" | "unreachable"), "NoExecute")
        | (Some("disk-pressure" | "memory-pressure" | "pid-pressure" | "unschedulable"), "NoSchedule") => false,
        (Some("network-unavailable"), "NoSchedule") => pod.host_network != Some(true),
        _ => true,
    }
}

/// An empty key or effect stands for any.
fn tolerates(toleration: &Toleration, taint: &Taint) -> bool {
    let key = toleration.key.as_deref().unwrap_or_default();
    let effect = toleration.effect.as_deref().unwrap_or_default();
    let takes_any_value = toleration.operator.as_deref() == Some("Exists");
    let has_same_value = toleration.value.as_deref().unwrap_or_default() == taint.value.as_deref().unwrap_or_default();
    (key.is_empty() || key == taint.key)
        && (effect.is_empty() || effect == taint.effect)
        && (takes_any_value || has_same_value)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn reasons(mut pod: Value, taint: Value) -> Vec<String> {
        pod["containers"] = json!([]);
        let labels = [("role".to_owned(), "true".to_owned())].into();
        let node = NodeInfo { labels, taints: from_value(taint).unwrap(), ..NodeInfo::default() };
        obstacles(&from_value(pod).unwrap(), &node).into_iter().map(|obstacle| obstacle.reason).collect()
    }

    #[test]
    fn selectors_and_affinity_are_read_as_the_scheduler_reads_them() {
        let affinity = |rules: &[Value]| {
            let terms: Vec<_> = rules.iter().map(|rule| json!({"matchExpressions": [rule]})).collect();
            json!({"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}})
        };
        let master = json!({"key": "master", "operator": "Exists"});
        let role = json!({"key": "role", "operator": "Exists"});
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
