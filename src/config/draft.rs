//! From the entries of cloud.conf to a [`CloudConfig`].

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::{self, Environment, SecretData, Surroundings, Text};
use super::gcfg::{self, Comment, Item, Value};
use super::global::{Global, SECRET_KEYS, Setting};
use super::keys::{self, Section, Sections};
use super::near_miss::NearMisses;
use super::problems::{Place, Problem, Problems};
use super::values::Input;
use super::{Access, LoadBalancerConfig, NetworkingConfig, RouteConfig, clouds_yaml, logins, readings, tls};

const DEFAULT_REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq)]
pub struct CloudConfig {
    pub access: Access,
    pub load_balancer: LoadBalancerConfig,
    pub networking: NetworkingConfig,
    pub route: RouteConfig,
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub config: CloudConfig,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SecretReference {
    pub namespace: String,
    pub name: String,
    /// The cluster that holds the Secret, if not the one that we run for.
    pub kubeconfig: Option<PathBuf>,
}

impl fmt::Display for SecretReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

/// cloud.conf alone, which is enough to know whether a Secret is needed.
#[derive(Clone, Debug)]
pub struct Draft {
    file: Place,
    directory: PathBuf,
    environment: Environment,
    global: Global,
    sections: Sections,
    near_misses: NearMisses,
    secret: Option<SecretReference>,
    problems: Problems,
}

impl Draft {
    /// Fails only if there is no file to read. What is wrong inside it is kept, to be reported with all the rest.
    pub fn read(path: &Path, environment: &Environment) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let (text, directory) = files::read_cloud_conf(path, &mut problems)?;
        Ok(Self::parse(&text, directory, environment.clone(), problems))
    }

    pub(super) fn parse(text: &Text, directory: PathBuf, environment: Environment, problems: Problems) -> Self {
        let (file, global, sections) = (text.place.clone(), Global::default(), Sections::default());
        let near_misses = NearMisses::default();
        let mut draft = Self { file, directory, environment, global, sections, near_misses, secret: None, problems };
        draft.take_in(text);
        draft.secret = draft.secret_reference();
        draft
    }

    pub fn secret(&self) -> Option<&SecretReference> {
        self.secret.as_ref()
    }

    /// What cloud.conf shows by itself.
    pub fn problems(&self) -> &Problems {
        &self.problems
    }

    pub fn finish(mut self, secret: Option<&SecretData>) -> Result<Loaded, Problems> {
        if let Some(secret) = secret {
            if let Some(text) = secret.text("clouds.conf") {
                self.take_in(&text);
            } else if let Some(lack) = secret.lack() {
                self.problems.error(&Place::file(format!("Secret {}", secret.name)), lack);
                return Err(self.problems);
            }
        }
        match self.access(secret) {
            Some(access) if self.problems.errors.is_empty() => {
                let Sections { mut load_balancer, networking, route, .. } = self.sections;
                load_balancer.near_miss = self.near_misses.first();
                let config = CloudConfig { access, load_balancer, networking, route };
                Ok(Loaded { config, warnings: self.problems.warnings })
            }
            _ => {
                self.problems.errors.sort_by_key(Problem::position);
                Err(self.problems)
            }
        }
    }

    fn access(&mut self, secret: Option<&SecretData>) -> Option<Access> {
        let files = Surroundings { environment: &self.environment, beside: &self.directory, secret };
        let (global, problems) = (&mut self.global, &mut self.problems);
        let is_whole = clouds_yaml::apply(global, &files, problems);
        let (interface, tls) = (global.interface(problems), tls::read(global, &files, problems));
        is_whole?;
        let (auth_url, logins) = (global.auth_url(&self.file, problems), logins::choose(global, &self.file, problems));
        let timeout = self.sections.request_timeout;
        Some(Access {
            auth_url: auth_url?,
            region: global.text("region").unwrap_or_default().into(),
            interface,
            tls,
            request_timeout: if timeout.is_zero() { DEFAULT_REQUEST_TIMEOUT } else { timeout },
            logins,
            second_readings: global.second_readings(),
            project: logins::named_project(global),
            refusal_hints: global.doubts(),
        })
    }

    fn secret_reference(&mut self) -> Option<SecretReference> {
        let value = |key, variable| {
            self.global.text(key).map(String::from).or_else(|| self.environment.variables.get(variable).cloned())
        };
        let kubeconfig = value("kubeconfig-path", "KUBECONFIG_PATH").map(PathBuf::from);
        if let (Some(name), Some(namespace)) =
            (value("secret-name", "SECRET_NAME"), value("secret-namespace", "SECRET_NAMESPACE"))
        {
            for (key, text) in [("secret-name", &name), ("secret-namespace", &namespace)] {
                if !is_kubernetes_name(text) {
                    let place = self.global.get(key).map_or_else(|| self.file.at_key(key), |found| found.place.clone());
                    self.problems.error(&place, "a Kubernetes name has only lower-case letters, digits, - and .");
                }
            }
            return Some(SecretReference { namespace, name, kubeconfig });
        }
        if let Some(alone) = self.global.get("secret-name").or(self.global.get("secret-namespace")) {
            self.problems.warn(&alone.place, "ignored, because a Secret needs both secret-name and secret-namespace");
        }
        None
    }

    /// Later entries win, so a second text is laid over the first.
    fn take_in(&mut self, text: &Text) {
        // The outer `None` is the top of the file; the inner one is a section that is not ours.
        let mut current: Option<Option<Section>> = None;
        let mut header = String::new();
        for (place, item) in gcfg::parse(text, &mut self.problems) {
            match (item, &current) {
                (Item::Section { name, subsection }, _) => {
                    current = Some(self.open_section(&place, &name, subsection));
                    header = name;
                }
                (Item::BrokenSection, _) => current = Some(None),
                (Item::Entry { key, value, comment }, Some(Some(section))) => {
                    self.take_entry(&place, section, &key, &value, comment);
                }
                (Item::Entry { value: Value::Broken(message), .. }, Some(None)) => self.problems.error(&place, message),
                (Item::Entry { key, value, .. }, Some(None)) => {
                    self.near_misses.note_ignored(&place, &header, None, &key, &value);
                }
                (Item::Entry { .. }, None) => {
                    self.problems.error(&place, "a key must follow a header such as [Global]")
                }
            }
        }
        if !self.sections.load_balancer.enabled {
            self.problems.errors.retain(|error| !error.is_about("[LoadBalancer] lb-version"));
        }
        self.problems.errors.sort_by_key(Problem::position);
    }

    fn open_section(&mut self, place: &Place, name: &str, subsection: Option<String>) -> Option<Section> {
        let known = Section::ALL.into_iter().find(|section| section.name().eq_ignore_ascii_case(name));
        let warning = match (known, subsection) {
            (Some(Section::Class(_)), Some(class)) => {
                self.sections.load_balancer.classes.entry(class.clone()).or_default();
                return Some(Section::Class(class));
            }
            (Some(Section::Class(_)), None) => "ignored, because it has no name: [LoadBalancerClass \"name\"]".into(),
            (Some(section), None) => return Some(section),
            // The Cinder plugin often shares the file. These are its further clouds and its own section.
            (Some(Section::Global), Some(_)) => return None,
            (None, _) if name.eq_ignore_ascii_case("BlockStorage") => return None,
            (Some(_), Some(_)) => "ignored, because only LoadBalancerClass takes a name".into(),
            (None, _) => match keys::nearest(name, Section::ALL.iter().map(Section::name).collect()) {
                Some(nearest) => format!("unknown section, ignored; the nearest known one is [{nearest}]"),
                None => "unknown section, ignored".into(),
            },
        };
        self.problems.warn(&place.at_key(format!("[{name}]")), warning);
        None
    }

    fn take_entry(&mut self, line: &Place, section: &Section, written: &str, value: &Value, comment: Comment) {
        let folded = written.to_lowercase().replace('_', "-");
        let Some(key) = section.keys().into_iter().find(|key| *key == folded) else {
            self.near_misses.note_ignored(line, section.name(), Some(section), written, value);
            return self.note_unknown_key(line, section, written, &folded, value);
        };
        self.near_misses.note_read(section, key);
        let place = line.at_key(format!("[{}] {key}", section.name()));
        if written.contains('_') {
            self.problems.warn(&place, format!("read from {written}; write it with hyphens"));
        }
        let text = match value {
            Value::Bare => None,
            Value::Text(text) => Some(text.as_str()),
            Value::Broken(message) => {
                self.problems.error(&place, *message);
                // A stand-in, so that the key is not also reported as missing.
                Some("?")
            }
        };
        let identifier = text.and_then(|text| readings::identifier_as_meant(key, text));
        let text = identifier.as_deref().or(text);
        let doubt = text.and_then(|text| doubt(key, text, &comment, &place, &mut self.problems));
        let cut_off = match comment {
            Comment::Touching(rest) => Some(rest),
            Comment::Harmless | Comment::AfterSpace => None,
        };
        let mut input = Input { written: text, warnings: Vec::new() };
        let outcome = files::check_encoding(text.unwrap_or_default()).and(match section {
            Section::Global => global_text(key, &input)
                .map(|text| self.global.set(key, Setting { value: text.into(), place: place.clone(), doubt, cut_off })),
            _ => self.sections.set(section, key, &mut input),
        });
        if let Err(message) = outcome {
            self.problems.error(&place, message);
        }
        input.warnings.into_iter().for_each(|warning| self.problems.warn(&place, warning));
    }

    fn note_unknown_key(&mut self, line: &Place, section: &Section, written: &str, folded: &str, value: &Value) {
        // A word that stands alone, or with base64's padding, may be the wrapped tail of a secret.
        let has_value = matches!(value, Value::Text(text) if !text.trim_matches('=').is_empty());
        let header = format!("[{}]", section.name());
        let place = line.at_key(if has_value { format!("{header} {written}") } else { header });
        if let Value::Broken(message) = value {
            self.problems.error(&place, *message);
        } else if !section.is_retired(folded) {
            let suggestion = section.suggest(folded).map(|text| format!("; {text}")).unwrap_or_default();
            self.problems.warn(&place, format!("unknown key, ignored{suggestion}"));
        }
    }
}

/// `use-clouds` is the one boolean of `[Global]`, and is kept as set or unset.
fn global_text<'a>(key: &str, input: &Input<'a>) -> Result<&'a str, String> {
    if key == "use-clouds" { input.flag().map(|on| if on { "true" } else { "" }) } else { input.text() }
}

/// Why a value may not be what its writer meant. The likely cases are warned about at once; all are told on a refusal.
fn doubt(key: &str, text: &str, comment: &Comment, place: &Place, problems: &mut Problems) -> Option<Problem> {
    const CUT: &str =
        "the value was cut short at a # or ; which starts a comment; to keep all of it, put it in double quotes";
    let is_secret = SECRET_KEYS.contains(&key);
    if matches!(comment, Comment::Touching(_)) || *comment == Comment::AfterSpace && is_secret && text.is_empty() {
        problems.warn(place, CUT);
        return Some(place.problem(CUT));
    }
    if text.starts_with(['\'', '‘', '“']) && text.ends_with(['\'', '’', '”']) {
        const QUOTED: &str = "the quotes are part of the value, since only straight double quotes are removed";
        problems.warn(place, QUOTED);
        return Some(place.problem(QUOTED));
    }
    if let Some(message) = files::hidden_characters(text) {
        problems.warn(place, message);
        return Some(place.problem(message));
    }
    (*comment == Comment::AfterSpace && is_secret).then(|| place.problem(CUT))
}

fn is_kubernetes_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | '.'))
}
