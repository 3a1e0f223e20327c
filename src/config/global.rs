//! `[Global]`, kept as text with its origin until cloud.conf, the Secret and clouds.yaml have all had their say.

use std::collections::BTreeMap;

use reqwest::Url;

use super::problems::{Place, Problem, Problems};
use super::values::shown;
use super::{Interface, SecondReading, Secret, readings};

pub(super) const KEYS: [&str; 32] = [
    "auth-url",
    "username",
    "user-id",
    "password",
    "tenant-id",
    "tenant-name",
    "domain-id",
    "domain-name",
    "tenant-domain-id",
    "tenant-domain-name",
    "user-domain-id",
    "user-domain-name",
    "application-credential-id",
    "application-credential-name",
    "application-credential-secret",
    "token",
    "trust-id",
    "trustee-id",
    "trustee-password",
    "region",
    "os-endpoint-type",
    "ca-file",
    "cafilecontents",
    "cert-file",
    "key-file",
    "tls-insecure",
    "use-clouds",
    "clouds-file",
    "cloud",
    "secret-name",
    "secret-namespace",
    "kubeconfig-path",
];

pub(super) const SECRET_KEYS: [&str; 4] = ["password", "application-credential-secret", "token", "trustee-password"];

#[derive(Clone, Debug)]
pub(super) struct Setting {
    pub value: Secret,
    pub place: Place,
    /// Why the value may not be what its writer meant.
    pub doubt: Option<Problem>,
    /// A comment that touched the value.
    pub cut_off: Option<Secret>,
}

impl Setting {
    pub fn text(&self) -> &str {
        self.value.expose()
    }
}

/// An empty value is an unset key.
#[derive(Clone, Debug, Default)]
pub(super) struct Global(BTreeMap<&'static str, Setting>);

impl Global {
    pub fn set(&mut self, key: &'static str, setting: Setting) {
        if setting.text().is_empty() {
            self.0.remove(key);
        } else {
            self.0.insert(key, setting);
        }
    }

    pub fn take(&mut self, key: &str) -> Option<Setting> {
        self.0.remove(key)
    }

    /// Takes from `other` the keys that are unset here and that `wanted` lets through.
    pub fn fill(&mut self, other: Self, wanted: impl Fn(&str) -> bool) {
        for (key, setting) in other.0.into_iter().filter(|(key, _)| wanted(key)) {
            self.0.entry(key).or_insert(setting);
        }
    }

    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.0.get(key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key).map(Setting::text)
    }

    pub fn has_secret(&self) -> bool {
        SECRET_KEYS.iter().any(|key| self.0.contains_key(key))
    }

    pub fn doubts(&self) -> Vec<String> {
        self.0.values().filter_map(|setting| setting.doubt.as_ref()).map(ToString::to_string).collect()
    }

    pub fn second_readings(&self) -> Vec<SecondReading> {
        let second_reading = |setting: &Setting| {
            let meant = readings::secret_as_meant(setting.text(), setting.cut_off.as_ref().map_or("", Secret::expose))?;
            Some(SecondReading { read: setting.value.clone(), meant: meant.as_str().into() })
        };
        SECRET_KEYS.iter().filter_map(|key| self.get(key)).filter_map(second_reading).collect()
    }

    /// Keystone's v3 root. Its version document is not consulted, as the link in it often names an inner host.
    pub fn auth_url(&self, file: &Place, problems: &mut Problems) -> Option<Url> {
        const EXAMPLE: &str = "such as https://keystone.example:5000/v3";
        let Some(setting) = self.get("auth-url") else {
            problems.error(&file.at_key("[Global] auth-url"), format!("missing; set it to Keystone's URL, {EXAMPLE}"));
            return None;
        };
        let parsed = Url::parse(setting.text()).ok().filter(|_| !setting.text().trim().contains(char::is_whitespace));
        let Some(mut url) = parsed.filter(|url| matches!(url.scheme(), "http" | "https")) else {
            problems.error(&setting.place, format!("expected a URL {EXAMPLE}"));
            return None;
        };
        // After a / or a # in a password, the parser takes the user for the host and the rest for the path.
        let cut_off = setting.cut_off.as_ref().map_or("", Secret::expose);
        let is_cut_in_password = url.path() == "/" && cut_off.split(' ').next().is_some_and(|rest| rest.contains('@'));
        if setting.text().contains('@') || is_cut_in_password {
            problems.error(&setting.place, "the URL must not hold a user or a password");
            return None;
        }
        let path = url.path().trim_end_matches('/').trim_end_matches("/auth/tokens").to_owned();
        let (prefix, last) = path.rsplit_once('/').unwrap_or_default();
        if last == "v2.0" {
            problems.warn(&setting.place, "Keystone v2.0 is not supported; using /v3 on the same server");
        }
        let is_version = matches!(last, "v2.0" | "v3") || last.starts_with("v3.");
        url.set_path(&format!("{}/v3", if is_version { prefix } else { &path }));
        url.set_query(None);
        url.set_fragment(None);
        Some(url)
    }

    pub fn interface(&self, problems: &mut Problems) -> Interface {
        let Some(setting) = self.get("os-endpoint-type") else { return Interface::Public };
        match setting.text().to_ascii_lowercase().trim_end_matches("url") {
            "public" => Interface::Public,
            "internal" => Interface::Internal,
            "admin" => Interface::Admin,
            _ => {
                problems.error(&setting.place, format!("{} is not public, internal or admin", shown(setting.text())));
                Interface::Public
            }
        }
    }
}
