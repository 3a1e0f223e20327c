//! What the process's environment adds to the files.

use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// Where clouds.yaml, secure.yaml and clouds-public.yaml are looked for.
    pub directories: Vec<PathBuf>,
    /// Without those that are empty.
    pub variables: BTreeMap<&'static str, String>,
}

impl Environment {
    pub(super) const VARIABLES: [&str; 5] =
        ["OS_CLIENT_CONFIG_FILE", "OS_CLOUD", "SECRET_NAME", "SECRET_NAMESPACE", "KUBECONFIG_PATH"];

    pub fn of_process() -> Self {
        let mut directories = vec![PathBuf::from(".")];
        if let Some(home_directory) = std::env::home_dir() {
            directories.push(home_directory.join(".config/openstack"));
        }
        directories.push(PathBuf::from("/etc/openstack"));

        let mut variables = BTreeMap::new();
        for name in Self::VARIABLES {
            if let Ok(value) = std::env::var(name)
                && !value.is_empty()
            {
                variables.insert(name, value);
            }
        }
        Self { directories, variables }
    }

    /// The variables that choose credentials speak for the default cloud only.
    pub(super) fn drop_credentials(&mut self) {
        self.variables.retain(|name, _| !matches!(*name, "OS_CLOUD" | "SECRET_NAME" | "SECRET_NAMESPACE"));
    }

    pub(super) fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }
}
