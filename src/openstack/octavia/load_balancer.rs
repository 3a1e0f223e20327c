//! A load balancer that exists. See `new_balancer` for its creation.

use std::collections::BTreeMap;
use std::net::IpAddr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::status::Status;
use crate::model::ids::{FlavorId, LoadBalancerId, NetworkId, PortId, ProjectId, SubnetId};
use crate::openstack::wire::{nullable, select, time};
use crate::openstack::{Call, Error, OpenStackClient, Precondition, Service};

const FIELDS: &str = "id name description provider provisioning_status operating_status admin_state_up \
    vip_address vip_port_id vip_subnet_id vip_network_id additional_vips flavor_id availability_zone tags created_at \
    updated_at";

/// The provider's name.
pub const OVN: &str = "ovn";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct LoadBalancer {
    pub id: LoadBalancerId,
    #[serde(deserialize_with = "nullable")]
    pub project_id: ProjectId,
    #[serde(deserialize_with = "nullable")]
    pub name: String,
    #[serde(deserialize_with = "nullable")]
    pub description: String,
    #[serde(deserialize_with = "nullable")]
    pub provider: String,
    #[serde(rename = "provisioning_status")]
    pub status: Status,
    #[serde(deserialize_with = "nullable")]
    pub operating_status: String,
    pub admin_state_up: Option<bool>,
    pub vip_address: Option<IpAddr>,
    #[serde(deserialize_with = "nullable")]
    pub vip_port_id: PortId,
    #[serde(deserialize_with = "nullable")]
    pub vip_subnet_id: SubnetId,
    #[serde(deserialize_with = "nullable")]
    pub vip_network_id: NetworkId,
    #[serde(deserialize_with = "nullable")]
    pub additional_vips: Vec<AdditionalVip>,
    pub flavor_id: Option<FlavorId>,
    pub availability_zone: Option<String>,
    #[serde(deserialize_with = "nullable")]
    pub tags: Vec<String>,
    #[serde(deserialize_with = "time")]
    pub created_at: Option<Timestamp>,
    #[serde(deserialize_with = "time")]
    pub updated_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct AdditionalVip {
    pub ip_address: Option<IpAddr>,
    pub subnet_id: SubnetId,
}

impl LoadBalancer {
    pub fn is_ovn(&self) -> bool {
        self.provider == OVN
    }

    /// Each address with its subnet's id, the primary one first.
    pub fn vips(&self) -> impl Iterator<Item = (IpAddr, &SubnetId)> {
        let primary = (self.vip_address, &self.vip_subnet_id);
        let additional = self.additional_vips.iter().map(|vip| (vip.ip_address, &vip.subnet_id));
        std::iter::once(primary).chain(additional).filter_map(|(address, subnet)| Some((address?, subnet)))
    }

    /// Since when it has had its present status, as far as Octavia tells.
    pub fn changed_at(&self) -> Option<Timestamp> {
        self.updated_at.or(self.created_at)
    }
}

#[derive(Debug, Serialize)]
pub struct BalancerUpdate<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<&'a [String]>,
}

impl OpenStackClient {
    pub async fn load_balancers(&self, filters: &[(&str, &str)]) -> Result<Vec<LoadBalancer>, Error> {
        let call = Call::get(Service::LoadBalancer, "loadbalancer_list", &["loadbalancers"]);
        let mut all: Vec<LoadBalancer> = self.list(select(call, FIELDS, filters), "loadbalancers").await?;
        all.retain(|balancer| balancer.status != Status::Deleted);
        Ok(all)
    }

    pub async fn load_balancer(&self, id: &LoadBalancerId) -> Result<Option<LoadBalancer>, Error> {
        let call = Call::get(Service::LoadBalancer, "loadbalancer_get", &["loadbalancers", id.as_str()]);
        let balancer: Option<LoadBalancer> = self.find(call, "loadbalancer").await?;
        Ok(balancer.filter(|balancer| balancer.status != Status::Deleted))
    }

    pub async fn update_load_balancer(&self, id: &LoadBalancerId, update: &BalancerUpdate<'_>) -> Result<(), Error> {
        let call = Call::put(Service::LoadBalancer, "loadbalancer_update", &["loadbalancers", id.as_str()]);
        self.send(call.json(BTreeMap::from([("loadbalancer", update)]))).await
    }

    pub async fn delete_load_balancer(
        &self,
        id: &LoadBalancerId,
        cascade: bool,
        only_if: &Precondition,
    ) -> Result<(), Error> {
        let mut call = Call::delete(Service::LoadBalancer, "loadbalancer_delete", &["loadbalancers", id.as_str()]);
        if cascade {
            call = call.query("cascade", "true");
        }
        self.remove(call.only_if(only_if)).await
    }
}
