//! Reads cloud.conf and the files that it names as they are now, and lays the Secret over them.

use super::error::Error;
use super::secret::SecretState;
use crate::config::{ConfigSource, Draft, Loaded, Problems, SecretReference};
use crate::model::cloud_name::CloudName;

#[derive(Clone)]
pub(super) struct Files {
    source: ConfigSource,
    cloud: CloudName,
}

pub(super) struct Snapshot {
    pub loaded: Loaded,
    /// The Secret that cloud.conf names now, which may be another than the one that is watched.
    pub named_secret: Option<SecretReference>,
}

impl Files {
    pub fn new(source: ConfigSource, cloud: CloudName) -> Self {
        Self { source, cloud }
    }

    /// Blocks.
    pub fn read_draft(&self) -> Result<Draft, Problems> {
        self.source.read_draft(&self.cloud)
    }

    /// Reads on another thread, so that a mount that hangs stops nothing else. `secret` is `None` if none is watched.
    pub async fn load(&self, secret: Option<&SecretState>) -> Result<Snapshot, Error> {
        let files = self.clone();
        let secret = secret.cloned();
        match tokio::task::spawn_blocking(move || files.load_blocking(secret.as_ref())).await {
            Ok(outcome) => outcome,
            Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
            // The runtime is shutting down.
            Err(_) => std::future::pending().await,
        }
    }

    fn load_blocking(&self, secret: Option<&SecretState>) -> Result<Snapshot, Error> {
        let draft = self.read_draft()?;
        let named_secret = draft.secret().cloned();
        let loaded = match (&named_secret, secret) {
            (Some(reference), Some(state)) => finish_with_secret(draft, reference, state)?,
            _ => draft.finish(None)?,
        };
        Ok(Snapshot { loaded, named_secret })
    }
}

fn finish_with_secret(draft: Draft, reference: &SecretReference, state: &SecretState) -> Result<Loaded, Error> {
    let needs_secret = |why: &str| Error::Secret { secret: reference.to_string(), why: why.to_owned() };
    match state {
        SecretState::Present(data) => Ok(draft.finish(Some(data))?),
        // The Go controller ignores the Secret's keys, so a file that it ran on may be complete without it.
        SecretState::Unavailable { why } => draft.finish(None).map_err(|_| needs_secret(why)),
        SecretState::Unknown { why } => Err(needs_secret(why)),
    }
}
