//! The Kubernetes Secret that cloud.conf may name as the source of the credentials.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use super::environment::Environment;
use super::file_system::FileSystem;
use super::global::Global;
use super::problems::{Place, Problems};
use super::text::RawFile;

/// The key that is in cloud.conf's syntax.
pub(super) const CLOUDS_CONF: &str = "clouds.conf";
pub(super) const CLOUDS_YAML: &str = "clouds.yaml";

#[derive(Clone, Debug, PartialEq)]
pub struct SecretReference {
    pub namespace: String,
    pub name: String,
    /// The cluster that holds the Secret, if not the one that we run for.
    pub kubeconfig: Option<PathBuf>,
}

impl SecretReference {
    /// The Secret that `[Global]` names. A variable stands in for a key that is not set.
    pub(super) fn find(
        global: &Global,
        environment: &Environment,
        cloud_conf: &Place,
        problems: &mut Problems,
    ) -> Option<Self> {
        let name = global.text("secret-name").or(environment.variable("SECRET_NAME"));
        let namespace = global.text("secret-namespace").or(environment.variable("SECRET_NAMESPACE"));
        let mut kubeconfig = global.text("kubeconfig-path").or(environment.variable("KUBECONFIG_PATH"));

        let (Some(name), Some(namespace)) = (name, namespace) else {
            if let Some(lone_key) = global.get("secret-name").or(global.get("secret-namespace")) {
                problems.warn(&lone_key.place, "ignored, because a Secret needs both secret-name and secret-namespace");
            }
            return None;
        };
        for (key, value) in [("secret-name", name), ("secret-namespace", namespace)] {
            if !is_kubernetes_name(value) {
                let place = global.place_of(key).unwrap_or_else(|| cloud_conf.at_key(key));
                problems.error(&place, "a Kubernetes name has only lower-case letters, digits, - and .");
            }
        }
        if let FileSystem::Pod(files) = &environment.files {
            // It is a path in the pod.
            kubeconfig = None;
            if let Some(own) = files.confined_to.as_ref().filter(|own| *own != namespace) {
                let place =
                    global.place_of("secret-namespace").unwrap_or_else(|| cloud_conf.at_key("secret-namespace"));
                let advice = format!("if that really is the controller, say so with --workload={own}/NAME");
                problems.error(&place, format!("a pod in {own} names a Secret of another namespace; {advice}"));
                return None;
            }
        }
        Some(Self { namespace: namespace.into(), name: name.into(), kubeconfig: kubeconfig.map(PathBuf::from) })
    }
}

impl fmt::Display for SecretReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

fn is_kubernetes_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.chars().all(|character| matches!(character, 'a'..='z' | '0'..='9' | '-' | '.'))
}

/// The Secret's contents. It has no `Debug`, which would show them.
#[derive(Clone, PartialEq)]
pub struct SecretData {
    /// `namespace/name`.
    pub name: String,
    pub keys: BTreeMap<String, Vec<u8>>,
}

impl SecretData {
    /// Says so if it has none of the keys that may hold credentials.
    pub fn lack(&self) -> Option<String> {
        if self.keys.contains_key(CLOUDS_CONF) || self.keys.contains_key(CLOUDS_YAML) {
            return None;
        }
        let keys: Vec<&str> = self.keys.keys().map(String::as_str).collect();
        Some(format!("it needs the key {CLOUDS_CONF} or {CLOUDS_YAML}, and has [{}]", keys.join(", ")))
    }

    pub(super) fn file(&self, key: &str) -> Option<RawFile> {
        let bytes = self.keys.get(key)?.clone();
        Some(RawFile { place: Place::file(format!("Secret {}, key {key}", self.name)), bytes })
    }
}
