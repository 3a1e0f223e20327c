//! Ways to load a configuration, and to look at the outcome.

use std::path::PathBuf;

use crate::config::problems::Place;
use crate::config::text::RawFile;
use crate::config::{CloudConfig, Draft, Environment, Loaded, Problem, Problems, SecretData};

/// Enough to load; a test appends what it is about.
pub const MINIMAL: &str =
    "[Global]\nauth-url=https://keystone.test/v3\napplication-credential-id=id\napplication-credential-secret=hidden\n";

/// A mounted Secret in `mount/`, and the usual place of clouds.yaml in `usual/`.
pub struct Machine {
    pub root: tempfile::TempDir,
    pub environment: Environment,
}

impl Machine {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let environment = Environment { directories: vec![root.path().join("usual")], ..Default::default() };
        Self { root, environment }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn draft(&self) -> Result<Draft, Problems> {
        self.draft_of("default")
    }

    pub fn draft_of(&self, cloud: &str) -> Result<Draft, Problems> {
        Draft::read(&self.root.path().join("mount/cloud.conf"), &self.environment, &cloud.into())
    }

    pub fn load(&self, cloud_conf: impl AsRef<[u8]>) -> Result<Loaded, Problems> {
        self.write("mount/cloud.conf", cloud_conf);
        self.draft()?.finish(None)
    }
}

/// Loads bytes as `cloud.conf`, with no other file anywhere.
pub fn load_with(cloud_conf: impl AsRef<[u8]>, secret: Option<&SecretData>) -> Result<Loaded, Problems> {
    let text = RawFile { place: Place::file("cloud.conf"), bytes: cloud_conf.as_ref().to_vec() }.decode()?;
    Draft::parse(&text, "/nonexistent".into(), Environment::default(), &"default".into(), Problems::default())
        .finish(secret)
}

pub fn load(cloud_conf: impl AsRef<[u8]>) -> Result<Loaded, Problems> {
    load_with(cloud_conf, None)
}

pub fn minimal_and(more: &str) -> Result<Loaded, Problems> {
    load(format!("{MINIMAL}{more}"))
}

pub fn secret(keys: &[(&str, &[u8])]) -> SecretData {
    SecretData {
        name: "ns/login".into(),
        keys: keys.iter().map(|(key, bytes)| (key.to_string(), bytes.to_vec())).collect(),
    }
}

pub fn lines(problems: &[Problem]) -> Vec<String> {
    problems.iter().map(ToString::to_string).collect()
}

pub fn logins_of(loaded: &Loaded) -> Vec<String> {
    loaded.config.access.logins.iter().map(ToString::to_string).collect()
}

pub fn first_secret(loaded: &Loaded) -> &str {
    loaded.config.access.logins[0].credential.secret().expose()
}

/// There are as many problems as expected, and each holds its text.
#[track_caller]
pub fn assert_problems(problems: &[Problem], expected: &[&str]) {
    let found = lines(problems);
    let fits = found.len() == expected.len() && found.iter().zip(expected).all(|(line, text)| line.contains(text));
    assert!(fits, "expected {expected:#?}, found {found:#?}");
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// The same text as different editors save it.
pub fn resaved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        ("BOM and CRLF", windows.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("UTF-16 LE", utf16(&windows, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&windows, u16::to_be_bytes)),
        ("trailing spaces", text.replace('\n', " \t\n").into()),
        ("no last line end", text.trim_end().into()),
        ("empty lines", text.replace('\n', "\n\n").into()),
        ("a Latin-1 comment", [b"# r\xE9seau\n", text.as_bytes()].concat()),
    ]
}

/// Without the record of which keys were written out, which changes no behaviour.
pub fn in_effect(loaded: Loaded) -> CloudConfig {
    let mut config = loaded.config;
    config.load_balancer.keys_in_the_file.clear();
    config
}
