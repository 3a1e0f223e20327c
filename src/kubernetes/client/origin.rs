//! Where the settings for the API server come from, and reading them again when their files change.
//!
//! Settings that cannot be used never replace those that can. Nor do those for another server, which may be another
//! cluster's: what this process knows of one cluster must not be applied to another.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use http::Uri;
use kube::config::InClusterError;
use parking_lot::Mutex;
use tokio::sync::watch;

use super::kubeconfig::{self, Files, Settings, Unusable};
use super::kubeconfig_file::Kubeconfig;
use crate::telemetry::logs::error_chain;

/// The least time between two looks at the files.
const REREAD_PERIOD: Duration = Duration::from_secs(2);

pub enum Origin {
    /// `flag` is what named the files, which are merged.
    Kubeconfig {
        flag: &'static str,
        paths: Vec<PathBuf>,
        master: Option<Uri>,
    },
    /// A server that needs no credentials.
    Master(Uri),
    Pod,
}

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error(
        "no Kubernetes configuration: pass --kubeconfig=FILE; the commands, but not the daemon, also read KUBECONFIG \
         and ~/.kube/config; a pod needs KUBERNETES_SERVICE_HOST, KUBERNETES_SERVICE_PORT and \
         /var/run/secrets/kubernetes.io/serviceaccount: {}",
        error_chain(.0)
    )]
    NotInCluster(#[source] InClusterError),
    #[error("cannot use the pod's service account: {0}")]
    ServiceAccount(#[source] Unusable),
    #[error("cannot use the kubeconfig {path}: {source}; correct the file or {flag}")]
    Kubeconfig { flag: &'static str, path: String, source: Unusable },
    #[error("--master={0:?} is not a URL such as https://10.0.0.1:6443")]
    Master(String),
    /// Without its cause, which may quote a proxy's password.
    #[error("cannot make a client for the API server {server}: {reason}")]
    Client { server: String, reason: String },
    #[error("the kubeconfig now names the API server {0}, which takes a restart")]
    ServerChanged(String),
}

impl Origin {
    fn read(&self, files: &mut Files) -> Result<Settings, ConnectError> {
        match self {
            Self::Kubeconfig { flag, paths, master } => {
                let settings = merge(paths, files).and_then(|merged| kubeconfig::read(merged, master.as_ref(), files));
                let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
                settings.map_err(|source| ConnectError::Kubeconfig { flag, path: names.join(":"), source })
            }
            Self::Master(server) => kubeconfig::read(Kubeconfig::default(), Some(server), files)
                .map_err(|_| ConnectError::Master(server.to_string())),
            Self::Pod => {
                let of_pod = kubeconfig::of_pod().map_err(ConnectError::NotInCluster)?;
                kubeconfig::read(of_pod, None, files).map_err(ConnectError::ServiceAccount)
            }
        }
    }
}

/// As for kubectl, a file in a list may be missing, as long as one is there.
fn merge(paths: &[PathBuf], files: &mut Files) -> Result<Kubeconfig, Unusable> {
    let is_one_there = paths.iter().any(|path| path.exists());
    let mut merged = Kubeconfig::default();
    for path in paths {
        match files.read(path) {
            Ok(bytes) => merged.append(Kubeconfig::parse(&bytes, path.parent().unwrap_or(Path::new("")))?),
            Err(error) if error.kind() == ErrorKind::NotFound && is_one_there => {}
            Err(error) => return Err(Unusable::File(error)),
        }
    }
    Ok(merged)
}

/// The latest settings of one origin.
pub struct Followed {
    origin: Origin,
    state: Mutex<State>,
    /// The other server that the files have come to name.
    other_server: watch::Sender<Option<String>>,
}

struct State {
    settings: Arc<Settings>,
    files: Files,
    looked_at: Instant,
}

impl Followed {
    pub fn read(origin: Origin) -> Result<Self, ConnectError> {
        let mut files = Files::default();
        let settings = Arc::new(origin.read(&mut files)?);
        let state = State { settings, files, looked_at: Instant::now() };
        Ok(Self { origin, state: Mutex::new(state), other_server: watch::Sender::new(None) })
    }

    /// It is the same `Arc` for as long as nothing has changed.
    pub fn settings(&self, now: Instant) -> Arc<Settings> {
        let mut state = self.state.lock();
        if now.saturating_duration_since(state.looked_at) >= REREAD_PERIOD {
            state.looked_at = now;
            if state.files.have_changed() {
                self.reread(&mut state);
            }
        }
        state.settings.clone()
    }

    /// Returns once the files name another server.
    pub async fn server_changed(&self) -> ConnectError {
        let mut other_server = self.other_server.subscribe();
        // The sender lives in `self`, so the wait cannot fail.
        let _ = other_server.wait_for(Option::is_some).await;
        ConnectError::ServerChanged(other_server.borrow().clone().unwrap_or_default())
    }

    fn reread(&self, state: &mut State) {
        let mut files = Files::default();
        match self.origin.read(&mut files) {
            Ok(settings) if settings.server != state.settings.server => {
                let server = host_and_port(&settings.server);
                tracing::warn!("{}", ConnectError::ServerChanged(server.clone()));
                self.other_server.send_replace(Some(server));
            }
            Ok(settings) => {
                tracing::debug!("read the credentials for the API server again");
                state.settings = Arc::new(settings);
            }
            // No file was looked at, so those from before still say when to try again.
            Err(ConnectError::NotInCluster(_)) => return,
            Err(error) => tracing::warn!("keeping the last good credentials for the API server: {error}"),
        }
        state.files = files;
    }
}

pub fn host_and_port(url: &Uri) -> String {
    let host = url.host().unwrap_or_default();
    match url.port() {
        Some(port) => format!("{host}:{port}"),
        None => host.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use secrecy::ExposeSecret;

    use super::*;

    fn kubeconfig(server: &str, token: &str) -> String {
        format!(
            "current-context: c\ncontexts: [{{name: c, context: {{cluster: k, user: u}}}}]\n\
             clusters: [{{name: k, cluster: {{server: {server}}}}}]\nusers: [{{name: u, user: {{token: {token}}}}}]\n"
        )
    }

    #[tokio::test]
    async fn a_changed_file_is_taken_up_unless_it_is_broken_or_names_another_server() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("kubeconfig");
        std::fs::write(&path, kubeconfig("a.test", "first")).unwrap();
        let paths = vec![directory.path().join("missing"), path.clone()];
        let followed = Followed::read(Origin::Kubeconfig { flag: "KUBECONFIG", paths, master: None }).unwrap();

        let mut now = Instant::now();
        for (content, token, needs_restart) in [
            (kubeconfig("a.test", "second"), "second", false),
            ("clusters: [".to_owned(), "second", false),
            (String::new(), "second", false),
            (kubeconfig("a.test", "third"), "third", false),
            (kubeconfig("b.test", "fourth"), "third", true),
        ] {
            std::fs::write(&path, &content).unwrap();
            now += REREAD_PERIOD;
            let settings = followed.settings(now);
            assert_eq!(settings.user.token.as_ref().unwrap().expose_secret(), token, "{content}");
            assert_eq!(followed.server_changed().now_or_never().is_some(), needs_restart, "{content}");
            assert!(Arc::ptr_eq(&settings, &followed.settings(now + REREAD_PERIOD)));
            now += REREAD_PERIOD;
        }
    }
}
