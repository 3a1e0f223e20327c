//! What the Service controller keeps of Services and their EndpointSlices.

use std::collections::BTreeMap;
use std::net::IpAddr;

use jiff::Timestamp;
use k8s_openapi::api::core::v1::{LoadBalancerIngress, Service, ServiceSpec};
use k8s_openapi::api::discovery::v1::{self as discovery, EndpointPort, EndpointSlice};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;

use super::field_owners::{FieldOwners, LAST_APPLIED};
use super::object::ObjectId;
use super::store::Trimmed;
use super::substitutes::{self, Substitutes};

/// They count also in the edit that takes a Service's type and its finalizer away.
pub const KEEPING_ANNOTATIONS: [&str; 2] =
    ["loadbalancer.openstack.org/keep-floatingip", "loadbalancer.openstack.org/deletion-protection"];

/// A Service that is a load balancer, holds a finalizer, or names or keeps an address.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServiceInfo {
    pub id: ObjectId,
    pub created: Timestamp,
    pub deleting: bool,
    /// With `substitutes` laid over them.
    pub annotations: BTreeMap<String, String>,
    pub substitutes: Substitutes,
    pub field_owners: FieldOwners,
    pub finalizers: Vec<String>,
    pub spec: ServiceSpec,
    pub ingress: Vec<LoadBalancerIngress>,
    pub conditions: Vec<Condition>,
}

impl ServiceInfo {
    pub fn is_load_balancer(&self) -> bool {
        self.spec.type_.as_deref() == Some("LoadBalancer")
    }

    pub fn names_an_address(&self) -> bool {
        self.spec.load_balancer_ip.is_some() || self.spec.external_ips.is_some()
    }
}

impl Trimmed for ServiceInfo {
    type Source = Service;

    fn trim(service: Service) -> Option<Self> {
        let status = service.status.unwrap_or_default();
        let id = ObjectId::new("Service", &service.metadata);
        let field_owners = FieldOwners::of(&service.metadata);
        let conditions = status.conditions.unwrap_or_default();
        let mut annotations = service.metadata.annotations.unwrap_or_default();
        annotations.remove(LAST_APPLIED);
        let substitutes = substitutes::apply(&mut annotations, &conditions);
        let info = Self {
            id,
            created: service.metadata.creation_timestamp.map(|time| time.0).unwrap_or_default(),
            deleting: service.metadata.deletion_timestamp.is_some(),
            annotations,
            substitutes,
            field_owners,
            finalizers: service.metadata.finalizers.unwrap_or_default(),
            spec: service.spec.unwrap_or_default(),
            ingress: status.load_balancer.and_then(|balancer| balancer.ingress).unwrap_or_default(),
            conditions,
        };
        let keeps_an_address = KEEPING_ANNOTATIONS.iter().any(|key| info.annotations.contains_key(*key));
        let is_of_interest =
            info.is_load_balancer() || !info.finalizers.is_empty() || info.names_an_address() || keeps_an_address;
        is_of_interest.then_some(info)
    }

    fn id(&self) -> &ObjectId {
        &self.id
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SliceInfo {
    pub id: ObjectId,
    /// The name of the Service, which is in the same namespace.
    pub service: String,
    /// Target ports by the name of the Service's port.
    pub ports: BTreeMap<String, u16>,
    pub endpoints: Vec<Endpoint>,
    /// It is labelled as the work of Kubernetes' own EndpointSlice controller.
    pub is_managed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub pod: String,
    /// The slice says that it is a pod, which is no proof.
    pub is_pod: bool,
    pub node: Option<String>,
    pub address: IpAddr,
    pub ready: bool,
    pub terminating: bool,
}

impl Trimmed for SliceInfo {
    type Source = EndpointSlice;

    fn trim(slice: EndpointSlice) -> Option<Self> {
        let labels = slice.metadata.labels.as_ref()?;
        let service = labels.get("kubernetes.io/service-name")?.clone();
        let manager = labels.get("endpointslice.kubernetes.io/managed-by");
        let is_managed = manager.is_some_and(|manager| manager == "endpointslice-controller.k8s.io");
        Some(Self {
            id: ObjectId::new("EndpointSlice", &slice.metadata),
            service,
            ports: slice.ports.into_iter().flatten().filter_map(name_and_number).collect(),
            endpoints: slice.endpoints.into_iter().filter_map(trim_endpoint).collect(),
            is_managed,
        })
    }

    fn id(&self) -> &ObjectId {
        &self.id
    }
}

fn name_and_number(port: EndpointPort) -> Option<(String, u16)> {
    let number = u16::try_from(port.port?).ok()?;
    Some((port.name.unwrap_or_default(), number))
}

fn trim_endpoint(endpoint: discovery::Endpoint) -> Option<Endpoint> {
    let conditions = endpoint.conditions.unwrap_or_default();
    let address: IpAddr = endpoint.addresses.first()?.parse().ok()?;
    let target = endpoint.target_ref.unwrap_or_default();
    Some(Endpoint {
        is_pod: target.kind.as_deref() == Some("Pod"),
        pod: target.name.unwrap_or_else(|| address.to_string()),
        node: endpoint.node_name,
        address,
        ready: conditions.ready != Some(false),
        terminating: conditions.terminating == Some(true),
    })
}
