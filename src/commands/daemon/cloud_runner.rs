//! Runs the controllers of one cloud for as long as its login leads to the same scope.
//!
//! When that changes they are stopped, and started from nothing. The other clouds go on meanwhile.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::SetOnce;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::controllers::Controllers;
use super::error::{Error, first_to_end};
use crate::cloud::credentials::{ChoiceError, RegionChooser};
use crate::cloud::{Cloud, CloudScope, Clouds, INVENTORY_READINESS_PART, Opening, failure};
use crate::config::CloudConfig;
use crate::controllers::service;
use crate::model::cloud_name::CloudName;
use crate::openstack::{OpenStackClient, ScopeChange};
use crate::telemetry::{CloudLabel, metrics, readiness};

const REGION_READINESS_PART: &str = "region";
const PROJECT_READINESS_PART: &str = "project";
/// A Secret that exists has been read by then.
const SECRET_PATIENCE: Duration = Duration::from_secs(5);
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
        if timeout(SECRET_PATIENCE, configured.wait()).await.is_err() {
            clouds.set_unavailable(&self.name, failure::NOT_CONFIGURED.to_owned());
        }
        let Configured { config, client } = configured.wait().await;
        controllers.watch_services_for(config);
        let mut last_opening = Opening::Open;
        loop {
            let scope = CloudScope::new(self.bind_to_scope(client, clouds).await, config);
            let opening = controllers.open(&scope).await;
            if opening != last_opening {
                self.report(&opening, &scope);
                last_opening = opening;
            }
            if last_opening != Opening::Open {
                sleep(BIND_RETRY_PERIOD).await;
                continue;
            }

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

    fn report(&self, opening: &Opening, scope: &CloudScope) {
        let part = self.label.readiness_part(PROJECT_READINESS_PART);
        let location = &scope.location;
        readiness::forget(&part);
        match opening {
            Opening::Open => {}
            Opening::SameAs(other) => {
                tracing::warn!("it leads to {location} as cloud {other} does, which does the work of both");
                metrics::inventory_not_needed(&self.label);
            }
            Opening::WrongCredentials(other) => {
                let header = self.name.header("Global");
                tracing::error!(
                    "it leads to {location} as cloud {other} does, but its Nodes are elsewhere; check {header}"
                );
                readiness::waiting(&part, format!("it has the credentials of cloud {other}"));
            }
            Opening::WaitsFor(other) => {
                let header = self.name.header("Global");
                tracing::warn!(
                    "it leads to {location}, where the Nodes record cloud {other}, so it waits for that one to log in; \
                     if this lasts, check {header}"
                );
                readiness::waiting(&part, format!("it has the credentials of cloud {other}"));
            }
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

    /// Returns when the login leads elsewhere, or another cloud has come to lead to the same scope.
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
