//! The cluster's Services and what they depend on, as the watches have them. The controllers of all clouds share them.

use std::sync::Arc;
use std::time::Instant;

use futures::future::join_all;
use tokio::sync::Notify;

use super::class::ClassFilter;
use super::readiness_gate::Gates;
use super::which_cloud::{self, Finding, Lookup};
use crate::cloud::Clouds;
use crate::kubernetes;
use crate::kubernetes::events::Events;
use crate::kubernetes::service::{ServiceInfo, SliceInfo};
use crate::kubernetes::store::{Progress, Store};
use crate::kubernetes::watch::{self, Permission, report_readiness};

pub const EVENT_SOURCE: &str = "service-controller";

pub struct Watches {
    /// Watched only once a cloud has load balancers enabled, as the permission may be missing otherwise.
    pub services: Store<ServiceInfo>,
    services_wanted: Notify,
    pub which_cloud: Lookup,
    /// Watched only from the first Service on that needs them, because they take a permission that others do not.
    pub slices: Store<SliceInfo>,
    slices_wanted: Notify,
    pub gates: Gates,
    last_direct_list: tokio::sync::Mutex<Option<DirectList>>,
}

struct DirectList {
    began: Instant,
    newer_services: Vec<Arc<ServiceInfo>>,
}

impl Watches {
    /// Makes no call.
    pub fn new(clouds: &Arc<Clouds>) -> Arc<Self> {
        Arc::new(Self {
            services: Store::default(),
            services_wanted: Notify::new(),
            which_cloud: Lookup::new(clouds.clone()),
            slices: Store::default(),
            slices_wanted: Notify::new(),
            gates: Gates::default(),
            last_direct_list: tokio::sync::Mutex::default(),
        })
    }

    /// For a command. Also lists the load balancers of each cloud, if they have to show which Service is where.
    pub async fn list_once(&self, client: &kube::Client, clouds: &Clouds) -> Result<(), kubernetes::Error> {
        self.services.list_once(client).await?;
        let needs_a_search = |service: &Arc<ServiceInfo>| {
            matches!(self.which_cloud.cloud_of(service), Finding::NotFound(_))
                && which_cloud::may_have_resources(service)
        };
        if self.services.all().iter().any(needs_a_search) {
            let enabled = clouds.scopes().filter(|cloud| cloud.load_balancer_config.enabled);
            // A failure leaves the Services without a cloud, and they say so.
            join_all(enabled.map(|cloud| async move { cloud.balancers.refresh_list(cloud.began).await })).await;
            clouds.note_change();
        }
        Ok(())
    }

    pub fn want_services(&self) {
        self.services_wanted.notify_one();
    }

    /// Never returns. `events` is for pods, and for the Services that no cloud serves. Without it, as in a dry run,
    /// nothing is written.
    pub async fn follow(self: Arc<Self>, client: kube::Client, filter: ClassFilter, events: Option<kube::Client>) {
        self.services_wanted.notified().await;
        let follow_pods_and_report = async {
            let Some(events) = events else { return self.gates.only_watch(&client).await };
            let events = || Events::new(events.clone(), EVENT_SOURCE);
            tokio::join!(
                which_cloud::report_for_ever(&self.services, &self.which_cloud, filter, events()),
                self.gates.follow(&client, &self.services, filter, events()),
            );
        };
        let follow_slices = async {
            self.slices_wanted.notified().await;
            tokio::join!(
                watch::follow(&self.slices, &client),
                report_readiness("endpointslices", "EndpointSlices", Permission::Optional, self.slices.progress()),
            );
        };
        tokio::join!(
            watch::follow(&self.services, &client),
            report_readiness("services", "Services", Permission::Needed, self.services.progress()),
            follow_pods_and_report,
            follow_slices,
        );
    }

    /// Returns once the slices are known, or known to be unreadable.
    pub async fn wait_for_slices(&self) {
        self.slices_wanted.notify_one();
        // The sender lives in `self`, so the wait cannot fail.
        let _ = self.slices.progress().wait_for(|progress| *progress != Progress::Starting).await;
        // Without them, a pod that was added a moment before a restart would be taken out again.
        self.gates.wait_for_pods().await;
    }

    /// The Services that the API server has in a newer form than the watch. Concurrent callers share one list.
    pub async fn read_newer_services(
        &self,
        client: &kube::Client,
        since: Instant,
    ) -> Result<Vec<Arc<ServiceInfo>>, kubernetes::error::Error> {
        let mut last = self.last_direct_list.lock().await;
        if let Some(list) = last.as_ref().filter(|list| list.began >= since) {
            return Ok(list.newer_services.clone());
        }
        let began = Instant::now();
        let listed = Store::<ServiceInfo>::default();
        listed.list_once(client).await?;
        let mut newer_services = listed.all();
        newer_services.retain(|service| self.is_ahead_of_the_watch(service));
        *last = Some(DirectList { began, newer_services: newer_services.clone() });
        Ok(newer_services)
    }

    fn is_ahead_of_the_watch(&self, service: &ServiceInfo) -> bool {
        match self.services.get(&service.id.key()) {
            Some(known) => known.id.uid != service.id.uid || known.id.is_older_than(&service.id),
            None => true,
        }
    }
}
