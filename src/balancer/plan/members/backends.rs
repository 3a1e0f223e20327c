//! Which Nodes or pods a port's traffic is to go to.

use std::collections::HashSet;
use std::net::IpAddr;

use super::{advice, other_clouds};
use crate::balancer::endpoints::{Endpoint, EndpointSlice, EndpointState};
use crate::balancer::host::Host;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::security_group::other_groups;
use crate::balancer::plan::security_group::wanted::group_enforces_ranges;
use crate::balancer::plan::status::Plan;
use crate::balancer::plan::subnets::{FamilySubnets, Subnets};
use crate::balancer::plan::{member_addresses, security_group};
use crate::balancer::spec::{Family, MemberType, PortSpec, Setting};
use crate::balancer::{keys, reasons};
use crate::model::ids::{ServerId, SubnetId};
use crate::model::problem::Problem;
use crate::openstack::octavia::Member;

/// One address of a Node or a pod.
pub(super) struct Backend<'a> {
    pub name: &'a str,
    pub address: IpAddr,
    pub port: u16,
    pub subnet: Option<&'a SubnetId>,
    /// For a Node: it is reached through a router, for lack of a port on that subnet.
    pub is_routed: bool,
    /// It would be added again if its member were removed.
    pub may_be_added: bool,
    /// It is about to go, but may be added again to a pool in which no member runs.
    pub is_last_resort: bool,
    /// For a pod, the server that it runs on.
    pub server: Option<&'a ServerId>,
    pub state: BackendState,
}

/// From the most useful to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BackendState {
    Ready,
    /// A Node that is not Ready, and whose server runs as far as Nova knows. It is left to the monitor.
    Unready,
    /// A terminating pod, or a Node that is excluded from load balancers and is not known to be about to go.
    Leaving,
    /// A Node that is being deleted or replaced.
    AboutToGo,
    /// A Node whose server is down, or a pod on a Node that is not Ready.
    Down,
}

impl BackendState {
    fn of_host(host: &Host) -> Self {
        if host.server_is_down {
            Self::Down
        } else if host.node.is_about_to_go {
            Self::AboutToGo
        } else if host.is_leaving() {
            Self::Leaving
        } else if host.node.is_unready {
            Self::Unready
        } else {
            Self::Ready
        }
    }

    fn of_endpoint(endpoint: &Endpoint) -> Self {
        match endpoint.state {
            EndpointState::Ready | EndpointState::Gated(_) => Self::Ready,
            EndpointState::Terminating => Self::Leaving,
            EndpointState::OnUnreadyNode => Self::Down,
        }
    }

    pub fn stays(self) -> bool {
        matches!(self, Self::Ready | Self::Unready)
    }
}

pub(super) enum Backends<'a> {
    These(Vec<Backend<'a>>),
    /// The present members stay as they are.
    Unchanged,
    /// The pool is emptied, as the old node port may be another Service's by now.
    NoNodePort,
}

/// A family in which a port has members.
struct MemberFamily<'a> {
    served: &'a FamilySubnets,
    /// The subnet that they name.
    subnet: Option<&'a SubnetId>,
}

pub(super) fn choose<'a>(
    input: PlanInput<'a>,
    subnets: &'a Subnets,
    port: &PortSpec,
    current: &[Member],
    plan: &mut Plan,
) -> Backends<'a> {
    if input.spec.member_type == Setting::Is(MemberType::Pod) {
        let Some(slices) = slices(input, plan) else { return Backends::Unchanged };
        let pods = pods(input, subnets, port, slices, current, plan);
        if !may_use_their_ports(input, subnets, &pods, current) {
            return Backends::Unchanged;
        }
        return Backends::These(pods);
    }
    // Members on other ports than the node port are pods, and an unclear setting does not move them.
    if input.spec.member_type.is_frozen() && current.iter().any(|member| Some(member.protocol_port) != port.node_port) {
        return Backends::Unchanged;
    }
    match port.node_port {
        Some(node_port) => {
            let nodes = nodes(input, subnets, port, node_port, current);
            let families: Vec<Family> = families(input, subnets, port).iter().map(|it| it.served.family).collect();
            advice::report_family_without_nodes(input, &families, plan);
            if nodes.iter().any(|node| node.is_routed) {
                advice::report_missing_router(input, plan);
            }
            advice::report_members_outside_the_cloud(input, current, plan);
            Backends::These(nodes)
        }
        None => Backends::NoNodePort,
    }
}

/// An amphora loses its second VIP when a member names a subnet of the second family. So its TCP ports have members in
/// the first family only, which HAProxy can live with. Its UDP ports need both, and leave the VIP's subnet unnamed.
fn families<'a>(input: PlanInput, subnets: &'a Subnets, port: &PortSpec) -> Vec<MemberFamily<'a>> {
    let mut families = Vec::new();
    for (index, served) in subnets.by_family.iter().enumerate() {
        let mut subnet = served.member_subnet.as_ref();
        let is_an_amphoras_second = index > 0 && !input.capabilities.ovn;
        if is_an_amphoras_second && port.is_tcp() {
            continue;
        }
        if is_an_amphoras_second && served.member_subnet == served.vip_subnet {
            subnet = None;
        }
        families.push(MemberFamily { served, subnet });
    }
    families
}

fn nodes<'a>(
    input: PlanInput<'a>,
    subnets: &'a Subnets,
    port: &PortSpec,
    node_port: u16,
    current: &[Member],
) -> Vec<Backend<'a>> {
    let open = other_groups::open_addresses(input, subnets);
    let is_pool_open = current.iter().any(|member| open.contains_key(&member.address));
    let families = families(input, subnets, port);
    let mut backends = Vec::with_capacity(input.observed.hosts.len());
    for host in &input.observed.hosts {
        if host.is_leaving() && host.server_gone {
            continue;
        }
        let may_join = host.may_join() && !other_groups::is_kept_out(input, host);
        for &MemberFamily { served, subnet } in &families {
            let Some(chosen) = member_addresses::of_host(input, subnets, served, host) else { continue };
            let mut address = chosen.address;
            if !may_join {
                let Some(present) = present_address(host, served.family, address, current) else { continue };
                address = present;
            }
            // A Node that would let other clients in is not added to a pool that keeps them out.
            if !is_pool_open && open.contains_key(&address) {
                continue;
            }
            backends.push(Backend {
                name: &host.node.name,
                address,
                port: node_port,
                subnet: member_addresses::own_subnet(input, subnets, chosen).or(subnet),
                is_routed: member_addresses::is_routed(input, subnets, served, chosen),
                may_be_added: may_join && !host.is_leaving(),
                is_last_resort: may_join && is_last_resort(input, host),
                server: None,
                state: BackendState::of_host(host),
            });
        }
    }
    for host in &input.observed.hosts_elsewhere {
        for &MemberFamily { served, subnet } in &families {
            let Some(address) = other_clouds::member_address(input, served, host, current) else { continue };
            backends.push(Backend {
                name: &host.node.name,
                address,
                port: node_port,
                subnet: if input.capabilities.ovn { served.source_subnet() } else { subnet },
                is_routed: false,
                may_be_added: false,
                is_last_resort: false,
                server: None,
                state: BackendState::of_host(host),
            });
        }
    }
    backends
}

/// It is not checked whether a leaving Node's security groups keep strangers out.
fn is_last_resort(input: PlanInput, host: &Host) -> bool {
    host.node.is_about_to_go && !host.node.is_excluded && !group_enforces_ranges(input)
}

/// The address at which the Node is a member now. Of several, it is the `chosen` one.
fn present_address(host: &Host, family: Family, chosen: IpAddr, current: &[Member]) -> Option<IpAddr> {
    let addresses = current.iter().map(|member| member.address);
    let its_own = addresses.filter(|present| Family::of(*present) == family && host.has_address(*present));
    its_own.min_by_key(|present| *present != chosen)
}

/// `None` while the endpoints are unknown. Notes what is wrong with them.
fn slices<'a>(input: PlanInput<'a>, plan: &mut Plan) -> Option<&'a [EndpointSlice]> {
    let slices = match input.observed.slices.as_ref()? {
        Ok(slices) => slices,
        Err(why) => {
            let message = format!(
                "{}=pod needs list and watch on endpointslices, which the chart grants with rbac.podMembers: {why}",
                keys::MEMBER_TYPE
            );
            plan.add_problem(Problem::blocker(reasons::INVALID_SERVICE, message));
            return None;
        }
    };
    if let Some(first) = input.observed.refused_endpoints.iter().min_by_key(|refused| refused.address) {
        let message =
            format!("only pods are members, so endpoint {} and any like it are not: {}", first.address, first.why);
        plan.add_problem(Problem::warning(reasons::NOT_A_POD, message));
    }
    Some(slices)
}

/// Those that stay come first, and so win where a terminating pod has the same address.
fn pods<'a>(
    input: PlanInput<'a>,
    subnets: &'a Subnets,
    port: &PortSpec,
    slices: &'a [EndpointSlice],
    current: &[Member],
    plan: &mut Plan,
) -> Vec<Backend<'a>> {
    let families = families(input, subnets, port);
    let mut backends = Vec::new();
    for slice in slices {
        let Some(&target_port) = slice.ports.get(&port.name) else { continue };
        for endpoint in &slice.endpoints {
            let family = Family::of(endpoint.address);
            let Some(members) = families.iter().find(|members| members.served.family == family) else { continue };
            if !other_clouds::admits_pod(input, members.served, endpoint, current) {
                advice::report_pods_in_other_clouds(plan);
                continue;
            }
            backends.push(Backend {
                name: &endpoint.pod,
                address: endpoint.address,
                port: target_port,
                subnet: members.subnet,
                is_routed: false,
                may_be_added: BackendState::of_endpoint(endpoint).stays(),
                is_last_resort: false,
                server: endpoint.node.as_ref().and_then(|node| input.observed.servers_of_pods.get(node)),
                state: BackendState::of_endpoint(endpoint),
            });
        }
    }
    backends.sort_by_key(|backend| backend.state);
    backends
}

/// Members do not move to a target port that is open to other clients, or that cannot be opened to the Service's own.
fn may_use_their_ports(input: PlanInput, subnets: &Subnets, pods: &[Backend], current: &[Member]) -> bool {
    let ports_in_use: HashSet<u16> = current.iter().map(|member| member.protocol_port).collect();
    if pods.iter().all(|pod| ports_in_use.contains(&pod.port) || pod.state == BackendState::Down) {
        return true;
    }
    other_groups::open_addresses(input, subnets).is_empty() && !security_group::withholds_rules(input, subnets)
}
