//! One YAML file, as entries of `[Global]` keys.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::{DuplicateKeyPolicy, Spanned};

use crate::config::global::{Global, Setting};
use crate::config::problems::{Place, Problem, Problems};
use crate::config::text::{self, RawFile, Text};
use crate::config::typos;

const NO_BREAK_SPACE: char = '\u{A0}';
const TAB_STOP: usize = 8;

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
    /// clouds.yaml or secure.yaml.
    pub fn clouds(file: RawFile) -> Result<Self, Problem> {
        let text = file.decode()?;
        let entries = parse(&text)?.clouds.unwrap_or_default();
        Ok(Self { place: text.place, entries })
    }

    /// clouds-public.yaml.
    pub fn profiles(file: RawFile) -> Result<Self, Problem> {
        let text = file.decode()?;
        let entries = parse(&text)?.profiles.unwrap_or_default();
        Ok(Self { place: text.place, entries })
    }

    pub fn names(&self) -> Vec<&str> {
        self.entries.keys().map(String::as_str).collect()
    }

    /// `None` unless there is exactly one entry.
    pub fn only_name(&self) -> Option<&str> {
        match self.names()[..] {
            [name] => Some(name),
            _ => None,
        }
    }

    /// The entry under cloud.conf's key names, plus `profile`, `auth-type`, `verify` and `default-domain-id`.
    pub fn entry(&self, name: &str, problems: &mut Problems) -> Option<Global> {
        let mut global = Global::default();
        let Some(entry) = self.entries.get(name)? else {
            // A name with nothing under it.
            return Some(global);
        };
        let no_auth = Auth::default();
        let auth = entry.auth.as_ref().unwrap_or(&no_auth);
        for field in fields(entry, auth) {
            if let Some(scalar) = field.value
                && !global.has(field.key)
            {
                global.set(field.key, read_setting(field.key, scalar, self.place_of(scalar, field.path), problems));
            }
        }
        self.warn_of_ignored_fields(entry, auth, problems);
        Some(global)
    }

    fn warn_of_ignored_fields(&self, entry: &Entry, auth: &Auth, problems: &mut Problems) {
        if let Some(trust) = &auth.trust_id {
            problems.warn(&self.place_of(trust, "auth.trust_id"), "ignored; set trust-id in cloud.conf");
        }
        if entry.regions.is_some() && entry.region_name.is_none() {
            problems.warn(&self.place.at_key("regions"), "ignored; set region_name here, or region in cloud.conf");
        }
    }

    fn place_of(&self, scalar: &Spanned<String>, path: &str) -> Place {
        self.place.at_line(scalar.defined.line()).at_key(path)
    }
}

fn read_setting(key: &str, scalar: &Spanned<String>, place: Place, problems: &mut Problems) -> Setting {
    if let Err(error) = text::check_value(&scalar.value) {
        problems.error(&place, error);
    }
    let value = typos::clean_if_identifier(key, &scalar.value);
    let refusal_hint = typos::find_hidden_character(&value).map(|typo| place.problem(typo));
    if let Some(hint) = &refusal_hint {
        problems.warnings.push(hint.clone());
    }
    Setting { value: value.as_str().into(), place, refusal_hint, cut_off: None }
}

struct Field<'a> {
    /// Its name in cloud.conf.
    key: &'static str,
    /// Its name in clouds.yaml.
    path: &'static str,
    value: &'a Scalar,
}

/// Of two fields for one key, the first wins.
fn fields<'a>(entry: &'a Entry, auth: &'a Auth) -> Vec<Field<'a>> {
    vec![
        Field { key: "auth-url", path: "auth.auth_url", value: &auth.auth_url },
        Field { key: "username", path: "auth.username", value: &auth.username },
        Field { key: "user-id", path: "auth.user_id", value: &auth.user_id },
        Field { key: "password", path: "auth.password", value: &auth.password },
        Field { key: "tenant-id", path: "auth.project_id", value: &auth.project_id },
        Field { key: "tenant-id", path: "auth.tenant_id", value: &auth.tenant_id },
        Field { key: "tenant-name", path: "auth.project_name", value: &auth.project_name },
        Field { key: "tenant-name", path: "auth.tenant_name", value: &auth.tenant_name },
        Field { key: "domain-id", path: "auth.domain_id", value: &auth.domain_id },
        Field { key: "domain-name", path: "auth.domain_name", value: &auth.domain_name },
        Field { key: "default-domain-id", path: "auth.default_domain", value: &auth.default_domain },
        Field { key: "tenant-domain-id", path: "auth.project_domain_id", value: &auth.project_domain_id },
        Field { key: "tenant-domain-name", path: "auth.project_domain_name", value: &auth.project_domain_name },
        Field { key: "user-domain-id", path: "auth.user_domain_id", value: &auth.user_domain_id },
        Field { key: "user-domain-name", path: "auth.user_domain_name", value: &auth.user_domain_name },
        Field {
            key: "application-credential-id",
            path: "auth.application_credential_id",
            value: &auth.application_credential_id,
        },
        Field {
            key: "application-credential-name",
            path: "auth.application_credential_name",
            value: &auth.application_credential_name,
        },
        Field {
            key: "application-credential-secret",
            path: "auth.application_credential_secret",
            value: &auth.application_credential_secret,
        },
        Field { key: "token", path: "auth.token", value: &auth.token },
        Field { key: "auth-type", path: "auth_type", value: &entry.auth_type },
        Field { key: "profile", path: "profile", value: &entry.profile },
        Field { key: "profile", path: "cloud", value: &entry.cloud },
        Field { key: "region", path: "region_name", value: &entry.region_name },
        Field { key: "os-endpoint-type", path: "endpoint_type", value: &entry.endpoint_type },
        Field { key: "os-endpoint-type", path: "interface", value: &entry.interface },
        Field { key: "verify", path: "verify", value: &entry.verify },
        Field { key: "ca-file", path: "cacert", value: &entry.cacert },
        Field { key: "cert-file", path: "cert", value: &entry.cert },
        Field { key: "key-file", path: "key", value: &entry.key },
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
    // Characters that YAML forbids even in a comment are judged like bytes that are not text: only in a value.
    let is_forbidden = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    let content = text.content.replace(is_forbidden, "\u{FFFD}");
    let content: String = content.split_inclusive('\n').map(with_plain_spaces).collect();
    match serde_saphyr::from_multiple_with_options::<Root>(&content, options) {
        Ok(documents) => Ok(documents.into_iter().next().unwrap_or_default()),
        Err(error) => Err(syntax_problem(text, &error)),
    }
}

/// Only the error's line is used. Its message may quote the text, which may be a password.
fn syntax_problem(text: &Text, error: &serde_saphyr::Error) -> Problem {
    let place = Place { line: error.location().map(|location| location.line()), ..text.place.clone() };
    let indents_with_tabs = text.content.lines().any(|line| line.trim_start_matches(' ').starts_with('\t'));
    let advice = if indents_with_tabs {
        "indent every line with spaces, since it is not clear how wide its tabs are"
    } else {
        "remove stray text, check the indentation, and put a value with punctuation in quotes"
    };
    place.problem(format!("not valid YAML for a clouds.yaml; {advice}"))
}

/// Editors indent with tabs and web pages with no-break spaces. YAML allows neither, there or after a key.
fn with_plain_spaces(line: &str) -> String {
    let content = line.trim_start_matches([' ', '\t', NO_BREAK_SPACE]);
    let written_indentation = &line[..line.len() - content.len()];
    let indentation = " ".repeat(width_of(written_indentation));

    if let Some((key, value)) = content.split_once(':') {
        let is_plain_key = !key.contains([' ', '"', '\'']);
        if is_plain_key && value.starts_with(NO_BREAK_SPACE) {
            return format!("{indentation}{key}: {}", value.trim_start_matches(NO_BREAK_SPACE));
        }
    }
    indentation + content
}

/// In columns.
fn width_of(indentation: &str) -> usize {
    let mut width = 0;
    for character in indentation.chars() {
        if character == '\t' {
            width += TAB_STOP - width % TAB_STOP;
        } else {
            width += 1;
        }
    }
    width
}
