//! Puts together all that the planner needs to know of one Node.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::absences::Absences;
use super::flavors::FlavorNames;
use super::freshness::Freshness;
use super::node_index::{NodeIndex, RecordedScopes};
use super::other_clusters::OtherClusterTags;
use super::ports;
use super::servers::{RecordedServer, ServerReader};
use crate::controllers::context::Context;
use crate::controllers::node::matching::{Identity, NameMatching, identify};
use crate::controllers::node::observed::ObservedNode;
use crate::controllers::node::observed_server::ObservedServer;
use crate::controllers::right_project::{self, ScopeEvidence};
use crate::kubernetes::node::{NodeInfo, ServerScope};
use crate::model::ids::ServerId;
use crate::openstack::Error;

pub struct Observer {
    pub(super) context: Context,
    /// Its owner keeps it current.
    pub node_index: Mutex<NodeIndex>,
    pub absences: Absences,
    servers: ServerReader,
    flavor_names: FlavorNames,
    other_cluster_tags: OtherClusterTags,
    last_project_check: Mutex<Option<ProjectCheck>>,
    /// A list of servers has failed or been slow at least once. It matters only until the first one succeeds.
    has_a_list_failed: AtomicBool,
}

struct ProjectCheck {
    scope: ServerScope,
    is_right: bool,
}

/// The servers that a Node could be.
#[derive(Default)]
struct Candidates {
    servers: Vec<ObservedServer>,
    /// Of the server that the Node records.
    missing_for: Duration,
}

impl Observer {
    pub fn new(context: Context) -> Self {
        Self {
            node_index: Mutex::default(),
            absences: Absences::default(),
            servers: ServerReader::new(context.cloud.clone()),
            flavor_names: FlavorNames::default(),
            other_cluster_tags: OtherClusterTags::default(),
            last_project_check: Mutex::default(),
            has_a_list_failed: AtomicBool::new(false),
            context,
        }
    }

    /// Drops what is cheap to learn again and may have changed since the last refresh.
    pub fn clear_caches(&self) {
        self.other_cluster_tags.clear();
        self.flavor_names.clear();
        *self.last_project_check.lock() = None;
    }

    pub fn note_failed_list(&self) {
        self.has_a_list_failed.store(true, Ordering::Relaxed);
    }

    /// Whether there is a login, and an inventory unless the Node goes without one.
    pub async fn is_cloud_available(&self, node: &NodeInfo) -> bool {
        let has_inventory = self.context.cloud.compute.servers.listed().is_some();
        (has_inventory || self.goes_without_inventory(node)) && self.context.scope().await.is_ok()
    }

    /// Nova may not have listed its servers since the start. The monitor then reads those of these Nodes by id.
    fn goes_without_inventory(&self, node: &NodeInfo) -> bool {
        self.has_a_list_failed.load(Ordering::Relaxed) && !node.ready && !node.provider_id.is_empty()
    }

    pub async fn observe(&self, node: &NodeInfo, freshness: Freshness) -> Result<ObservedNode, Error> {
        let scope = self.context.scope().await?;
        if freshness != Freshness::Cached || !self.goes_without_inventory(node) {
            self.servers.list_if_needed(freshness).await?;
        }

        let mut candidates = self.candidates_by_id(node, &scope, freshness).await?;
        let mut name_matching = NameMatching::Allowed;
        let found_by_id = candidates.servers.iter().any(|server| server.nova.is_in(&scope.project));
        if node.provider_id.is_empty() && !found_by_id {
            candidates.servers = self.servers.read_by_name(node, freshness).await?;
            if self.is_cluster_elsewhere(&scope).await? {
                name_matching = NameMatching::ClusterIsElsewhere;
            }
        }
        let identity = self.identify(node, &scope, name_matching, &mut candidates.servers).await?;
        let observed = self.read_details(node, scope, identity, candidates, freshness).await?;

        // Credentials can rotate at any time, and reads from two projects must not be mixed.
        if self.context.scope().await? != observed.scope {
            return Err(Error::unreadable("reading the Node's server", "the project changed meanwhile"));
        }
        Ok(observed)
    }

    async fn candidates_by_id(
        &self,
        node: &NodeInfo,
        scope: &ServerScope,
        freshness: Freshness,
    ) -> Result<Candidates, Error> {
        let mut candidates = Candidates::default();
        let recorded_id = node.server_id(&scope.region);
        if let Some(id) = recorded_id {
            match self.servers.read_recorded(node, id, scope, freshness, &self.absences).await? {
                RecordedServer::Found(server) => candidates.servers.push(server),
                RecordedServer::Missing { missing_for } => candidates.missing_for = missing_for,
            }
        }
        // A providerID may be mistyped, or name a server that has been replaced. The systemUUID shows both.
        if let Some(system_id) = node.system_server_id()
            && recorded_id != Some(&system_id)
            && let Some(server) = self.servers.read_by_id(&system_id, freshness).await?
        {
            candidates.servers.push(server);
        }
        Ok(candidates)
    }

    /// A server that matches by name is checked for another cluster's tags, which may undo the match.
    async fn identify(
        &self,
        node: &NodeInfo,
        scope: &ServerScope,
        name_matching: NameMatching,
        servers: &mut [ObservedServer],
    ) -> Result<Identity, Error> {
        let identity = identify(node, scope, name_matching, servers);
        if let Identity::Server { id, evidence } = &identity
            && evidence.is_a_name()
            && let Some(server) = servers.iter_mut().find(|server| server.nova.id == *id)
        {
            server.other_cluster_tag = self.other_cluster_tags.find(&self.context, server).await?;
            return Ok(identify(node, scope, name_matching, servers));
        }
        Ok(identity)
    }

    /// Reads what only an initialisation or a deletion needs.
    async fn read_details(
        &self,
        node: &NodeInfo,
        scope: ServerScope,
        identity: Identity,
        candidates: Candidates,
        freshness: Freshness,
    ) -> Result<ObservedNode, Error> {
        let cloud = &self.context.cloud;
        let is_in_another_cloud = |id: &ServerId| {
            self.context.clouds.scopes().any(|other| other.name != cloud.name && other.own_server(id).is_some())
        };
        let records_the_cloud = self.context.clouds.are_named() || node.stored_cloud().is_some();
        let mut observed = ObservedNode {
            scope,
            cloud_name: records_the_cloud.then(|| cloud.name.clone()),
            identity,
            server: None,
            flavor_name: String::new(),
            nodes_of_server: Vec::new(),
            runs_on: node.system_server_id().filter(|id| candidates.has_existing(id) || is_in_another_cloud(id)),
            right_project: false,
            active_port: None,
            silent_cloud: None,
            missing_for: candidates.missing_for,
        };
        let Identity::Server { id, .. } = &observed.identity else { return Ok(observed) };
        observed.nodes_of_server = self.node_index.lock().nodes_of(id);
        observed.server = candidates.servers.into_iter().find(|server| server.nova.id.eq_ignore_ascii_case(id));

        if let Some(server) = &observed.server {
            if node.is_uninitialised() {
                observed.flavor_name = self.flavor_names.name_for(&cloud.client, &server.nova).await;
            }
        } else {
            observed.right_project = self.is_right_project(&observed.scope, freshness).await?;
            if node.silent {
                observed.active_port = ports::active_port(&cloud.compute, id, freshness).await?;
                if node.other_system_id(&observed.scope.region).is_some() {
                    observed.silent_cloud = self.context.clouds.silent_other(&cloud.name);
                }
            }
        }
        Ok(observed)
    }

    async fn is_cluster_elsewhere(&self, scope: &ServerScope) -> Result<bool, Error> {
        let recorded = self.node_index.lock().recorded_scopes(scope);
        let evidence = match recorded {
            RecordedScopes::OnlyOthers => ScopeEvidence::OnlyOtherScopes,
            RecordedScopes::IncludeThis => {
                let is_right_scope = self.is_right_project(scope, Freshness::Cached).await?;
                ScopeEvidence::IncludesThisScope { is_right_scope }
            }
            RecordedScopes::None => ScopeEvidence::NoRecords { nodes: self.context.nodes() },
        };
        Ok(right_project::is_cluster_elsewhere(&evidence, scope, |id| self.context.has_server(scope, id)))
    }

    /// The answer walks all Nodes, so it is kept between refreshes, except for a reconcile that may delete.
    async fn is_right_project(&self, scope: &ServerScope, freshness: Freshness) -> Result<bool, Error> {
        if !freshness.is_direct()
            && let Some(check) = &*self.last_project_check.lock()
            && check.scope == *scope
        {
            return Ok(check.is_right);
        }
        let is_right = self.context.is_known_to_be_right_project(scope) || self.context.is_right_project().await?;
        *self.last_project_check.lock() = Some(ProjectCheck { scope: scope.clone(), is_right });
        Ok(is_right)
    }
}

impl Candidates {
    fn has_existing(&self, id: &ServerId) -> bool {
        self.servers.iter().any(|server| server.nova.id == *id && !server.nova.is_deleted())
    }
}
