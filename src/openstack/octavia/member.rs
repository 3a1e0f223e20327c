//! A member: one address and port in a pool. Members are written singly or in batches.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::member_id::MemberId;
use super::status::Status;
use crate::model::ids::{PoolId, SubnetId};
use crate::openstack::wire::{select, time};
use crate::openstack::{Call, Error, OpenStackClient, Service};

const FIELDS: &str = "id name provisioning_status operating_status address protocol_port subnet_id monitor_port \
    monitor_address weight backup admin_state_up tags created_at";

/// Serialises as an entry of a batch. A batch resets what it leaves out, so this holds every field that it resets.
///
/// It derefs to its settings. A Node has the same settings in hundreds of pools, so those are shared, and a write to
/// one of them first makes a copy.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(from = "WireMember")]
pub struct Member {
    #[serde(skip)]
    pub id: MemberId,
    #[serde(skip)]
    pub status: Status,
    /// As it was when the members were last read, which may be long ago.
    #[serde(skip)]
    pub operating_status: OperatingStatus,
    /// In Unix time, which takes a sixth of a `Timestamp`'s memory.
    #[serde(skip)]
    pub created_at: Option<NonZeroU32>,
    pub protocol_port: u16,
    #[serde(flatten)]
    pub settings: Arc<MemberSettings>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct MemberSettings {
    pub name: String,
    pub address: IpAddr,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subnet_id: Option<SubnetId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monitor_port: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monitor_address: Option<IpAddr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<u16>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub backup: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub admin_state_up: Option<bool>,
    /// `None` where Octavia has no tags.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
}

impl Deref for Member {
    type Target = MemberSettings;

    fn deref(&self) -> &MemberSettings {
        &self.settings
    }
}

impl DerefMut for Member {
    fn deref_mut(&mut self) -> &mut MemberSettings {
        Arc::make_mut(&mut self.settings)
    }
}

/// Not `flatten`, which would copy each of a hundred thousand members before it reads it.
#[derive(Deserialize)]
struct WireMember {
    #[serde(default)]
    id: MemberId,
    #[serde(default)]
    provisioning_status: Status,
    operating_status: Option<OperatingStatus>,
    #[serde(default, deserialize_with = "time")]
    created_at: Option<Timestamp>,
    protocol_port: u16,
    name: Option<String>,
    address: IpAddr,
    subnet_id: Option<SubnetId>,
    monitor_port: Option<u16>,
    monitor_address: Option<IpAddr>,
    weight: Option<u16>,
    backup: Option<bool>,
    admin_state_up: Option<bool>,
    tags: Option<Vec<String>>,
}

impl From<WireMember> for Member {
    fn from(wire: WireMember) -> Self {
        let settings = MemberSettings {
            name: wire.name.unwrap_or_default(),
            address: wire.address,
            subnet_id: wire.subnet_id,
            monitor_port: wire.monitor_port,
            monitor_address: wire.monitor_address,
            weight: wire.weight,
            backup: wire.backup.unwrap_or_default(),
            admin_state_up: wire.admin_state_up,
            tags: wire.tags,
        };
        Self {
            id: wire.id,
            status: wire.provisioning_status,
            operating_status: wire.operating_status.unwrap_or_default(),
            created_at: wire.created_at.and_then(|time| NonZeroU32::new(time.as_second().try_into().ok()?)),
            protocol_port: wire.protocol_port,
            settings: Arc::new(settings),
        }
    }
}

/// What the monitor says of a member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum OperatingStatus {
    Online,
    /// It answers the probes, and has weight 0.
    Draining,
    /// It fails them.
    Error,
    /// It has no monitor, is switched off, or has not been probed yet.
    #[default]
    #[serde(other)]
    Unknown,
}

impl OperatingStatus {
    pub fn answers_probes(self) -> bool {
        matches!(self, Self::Online | Self::Draining)
    }
}

impl Member {
    pub fn new(name: String, address: IpAddr, protocol_port: u16) -> Self {
        let settings = MemberSettings {
            name,
            address,
            subnet_id: None,
            monitor_port: None,
            monitor_address: None,
            weight: None,
            backup: false,
            admin_state_up: None,
            tags: None,
        };
        Self {
            id: MemberId::default(),
            status: Status::Active,
            operating_status: OperatingStatus::Unknown,
            created_at: None,
            protocol_port,
            settings: Arc::new(settings),
        }
    }

    pub fn created(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.created_at?.get().into()).ok()
    }

    /// Neither its weight nor an operator has taken it out of the rotation.
    pub fn takes_traffic(&self) -> bool {
        self.weight != Some(0) && self.admin_state_up != Some(false)
    }

    /// What identifies a member in its pool.
    pub fn endpoint(&self) -> (IpAddr, u16) {
        (self.address, self.protocol_port)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MemberUpdate {
    pub name: String,
    /// `None` is sent, and clears it.
    pub monitor_port: Option<u16>,
    /// `None` leaves both as they are.
    #[serde(flatten)]
    pub weight_and_tags: Option<WeightAndTags>,
}

/// They change together, as a tag records the weight that a draining member had.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WeightAndTags {
    pub weight: Option<u16>,
    pub tags: Option<Vec<String>>,
}

impl OpenStackClient {
    pub async fn members(&self, pool: &PoolId) -> Result<Vec<Member>, Error> {
        let call = Call::get(Service::LoadBalancer, "loadbalancer_member_list", &["pools", pool.as_str(), "members"]);
        self.list(select(call, FIELDS, &[]), "members").await
    }

    pub async fn create_member(&self, pool: &PoolId, member: &Member) -> Result<MemberId, Error> {
        #[derive(Deserialize)]
        struct Created {
            id: MemberId,
        }
        let path = ["pools", pool.as_str(), "members"];
        let call = Call::post(Service::LoadBalancer, "loadbalancer_member_create", &path);
        let created: Created = self.read(call.json(BTreeMap::from([("member", member)])), "member").await?;
        Ok(created.id)
    }

    pub async fn update_member(&self, pool: &PoolId, id: &MemberId, update: &MemberUpdate) -> Result<(), Error> {
        let path = ["pools", pool.as_str(), "members", &id.to_string()];
        let call = Call::put(Service::LoadBalancer, "loadbalancer_member_update", &path);
        self.send(call.json(BTreeMap::from([("member", update)]))).await
    }

    pub async fn delete_member(&self, pool: &PoolId, id: &MemberId) -> Result<(), Error> {
        let path = ["pools", pool.as_str(), "members", &id.to_string()];
        self.remove(Call::delete(Service::LoadBalancer, "loadbalancer_member_delete", &path)).await
    }

    /// Leaves the pool's other members alone. It needs API 2.11.
    pub async fn add_or_update_members(&self, pool: &PoolId, members: &[Member]) -> Result<(), Error> {
        self.send(batch(pool, members).query("additive_only", "true")).await
    }

    pub async fn replace_members(&self, pool: &PoolId, members: &[Member]) -> Result<(), Error> {
        self.send(batch(pool, members)).await
    }
}

fn batch(pool: &PoolId, members: &[Member]) -> Call {
    let call = Call::put(Service::LoadBalancer, "loadbalancer_members_update", &["pools", pool.as_str(), "members"]);
    call.json(BTreeMap::from([("members", members)]))
}
