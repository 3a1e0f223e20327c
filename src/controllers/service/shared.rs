//! What all reconciles of Services in one cloud share.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use parking_lot::Mutex;

use super::class::ClassFilter;
use super::finalized::RecentlyFinalized;
use super::node_cache::NodeCache;
use super::tls_secrets::SecretWatches;
use super::translate;
use super::watches::{EVENT_SOURCE, Watches};
use super::which_cloud::{CloudRecord, Finding, Request, may_have_resources};
use crate::balancer::error::Error;
use crate::balancer::node::{Node, NodeIndex};
use crate::balancer::owner::{Intent, Owner};
use crate::balancer::reconcile::Manager;
use crate::balancer::spec::Selector;
use crate::balancer::tags::ClusterIdentity;
use crate::controllers::context::Context;
use crate::kubernetes::events::Events;
use crate::kubernetes::node::ServerScope;
use crate::kubernetes::service::ServiceInfo;
use crate::model::ids::Uid;
use crate::openstack;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub class_filter: ClassFilter,
    /// Services that are reconciled at once. None of them waits for Octavia's locks.
    pub workers: usize,
}

/// Two clients, because with `--use-service-account-credentials` no one account may make both kinds of write.
#[derive(Clone)]
pub struct Clients {
    pub status: kube::Client,
    pub annotations: kube::Client,
}

pub struct Shared {
    pub context: Context,
    pub class_filter: ClassFilter,
    pub clients: Clients,
    pub watches: Arc<Watches>,
    pub manager: Manager,
    /// The Go controller has these two sources of Events, and alerts may tell them apart.
    pub events: Events,
    pub provider_events: Events,
    pub finalized: Mutex<RecentlyFinalized>,
    pub tls_secrets: SecretWatches,
    owners: Mutex<Owners>,
    nodes: Mutex<NodeCache>,
    right_project_as_of: Mutex<Option<ProjectEvidence>>,
}

/// Each Service is translated once for each of its versions.
#[derive(Default)]
struct Owners {
    /// The counts of changes to Services and to clouds that `all` holds for.
    as_of: (u64, u64),
    all: Arc<[Arc<Owner>]>,
    by_uid: HashMap<Uid, Translation>,
}

#[derive(Clone)]
struct Translation {
    service: Arc<ServiceInfo>,
    cloud: Finding,
    owner: Arc<Owner>,
}

/// All that the check of the project rests on.
#[derive(PartialEq)]
struct ProjectEvidence {
    scope: ServerScope,
    changes_to_nodes: u64,
    changes_to_servers: u64,
}

impl Shared {
    pub fn new(context: Context, watches: Arc<Watches>, clients: Clients, class_filter: ClassFilter) -> Self {
        Self {
            manager: Manager::new(context.cloud.clone()),
            events: Events::new(clients.status.clone(), EVENT_SOURCE),
            provider_events: Events::new(clients.annotations.clone(), "cloud-provider-openstack"),
            context,
            class_filter,
            clients,
            watches,
            finalized: Mutex::default(),
            tls_secrets: SecretWatches::default(),
            owners: Mutex::default(),
            nodes: Mutex::default(),
            right_project_as_of: Mutex::default(),
        }
    }

    pub async fn identity(&self) -> Result<ClusterIdentity, Error> {
        let cluster = &self.context.cluster;
        let id = cluster.identity().await.map_err(|error| Error::Cluster(error.into()))?;
        Ok(ClusterIdentity {
            id: id.clone(),
            name: cluster.settings.cluster_name.clone(),
            id_is_given: cluster.settings.cluster_id.is_some(),
        })
    }

    /// `None` for a Service that this cloud does not serve, whatever its type and class.
    pub fn request_of(&self, service: &ServiceInfo) -> Option<Request> {
        match self.watches.which_cloud.cloud_of(service) {
            Finding::In(cloud, request) if cloud == self.context.cloud.name => Some(request),
            _ => None,
        }
    }

    pub fn handles(&self, service: &ServiceInfo) -> bool {
        self.class_filter.handles(service) && self.request_of(service).is_some()
    }

    /// Its load balancer may be in any cloud, so each has to list its own.
    pub fn is_searched_for(&self, service: &ServiceInfo) -> bool {
        self.class_filter.handles(service)
            && matches!(self.watches.which_cloud.cloud_of(service), Finding::NotFound(_))
            && may_have_resources(service)
    }

    /// Whether any Service is served in this cloud, or may turn out to be.
    pub fn needs_the_lists(&self) -> bool {
        self.watches.services.all().iter().any(|service| self.handles(service) || self.is_searched_for(service))
    }

    pub fn handled_services(&self) -> Vec<Arc<ServiceInfo>> {
        let mut services = self.watches.services.all();
        services.retain(|service| self.handles(service));
        services
    }

    /// The check walks all Nodes, and each plan for a new Service asks. So a yes is kept until something changes.
    pub async fn is_right_project(&self) -> Result<bool, openstack::Error> {
        let evidence = ProjectEvidence {
            scope: self.context.scope().await?,
            changes_to_nodes: self.context.cluster.nodes.changes(),
            changes_to_servers: self.context.cloud.compute.servers.changes(),
        };
        if self.right_project_as_of.lock().as_ref() == Some(&evidence) {
            return Ok(true);
        }
        let is_right = self.context.is_right_project().await?;
        *self.right_project_as_of.lock() = is_right.then_some(evidence);
        Ok(is_right)
    }

    pub fn records_this_scope(&self, service: &ServiceInfo) -> bool {
        CloudRecord::on(service).is_some_and(|record| record.location == self.context.cloud.location.to_string())
    }

    pub fn translate(&self, service: &ServiceInfo, identity: &ClusterIdentity) -> Owner {
        let cloud = &self.context.cloud;
        let mut owner = translate::to_owner(service, identity, self.class_filter, &cloud.load_balancer_config);
        owner.recorded.records_this_scope = self.records_this_scope(service);
        match self.request_of(service) {
            Some(request) => translate::with_request(owner, request),
            None if CloudRecord::on(service).is_none() && self.is_searched_for(service) => {
                Owner { intent: Intent::Ignore, ..owner }
            }
            None => translate::as_another_clouds(owner),
        }
    }

    pub fn owner_of(&self, service: &Arc<ServiceInfo>, identity: &ClusterIdentity) -> Arc<Owner> {
        self.translate_once(&mut self.owners.lock(), service, identity).owner
    }

    /// Of the other clouds' Services, only those that name an address, which then must not be released here.
    pub fn all_owners(&self, identity: &ClusterIdentity) -> Arc<[Arc<Owner>]> {
        let mut owners = self.owners.lock();
        let changes = (self.watches.services.changes(), self.context.clouds.count_changes());
        if owners.as_of != changes {
            let mut current =
                Owners { as_of: changes, by_uid: HashMap::with_capacity(owners.all.len()), ..Owners::default() };
            let mut all = Vec::new();
            for service in self.watches.services.all() {
                if self.request_of(&service).is_none() && !self.is_searched_for(&service) && !service.names_an_address()
                {
                    continue;
                }
                let translation = self.translate_once(&mut owners, &service, identity);
                all.push(translation.owner.clone());
                current.by_uid.insert(service.id.uid.clone(), translation);
            }
            current.all = all.into();
            *owners = current;
        }
        owners.all.clone()
    }

    fn translate_once(
        &self,
        owners: &mut Owners,
        service: &Arc<ServiceInfo>,
        identity: &ClusterIdentity,
    ) -> Translation {
        let cloud = self.watches.which_cloud.cloud_of(service);
        if let Some(known) = owners.by_uid.get(&service.id.uid)
            && Arc::ptr_eq(&known.service, service)
            && known.cloud == cloud
        {
            return known.clone();
        }
        let translation =
            Translation { service: service.clone(), cloud, owner: Arc::new(self.translate(service, identity)) };
        owners.by_uid.insert(service.id.uid.clone(), translation.clone());
        translation
    }

    pub fn node_index(&self) -> Arc<NodeIndex> {
        self.nodes.lock().index(&self.context)
    }

    pub fn selected_nodes(&self, selector: &Selector) -> Arc<[Arc<Node>]> {
        self.nodes.lock().selected(&self.context, selector)
    }
}
