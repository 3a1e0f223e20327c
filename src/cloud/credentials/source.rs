//! The two steps from `--cloud-config` to a client: check the files, and then open the cloud.

use std::sync::Arc;

use super::cluster::ClusterReader;
use super::error::Error;
use super::files::Files;
use super::project;
use super::region::RegionChooser;
use super::reload::{READINESS_PART, Reloader};
use super::rotation::Rotation;
use super::secret::SecretWatch;
use super::warning_log::{Warning, WarningLog};
use crate::config::{Access, CloudConfig, ConfigSource, EnabledClouds, Loaded, Problem, Problems, SecretReference};
use crate::model::cloud_name::CloudName;
use crate::model::write_gate::WriteGate;
use crate::openstack::{ClientOptions, OpenStackClient, PasswordRecord};
use crate::telemetry::{CloudLabel, readiness};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caller {
    /// Waits for what is not there yet. Its client follows the credentials wherever they lead.
    Daemon,
    /// Reports what is not there yet. Its client is bound to one scope.
    Command,
}

pub struct CloudOptions {
    pub client_options: ClientOptions,
    pub gate: WriteGate,
    /// For the Secret, and for the Nodes when there is a login or a region to choose.
    pub cluster: Arc<dyn ClusterReader>,
    pub caller: Caller,
}

pub struct Opened {
    pub config: CloudConfig,
    /// They have been logged already.
    pub warnings: Vec<Problem>,
    pub client: OpenStackClient,
    pub rotation: Rotation,
}

/// The enabled clouds, as far as the files alone show them.
pub struct CloudSources {
    /// Never empty.
    pub enabled: Vec<CloudSource>,
    /// One for each `[Global "name"]` that no flag enables.
    pub unused_sections: Vec<Problem>,
}

impl CloudSources {
    /// Reports everything that can be known to be wrong without Kubernetes or OpenStack. `flags` are the values of
    /// `--cloud-name`.
    pub fn load(source: &ConfigSource, flags: &[CloudName]) -> Result<Self, Problems> {
        let EnabledClouds { names, unused_sections } = source.enabled_clouds(flags)?;
        let passwords = PasswordRecord::default();
        let mut enabled = Vec::new();
        let mut all_problems = Problems::default();
        for name in names {
            let label = if flags.is_empty() { CloudLabel::NONE } else { CloudLabel::named(name.as_str()) };
            let files = Files::new(source.clone(), name.clone());
            match label.span().in_scope(|| CloudSource::load(name, label.clone(), files, passwords.clone())) {
                Ok(source) => enabled.push(source),
                Err(problems) => all_problems.merge(problems),
            }
        }
        if all_problems.errors.is_empty() { Ok(Self { enabled, unused_sections }) } else { Err(all_problems) }
    }
}

pub struct CloudSource {
    pub name: CloudName,
    pub label: CloudLabel,
    files: Files,
    secret: Option<SecretReference>,
    log: WarningLog,
    passwords: PasswordRecord,
}

impl CloudSource {
    fn load(name: CloudName, label: CloudLabel, files: Files, passwords: PasswordRecord) -> Result<Self, Problems> {
        let draft = files.read_draft()?;
        let secret = draft.secret().cloned();
        let warnings = if secret.is_none() {
            draft.finish(None)?.warnings
        } else if draft.problems().errors.is_empty() {
            draft.problems().warnings.clone()
        } else {
            return Err(draft.problems().clone());
        };

        let mut log = WarningLog::default();
        log.update(warnings.into_iter().map(Warning::InFiles).collect());
        Ok(Self { name, label, files, secret, log, passwords })
    }

    /// For the daemon, it logs in only if there are two kinds of credential to choose between.
    pub async fn open(self, options: CloudOptions) -> Result<Opened, Error> {
        let CloudOptions { client_options, gate, cluster, caller } = options;
        let client_options =
            ClientOptions { cloud: self.label.clone(), passwords: self.passwords.clone(), ..client_options };
        let part = self.label.readiness_part(READINESS_PART);
        readiness::waiting(&part, "loading the cloud configuration".into());
        let mut reloader = self.into_reloader(cluster.as_ref());
        let Loaded { config, warnings } = match caller {
            Caller::Daemon => reloader.load_when_ready().await?,
            Caller::Command => reloader.load_once().await?,
        };
        let client = OpenStackClient::new(config.access.clone(), client_options, gate).map_err(Error::Client)?;
        let mut rotation = Rotation::new(reloader, config.clone(), client.clone(), cluster.clone());

        let client_for_caller = match caller {
            Caller::Daemon => {
                // Work done before the choice could land in the wrong project.
                if project::is_open_to_choice(&config.access) {
                    readiness::waiting(&part, "finding the project that holds this cluster's servers".into());
                    rotation.follow_until_project_is_chosen().await;
                }
                client
            }
            Caller::Command => bind_for_command(client, &config.access, cluster).await,
        };
        readiness::ready(&part);
        Ok(Opened { config, warnings, client: client_for_caller, rotation })
    }

    /// Starts to watch the Secret, if there is one.
    fn into_reloader(self, cluster: &dyn ClusterReader) -> Reloader {
        let secret = match self.secret {
            Some(reference) => {
                let follow = |sink| cluster.follow_secret(reference.clone(), sink);
                Some(SecretWatch::start(reference.clone(), follow))
            }
            None => None,
        };
        Reloader { files: self.files, secret, log: self.log, cloud: self.label }
    }
}

/// Chooses the project and the region once. A failure here will recur, and be reported, at the command's first call.
async fn bind_for_command(
    client: OpenStackClient,
    access: &Access,
    cluster: Arc<dyn ClusterReader>,
) -> OpenStackClient {
    if project::is_open_to_choice(access) {
        let _ = project::choose_once(&client, access, cluster.as_ref()).await;
    }
    if let Ok(bound) = RegionChooser::new(cluster).bind(&client).await {
        return bound;
    }
    // Without a login the command ends at its first call. Without the Nodes, only a teardown goes on.
    RegionChooser::without_nodes().bind(&client).await.unwrap_or(client)
}
