//! Start-up, signals and shutdown.
//!
//! What is wrong with the flags or the files ends the process before it serves anything. However it ends after that,
//! it first closes the write gate and then frees the Lease.

use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::SetOnce;
use tokio::task::JoinSet;
use tracing::Instrument;

use super::clients::KubernetesClients;
use super::cloud_runner::{CloudRunner, Configured};
use super::controllers;
use super::error::{Error, first_to_end};
use super::leadership::{Candidate, STARTUP_READINESS_PART};
use crate::cloud::credentials::{Caller, CloudOptions, CloudSource, CloudSources, Opened, RegionChooser};
use crate::commands::cluster_reader::KubernetesReader;
use crate::commands::flags::{DaemonFlags, PROGRAM};
use crate::config::CloudConfig;
use crate::kubernetes::lease::{Election, Watchdog};
use crate::model::write_gate::WriteGate;
use crate::openstack::ClientOptions;
use crate::server::Endpoint;
use crate::telemetry::{logs, metrics, readiness};

pub async fn main(flags: DaemonFlags) -> ExitCode {
    logs::init(
        logs::level(flags.logging.verbosity),
        flags.logging.logging_format,
        !flags.cluster.cloud_names().is_empty(),
    );
    match run(flags).await {
        Ok(()) => {
            tracing::info!("stopped");
            ExitCode::SUCCESS
        }
        Err(error) => {
            tracing::error!("{error}");
            ExitCode::FAILURE
        }
    }
}

async fn run(flags: DaemonFlags) -> Result<(), Error> {
    let mut terminate = signal(SignalKind::terminate()).map_err(Error::Signals)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(Error::Signals)?;
    let sources = CloudSources::load(&flags.cluster.config_source()?, &flags.cluster.cloud_names())?;
    let mut process = Process::start(flags).await?;
    let outcome = tokio::select! {
        outcome = process.work(sources.enabled) => outcome,
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    };
    process.stop().await;
    outcome
}

struct Process {
    flags: DaemonFlags,
    clients: KubernetesClients,
    gate: WriteGate,
    /// `None` with `--leader-elect=false` or `--dry-run`.
    election: Option<Election>,
    /// What runs on a standby too: the endpoint, and the rotation of the credentials.
    background: JoinSet<()>,
}

impl Process {
    async fn start(flags: DaemonFlags) -> Result<Self, Error> {
        let gate = WriteGate::default();
        let watchdog = Watchdog::default();
        let clients = KubernetesClients::new(&flags, &gate)?;
        let election = match flags.lease() {
            Some(lease) => Some(Election::new(clients.for_lease()?, lease, gate.clone(), watchdog.clone())),
            None => None,
        };

        metrics::role(metrics::Role::Standby);
        readiness::waiting(STARTUP_READINESS_PART, "not logged in to OpenStack yet".to_owned());
        let mut background = JoinSet::new();
        if let Some(settings) = flags.serving.settings() {
            let endpoint = Endpoint::bind(settings, watchdog).await?;
            background.spawn(async { match endpoint.serve().await {} });
        }
        let version = env!("CARGO_PKG_VERSION");
        tracing::info!(
            cluster = flags.cluster.cluster_name,
            api_server = clients.server(),
            "{PROGRAM} {version} started"
        );
        if let Some(window) = flags.cluster.describe_adoption_window() {
            tracing::info!("the Go controller's load balancers are adopted only{window}");
        }
        Ok(Self { flags, clients, gate, election, background })
    }

    /// Ends only with an error. Dropping the future stops the controllers.
    async fn work(&mut self, sources: Vec<CloudSource>) -> Result<(), Error> {
        let mut clouds = Vec::new();
        let mut openings = FuturesUnordered::new();
        for source in sources {
            let cluster =
                Arc::new(KubernetesReader { client: Some(self.clients.own.clone()), cloud: source.name.clone() });
            let runner = CloudRunner {
                name: source.name.clone(),
                label: source.label.clone(),
                configured: Arc::default(),
                regions: RegionChooser::new(cluster.clone()),
                tasks: JoinSet::new(),
            };
            let is_only_replica = self.election.is_none() && !self.flags.dry_run;
            let options = CloudOptions {
                client_options: ClientOptions { is_only_replica, ..self.flags.cluster.client_options() },
                gate: self.gate.clone(),
                cluster,
                caller: Caller::Daemon,
            };
            let opening = open_cloud(source, options, &self.flags, runner.configured.clone());
            openings.push(opening.instrument(runner.label.span()));
            clouds.push(runner);
        }

        let candidate = Candidate { flags: &self.flags, clients: &self.clients, clouds, gate: self.gate.clone() };
        let mut leading = pin!(candidate.lead_whenever_possible(self.election.as_mut()));
        let mut server_changed = pin!(self.clients.server_changed());
        loop {
            tokio::select! {
                Some(rotation) = openings.next() => {
                    self.background.spawn(rotation?);
                }
                error = &mut leading => return Err(error),
                error = first_to_end(&mut self.background), if !self.background.is_empty() => return Err(error),
                error = &mut server_changed => return Err(error.into()),
            }
        }
    }

    async fn stop(mut self) {
        self.gate.close();
        if let Some(election) = &mut self.election {
            election.release().await;
        }
    }
}

/// Waits for the cloud's Secret, if it has one. Returns the task that follows its credentials from then on.
async fn open_cloud(
    source: CloudSource,
    options: CloudOptions,
    flags: &DaemonFlags,
    configured: Arc<SetOnce<Configured>>,
) -> Result<impl Future<Output = ()> + use<>, Error> {
    let Opened { config, client, rotation, .. } = source.open(options).await?;
    log_config(&config);
    controllers::check_routes(flags, &config)?;
    // Nothing else sets it.
    let _ = configured.set(Configured { config, client });
    Ok(rotation.follow().in_current_span())
}

fn log_config(config: &CloudConfig) {
    tracing::debug!(?config.load_balancer, ?config.networking, ?config.route, "read the cloud configuration");
    if let Some(near_miss) = &config.load_balancer.near_miss {
        tracing::warn!("{near_miss}; no Service gets a new public address until it is corrected or removed");
    }
}
