//! Creating a load balancer, with or without its children: the request and the reply.

use std::collections::BTreeMap;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::listener::{Listener, ListenerAttributes};
use super::load_balancer::LoadBalancer;
use super::member::Member;
use super::monitor::{Monitor, MonitorAttributes};
use super::pool::{MemberIds, Pool, PoolAttributes, count_and_digest};
use crate::model::ids::{FlavorId, NetworkId, PortId, SubnetId};
use crate::openstack::wire::nullable;
use crate::openstack::{Call, Error, OpenStackClient, Service};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NewBalancer {
    pub name: String,
    pub description: String,
    #[serde(flatten)]
    pub attributes: BalancerAttributes,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub listeners: Vec<NestedListener>,
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize)]
pub struct BalancerAttributes {
    #[serde(flatten)]
    pub vips: NewVips,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flavor_id: Option<FlavorId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub availability_zone: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

/// Where the VIPs go. Octavia chooses what is left out.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize)]
pub struct NewVips {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vip_port_id: Option<PortId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vip_network_id: Option<NetworkId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vip_subnet_id: Option<SubnetId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vip_address: Option<IpAddr>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub additional_vips: Vec<NewAdditionalVip>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct NewAdditionalVip {
    pub subnet_id: SubnetId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ip_address: Option<IpAddr>,
}

/// A listener that is created with its load balancer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NestedListener {
    pub protocol_port: u16,
    #[serde(flatten)]
    pub attributes: ListenerAttributes,
    pub default_pool: NestedPool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NestedPool {
    #[serde(flatten)]
    pub attributes: PoolAttributes,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub healthmonitor: Option<MonitorAttributes>,
    pub members: Vec<Member>,
}

/// A new load balancer and its children, as a read would show them.
#[derive(Debug, Default)]
pub struct Created {
    pub balancer: LoadBalancer,
    pub listeners: Vec<Listener>,
    pub pools: Vec<Pool>,
    pub monitors: Vec<Monitor>,
}

/// It spells out the children, but without their links to the load balancer and the monitors.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Reply {
    #[serde(deserialize_with = "nullable")]
    listeners: Vec<Listener>,
    #[serde(deserialize_with = "nullable")]
    pools: Vec<PoolInReply>,
    #[serde(flatten)]
    balancer: LoadBalancer,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct PoolInReply {
    healthmonitor: Option<Monitor>,
    /// Not left to `pool`, as `flatten` would first copy them all.
    #[serde(deserialize_with = "count_and_digest")]
    members: MemberIds,
    #[serde(flatten)]
    pool: Pool,
}

impl From<Reply> for Created {
    fn from(reply: Reply) -> Self {
        let mut created = Self { balancer: reply.balancer, listeners: reply.listeners, ..Self::default() };
        for listener in &mut created.listeners {
            listener.loadbalancers = vec![created.balancer.id.clone()];
        }
        for PoolInReply { mut pool, healthmonitor, members } in reply.pools {
            pool.member_ids = members;
            pool.loadbalancers = vec![created.balancer.id.clone()];
            pool.healthmonitor_id = healthmonitor.as_ref().map(|monitor| monitor.id.clone());
            created.pools.push(pool);
            created.monitors.extend(healthmonitor);
        }
        created
    }
}

impl OpenStackClient {
    pub async fn create_load_balancer(&self, new: &NewBalancer) -> Result<Created, Error> {
        let call = Call::post(Service::LoadBalancer, "loadbalancer_create", &["loadbalancers"]);
        let reply: Reply = self.read(call.json(BTreeMap::from([("loadbalancer", new)])), "loadbalancer").await?;
        Ok(reply.into())
    }
}
