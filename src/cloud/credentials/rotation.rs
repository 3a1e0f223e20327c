//! Puts changed credentials to use, and only once they have been seen to work.
//!
//! Three loops run side by side, so that a Keystone that hangs does not keep a corrected file from being noticed:
//! one reads what is wanted, one puts it to use once it has logged in, and one reports on what is in use.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::{Notify, watch};
use tokio::time::sleep;

use super::cluster::ClusterReader;
use super::error::ChoiceError;
use super::reload::Reloader;
use super::{health, project};
use crate::config::{Access, CloudConfig};
use crate::model::backoff::Backoff;
use crate::openstack::{OpenStackClient, Service};

const SWITCH_BACKOFF: Backoff = Backoff { first: Duration::from_secs(2), longest: Duration::from_secs(12) };

/// Does nothing until it is awaited.
pub struct Rotation {
    loops: BoxFuture<'static, ()>,
    project_chosen: Arc<Notify>,
}

impl Rotation {
    pub(super) fn new(
        reloader: Reloader,
        running: CloudConfig,
        client: OpenStackClient,
        cluster: Arc<dyn ClusterReader>,
    ) -> Self {
        let project_chosen = Arc::new(Notify::new());
        let in_use = watch::Sender::new(running.access.clone());
        let switcher = Switcher { client, cluster, in_use, project_chosen: project_chosen.clone() };
        let loops = async move {
            health::report_first_login_pending(&switcher.client, &running.access);
            let wanted = watch::Sender::new(running.access.clone());
            tokio::join!(
                reloader.follow(&running, &wanted),
                switcher.follow(wanted.subscribe()),
                health::follow(&switcher.client, switcher.in_use.subscribe()),
            );
        };
        Self { loops: loops.boxed(), project_chosen }
    }

    /// Never ends. Follows the files and the Secret, keeps the token fresh and reports on the login.
    pub async fn follow(self) {
        self.loops.await;
    }

    /// The same, until the login has first been chosen with the Nodes in view.
    pub(super) async fn follow_until_project_is_chosen(&mut self) {
        tokio::select! {
            () = &mut self.loops => {}
            () = self.project_chosen.notified() => {}
        }
    }
}

/// Moves `client` to the credentials that are wanted.
struct Switcher {
    client: OpenStackClient,
    cluster: Arc<dyn ClusterReader>,
    in_use: watch::Sender<Access>,
    project_chosen: Arc<Notify>,
}

impl Switcher {
    /// Never returns. The work on one access is dropped as soon as another is wanted.
    async fn follow(&self, mut wanted: watch::Receiver<Access>) {
        loop {
            let access = wanted.borrow_and_update().clone();
            tokio::select! {
                () = self.use_for_ever(&access) => {}
                _ = wanted.changed() => {}
            }
        }
    }

    async fn use_for_ever(&self, access: &Access) {
        let is_in_use = *self.in_use.borrow() == *access;
        if !is_in_use {
            self.switch_to(access).await;
        }
        if project::is_open_to_choice(access) {
            project::keep_choosing(&self.client, access, self.cluster.as_ref(), &self.project_chosen).await;
        } else {
            self.project_chosen.notify_one();
            pending::<()>().await;
        }
    }

    /// Tries until the new access works. Meanwhile the old one stays in use.
    async fn switch_to(&self, access: &Access) {
        let mut failures: u32 = 0;
        let candidate = loop {
            match self.try_out(access).await {
                Ok(candidate) => break candidate,
                Err(why) if failures == 0 => {
                    tracing::warn!("keeping the last good configuration, and will try the changed one again: {why}");
                }
                Err(why) => tracing::debug!("the changed configuration still fails: {why}"),
            }
            failures = failures.saturating_add(1);
            sleep(SWITCH_BACKOFF.after(failures)).await;
        };
        self.client.adopt(&candidate);
        self.in_use.send_replace(access.clone());
        tracing::info!("the changed credentials have logged in and are now in use");
    }

    async fn try_out(&self, access: &Access) -> Result<OpenStackClient, ChoiceError> {
        let candidate = self.client.candidate(access.clone())?;
        candidate.identity().await?;
        if project::is_open_to_choice(access) {
            project::choose_once(&candidate, access, self.cluster.as_ref()).await?;
        }
        // A login alone does not show that the region is in its catalog.
        if let Err(error) = candidate.endpoint(Service::Compute).await {
            let would_lose_nova = self.client.endpoint(Service::Compute).await.is_ok();
            if would_lose_nova {
                return Err(error.into());
            }
        }
        Ok(candidate)
    }
}
