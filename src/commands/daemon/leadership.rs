//! When the controllers run: while this process leads. They are stopped when that ends, and later started from nothing.

use futures::FutureExt;
use futures::future::select_all;
use tokio::task::JoinSet;
use tracing::Instrument;

use super::clients::KubernetesClients;
use super::cloud_runner::CloudRunner;
use super::controllers::Controllers;
use super::error::{Error, first_to_end};
use crate::cloud::Clouds;
use crate::cloud::credentials::LOGIN_READINESS_PARTS;
use crate::commands::flags::DaemonFlags;
use crate::kubernetes::lease::Election;
use crate::model::write_gate::WriteGate;
use crate::telemetry::{metrics, readiness};

pub const STARTUP_READINESS_PART: &str = "startup";

/// What outlives a term of leadership.
pub struct Candidate<'a> {
    pub flags: &'a DaemonFlags,
    pub clients: &'a KubernetesClients,
    /// Never empty.
    pub clouds: Vec<CloudRunner>,
    pub gate: WriteGate,
}

impl Candidate<'_> {
    /// Without an election, this process leads from the start. A dry run starts likewise, but with its gate closed.
    pub async fn lead_whenever_possible(mut self, election: Option<&mut Election>) -> Error {
        // A replica that cannot log in must leave the Lease to one that can, as during a rollout with a bad Secret. One
        // cloud is enough, or a cloud that is down would stop all.
        select_all(self.clouds.iter().map(|cloud| cloud.wait_for_a_login().instrument(cloud.label.span()).boxed()))
            .await;
        readiness::forget(STARTUP_READINESS_PART);

        let Some(election) = election else {
            if self.flags.dry_run {
                tracing::info!("this is a dry run: no Lease is taken, and nothing is written");
            } else {
                self.gate.open();
                metrics::role(metrics::Role::Leader);
            }
            return self.lead(&mut JoinSet::new()).await;
        };
        loop {
            election.acquire().await;
            let parts_of_a_standby = self.parts_of_a_standby();
            let mut tasks = JoinSet::new();
            tokio::select! {
                () = election.hold() => {}
                error = self.lead(&mut tasks) => return error,
            }
            tasks.shutdown().await;
            for cloud in &mut self.clouds {
                cloud.tasks.shutdown().await;
            }
            readiness::retain(|part| parts_of_a_standby.iter().any(|kept| kept == part));
            metrics::controllers_stopped();
        }
    }

    /// The parts of `/readyz` that are not the controllers'. A cloud that is still starting adds its own later.
    fn parts_of_a_standby(&self) -> Vec<String> {
        let of_logins = |cloud: &CloudRunner| LOGIN_READINESS_PARTS.map(|part| cloud.label.readiness_part(part));
        readiness::report().into_keys().chain(self.clouds.iter().flat_map(of_logins)).collect()
    }

    /// The caller owns `tasks`, so that it can wait for them to stop after it has dropped this future.
    async fn lead(&mut self, tasks: &mut JoinSet<()>) -> Error {
        let clouds = Clouds::new(self.clouds.iter().map(|cloud| cloud.name.clone()));
        let controllers = match Controllers::start(self.flags, self.clients, clouds, tasks) {
            Ok(controllers) => controllers,
            Err(error) => return error,
        };
        let runs = self.clouds.iter_mut().map(|cloud| {
            let span = cloud.label.span();
            cloud.run(&controllers).instrument(span).boxed_local()
        });
        tokio::select! {
            (error, ..) = select_all(runs) => error,
            error = first_to_end(tasks) => error,
        }
    }
}
