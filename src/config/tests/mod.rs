mod clouds_yaml;
mod logins;
mod mounts;
mod near_misses;
mod properties;
mod reference;
mod syntax;

use std::path::PathBuf;

use super::*;

/// Enough to load; a test appends what it is about.
const MINIMAL: &str =
    "[Global]\nauth-url=https://keystone.test/v3\napplication-credential-id=id\napplication-credential-secret=hidden\n";

/// A mounted Secret in `mount/`, and the usual place of clouds.yaml in `usual/`.
struct Machine {
    root: tempfile::TempDir,
    environment: Environment,
}

impl Machine {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let environment = Environment { directories: vec![root.path().join("usual")], ..Default::default() };
        Self { root, environment }
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    fn draft(&self) -> Result<Draft, Problems> {
        Draft::read(&self.root.path().join("mount/cloud.conf"), &self.environment)
    }

    fn load(&self, cloud_conf: impl AsRef<[u8]>) -> Result<Loaded, Problems> {
        self.write("mount/cloud.conf", cloud_conf);
        self.draft()?.finish(None)
    }
}

/// Loads bytes as `cloud.conf`, with no other file anywhere.
fn load_with(cloud_conf: impl AsRef<[u8]>, secret: Option<&SecretData>) -> Result<Loaded, Problems> {
    let text = files::Text { place: problems::Place::file("cloud.conf"), content: files::decode(cloud_conf.as_ref()) };
    Draft::parse(&text, "/nonexistent".into(), Environment::default(), Problems::default()).finish(secret)
}

fn load(cloud_conf: impl AsRef<[u8]>) -> Result<Loaded, Problems> {
    load_with(cloud_conf, None)
}

fn minimal_and(more: &str) -> Result<Loaded, Problems> {
    load(format!("{MINIMAL}{more}"))
}

fn secret(keys: &[(&str, &[u8])]) -> SecretData {
    SecretData {
        name: "ns/login".into(),
        keys: keys.iter().map(|(key, bytes)| (key.to_string(), bytes.to_vec())).collect(),
    }
}

fn lines(problems: &[Problem]) -> Vec<String> {
    problems.iter().map(ToString::to_string).collect()
}

fn logins_of(loaded: &Loaded) -> Vec<String> {
    loaded.config.access.logins.iter().map(ToString::to_string).collect()
}

fn first_secret(loaded: &Loaded) -> &str {
    loaded.config.access.logins[0].credential.secret().expose()
}

/// There are as many problems as expected, and each holds its text.
#[track_caller]
fn assert_problems(problems: &[Problem], expected: &[&str]) {
    let found = lines(problems);
    let fits = found.len() == expected.len() && found.iter().zip(expected).all(|(line, text)| line.contains(text));
    assert!(fits, "expected {expected:#?}, found {found:#?}");
}

/// The same text as different editors save it.
fn resaved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        ("BOM and CRLF", windows.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("UTF-16 LE", utf16(&windows, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&windows, u16::to_be_bytes)),
        ("UTF-16 LE without a BOM", utf16(text, u16::to_le_bytes)),
        ("UTF-16 BE without a BOM", utf16(text, u16::to_be_bytes)),
        ("trailing spaces", text.replace('\n', " \t\n").into()),
        ("no last line end", text.trim_end().into()),
        ("empty lines", text.replace('\n', "\n\n").into()),
        ("a Latin-1 comment", [b"# r\xE9seau\n", text.as_bytes()].concat()),
    ]
}
