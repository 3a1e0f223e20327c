//! One YAML file, as entries of `[Global]` keys.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::{DuplicateKeyPolicy, Spanned};

use crate::config::files::{Text, check_encoding, hidden_characters};
use crate::config::global::{Global, Setting};
use crate::config::problems::{Place, Problem, Problems};
use crate::config::readings::identifier_as_meant;
use crate::config::values::parse_flag;

/// Read as written, so that a password or an id made of digits is not taken for a number.
type Scalar = Option<Spanned<String>>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Root {
    clouds: Option<BTreeMap<String, Option<Entry>>>,
    #[serde(rename = "public-clouds")]
    profiles: Option<BTreeMap<String, Option<Entry>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    auth: Option<Auth>,
    auth_type: Scalar,
    profile: Scalar,
    cloud: Scalar,
    region_name: Scalar,
    regions: Option<IgnoredAny>,
    endpoint_type: Scalar,
    interface: Scalar,
    cacert: Scalar,
    cert: Scalar,
    key: Scalar,
    verify: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Auth {
    auth_url: Scalar,
    username: Scalar,
    user_id: Scalar,
    password: Scalar,
    project_id: Scalar,
    project_name: Scalar,
    tenant_id: Scalar,
    tenant_name: Scalar,
    domain_id: Scalar,
    domain_name: Scalar,
    default_domain: Scalar,
    project_domain_id: Scalar,
    project_domain_name: Scalar,
    user_domain_id: Scalar,
    user_domain_name: Scalar,
    application_credential_id: Scalar,
    application_credential_name: Scalar,
    application_credential_secret: Scalar,
    token: Scalar,
    trust_id: Scalar,
}

pub(super) struct Document {
    pub place: Place,
    entries: BTreeMap<String, Option<Entry>>,
}

impl Document {
    pub fn clouds(text: &Text) -> Result<Self, Problem> {
        Ok(Self { place: text.place.clone(), entries: parse(text)?.clouds.unwrap_or_default() })
    }

    pub fn profiles(text: &Text) -> Result<Self, Problem> {
        Ok(Self { place: text.place.clone(), entries: parse(text)?.profiles.unwrap_or_default() })
    }

    pub fn names(&self) -> Vec<&str> {
        self.entries.keys().map(String::as_str).collect()
    }

    /// The entry under cloud.conf's key names, plus `profile`, `auth-type` and `default-domain-id`.
    pub fn entry(&self, name: &str, problems: &mut Problems) -> Option<Global> {
        let mut global = Global::default();
        let Some(entry) = self.entries.get(name)? else { return Some(global) };
        let no_auth = Auth::default();
        let auth = entry.auth.as_ref().unwrap_or(&no_auth);
        for (key, field, scalar) in fields(entry, auth) {
            let Some(scalar) = scalar.as_ref().filter(|_| global.get(key).is_none()) else { continue };
            let place = self.place_of(scalar, field);
            if let Err(message) = check_encoding(&scalar.value) {
                problems.error(&place, message);
            }
            let value = identifier_as_meant(key, &scalar.value).unwrap_or_else(|| scalar.value.clone());
            let doubt = hidden_characters(&value).map(|message| place.problem(message));
            problems.warnings.extend(doubt.clone());
            global.set(key, Setting { value: value.as_str().into(), place, doubt, cut_off: None });
        }
        if let Some(verify) = entry.verify.as_ref().filter(|verify| parse_flag(&verify.value) == Some(false)) {
            let message = "ignored, so certificates are verified; set cacert, or tls-insecure=true in cloud.conf";
            problems.warn(&self.place_of(verify, "verify"), message);
        }
        if let Some(trust) = &auth.trust_id {
            problems.warn(&self.place_of(trust, "auth.trust_id"), "ignored; set trust-id in cloud.conf");
        }
        if entry.regions.is_some() && entry.region_name.is_none() {
            problems.warn(&self.place.at_key("regions"), "ignored; set region_name here, or region in cloud.conf");
        }
        Some(global)
    }

    fn place_of(&self, scalar: &Spanned<String>, field: &str) -> Place {
        self.place.at_line(scalar.defined.line()).at_key(field)
    }
}

/// Key of cloud.conf, field of clouds.yaml, value. Of two fields for one key, the first wins.
fn fields<'a>(entry: &'a Entry, auth: &'a Auth) -> [(&'static str, &'static str, &'a Scalar); 28] {
    [
        ("auth-url", "auth.auth_url", &auth.auth_url),
        ("username", "auth.username", &auth.username),
        ("user-id", "auth.user_id", &auth.user_id),
        ("password", "auth.password", &auth.password),
        ("tenant-id", "auth.project_id", &auth.project_id),
        ("tenant-id", "auth.tenant_id", &auth.tenant_id),
        ("tenant-name", "auth.project_name", &auth.project_name),
        ("tenant-name", "auth.tenant_name", &auth.tenant_name),
        ("domain-id", "auth.domain_id", &auth.domain_id),
        ("domain-name", "auth.domain_name", &auth.domain_name),
        ("default-domain-id", "auth.default_domain", &auth.default_domain),
        ("tenant-domain-id", "auth.project_domain_id", &auth.project_domain_id),
        ("tenant-domain-name", "auth.project_domain_name", &auth.project_domain_name),
        ("user-domain-id", "auth.user_domain_id", &auth.user_domain_id),
        ("user-domain-name", "auth.user_domain_name", &auth.user_domain_name),
        ("application-credential-id", "auth.application_credential_id", &auth.application_credential_id),
        ("application-credential-name", "auth.application_credential_name", &auth.application_credential_name),
        ("application-credential-secret", "auth.application_credential_secret", &auth.application_credential_secret),
        ("token", "auth.token", &auth.token),
        ("auth-type", "auth_type", &entry.auth_type),
        ("profile", "profile", &entry.profile),
        ("profile", "cloud", &entry.cloud),
        ("region", "region_name", &entry.region_name),
        ("os-endpoint-type", "endpoint_type", &entry.endpoint_type),
        ("os-endpoint-type", "interface", &entry.interface),
        ("ca-file", "cacert", &entry.cacert),
        ("cert-file", "cert", &entry.cert),
        ("key-file", "key", &entry.key),
    ]
}

/// Go's YAML library takes the first document, and the last of two equal keys.
fn parse(text: &Text) -> Result<Root, Problem> {
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        // Otherwise an unquoted password such as `!abc def` would silently lose its first word.
        reject_unsupported_tags: true,
        with_snippet: false,
    };
    // Bytes that YAML forbids even in a comment are judged like any other that is not text: only in a value.
    let content = text.content.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{FFFD}");
    let content: String = content.split_inclusive('\n').map(with_plain_spaces).collect();
    match serde_saphyr::from_multiple_with_options::<Root>(&content, options) {
        Ok(documents) => Ok(documents.into_iter().next().unwrap_or_default()),
        // The library's message may quote the text, which may be a password.
        Err(error) => {
            let place = Place { line: error.location().map(|location| location.line()), ..text.place.clone() };
            let advice = if text.content.lines().any(|line| line.trim_start_matches(' ').starts_with('\t')) {
                "indent every line with spaces, since it is not clear how wide its tabs are"
            } else {
                "remove stray text, check the indentation, and put a value with punctuation in quotes"
            };
            Err(place.problem(format!("not valid YAML for a clouds.yaml; {advice}")))
        }
    }
}

/// Editors indent with tabs and web pages with no-break spaces. YAML allows neither, there or after a key.
fn with_plain_spaces(line: &str) -> String {
    const NO_BREAK: char = '\u{A0}';
    const TAB_STOP: usize = 8;
    let rest = line.trim_start_matches([' ', '\t', NO_BREAK]);
    let widen = |width, character| if character == '\t' { (width / TAB_STOP + 1) * TAB_STOP } else { width + 1 };
    let indentation = " ".repeat(line[..line.len() - rest.len()].chars().fold(0, widen));
    match rest.split_once(':') {
        Some((key, value)) if !key.contains([' ', '"', '\'']) && value.starts_with(NO_BREAK) => {
            format!("{indentation}{key}: {}", value.trim_start_matches(NO_BREAK))
        }
        _ => indentation + rest,
    }
}
