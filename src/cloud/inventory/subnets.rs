//! The subnets that the project can use.
//!
//! A member's list holds them all. An administrator's is narrowed, and access rules may forbid it altogether. Then
//! those that are needed are read by id or by network.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use parking_lot::Mutex;

use super::forbidden_read::ForbiddenRead;
use super::row::rows;
use super::table::Table;
use crate::model::ids::{NetworkId, SubnetId};
use crate::openstack::neutron::Subnet;
use crate::openstack::{Error, OpenStackClient};

rows!(Subnet by id: SubnetId);

pub struct SubnetTable {
    client: OpenStackClient,
    pub known: Table<Subnet>,
    list_refusal: ForbiddenRead,
    /// Those that were read apart from the list, which must not drop them.
    read_apart: Mutex<BTreeMap<SubnetId, Subnet>>,
    /// When each subnet was last asked for in vain.
    missed: Mutex<HashMap<SubnetId, Instant>>,
    /// When each network's subnets were last listed.
    networks_listed: Mutex<HashMap<NetworkId, Instant>>,
}

impl SubnetTable {
    pub fn new(client: OpenStackClient) -> Self {
        Self {
            client,
            known: Table::default(),
            list_refusal: ForbiddenRead::default(),
            read_apart: Mutex::default(),
            missed: Mutex::default(),
            networks_listed: Mutex::default(),
        }
    }

    pub async fn refresh(&self, since: Instant) -> Result<(), Error> {
        let list = async {
            let listed = self.list_refusal.unless_recent(self.client.visible_subnets()).await?;
            let mut subnets = self.read_apart.lock().clone();
            subnets.extend(listed.into_iter().map(|subnet| (subnet.id.clone(), subnet)));
            Ok(subnets.into_values().collect())
        };
        self.known.refresh(since, list).await
    }

    /// For a caller that goes on to name the subnets that it needs, in [`Self::read_missing`].
    pub async fn refresh_if_allowed(&self, since: Instant) -> Result<(), Error> {
        match self.refresh(since).await {
            Err(error) if error.is_forbidden() => Ok(()),
            result => result,
        }
    }

    pub fn is_list_forbidden(&self) -> bool {
        self.list_refusal.stands()
    }

    /// Reads those that the list may have left out, unless they were asked for in vain after `since`.
    pub async fn read_missing(&self, ids: Vec<&SubnetId>, since: Instant) -> Result<(), Error> {
        if !self.is_list_forbidden() && !self.client.sees_all_projects().await? {
            return Ok(());
        }
        for id in ids {
            if self.known.get(id).is_some() || self.missed.lock().get(id).is_some_and(|at| *at >= since) {
                continue;
            }
            match self.client.subnet(id).await {
                Ok(Some(subnet)) => self.store(subnet),
                Err(error) if !error.is_forbidden() => return Err(error),
                Ok(None) | Err(_) => {
                    self.missed.lock().insert(id.clone(), Instant::now());
                }
            }
        }
        Ok(())
    }

    /// Makes the network's subnets as fresh as `since`, where the list may have left them out.
    pub async fn read_network(&self, id: &NetworkId, since: Instant) -> Result<(), Error> {
        let is_fresh = self.networks_listed.lock().get(id).is_some_and(|at| *at >= since);
        if is_fresh || self.is_list_forbidden() || !self.client.sees_all_projects().await? {
            return Ok(());
        }
        let began = Instant::now();
        let subnets = self.client.subnets(&[("network_id", id.as_str())]).await?;
        self.read_apart.lock().retain(|_, subnet| subnet.network_id != *id);
        for subnet in subnets {
            self.store(subnet);
        }
        self.networks_listed.lock().insert(id.clone(), began);
        Ok(())
    }

    fn store(&self, subnet: Subnet) {
        self.read_apart.lock().insert(subnet.id.clone(), subnet.clone());
        self.known.put(subnet);
    }
}
