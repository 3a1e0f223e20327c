//! The kinds of resource that can be left behind, and how the operator names one.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::controllers::route::{self, Leftover};
use crate::model::ids::{FloatingIpId, LoadBalancerId, SecretId, SecurityGroupId};

#[derive(Clone, Debug, PartialEq)]
pub enum Resource {
    /// Our listeners and tags on a load balancer that stays.
    Listeners(LoadBalancerId),
    LoadBalancer(LoadBalancerId),
    FloatingIp(FloatingIpId),
    SecurityGroup(SecurityGroupId),
    /// The copy of a TLS Secret in Barbican.
    Certificate(SecretId),
    /// An address pair, a route, or a tag that goes with them.
    Routing(Leftover),
}

impl Resource {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Listeners(_) => Kind::Listeners,
            Self::LoadBalancer(_) => Kind::LoadBalancer,
            Self::FloatingIp(_) => Kind::FloatingIp,
            Self::SecurityGroup(_) => Kind::SecurityGroup,
            Self::Certificate(_) => Kind::Certificate,
            Self::Routing(leftover) => match leftover.resource {
                route::Resource::AddressPair { .. } => Kind::AddressPair,
                route::Resource::Route { .. } => Kind::Route,
                route::Resource::PortTag { .. } | route::Resource::RouterTag { .. } => Kind::Tag,
            },
        }
    }

    /// As it is printed, and as `--include` takes it.
    pub fn printed_id(&self) -> String {
        match self {
            Self::Listeners(id) | Self::LoadBalancer(id) => id.to_string(),
            Self::FloatingIp(id) => id.to_string(),
            Self::SecurityGroup(id) => id.to_string(),
            Self::Certificate(id) => id.to_string(),
            Self::Routing(leftover) => leftover.resource.id(),
        }
    }

    /// The load balancer that it is, or is a part of.
    pub fn balancer_id(&self) -> Option<&LoadBalancerId> {
        match self {
            Self::Listeners(id) | Self::LoadBalancer(id) => Some(id),
            Self::FloatingIp(_) | Self::SecurityGroup(_) | Self::Certificate(_) | Self::Routing(_) => None,
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind().as_str(), self.printed_id())
    }
}

impl Serialize for Resource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Resource", 2)?;
        fields.serialize_field("kind", &self.kind())?;
        fields.serialize_field("id", &self.printed_id())?;
        fields.end()
    }
}

/// In the order of deletion: each may hold on to those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Listeners,
    LoadBalancer,
    FloatingIp,
    SecurityGroup,
    Certificate,
    AddressPair,
    Route,
    Tag,
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Listeners => "listeners and tags on",
            Self::LoadBalancer => "load balancer",
            Self::FloatingIp => "floating IP",
            Self::SecurityGroup => "security group",
            Self::Certificate => "certificate",
            Self::AddressPair => "address pair",
            Self::Route => "route",
            Self::Tag => "tag",
        }
    }
}
