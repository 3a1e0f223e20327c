//! What the environment of this process, or of the controller's pod, adds to the files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::file_system::{FileSystem, PodFiles};

#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// Where clouds.yaml, secure.yaml and clouds-public.yaml are looked for.
    pub directories: Vec<PathBuf>,
    /// Without those that are empty.
    pub variables: BTreeMap<&'static str, String>,
    pub files: FileSystem,
    /// There is no cloud.conf, and clouds.yaml is read as the `openstack` client reads it.
    pub is_a_shell: bool,
}

impl Environment {
    pub(super) const VARIABLES: [&str; 5] =
        ["OS_CLIENT_CONFIG_FILE", "OS_CLOUD", "SECRET_NAME", "SECRET_NAMESPACE", "KUBECONFIG_PATH"];

    pub fn of_process() -> Self {
        Self::new(PathBuf::from("."), std::env::home_dir(), FileSystem::Disk, |name| std::env::var(name).ok())
    }

    /// `variable` gives those of the container.
    pub fn of_pod(files: PodFiles, working_directory: &str, variable: impl Fn(&str) -> Option<String>) -> Self {
        let home_directory = variable("HOME").map(PathBuf::from);
        Self::new(working_directory.into(), home_directory, FileSystem::Pod(Arc::new(files)), variable)
    }

    fn new(
        working_directory: PathBuf,
        home_directory: Option<PathBuf>,
        files: FileSystem,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let mut directories = vec![working_directory];
        directories.extend(home_directory.map(|home| home.join(".config/openstack")));
        directories.push(PathBuf::from("/etc/openstack"));

        let mut variables = BTreeMap::new();
        for name in Self::VARIABLES {
            if let Some(value) = variable(name).filter(|value| !value.is_empty()) {
                variables.insert(name, value);
            }
        }
        Self { directories, variables, files, is_a_shell: false }
    }

    /// The variables that choose credentials speak for the default cloud only.
    pub(super) fn drop_credentials(&mut self) {
        self.variables.retain(|name, _| !matches!(*name, "OS_CLOUD" | "SECRET_NAME" | "SECRET_NAMESPACE"));
    }

    pub(super) fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }
}
