//! Copies into memory the files that a container gets from Secrets and ConfigMaps.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use k8s_openapi::api::core::v1::{ConfigMap, Container, KeyToPath, Volume, VolumeMount};
use kube::{Api, Client};

use crate::config::PodFiles;
use crate::kubernetes::{self, secret};

type Keys = BTreeMap<String, Vec<u8>>;

/// Where a volume or a variable gets its keys from, by name.
#[derive(Clone, Copy)]
pub enum KeySource<'a> {
    Secret(&'a str),
    ConfigMap(&'a str),
}

impl fmt::Display for KeySource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Secret(name) => write!(f, "Secret {name}"),
            Self::ConfigMap(name) => write!(f, "ConfigMap {name}"),
        }
    }
}

pub struct Reader<'a> {
    pub client: &'a Client,
    pub namespace: &'a str,
}

impl Reader<'_> {
    /// The error says why they cannot be had.
    pub async fn keys(&self, source: KeySource<'_>) -> Result<Keys, String> {
        let found = match source {
            KeySource::Secret(name) => {
                secret::read(self.client.clone(), self.namespace, name).await.map(|found| found.map(secret::keys_of))
            }
            KeySource::ConfigMap(name) => self.config_map(name).await,
        };
        match found {
            Ok(Some(keys)) => Ok(keys),
            Ok(None) => Err(format!("{source} does not exist in the namespace {}", self.namespace)),
            Err(error) => Err(error.to_string()),
        }
    }

    async fn config_map(&self, name: &str) -> Result<Option<Keys>, kubernetes::Error> {
        let found = Api::<ConfigMap>::namespaced(self.client.clone(), self.namespace).get_opt(name).await;
        let failed = |source| kubernetes::Error::new(format!("read ConfigMap {}/{name}", self.namespace), source);
        let Some(map) = found.map_err(failed)? else { return Ok(None) };
        let texts = map.data.into_iter().flatten().map(|(key, text)| (key, text.into_bytes()));
        Ok(Some(texts.chain(map.binary_data.into_iter().flatten().map(|(key, bytes)| (key, bytes.0))).collect()))
    }
}

/// A volume that cannot be read is an error only for whoever needs a file in it.
pub async fn read(container: &Container, volumes: &[Volume], reader: &Reader<'_>) -> PodFiles {
    let mut files = PodFiles::default();
    for (mount, volume) in mounted(container, volumes) {
        if let Some(on_the_node) = &volume.host_path {
            let why = format!("the controller's pod has it from {} on its Node", on_the_node.path);
            files.unreadable.insert(mount.mount_path.clone().into(), why);
        }
        for (source, items) in sources_of(volume) {
            match reader.keys(source).await {
                Ok(keys) => files.contents.extend(as_files(keys, items, mount)),
                Err(why) => drop(files.unreadable.insert(mount.mount_path.clone().into(), why)),
            }
        }
    }
    files
}

/// The Secrets and ConfigMaps of the volume that `path` is in, in words.
pub fn describe_sources(container: &Container, volumes: &[Volume], path: &Path) -> Option<String> {
    let containing = mounted(container, volumes).filter(|(mount, _)| path.starts_with(&mount.mount_path));
    let (_, volume) = containing.max_by_key(|(mount, _)| mount.mount_path.len())?;
    let sources: Vec<String> = sources_of(volume).iter().map(|(source, _)| source.to_string()).collect();
    (!sources.is_empty()).then(|| sources.join(" and "))
}

fn mounted<'a>(container: &'a Container, volumes: &'a [Volume]) -> impl Iterator<Item = (&'a VolumeMount, &'a Volume)> {
    let mounts = container.volume_mounts.iter().flatten();
    mounts.filter_map(|mount| Some((mount, volumes.iter().find(|volume| volume.name == mount.name)?)))
}

/// Each with the `items` that the volume takes from it. With no items, it takes every key.
fn sources_of(volume: &Volume) -> Vec<(KeySource<'_>, &[KeyToPath])> {
    let mut sources = Vec::new();
    if let Some(secret) = &volume.secret {
        sources.push((KeySource::Secret(secret.secret_name.as_deref().unwrap_or_default()), &secret.items));
    }
    sources.extend(volume.config_map.as_ref().map(|map| (KeySource::ConfigMap(&map.name), &map.items)));
    for projection in volume.projected.iter().flat_map(|projected| &projected.sources).flatten() {
        sources.extend(projection.secret.as_ref().map(|secret| (KeySource::Secret(&secret.name), &secret.items)));
        sources.extend(projection.config_map.as_ref().map(|map| (KeySource::ConfigMap(&map.name), &map.items)));
    }
    sources.into_iter().map(|(source, items)| (source, items.as_deref().unwrap_or_default())).collect()
}

fn as_files(keys: Keys, items: &[KeyToPath], mount: &VolumeMount) -> Vec<(PathBuf, Vec<u8>)> {
    let in_the_volume: Vec<(String, Vec<u8>)> = if items.is_empty() {
        keys.into_iter().collect()
    } else {
        items.iter().filter_map(|item| Some((item.path.clone(), keys.get(&item.key)?.clone()))).collect()
    };
    let mut files = Vec::new();
    for (path, bytes) in in_the_volume {
        if let Ok(below_the_mount) = Path::new(&path).strip_prefix(mount.sub_path.as_deref().unwrap_or_default()) {
            files.push((Path::new(&mount.mount_path).join(below_the_mount).components().collect(), bytes));
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn keys_become_the_files_that_the_container_sees() {
        let renamed = json!([{"key": "a", "path": "sub/cloud.conf"}, {"key": "missing", "path": "m"}]);
        for (items, mount_path, sub_path, expected) in [
            (json!([]), "/etc/config/", "", "/etc/config/a /etc/config/b"),
            (json!([]), "/etc/cloud.conf", "b", "/etc/cloud.conf"),
            (renamed.clone(), "/etc", "", "/etc/sub/cloud.conf"),
            (renamed, "/etc", "sub", "/etc/cloud.conf"),
        ] {
            let keys = Keys::from([("a".into(), Vec::new()), ("b".into(), Vec::new())]);
            let mount = from_value(json!({"name": "v", "mountPath": mount_path, "subPath": sub_path})).unwrap();
            let files = as_files(keys, &from_value::<Vec<KeyToPath>>(items).unwrap(), &mount);
            let paths: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
            assert_eq!(paths.join(" "), expected);
        }
    }
}
