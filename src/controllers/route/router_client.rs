//! The calls that read and write the router and the ports. Each keeps our copy of what it wrote current.

use std::collections::BTreeSet;

use ipnet::IpNet;

use crate::cloud::CloudScope;
use crate::cloud::inventory::compute::{Compute, PortEdit};
use crate::cloud::inventory::subnets::SubnetTable;
use crate::model::ids::RouterId;
use crate::openstack::neutron::{AddressPair, Port, PortUpdate, Route, Router};
use crate::openstack::{Error, OpenStackClient};

const ROUTER_UPDATE_ATTEMPTS: u32 = 6;

/// What Neutron's extensions allow.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    /// Routes can be added and removed without writing the whole list.
    pub atomic_routes: bool,
    pub address_pairs: bool,
    pub tags: bool,
}

impl Features {
    /// `None` if routers cannot have extra routes at all.
    pub fn of(extensions: &BTreeSet<String>) -> Option<Self> {
        let atomic_routes = extensions.contains("extraroute-atomic");
        if !atomic_routes && !extensions.contains("extraroute") {
            return None;
        }
        Some(Self {
            atomic_routes,
            address_pairs: extensions.contains("allowed-address-pairs"),
            tags: extensions.contains("standard-attr-tag"),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RouteEdit {
    Add,
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    Yes,
    /// A second look showed that the write is not called for.
    NotNeeded,
}

pub struct RouterClient<'a> {
    /// Of the Nodes' cloud, as are `compute` and `subnets`.
    pub openstack: &'a OpenStackClient,
    pub compute: &'a Compute,
    pub subnets: &'a SubnetTable,
    /// Of the router's cloud, which is the same unless the two share a subnet.
    pub owner: &'a CloudScope,
    pub features: Features,
    /// As cloud.conf spells it.
    router_id: &'a RouterId,
    router: Router,
}

impl<'a> RouterClient<'a> {
    pub fn new(cloud: &'a CloudScope, owner: &'a CloudScope, router_id: &'a RouterId, features: Features) -> Self {
        Self {
            openstack: &cloud.client,
            compute: &cloud.compute,
            subnets: &cloud.network.subnets,
            owner,
            features,
            router_id,
            router: Router::default(),
        }
    }

    /// As it was last read or written.
    pub fn router(&self) -> &Router {
        &self.router
    }

    pub async fn read_router(&mut self) -> Result<(), Error> {
        self.router = self.owner.client.router(self.router_id).await?;
        Ok(())
    }

    /// Goes on with a router that has no routes and no tags.
    pub fn note_router_is_gone(&mut self) {
        self.router = Router { id: self.router_id.clone(), ..Router::default() };
    }

    /// All the routes are written, or none.
    pub async fn edit_routes(&mut self, edit: RouteEdit, routes: &[Route]) -> Result<(), Error> {
        self.router = match edit {
            RouteEdit::Add if self.features.atomic_routes => {
                self.owner.client.add_routes(self.router_id, routes).await?
            }
            RouteEdit::Remove if self.features.atomic_routes => {
                self.owner.client.remove_routes(self.router_id, routes).await?
            }
            RouteEdit::Add => self.replace_routes(routes, &[]).await?,
            RouteEdit::Remove => self.replace_routes(&[], routes).await?,
        };
        Ok(())
    }

    async fn replace_routes(&mut self, add: &[Route], remove: &[Route]) -> Result<Router, Error> {
        let mut attempts = 0;
        loop {
            // Where there are no revisions, only a read just before the write keeps other people's routes.
            self.read_router().await?;
            attempts += 1;
            match self.owner.client.replace_routes(&self.router, add, remove).await {
                Err(error) if error.status() == Some(412) && attempts < ROUTER_UPDATE_ATTEMPTS => {}
                result => return result,
            }
        }
    }

    pub async fn tag_router(&mut self, tag: &str) -> Result<(), Error> {
        self.owner.client.add_router_tag(&self.router.id, tag).await?;
        self.router.tags.push(tag.to_owned());
        Ok(())
    }

    pub async fn untag_router(&mut self, tag: &str) -> Result<(), Error> {
        self.owner.client.remove_router_tag(&self.router.id, tag).await?;
        self.router.tags.retain(|other| other != tag);
        Ok(())
    }

    pub async fn add_pair(&self, port: &Port, cidr: IpNet) -> Result<Written, Error> {
        let edit = |current: &Port| {
            let is_on_the_same_server = current.device_id == port.device_id;
            if !is_on_the_same_server || !current.may_be_filtered() || current.has_pair(cidr) {
                return None;
            }
            let mut pairs = current.allowed_address_pairs.clone();
            pairs.push(AddressPair { ip_address: cidr.to_string(), mac_address: None });
            Some(pairs)
        };
        self.edit_pairs(port, edit).await
    }

    pub async fn remove_pair(&self, port: &Port, cidr: IpNet) -> Result<Written, Error> {
        let edit = |current: &Port| {
            if !current.has_pair(cidr) {
                return None;
            }
            let mut pairs = current.allowed_address_pairs.clone();
            pairs.retain(|pair| pair.cidr() != Some(cidr));
            Some(pairs)
        };
        self.edit_pairs(port, edit).await
    }

    /// `edit` gives the pairs that the port as it is now should have, or `None` to leave it.
    async fn edit_pairs(
        &self,
        port: &Port,
        edit: impl Fn(&Port) -> Option<Vec<AddressPair>>,
    ) -> Result<Written, Error> {
        let update = |current: &Port| {
            let pairs = edit(current)?;
            Some(PortUpdate { allowed_address_pairs: Some(pairs), ..PortUpdate::default() })
        };
        match self.compute.update_port(port, update).await? {
            PortEdit::Written => Ok(Written::Yes),
            PortEdit::NotNeeded => Ok(Written::NotNeeded),
        }
    }

    pub async fn tag_port(&self, port: &Port, tag: &str) -> Result<(), Error> {
        self.openstack.add_port_tag(&port.id, tag).await?;
        self.compute.note_tag_added(port, tag);
        Ok(())
    }

    pub async fn untag_port(&self, port: &Port, tag: &str) -> Result<(), Error> {
        self.openstack.remove_port_tag(&port.id, tag).await?;
        self.compute.note_tag_removed(port, tag);
        Ok(())
    }
}
