//! Finding the files, and turning their bytes into text however an editor saved them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::problems::{Place, Problem, Problems};

const LARGEST_FILE: u64 = 1 << 20;
const MOST_LISTED: usize = 20;

/// What the process's surroundings add to the files.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// Where clouds.yaml, secure.yaml and clouds-public.yaml are looked for.
    pub directories: Vec<PathBuf>,
    pub variables: BTreeMap<&'static str, String>,
}

impl Environment {
    pub(super) const VARIABLES: [&str; 5] =
        ["OS_CLIENT_CONFIG_FILE", "OS_CLOUD", "SECRET_NAME", "SECRET_NAMESPACE", "KUBECONFIG_PATH"];

    pub fn of_process() -> Self {
        let home = std::env::home_dir().map(|home| home.join(".config/openstack"));
        let read = |name| Some((name, std::env::var(name).ok().filter(|value| !value.is_empty())?));
        Self {
            directories: [Some(".".into()), home, Some("/etc/openstack".into())].into_iter().flatten().collect(),
            variables: Self::VARIABLES.into_iter().filter_map(read).collect(),
        }
    }
}

/// The keys of the Kubernetes Secret that cloud.conf names.
#[derive(Clone, PartialEq)]
pub struct SecretData {
    /// `namespace/name`.
    pub name: String,
    pub keys: BTreeMap<String, Vec<u8>>,
}

impl SecretData {
    /// Says so if it has none of the keys that may hold credentials.
    pub fn lack(&self) -> Option<String> {
        let keys: Vec<_> = self.keys.keys().map(String::as_str).collect();
        let has_one = keys.contains(&"clouds.conf") || keys.contains(&"clouds.yaml");
        (!has_one).then(|| format!("it needs the key clouds.conf or clouds.yaml, and has [{}]", keys.join(", ")))
    }

    pub(super) fn text(&self, key: &str) -> Option<Text> {
        let place = Place::file(format!("Secret {}, key {key}", self.name));
        self.keys.get(key).map(|bytes| Text { place, content: decode(bytes) })
    }
}

pub(super) struct Text {
    pub place: Place,
    pub content: String,
}

impl Text {
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(io::Error::other("it is larger than 1 MiB"));
        }
        Ok(Self { place: Place::file(path.display()), content: decode(&bytes) })
    }
}

/// Bytes that are not text become U+FFFD, which matters only if it ends up in a value: a comment may be in Latin-1.
pub(super) fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks::<2>().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    let line_end = if text.contains('\n') { "" } else { "\n" };
    // Files that were joined end to end have a byte-order mark in the middle too.
    text.trim_start_matches('\u{FEFF}').replace('\r', line_end).replace("\n\u{FEFF}", "\n")
}

/// Refuses a value that [`decode`] could not make sense of.
pub(super) fn check_encoding(value: &str) -> Result<(), String> {
    if value.contains(['\u{FFFD}', '\0']) {
        return Err("the value holds bytes that are not text; save the file as UTF-8".into());
    }
    Ok(())
}

/// What a paste from a web page or a Mac can add unseen. It may be meant, so the value stays as it is.
pub(super) fn hidden_characters(value: &str) -> Option<&'static str> {
    value.chars().find_map(|character| match character {
        '\u{A0}' | '\u{202F}' => Some("the value holds a no-break space; retype it if a plain one is meant"),
        '\u{AD}' | '\u{200B}' | '\u{2060}' | '\u{FEFF}' => Some("the value holds an invisible character; retype it"),
        '\u{300}'..='\u{36F}' => Some("the value holds an accent stored apart from its letter, and may not match"),
        _ => None,
    })
}

/// cloud.conf and its directory. A Secret made with `--from-file` mounts it under the name it had on a workstation.
pub(super) fn read_cloud_conf(path: &Path, problems: &mut Problems) -> Result<(Text, PathBuf), Problem> {
    let place = Place::file(path.display());
    let unusable = |why: String| place.problem(format!("{why}; point --cloud-config at a readable cloud.conf"));
    let directory = match path.parent() {
        _ if path.is_dir() => path,
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    };
    let error = match Text::read(path) {
        Ok(text) => return Ok((text, directory.into())),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::IsADirectory) => error,
        Err(error) => return Err(unusable(format!("cannot be read: {error}"))),
    };
    let names = names_in(directory);
    let candidates: Vec<_> = names.iter().filter(|name| name.ends_with(".conf")).collect();
    let [only] = candidates[..] else {
        let more = if names.len() > MOST_LISTED { " and more" } else { "" };
        let listing = match names.iter().take(MOST_LISTED).cloned().collect::<Vec<_>>().join(", ") {
            _ if !directory.is_dir() => "does not exist".to_owned(),
            listed if listed.is_empty() => "is empty".to_owned(),
            listed => format!("holds {listed}{more}"),
        };
        return Err(unusable(format!("cannot be read: {error}; {} {listing}", directory.display())));
    };
    let substitute = directory.join(only);
    let text = Text::read(&substitute)
        .map_err(|error| unusable(format!("is missing, and {} cannot be read: {error}", substitute.display())))?;
    problems.warn(&place, format!("no such file; using {}, the only *.conf there", substitute.display()));
    Ok((text, directory.into()))
}

/// Without hidden ones, such as the kubelet's `..data`.
fn names_in(directory: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(directory).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}

/// Where the files that cloud.conf refers to may be.
pub(super) struct Surroundings<'a> {
    pub environment: &'a Environment,
    /// The directory of cloud.conf.
    pub beside: &'a Path,
    pub secret: Option<&'a SecretData>,
}

impl Surroundings<'_> {
    /// The path is often one from the operator's workstation, so its base name is tried among the Secret's files too.
    pub fn read(&self, path: &str, named_at: &Place, problems: &mut Problems) -> Option<Text> {
        let error = match Text::read(Path::new(path)) {
            Ok(text) => return Some(text),
            Err(error) => error,
        };
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let substitute = Text::read(&self.beside.join(name)).ok().or_else(|| self.secret?.text(name));
        match substitute.filter(|_| matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied)) {
            Some(text) => {
                problems.warn(named_at, format!("cannot read {path}: {error}; using {}", text.place.file));
                Some(text)
            }
            None => {
                let message = format!(
                    "cannot read {path}: {error}, and {} has no usable {name}; add it to the Secret that holds \
                     cloud.conf, with kubectl create secret generic ... --from-file={name}={path}",
                    self.beside.display()
                );
                problems.error(named_at, message);
                None
            }
        }
    }
}
