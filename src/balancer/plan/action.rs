//! Each kind of write to the cloud, with all that is needed to make it. Applying one takes no further decision.

use super::octavia_write::Write;
use crate::model::ids::{FloatingIpId, LoadBalancerId, RuleId, SecretId, SecurityGroupId};
use crate::openstack::barbican::Payload;
use crate::openstack::neutron::{NewFloatingIp, NewSecurityGroup, Port, PortAddress, Rule};
use crate::openstack::octavia::NewBalancer;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    CreateLoadBalancer(NewBalancer),
    Octavia {
        balancer: LoadBalancerId,
        write: Write,
    },

    /// Tries each candidate in turn, as subnets can be full.
    CreateFloatingIp {
        candidates: Vec<NewFloatingIp>,
        tags: Vec<String>,
    },
    AttachFloatingIp {
        id: FloatingIpId,
        to: PortAddress,
    },
    DetachFloatingIp {
        id: FloatingIpId,
    },
    /// Detaches `old` and attaches `new`. If it stops half-way, the next plan has two attaches: `new`, and then `old`,
    /// which is reached only when Neutron refuses the first.
    ExchangeFloatingIp {
        old: FloatingIpId,
        new: FloatingIpId,
        to: PortAddress,
    },
    /// Takes it from a load balancer to its replacement, in one call. `balancers` are those two.
    MoveFloatingIp {
        id: FloatingIpId,
        to: PortAddress,
        balancers: [LoadBalancerId; 2],
    },
    DescribeFloatingIp {
        id: FloatingIpId,
        description: String,
    },
    TagFloatingIp {
        id: FloatingIpId,
        tags: Vec<String>,
    },
    /// Gives the address back for good. `balancer` is the one whose state justifies that.
    ReleaseFloatingIp {
        id: FloatingIpId,
        balancer: Option<LoadBalancerId>,
    },

    CreateSecurityGroup {
        group: NewSecurityGroup,
        tags: Vec<String>,
    },
    TagSecurityGroup {
        id: SecurityGroupId,
        tags: Vec<String>,
    },
    AddRules {
        group: SecurityGroupId,
        rules: Vec<Rule>,
    },
    RemoveRules {
        group: SecurityGroupId,
        ids: Vec<RuleId>,
    },
    PutGroupOnPorts {
        group: SecurityGroupId,
        ports: Vec<Port>,
    },
    TakeGroupOffPorts {
        group: SecurityGroupId,
        ports: Vec<Port>,
    },
    /// Takes it off all its ports first.
    DeleteSecurityGroup {
        id: SecurityGroupId,
    },
    StoreCertificate {
        name: String,
        bundle: Payload,
    },
    DeleteCertificate {
        id: SecretId,
    },
}
