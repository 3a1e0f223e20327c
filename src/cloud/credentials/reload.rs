//! Loads the configuration from the files and the Secret: once at the start, and then again and again.
//!
//! After the start, a configuration that cannot be loaded changes nothing, and only the access to OpenStack may change.

use std::time::Duration;

use tokio::sync::watch;

use super::error::Error;
use super::files::{Files, Snapshot};
use super::secret::{SecretState, SecretWatch};
use super::warning_log::{Warning, WarningLog};
use crate::config::{Access, CloudConfig, Loaded, SecretReference};
use crate::telemetry::{CloudLabel, readiness};

pub(super) const READINESS_PART: &str = "cloud-config";
/// How often the files are read again. Comparing contents is indifferent to how they were replaced.
const REREAD_PERIOD: Duration = Duration::from_secs(2);

pub(super) struct Reloader {
    pub files: Files,
    /// The Secret that cloud.conf named at the start.
    pub secret: Option<SecretWatch>,
    pub log: WarningLog,
    pub cloud: CloudLabel,
}

impl Reloader {
    pub async fn load_once(&mut self) -> Result<Loaded, Error> {
        let state = self.secret_state().await;
        let loaded = self.files.load(state.as_ref()).await?.loaded;
        self.log.update(warnings_of(&loaded, self.watched_secret(), state.as_ref()));
        Ok(loaded)
    }

    /// The same, but what is missing may yet arrive in the Secret, if there is one.
    pub async fn load_when_ready(&mut self) -> Result<Loaded, Error> {
        loop {
            let error = match self.load_once().await {
                Ok(loaded) => return Ok(loaded),
                Err(error) => error,
            };
            let Some(secret) = &self.secret else { return Err(error) };
            report_waiting(&mut self.log, &self.cloud, &secret.reference, &error);
            secret.wait_for_change(REREAD_PERIOD).await;
        }
    }

    /// Never returns. Keeps `wanted` at the access that the files and the Secret ask for.
    pub async fn follow(mut self, running: &CloudConfig, wanted: &watch::Sender<Access>) {
        loop {
            match &self.secret {
                Some(secret) => secret.wait_for_change(REREAD_PERIOD).await,
                None => tokio::time::sleep(REREAD_PERIOD).await,
            }
            match self.reload(running).await {
                Ok(access) => {
                    let has_changed = *wanted.borrow() != access;
                    if has_changed {
                        wanted.send_replace(access);
                    }
                }
                Err(error) => self.log.load_failure.log(format!("keeping the last good configuration: {error}")),
            }
        }
    }

    async fn reload(&mut self, running: &CloudConfig) -> Result<Access, Error> {
        let state = self.secret_state().await;
        let Snapshot { loaded, named_secret } = self.files.load(state.as_ref()).await?;

        let mut warnings = warnings_of(&loaded, named_secret.as_ref(), state.as_ref());
        let mut settings = running.changes_needing_restart(&loaded.config);
        if named_secret.as_ref() != self.watched_secret() {
            settings.push("[Global] secret-name, secret-namespace and kubeconfig-path".into());
        }
        if !settings.is_empty() {
            warnings.push(Warning::NeedsRestart { settings });
        }
        self.log.update(warnings);

        // The region and the interface are among the settings that wait for a restart.
        let region = running.access.region.clone();
        Ok(Access { region, interface: running.access.interface, ..loaded.config.access })
    }

    fn watched_secret(&self) -> Option<&SecretReference> {
        self.secret.as_ref().map(|secret| &secret.reference)
    }

    async fn secret_state(&self) -> Option<SecretState> {
        let secret = self.secret.as_ref()?;
        Some(secret.state().await)
    }
}

/// `/readyz` is open to all, so what is wrong with the Secret's contents goes only to the log.
fn report_waiting(log: &mut WarningLog, cloud: &CloudLabel, secret: &SecretReference, error: &Error) {
    let part = cloud.readiness_part(READINESS_PART);
    if let Error::Secret { why, .. } = error {
        let waiting = format!("waiting for Secret {secret}: {why}");
        log.load_failure.log(waiting.clone());
        readiness::waiting(&part, waiting);
    } else {
        let waiting = format!("waiting for usable credentials in Secret {secret}");
        log.load_failure.log(format!("{waiting}: {error}"));
        readiness::waiting(&part, waiting);
    }
}

fn warnings_of(loaded: &Loaded, secret: Option<&SecretReference>, state: Option<&SecretState>) -> Vec<Warning> {
    let mut warnings: Vec<Warning> = loaded.warnings.iter().cloned().map(Warning::InFiles).collect();
    if let Some(secret) = secret
        && let Some(SecretState::Unavailable { why }) = state
    {
        warnings.push(Warning::SecretUnavailable { secret: secret.clone(), why: why.clone() });
    }
    warnings
}
