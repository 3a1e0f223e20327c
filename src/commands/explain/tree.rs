//! A Service's load balancer, from its addresses down to its members.

use std::net::IpAddr;

use serde::Serialize;
use termtree::Tree;

use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::commands::member_states::MemberState;
use crate::commands::output::{Limit, printable};
use crate::controllers::service::Planned;
use crate::model::ids::{ListenerId, LoadBalancerId, PoolId};
use crate::openstack::octavia::{Listener, Member, Pool};

#[derive(Serialize)]
pub struct BalancerTree {
    id: LoadBalancerId,
    name: String,
    provider: String,
    provisioning_status: &'static str,
    operating_status: String,
    floating_ips: Vec<IpAddr>,
    vips: Vec<IpAddr>,
    /// The Service's own. They cannot be seen while Octavia is at work on the load balancer.
    listeners: Vec<ListenerTree>,
}

#[derive(Serialize)]
struct ListenerTree {
    id: ListenerId,
    protocol: String,
    port: u16,
    provisioning_status: &'static str,
    enabled: bool,
    allowed_cidrs: Vec<String>,
    pool: Option<PoolTree>,
}

#[derive(Serialize)]
struct PoolTree {
    id: PoolId,
    protocol: String,
    algorithm: String,
    /// Its type.
    monitor: Option<String>,
    /// The worst first.
    members: Vec<MemberLeaf>,
}

#[derive(Serialize)]
struct MemberLeaf {
    name: String,
    address: IpAddr,
    port: u16,
    state: MemberState,
}

impl BalancerTree {
    pub fn of(planned: &Planned) -> Option<Self> {
        let usable = planned.balancer()?;
        let balancer = &usable.balancer;
        let mut listeners = usable.own_listeners(&planned.owner);
        listeners.sort_by_key(|listener| listener.protocol_port);
        Some(Self {
            id: balancer.id.clone(),
            name: balancer.name.clone(),
            provider: balancer.provider.clone(),
            provisioning_status: balancer.status.as_str(),
            operating_status: balancer.operating_status.clone(),
            floating_ips: planned.observed.floating_ips_on(balancer).map(|ip| ip.address).collect(),
            vips: balancer.vips().map(|(address, _subnet)| address).collect(),
            listeners: listeners.into_iter().map(|listener| ListenerTree::new(listener, usable)).collect(),
        })
    }

    /// `members` limits each pool.
    pub fn draw(&self, members: Limit) -> String {
        let Self { id, name, provider, provisioning_status, operating_status, .. } = self;
        let balancer =
            branch(&format!("load balancer {id} ({name}), {provider}, {provisioning_status}/{operating_status}"))
                .with_leaves(self.listeners.iter().map(|listener| listener.draw(members)));
        let vip = branch(&format!("VIP {}", joined(&self.vips))).with_leaves([balancer]);
        if self.floating_ips.is_empty() {
            return vip.to_string();
        }
        branch(&format!("floating IP {}", joined(&self.floating_ips))).with_leaves([vip]).to_string()
    }
}

impl ListenerTree {
    fn new(listener: &Listener, usable: &ObservedLoadBalancer) -> Self {
        Self {
            id: listener.id.clone(),
            protocol: listener.protocol.clone(),
            port: listener.protocol_port,
            provisioning_status: listener.status.as_str(),
            enabled: listener.settings.admin_state_up != Some(false),
            allowed_cidrs: listener.settings.allowed_cidrs.clone(),
            pool: usable.pool_of(listener).map(|pool| PoolTree::new(pool, usable)),
        }
    }

    fn draw(&self, members: Limit) -> Tree<String> {
        let mut line = format!("listener {}/{}, {}", self.protocol, self.port, self.provisioning_status);
        if !self.enabled {
            line += ", switched off";
        }
        if self.allowed_cidrs.iter().any(|cidr| !cidr.ends_with("/0")) {
            line += &format!(", only from {}", joined(&self.allowed_cidrs));
        }
        branch(&line).with_leaves(self.pool.iter().map(|pool| pool.draw(members)))
    }
}

impl PoolTree {
    fn new(pool: &Pool, usable: &ObservedLoadBalancer) -> Self {
        let leaf = |member: &Member| MemberLeaf {
            name: member.name.clone(),
            address: member.address,
            port: member.protocol_port,
            state: MemberState::of(member),
        };
        let mut members: Vec<MemberLeaf> = usable.members_of(pool).iter().map(leaf).collect();
        members.sort_by_key(|member| (std::cmp::Reverse(member.state), member.address));
        Self {
            id: pool.id.clone(),
            protocol: pool.protocol.clone(),
            algorithm: pool.settings.lb_algorithm.clone(),
            monitor: usable.monitor_of(pool).map(|monitor| monitor.kind.clone()),
            members,
        }
    }

    fn draw(&self, members: Limit) -> Tree<String> {
        let line = |MemberLeaf { name, address, port, state }: &MemberLeaf| {
            format!("member {} ({name}), {}", std::net::SocketAddr::new(*address, *port), state.as_str())
        };
        let mut lines: Vec<String> = self.members.iter().map(line).collect();
        let hidden = members.cut(&mut lines);
        let monitor = self.monitor.as_deref().unwrap_or("no");
        branch(&format!("pool {}, {}, {monitor} monitor", self.protocol, self.algorithm))
            .with_leaves(lines.iter().chain(&hidden).map(|line| branch(line)))
    }
}

fn branch(line: &str) -> Tree<String> {
    Tree::new(printable(line))
}

fn joined(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
