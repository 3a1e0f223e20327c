//! Says why Nodes are no members or get no traffic, and what to change.
//!
//! The messages name no Node and count none, so they stay the same while Nodes come and go.

use crate::balancer::host::Host;
use crate::balancer::observed::Observed;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::status::Plan;
use crate::balancer::plan::subnets::Subnets;
use crate::balancer::spec::{Family, Selector};
use crate::balancer::{keys, reasons};
use crate::model::problem::Problem;
use crate::openstack::octavia::Member;

/// For a pool to which no Node may be added.
pub(super) fn no_members(input: PlanInput, subnets: &Subnets, current: &[Member]) -> Problem {
    let family = subnets.families().next().unwrap_or(input.spec.family);
    let Observed { hosts, hosts_elsewhere, .. } = input.observed;
    let why = if hosts.is_empty() && hosts_elsewhere.iter().any(|host| !host.node.is_uninitialised) {
        format!(
            "each is in another cloud than the Service, or in none. Such a Node is a member only if it has a port on \
             the member subnet and manage-security-groups is off, or has the label {}=true",
            keys::REACHABLE_LABEL
        )
    } else {
        why_no_members(if hosts.is_empty() { hosts_elsewhere } else { hosts }, &input.spec.selector, family)
    };
    let kept = if current.is_empty() { "" } else { "; the present members are kept" };
    Problem::blocker(reasons::NO_NODES, format!("no Node with an address is eligible: {why}{kept}"))
}

/// Follows the Nodes through each condition for a member, and names the one that the last of them fail.
fn why_no_members(hosts: &[Host], selector: &Selector, family: Family) -> String {
    let has_selector = *selector != Selector::default();
    if hosts.is_empty() && has_selector {
        return format!(
            "no Node matches the node selector \"{selector}\"; label the Nodes, or correct the annotation {} or \
             node-selector in cloud.conf",
            keys::NODE_SELECTOR
        );
    }
    if hosts.is_empty() {
        return "the cluster has no Node; add one".to_owned();
    }
    let node =
        if has_selector { format!("Node that matches the node selector \"{selector}\"") } else { "Node".to_owned() };

    let staying: Vec<&Host> = hosts.iter().filter(|host| !host.is_leaving()).collect();
    if staying.is_empty() {
        return format!(
            "every {node} has the label {}, which kubeadm puts on the control plane, or is being deleted or has a \
             taint that drains it; remove the label or the taint, or add a Node",
            keys::EXCLUSION_LABEL
        );
    }
    let node = if staying.len() < hosts.len() { format!("{node} that is not leaving") } else { node };
    let addressed: Vec<&&Host> = staying.iter().filter(|host| host.address(family).is_some()).collect();
    if addressed.is_empty() {
        if staying.iter().all(|host| host.node.is_uninitialised) {
            return format!("every {node} still waits to be initialised; if that lasts, the Nodes' Events say why");
        }
        if staying.iter().all(|host| host.node.ips().next().is_none()) {
            return format!(
                "no {node} has an IP address; check internal-network-name and ipv6-support-disabled in cloud.conf, \
                 as the Nodes' Events say"
            );
        }
        return format!("no {node} has an {} address; {}", family.as_str(), how_to_serve(family));
    }
    if addressed.iter().all(|host| host.server_is_down) {
        return format!("the server of every {node} is stopped, paused or gone; start one");
    }
    if addressed.iter().all(|host| host.silent_since_start) {
        return format!("no kubelet of a {node} has reported since the controller started; start the kubelets");
    }
    if addressed.iter().all(|host| host.is_outside_the_cloud) {
        return format!(
            "no {node} is a server of this cloud; give those that the load balancer reaches the label {}=true",
            keys::REACHABLE_LABEL
        );
    }
    if !addressed.iter().any(|host| host.may_join()) {
        return format!("no {node} in this cloud is Ready; if that lasts, the Nodes' conditions say why");
    }
    format!("the source ranges cannot be enforced at any {node}; {} says why", reasons::RANGES_IGNORED)
}

fn how_to_serve(family: Family) -> String {
    let hidden_by = match family {
        Family::V4 => "internal-network-name",
        Family::V6 => "ipv6-support-disabled or internal-network-name",
    };
    format!(
        "give the servers one that is not hidden by {hidden_by} in cloud.conf or by the kubelet's --node-ip, or change \
         the Service's ipFamilies"
    )
}

/// An earlier controller has added them, and they may well be reached.
pub(super) fn report_members_outside_the_cloud(input: PlanInput, current: &[Member], plan: &mut Plan) {
    let mut outside = input.observed.hosts.iter().filter(|host| host.is_outside_the_cloud && !host.is_leaving());
    if outside.any(|host| current.iter().any(|member| host.has_address(member.address))) {
        let message = format!(
            "some members are Nodes outside this cloud, and stay; if the load balancer reaches them, label them \
             {}=true, and else {}",
            keys::REACHABLE_LABEL,
            keys::EXCLUSION_LABEL
        );
        plan.add_problem(Problem::advice(reasons::MEMBER_OUTSIDE_THE_CLOUD, message));
    }
}

pub(super) fn report_pods_in_other_clouds(plan: &mut Plan) {
    let message = "some pods get no traffic, as their Nodes are not in the Service's cloud or on its member subnet; give \
                   the pods a nodeSelector on topology.openstack.org/cloud";
    plan.add_problem(Problem::warning(reasons::PODS_IN_ANOTHER_CLOUD, message));
}

/// `families` are those in which a pool is to have members.
pub(super) fn report_family_without_nodes(input: PlanInput, families: &[Family], plan: &mut Plan) {
    let hosts = &input.observed.hosts;
    let is_served = |family: Family| hosts.iter().any(|host| !host.is_leaving() && host.address(family).is_some());
    if let [first, second] = *families
        && is_served(first) != is_served(second)
    {
        let family = if is_served(first) { second } else { first };
        let name = family.as_str();
        let message =
            format!("{name} clients reach no member, as no Node has an {name} address; {}", how_to_serve(family));
        plan.add_problem(Problem::warning(reasons::NO_NODES, message));
    }
}

/// For members that are reached through a router.
pub(super) fn report_missing_router(input: PlanInput, plan: &mut Plan) {
    let Some(subnet) = &input.observed.subnet_without_router else { return };
    let key = if input.spec.networks.chooses_member_subnet { "member-subnet-id" } else { "subnet-id" };
    if input.spec.networks.member_subnet.as_ref() != Some(subnet) {
        let message = format!(
            "some Nodes are on subnet {subnet}, which has no router through which to reach them from the one that \
             {key} names. Unless it is routed outside Neutron, add it to that subnet's router, or set \
             member-subnet-id to it"
        );
        plan.add_problem(Problem::advice(reasons::NO_ROUTER, message));
        return;
    }
    let message = format!(
        "some Nodes have no port on subnet {subnet}, which {key} names, and it has no router through which to reach \
         them. Unless it is routed outside Neutron, add it to the Nodes' router, or set member-subnet-id to the \
         Nodes' subnet"
    );
    plan.add_problem(Problem::advice(reasons::NO_ROUTER, message));
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::balancer::node::Node;
    use crate::balancer::testing::node;

    fn host(edit: fn(&mut Node)) -> Host {
        let mut node = node("worker", "10.0.0.1");
        edit(Arc::make_mut(&mut node));
        Host { node, ..Host::default() }
    }

    #[test]
    fn the_cause_is_the_one_that_rules_out_the_last_node() {
        let excluded = || host(|node| node.is_excluded = true);
        let without_address = || host(|node| node.internal_ips.clear());
        let new = host(|node| *node = Node { is_uninitialised: true, ..Node::default() });
        let silent = Host { silent_since_start: true, ..host(|_| {}) };
        for (hosts, selector, family, expected) in [
            (vec![], "", Family::V4, "the cluster has no Node"),
            (vec![], "pool=edge,gpu", Family::V4, "no Node matches the node selector \"gpu,pool=edge\""),
            (vec![excluded()], "", Family::V4, "every Node has the label node.kubernetes.io/exclude-from"),
            (vec![excluded()], "gpu", Family::V4, "every Node that matches the node selector \"gpu\" has the label"),
            (vec![excluded(), new], "", Family::V4, "waits to be initialised"),
            (vec![excluded(), without_address()], "", Family::V4, "check internal-network-name"),
            (
                vec![host(|_| {})],
                "",
                Family::V6,
                "no Node has an IPv6 address; give the servers one that is not hidden by ipv6",
            ),
            (vec![without_address(), silent], "", Family::V4, "start the kubelets"),
            (vec![host(|_| {})], "", Family::V4, "source ranges"),
        ] {
            let why = why_no_members(&hosts, &Selector::parse(selector), family);
            assert!(why.contains(expected), "{why}");
        }
    }
}
