//! Where a configuration comes from.

use std::fmt;
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::environment::Environment;
use super::named_clouds::EnabledClouds;
use super::problems::{Place, Problems};
use super::shell::ShellLogin;
use crate::model::cloud_name::CloudName;

#[derive(Clone, Debug)]
pub enum ConfigSource {
    CloudConf {
        path: PathBuf,
        environment: Environment,
    },
    /// Only a login. Every other setting has its default.
    Shell {
        login: ShellLogin,
        environment: Environment,
    },
}

impl ConfigSource {
    /// A file of this machine.
    pub fn file(path: &Path) -> Self {
        Self::CloudConf { path: path.to_owned(), environment: Environment::of_process() }
    }

    /// `flags` are the values of `--cloud-name`. A shell has only the default cloud.
    pub fn enabled_clouds(&self, flags: &[CloudName]) -> Result<EnabledClouds, Problems> {
        match self {
            Self::CloudConf { path, environment } => EnabledClouds::read(path, environment, flags),
            Self::Shell { .. } if !flags.is_empty() => {
                Err(Place::file("--cloud-name").problem("a shell's login is for one cloud; pass --cloud-config").into())
            }
            Self::Shell { .. } => Ok(EnabledClouds { names: vec![CloudName::default()], unused_sections: Vec::new() }),
        }
    }

    /// Blocks.
    pub fn read_draft(&self, cloud: &CloudName) -> Result<Draft, Problems> {
        match self {
            Self::CloudConf { path, environment } => Draft::read(path, environment, cloud),
            Self::Shell { login, environment } => Ok(Draft::of_shell(login, environment)),
        }
    }
}

impl fmt::Display for ConfigSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CloudConf { path, .. } => path.display().fmt(f),
            Self::Shell { login, .. } => write!(f, "none; the login is from {}", login.describe()),
        }
    }
}
