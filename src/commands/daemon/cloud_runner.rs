//! Runs the controllers of one cloud for as long as its login leads to the same scope.
//!
//! When that changes they are stopped, and started from nothing. The other clouds go on meanwhile.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::SetOnce;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::controllers::Controllers;
use super::error::{Error, first_to_end};
use crate::cloud::credentials::{ChoiceError, RegionChooser};
use crate::cloud::{Cloud, CloudScope, Clouds, INVENTORY_READINESS_PART, failure};
use crate::config::CloudConfig;
use crate::controllers::service;
use crate::model::cloud_name::CloudName;
use crate::openstack::{OpenStackClient, ScopeChange};
use crate::telemetry::{CloudLabel, metrics, readiness};

const REGION_READINESS_PART: &str = "region";
/// Looking costs no call: the session has its own backoff.
const LOGIN_CHECK_PERIOD: Duration = Duration::from_millis(250);
const BIND_RETRY_PERIOD: Duration = Duration::from_secs(2);

/// A cloud whose configuration is complete, with its Secret if it has one.
pub struct Configured {
    pub config: CloudConfig,
    /// Follows the credentials wherever they lead.
    pub client: OpenStackClient,
}

/// It outlives a term of leadership.
pub struct CloudRunner {
    pub name: CloudName,
    pub label: CloudLabel,
    pub configured: Arc<SetOnce<Configured>>,
    pub regions: RegionChooser,
    /// Kept here, so that they can be waited for after [`Self::run`] has been dropped.
    pub tasks: JoinSet<()>,
}

impl CloudRunner {
    pub async fn wait_for_a_login(&self) {
        let client = &self.configured.wait().await.client;
        while client.identity().await.is_err() {
            sleep(LOGIN_CHECK_PERIOD).await;
        }
    }

    /// Ends only with an error.
    pub async fn run(&mut self, controllers: &Controllers<'_>) -> Error {
        let clouds = &controllers.clouds;
        metrics::inventory_refreshed(&self.label);
        let configured = self.configured.clone();
        let Configured { config, client } = configured.wait().await;
        controllers.watch_services_for(config);
        let mut has_told_of_a_twin = false;
        loop {
            let scope = CloudScope::new(self.bind_to_scope(client, clouds).await, config);
            if let Some(first) = clouds.open(&scope) {
                if !std::mem::replace(&mut has_told_of_a_twin, true) {
                    tracing::warn!("it leads to {} as cloud {first} does, which does the work of both", scope.location);
                    metrics::inventory_not_needed(&self.label);
                }
                sleep(BIND_RETRY_PERIOD).await;
                continue;
            }
            has_told_of_a_twin = false;

            self.tasks = match controllers.start_cloud(&scope) {
                Ok(started) => started,
                Err(error) => return error,
            };
            let Some(cloud) = clouds.get(&self.name) else { return Error::TaskEnded };
            if let Err(error) = self.wait_for_the_end_of(&scope, cloud, client).await {
                return error;
            }
            self.tasks.shutdown().await;
            for part in [INVENTORY_READINESS_PART, service::READINESS_PART] {
                readiness::forget(&self.label.readiness_part(part));
            }
            metrics::cloud_stopped(&self.label);
        }
    }

    async fn bind_to_scope(&mut self, client: &OpenStackClient, clouds: &Clouds) -> OpenStackClient {
        let part = self.label.readiness_part(REGION_READINESS_PART);
        let mut has_warned = false;
        loop {
            let error = match self.regions.bind(client).await {
                Ok(bound) => {
                    readiness::forget(&part);
                    return bound;
                }
                Err(error) => error,
            };
            if !has_warned {
                tracing::warn!("cannot tell yet which project and region to work in, will retry: {error}");
                readiness::waiting(&part, "not known yet; the log has the reason".to_owned());
                clouds.set_unavailable(&self.name, why_unavailable(&error));
                has_warned = true;
            }
            sleep(BIND_RETRY_PERIOD).await;
        }
    }

    /// Returns when the login leads elsewhere, or an earlier cloud has come to lead to the same scope.
    async fn wait_for_the_end_of(
        &mut self,
        scope: &Arc<CloudScope>,
        cloud: &Cloud,
        client: &OpenStackClient,
    ) -> Result<(), Error> {
        tokio::select! {
            change = wait_for_scope_change(&mut self.regions, client, &scope.client) => {
                tracing::warn!("{change}; starting the controllers again, with nothing remembered");
            }
            () = cloud.wait_until_it_leaves(scope) => {}
            error = first_to_end(&mut self.tasks) => return Err(error),
        }
        Ok(())
    }
}

/// Waits until `client`'s login leads to another scope than `bound`'s. Meanwhile `bound` already refuses every call.
async fn wait_for_scope_change(
    regions: &mut RegionChooser,
    client: &OpenStackClient,
    bound: &OpenStackClient,
) -> ScopeChange {
    loop {
        sleep(LOGIN_CHECK_PERIOD).await;
        let Ok(latest) = regions.bind(client).await else {
            // A failed login and an API server that is down are reported elsewhere.
            sleep(BIND_RETRY_PERIOD).await;
            continue;
        };
        if let Some(old) = bound.bound_scope()
            && let Some(new) = latest.bound_scope()
            && let Some(change) = old.difference(&new)
        {
            return change;
        }
    }
}

fn why_unavailable(error: &ChoiceError) -> String {
    match error {
        ChoiceError::OpenStack(error) => failure::in_words(error),
        ChoiceError::Nodes(_) | ChoiceError::SeveralRegions(_) => failure::NOT_CONFIGURED.to_owned(),
    }
}
