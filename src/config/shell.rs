//! The login in an operator's shell: `OS_CLOUD` with clouds.yaml, or the variables of an openrc file.
//!
//! As with the `openstack` client, a variable wins over clouds.yaml. Only the commands read these, never the daemon.

use std::collections::BTreeMap;

use super::access::Secret;
use super::global::{Global, Setting};
use super::problems::{Place, Problems};

const CLOUD: &str = "OS_CLOUD";
const AUTH_URL: &str = "OS_AUTH_URL";
const AUTH_TYPE: &str = "OS_AUTH_TYPE";
const PASSWORD: &str = "OS_PASSWORD";

/// Each variable with its key in `[Global]`. Of two for one key, the later wins.
const KEYS: [(&str, &str); 26] = [
    (AUTH_URL, "auth-url"),
    ("OS_USERNAME", "username"),
    ("OS_USER_ID", "user-id"),
    (PASSWORD, "password"),
    ("OS_TENANT_ID", "tenant-id"),
    ("OS_PROJECT_ID", "tenant-id"),
    ("OS_TENANT_NAME", "tenant-name"),
    ("OS_PROJECT_NAME", "tenant-name"),
    ("OS_DOMAIN_ID", "domain-id"),
    ("OS_DOMAIN_NAME", "domain-name"),
    ("OS_DEFAULT_DOMAIN", "default-domain-id"),
    ("OS_PROJECT_DOMAIN_ID", "tenant-domain-id"),
    ("OS_PROJECT_DOMAIN_NAME", "tenant-domain-name"),
    ("OS_USER_DOMAIN_ID", "user-domain-id"),
    ("OS_USER_DOMAIN_NAME", "user-domain-name"),
    ("OS_APPLICATION_CREDENTIAL_ID", "application-credential-id"),
    ("OS_APPLICATION_CREDENTIAL_NAME", "application-credential-name"),
    ("OS_APPLICATION_CREDENTIAL_SECRET", "application-credential-secret"),
    ("OS_TOKEN", "token"),
    ("OS_TRUST_ID", "trust-id"),
    ("OS_REGION_NAME", "region"),
    ("OS_ENDPOINT_TYPE", "os-endpoint-type"),
    ("OS_INTERFACE", "os-endpoint-type"),
    ("OS_CACERT", "ca-file"),
    ("OS_CERT", "cert-file"),
    ("OS_KEY", "key-file"),
];

#[derive(Clone, Debug)]
pub struct ShellLogin {
    /// Without those that are empty.
    variables: BTreeMap<&'static str, Secret>,
}

impl ShellLogin {
    /// `None` if the variables name no cloud.
    pub fn read(variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let mut variables = BTreeMap::new();
        for name in KEYS.iter().map(|(name, _key)| *name).chain([CLOUD, AUTH_TYPE]) {
            if let Some(value) = variable(name).filter(|value| !value.is_empty()) {
                variables.insert(name, value.as_str().into());
            }
        }
        (variables.contains_key(CLOUD) || variables.contains_key(AUTH_URL)).then_some(Self { variables })
    }

    pub fn set_password(&mut self, password: &str) {
        self.variables.insert(PASSWORD, password.into());
    }

    /// Such as `OS_CLOUD=production`.
    pub fn describe(&self) -> String {
        match self.variables.get(CLOUD) {
            Some(cloud) => format!("{CLOUD}={}", cloud.expose()),
            None => format!("{AUTH_URL} and the other OS_ variables"),
        }
    }

    pub(super) fn to_global(&self, problems: &mut Problems) -> Global {
        let mut global = Global::default();
        global.set_header(environment());
        for (name, key) in KEYS {
            if let Some(value) = self.variables.get(name) {
                global.set(key, setting(name, value.expose()));
            }
        }
        if self.variables.contains_key(CLOUD) {
            global.set("use-clouds", setting(CLOUD, "true"));
        }
        if let Some(auth_type) = self.variables.get(AUTH_TYPE) {
            keep_one_kind_of_login(&mut global, auth_type.expose(), problems);
        }
        global
    }
}

/// What the client assumes where neither a variable nor clouds.yaml says anything.
pub(super) fn defaults() -> Global {
    let mut global = Global::default();
    global.set("default-domain-id", setting("OS_DEFAULT_DOMAIN", "default"));
    global
}

/// A shell that has read two openrc files has the variables of both.
fn keep_one_kind_of_login(global: &mut Global, auth_type: &str, problems: &mut Problems) {
    let prefix = match auth_type.trim_start_matches("v3") {
        "password" => "password",
        "token" => "token",
        "applicationcredential" => "application-credential",
        _ => {
            let message = "only password, token and v3applicationcredential are supported; log in with the client, \
                           and set OS_AUTH_TYPE=token and OS_TOKEN to what `openstack token issue` prints";
            return problems.error(&environment().at_key(AUTH_TYPE), message);
        }
    };
    let is_a_credential = |key: &str| matches!(key, "password" | "token") || key.starts_with("application-credential");
    global.retain(|key| !is_a_credential(key) || key.starts_with(prefix));
}

fn setting(variable: &str, value: &str) -> Setting {
    Setting { value: value.into(), place: environment().at_key(variable), refusal_hint: None, cut_off: None }
}

fn environment() -> Place {
    Place::file("the environment")
}
