//! The two steps from cloud.conf to a [`CloudConfig`]. Between them, the caller fetches the Secret if one is named.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::access::Access;
use super::cloud_config::CloudConfig;
use super::entries::Entries;
use super::environment::Environment;
use super::files::{self, FileSources};
use super::kubernetes_secret::{CLOUDS_CONF, SecretData, SecretReference};
use super::problems::{Place, Problem, Problems};
use super::shell::{self, ShellLogin};
use super::text::Text;
use super::{auth_url, clouds_yaml, logins, tls};
use crate::model::cloud_name::CloudName;

const DEFAULT_REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Loaded {
    pub config: CloudConfig,
    pub warnings: Vec<Problem>,
}

/// One cloud in cloud.conf alone, which is enough to know whether a Secret is needed.
#[derive(Clone, Debug)]
pub struct Draft {
    cloud: CloudName,
    directory: PathBuf,
    environment: Environment,
    entries: Entries,
    secret: Option<SecretReference>,
    /// It is a named cloud, and the default cloud has the same Secret.
    shares_its_secret: bool,
    problems: Problems,
}

impl Draft {
    /// Fails only if there is no text to read. What is wrong inside it is kept, to be reported with all the rest.
    pub fn read(path: &Path, environment: &Environment, cloud: &CloudName) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let directory = files::directory_of_cloud_conf(&environment.files, path);
        let text = files::read_cloud_conf(&environment.files, path, &directory, &mut problems)?.decode()?;
        Ok(Self::parse(&text, directory, environment.clone(), cloud, problems))
    }

    pub(super) fn of_shell(login: &ShellLogin, environment: &Environment) -> Self {
        let mut problems = Problems::default();
        let mut entries = Entries::default();
        entries.global = login.to_global(&mut problems);
        Self {
            cloud: CloudName::default(),
            directory: PathBuf::from("."),
            environment: Environment { is_a_shell: true, ..environment.clone() },
            entries,
            secret: None,
            shares_its_secret: false,
            problems,
        }
    }

    pub(super) fn parse(
        text: &Text,
        directory: PathBuf,
        mut environment: Environment,
        cloud: &CloudName,
        mut problems: Problems,
    ) -> Self {
        let mut secret_of_default = None;
        if !cloud.is_default() {
            let default =
                Self::parse(text, directory.clone(), environment.clone(), &CloudName::default(), Problems::default());
            secret_of_default = default.secret;
            environment.drop_credentials();
        }
        let entries = Entries::of_cloud_conf(text, cloud, &mut problems);
        let secret = SecretReference::find(&entries.global, &environment, &text.place, &mut problems);
        let shares_its_secret = secret.is_some() && secret == secret_of_default;
        Self { cloud: cloud.clone(), directory, environment, entries, secret, shares_its_secret, problems }
    }

    pub fn secret(&self) -> Option<&SecretReference> {
        self.secret.as_ref()
    }

    /// What cloud.conf shows by itself.
    pub fn problems(&self) -> &Problems {
        &self.problems
    }

    /// It names a user and has no secret, as the clouds.yaml that Horizon offers does.
    pub fn lacks_a_password(mut self) -> bool {
        self.access(None);
        let global = &self.entries.global;
        !global.has_secret() && (global.has("username") || global.has("user-id"))
    }

    pub fn finish(mut self, secret: Option<&SecretData>) -> Result<Loaded, Problems> {
        if let Some(secret) = secret
            && let Err(error) = self.add_secret(secret)
        {
            self.problems.add_error(error);
            return Err(self.problems);
        }
        match self.access(secret) {
            Some(access) if self.problems.errors.is_empty() => Ok(self.into_loaded(access)),
            _ => {
                self.problems.sort_errors();
                Err(self.problems)
            }
        }
    }

    /// Lays the Secret's `clouds.conf` over cloud.conf.
    fn add_secret(&mut self, secret: &SecretData) -> Result<(), Problem> {
        if let Some(why) = secret.lack() {
            return Err(Place::file(format!("Secret {}", secret.name)).problem(why));
        }
        if let Some(file) = secret.file(CLOUDS_CONF) {
            self.entries.add_secret(&file.decode()?, self.shares_its_secret, &mut self.problems);
        }
        Ok(())
    }

    /// Goes on after an error for as long as that can find others. `None` only after an error.
    fn access(&mut self, secret: Option<&SecretData>) -> Option<Access> {
        let sources = FileSources { environment: &self.environment, cloud_conf_directory: &self.directory, secret };
        let global = &mut self.entries.global;
        let problems = &mut self.problems;

        let mut has_all_credentials = true;
        if let Err(error) = clouds_yaml::apply(global, &self.cloud, &sources, problems) {
            problems.add_error(error);
            has_all_credentials = false;
        }
        if self.environment.is_a_shell {
            global.fill_gaps_from(shell::defaults());
        }
        let interface = global.interface(problems);
        let tls = tls::read(global, &sources, problems);
        // What would be reported as missing from here on may be in the clouds.yaml that could not be read.
        if !has_all_credentials {
            return None;
        }
        let auth_url = auth_url::read(global, problems);
        let logins = logins::choose(global, problems);
        let timeout = self.entries.sections.request_timeout;
        Some(Access {
            auth_url: auth_url?,
            region: global.text("region").unwrap_or_default().into(),
            interface,
            tls,
            request_timeout: if timeout.is_zero() { DEFAULT_REQUEST_TIMEOUT } else { timeout },
            logins,
            second_readings: global.second_readings(),
            project: logins::named_project(global),
            refusal_hints: global.refusal_hints(),
        })
    }

    fn into_loaded(self, access: Access) -> Loaded {
        let sections = self.entries.sections;
        let mut load_balancer = sections.load_balancer;
        load_balancer.near_miss = self.entries.near_misses.first();
        let config = CloudConfig {
            name: self.cloud,
            access,
            load_balancer,
            networking: sections.networking,
            route: sections.route,
        };
        Loaded { config, warnings: self.problems.warnings }
    }
}
