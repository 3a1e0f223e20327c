//! Finding the clouds.yaml entry, merging secure.yaml and its profile into it, and laying it under `[Global]`.
//!
//! The places and the precedence are the Go controller's. Where that would fail, a few more places are tried.

mod document;

use std::path::{Path, PathBuf};

use document::Document;

use super::files::{Surroundings, Text};
use super::global::Global;
use super::problems::{Place, Problem, Problems};

/// With `cloud` set, these come from the entry alone.
const LOGIN_KEYS: [&str; 15] = [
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

/// `None` after an error, when the credentials cannot be known.
pub(super) fn apply(global: &mut Global, files: &Surroundings, problems: &mut Problems) -> Option<()> {
    let only_in_secret = files.secret.is_some_and(|secret| !secret.keys.contains_key("clouds.conf"));
    let use_clouds = global.get("use-clouds").is_some() || only_in_secret;
    if let Some(unused) = global.get("clouds-file").filter(|_| !use_clouds) {
        problems.warn(&unused.place, "ignored without use-clouds=true");
    }
    if !use_clouds && global.get("cloud").is_none() {
        return Some(());
    }
    let Some(text) = find(global, use_clouds, files, problems)? else { return Some(()) };
    let name = global.text("cloud").or(files.environment.variables.get("OS_CLOUD").map(String::as_str));
    let entry = merged_entry(&text, name, files, problems).map_err(|error| problems.errors.push(error)).ok()?;

    if let Some(cloud) = global.get("cloud").cloned().filter(|_| entry.has_secret()) {
        let differs = |key: &&str| global.take(key).is_some_and(|ours| entry.text(key) != Some(ours.text()));
        let ignored: Vec<_> = LOGIN_KEYS.into_iter().filter(differs).collect();
        if !ignored.is_empty() {
            let (file, keys) = (&text.place.file, ignored.join(", "));
            problems.warn(&cloud.place, format!("the entry in {file} decides the login, so these are ignored: {keys}"));
        }
    }
    // Without use-clouds, a cloud.conf that names Keystone keeps the region and the TLS settings to itself.
    let takes_all = use_clouds || global.get("auth-url").is_none();
    global.fill(entry, |key| takes_all || LOGIN_KEYS.contains(&key) || key == "default-domain-id");
    Some(())
}

/// `Some(None)` when there is no clouds.yaml and none is needed.
fn find(global: &Global, use_clouds: bool, files: &Surroundings, problems: &mut Problems) -> Option<Option<Text>> {
    if let Some(text) = files.secret.and_then(|secret| secret.text("clouds.yaml")) {
        return Some(Some(text));
    }
    // A path that was given and is missing is an error: going on would log in with someone else's credentials.
    if let Some(named) = global.get("clouds-file").filter(|_| use_clouds) {
        return files.read(named.text(), &named.place, problems).map(Some);
    }
    if let Some(path) = files.environment.variables.get("OS_CLIENT_CONFIG_FILE")
        && (use_clouds || Path::new(path).exists())
    {
        return files.read(path, &Place::file("OS_CLIENT_CONFIG_FILE"), problems).map(Some);
    }
    let usual = &files.environment.directories;
    if let Some(path) = search("clouds", usual).or_else(|| search("clouds", &[files.beside.into()])) {
        return read(&path).map_err(|error| problems.errors.push(error)).ok().map(Some);
    }
    let searched: Vec<_> =
        usual.iter().map(|it| it.display()).chain([files.beside.display()]).map(|it| it.to_string()).collect();
    let absent = format!("there is no clouds.yaml in {}", searched.join(", "));
    match (global.get("use-clouds"), global.get("cloud")) {
        (Some(setting), _) => {
            problems.error(&setting.place, format!("{absent}; set clouds-file"));
            return None;
        }
        (None, Some(cloud)) => problems.warn(&cloud.place, format!("{absent}, so the key is ignored")),
        (None, None) => {}
    }
    Some(None)
}

fn merged_entry(
    text: &Text,
    name: Option<&str>,
    files: &Surroundings,
    problems: &mut Problems,
) -> Result<Global, Problem> {
    let clouds = Document::clouds(text)?;
    let usual = &files.environment.directories;
    let nearby: Vec<PathBuf> =
        Path::new(&text.place.file).parent().into_iter().chain([files.beside]).map(Into::into).collect();
    let read_nearby = |stem: &str| match files.secret.and_then(|secret| secret.text(&format!("{stem}.yaml"))) {
        Some(text) => Ok(Some(text)),
        None => search(stem, &nearby).map(|path| read(&path)).transpose(),
    };
    let secure = search("secure", usual).map(|path| Document::clouds(&read(&path)?)).transpose()?;

    let (holder, chosen) = match (name, &clouds.names()[..], secure.as_ref().map(|it| (it, it.names()))) {
        (Some(name), ..) | (None, &[name], _) => (&clouds, name),
        (None, _, Some((secure, names))) if names.len() == 1 => (secure, names[0]),
        (None, [], _) => return Err(clouds.place.problem(listing(&[]))),
        (None, names, _) => return Err(clouds.place.problem(format!("{}; set cloud in cloud.conf", listing(names)))),
    };
    let missing = || holder.place.problem(format!("no entry {chosen:?}; {}", listing(&holder.names())));
    let mut entry = holder.entry(chosen, problems).ok_or_else(missing)?;

    if let Some(secure) = secure.as_ref().filter(|_| name.is_some() || !entry.has_secret()) {
        entry = overlay(secure.entry(chosen, problems), entry);
    }
    if !entry.has_secret()
        && let Some(text) = read_nearby("secure")?
    {
        entry = overlay(Document::clouds(&text)?.entry(chosen, problems), entry);
    }
    if let Some(profile) = entry.take("profile") {
        let text = match search("clouds-public", usual) {
            Some(path) => Some(read(&path)?),
            None => read_nearby("clouds-public")?,
        };
        let profiles = text.as_ref().map(Document::profiles).transpose()?;
        let defaults = profiles.and_then(|profiles| profiles.entry(profile.text(), problems));
        let missing =
            || profile.place.problem(format!("no clouds-public.yaml defines the profile {:?}", profile.text()));
        entry = overlay(Some(entry), defaults.ok_or_else(missing)?);
    }
    if entry.take("auth-type").is_some_and(|kind| kind.text().contains("token")) && entry.get("token").is_some() {
        entry.take("password");
    }
    Ok(entry)
}

fn overlay(upper: Option<Global>, lower: Global) -> Global {
    let mut merged = upper.unwrap_or_default();
    merged.fill(lower, |_| true);
    merged
}

fn listing(names: &[&str]) -> String {
    if names.is_empty() {
        "it has no entries under clouds:".into()
    } else {
        format!("its entries are {}", names.join(", "))
    }
}

fn search(stem: &str, directories: &[PathBuf]) -> Option<PathBuf> {
    let with = |extension| directories.iter().map(move |directory| directory.join(stem).with_extension(extension));
    with("yaml").chain(with("yml")).find(|path| path.is_file())
}

fn read(path: &Path) -> Result<Text, Problem> {
    Text::read(path).map_err(|error| Place::file(path.display()).problem(format!("cannot be read: {error}")))
}
