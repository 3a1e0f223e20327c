//! Follows the pods that declare the readiness gate, and lets each pass when its time has come.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::{StreamExt, stream};
use k8s_openapi::api::core::v1::Pod;
use kube::api::{Patch, PatchParams};
use kube::{Api, Client};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};

use super::rules::{self, Passage};
use crate::balancer::owner::Intent;
use crate::balancer::plan::{GateStatus, PodMembership};
use crate::controllers::service::class::ClassFilter;
use crate::kubernetes::error::{describe, status_code};
use crate::kubernetes::events::Events;
use crate::kubernetes::lenient::Lenient;
use crate::kubernetes::permission::{self, FOR_READINESS_GATES};
use crate::kubernetes::pod::GatedPod;
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::store::{Progress, Store};
use crate::kubernetes::watch::{Permission, follow, report_readiness};
use crate::model::backoff::Backoff;
use crate::model::ids::Uid;

/// How often the API server is asked whether the permission has been granted since.
const ASK_PERIOD: Duration = Duration::from_secs(30);
/// How often the waiting pods are looked at, for their time-outs and for Services that have gone.
const LOOK_PERIOD: Duration = Duration::from_secs(1);
const WRITES_AT_ONCE: usize = 8;

#[derive(Default)]
pub struct Gates {
    /// Watched only where the permission is granted. It stays empty elsewhere.
    pub pods: Store<GatedPod>,
    /// `None` until the API server has been asked.
    is_permitted: watch::Sender<Option<bool>>,
    /// For each waiting pod, what it has been seen to be to each Service that no longer awaits it.
    memberships: Mutex<HashMap<Uid, HashMap<Uid, PodMembership>>>,
    has_news: Notify,
}

impl Gates {
    pub fn note_memberships(&self, service: &Uid, pods: &[GateStatus]) {
        for pod in pods.iter().filter(|pod| pod.membership != PodMembership::Awaited) {
            let old =
                self.memberships.lock().entry(pod.uid.clone()).or_default().insert(service.clone(), pod.membership);
            if old != Some(pod.membership) {
                self.has_news.notify_one();
            }
        }
    }

    /// Returns once the pods are known, or known to be unreadable.
    pub async fn wait_for_pods(&self) {
        // The senders live in `self`, so neither wait can fail.
        let is_permitted =
            self.is_permitted.subscribe().wait_for(Option::is_some).await.is_ok_and(|it| *it == Some(true));
        if is_permitted {
            let _ = self.pods.progress().wait_for(|progress| *progress != Progress::Starting).await;
        }
    }

    /// For a command. Without the permission it finds no pod, like the daemon.
    pub async fn list_once(&self, client: &Client, are_needed: bool) {
        let is_listed = are_needed && self.pods.list_once(client).await.is_ok();
        self.is_permitted.send_replace(Some(is_listed));
    }

    /// Never returns.
    pub async fn follow(&self, client: &Client, services: &Store<ServiceInfo>, filter: ClassFilter, events: Events) {
        self.wait_for_permission(client, FOR_READINESS_GATES).await;
        tokio::join!(
            follow(&self.pods, client),
            report_readiness("pods", "pods", Permission::Optional, self.pods.progress()),
            self.pass_for_ever(client, services, filter, &events),
        );
    }

    /// The same for a dry run, which lets no pod pass.
    pub async fn only_watch(&self, client: &Client) {
        self.wait_for_permission(client, permission::cluster_wide("", "pods", &["list", "watch"])).await;
        follow(&self.pods, client).await;
    }

    /// A pod whose Service is gone has to pass too, so no Service can say that the pods are needed.
    async fn wait_for_permission(&self, client: &Client, rule: permission::Rule) {
        for attempts in 1.. {
            let denied = permission::find_denied(client, &[rule]).await;
            let is_permitted = denied.as_ref().is_ok_and(Vec::is_empty);
            self.is_permitted.send_replace(Some(is_permitted));
            if is_permitted {
                return;
            }
            let pause = if denied.is_ok() { ASK_PERIOD } else { Backoff::RECONCILE.after(attempts).min(ASK_PERIOD) };
            tokio::time::sleep(pause).await;
        }
    }

    async fn pass_for_ever(
        &self,
        client: &Client,
        services: &Store<ServiceInfo>,
        filter: ClassFilter,
        events: &Events,
    ) {
        let mut changes = self.pods.subscribe();
        tokio::join!(self.pods.complete(), services.complete());
        let mut waiting_since: HashMap<Uid, Instant> = HashMap::new();
        loop {
            while changes.try_recv().is_ok() {}
            let mut waiting = self.pods.all();
            waiting.retain(|pod| pod.is_waiting());
            let since = |pod: &GatedPod| waiting_since.get(&pod.id.uid).copied().unwrap_or_else(Instant::now);
            waiting_since = waiting.iter().map(|pod| (pod.id.uid.clone(), since(pod))).collect();
            self.memberships.lock().retain(|pod, _| waiting_since.contains_key(pod));

            let mut writes = Vec::new();
            for pod in &waiting {
                let waited = waiting_since.get(&pod.id.uid).map(Instant::elapsed).unwrap_or_default();
                if let Some(passage) = self.decide(pod, &services.in_namespace(&pod.id.namespace), filter, waited) {
                    writes.push(self.pass(client, pod, passage, events));
                }
            }
            stream::iter(writes).buffer_unordered(WRITES_AT_ONCE).count().await;

            if waiting.is_empty() {
                changes.recv().await;
            } else {
                let _ = tokio::time::timeout(LOOK_PERIOD, self.has_news.notified()).await;
            }
        }
    }

    fn decide(
        &self,
        pod: &GatedPod,
        services: &[Arc<ServiceInfo>],
        filter: ClassFilter,
        waited: Duration,
    ) -> Option<Passage> {
        let served: Vec<&ServiceInfo> =
            services.iter().map(Arc::as_ref).filter(|service| filter.intent(service) == Intent::Serve).collect();
        let memberships = self.memberships.lock();
        let membership_of = |service: &ServiceInfo| {
            let seen = memberships.get(&pod.id.uid).and_then(|by_service| by_service.get(&service.id.uid));
            seen.copied().unwrap_or(PodMembership::Awaited)
        };
        rules::decide(pod, &served, membership_of, waited)
    }

    /// A write that fails is tried again at the next look.
    async fn pass(&self, client: &Client, pod: &GatedPod, passage: Passage, events: &Events) {
        let api = Api::<Lenient<Pod>>::namespaced(client.clone(), &pod.id.namespace);
        let patch = Patch::Strategic(pod.passing_patch(passage.reason(), &passage.message()));
        match api.patch_status(&pod.id.name, &PatchParams::default(), &patch).await {
            Ok(reply) => {
                self.pods.record(reply);
                tracing::info!("{}: pass the readiness gate: {}", pod.id, passage.message());
                if matches!(passage, Passage::TimedOut(_)) {
                    events.warning(&pod.id, passage.reason(), &passage.message()).await;
                    events.forget(&pod.id);
                }
            }
            // The watch is about to say so too.
            Err(error) if status_code(&error) == Some(404) => {}
            Err(error) => tracing::warn!("{}: cannot let it pass the readiness gate: {}", pod.id, describe(&error)),
        }
    }
}
