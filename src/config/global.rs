//! `[Global]`, kept as text with its origin until cloud.conf, the Secret and clouds.yaml have all been merged.

use std::collections::BTreeMap;

use super::access::{Interface, SecondReading, Secret};
use super::problems::{Place, Problem, Problems, shown};
use super::typos;

/// Who logs in, with what, and to which project. With `cloud` set, these come from the clouds.yaml entry alone.
pub(super) const LOGIN_KEYS: &[&str] = &[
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
];

const OTHER_KEYS: &[&str] = &[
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

/// Every key that cloud.conf may have in `[Global]`.
pub(super) fn keys() -> Vec<&'static str> {
    [&["auth-url"], LOGIN_KEYS, OTHER_KEYS].concat()
}

#[derive(Clone, Debug)]
pub(super) struct Setting {
    pub value: Secret,
    pub place: Place,
    /// Why the value may not be what its writer meant.
    pub refusal_hint: Option<Problem>,
    /// A comment that touched the value.
    pub cut_off: Option<Secret>,
}

impl Setting {
    pub fn text(&self) -> &str {
        self.value.expose()
    }

    /// Empty if no comment touched the value.
    pub fn cut_off_text(&self) -> &str {
        self.cut_off.as_ref().map_or("", Secret::expose)
    }
}

/// An empty value is an unset key.
#[derive(Clone, Debug, Default)]
pub(super) struct Global {
    settings: BTreeMap<&'static str, Setting>,
    /// Where a missing key is reported.
    header: Place,
}

impl Global {
    pub fn set_header(&mut self, header: Place) {
        self.header = header;
    }

    pub fn header(&self) -> &Place {
        &self.header
    }

    /// The key's line, or else the section that lacks it.
    pub fn place_for(&self, key: &str) -> Place {
        let in_section = || self.header.at_key(format!("{} {key}", self.header.key.as_deref().unwrap_or_default()));
        self.place_of(key).unwrap_or_else(in_section)
    }

    pub fn set(&mut self, key: &'static str, setting: Setting) {
        if setting.text().is_empty() {
            self.settings.remove(key);
        } else {
            self.settings.insert(key, setting);
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Setting> {
        self.settings.remove(key)
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.settings.retain(|key, _| keeps(key));
    }

    /// Takes from `other` the keys that are unset here.
    pub fn fill_gaps_from(&mut self, other: Self) {
        for (key, setting) in other.settings {
            self.settings.entry(key).or_insert(setting);
        }
    }

    /// Takes every key that `other` has.
    pub fn override_with(&mut self, other: Self) {
        self.settings.extend(other.settings);
    }

    pub fn has(&self, key: &str) -> bool {
        self.settings.contains_key(key)
    }

    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.settings.get(key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key).map(Setting::text)
    }

    pub fn place_of(&self, key: &str) -> Option<Place> {
        self.get(key).map(|setting| setting.place.clone())
    }

    pub fn has_secret(&self) -> bool {
        SECRET_KEYS.iter().any(|key| self.has(key))
    }

    pub fn refusal_hints(&self) -> Vec<String> {
        self.settings.values().filter_map(|setting| setting.refusal_hint.as_ref()).map(Problem::to_string).collect()
    }

    pub fn second_readings(&self) -> Vec<SecondReading> {
        let mut readings = Vec::new();
        for setting in SECRET_KEYS.iter().filter_map(|key| self.get(key)) {
            if let Some(meant) = typos::secret_as_meant(setting.text(), setting.cut_off_text()) {
                readings.push(SecondReading { read: setting.value.clone(), meant: meant.as_str().into() });
            }
        }
        readings
    }

    /// Keystone v2's spellings, such as `internalURL`, are accepted too.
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
