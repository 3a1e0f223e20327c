//! Which entry is used, and which file wins where several set a key.

use super::document::Document;
use super::search;
use crate::config::files::FileSources;
use crate::config::global::{Global, LOGIN_KEYS, Setting};
use crate::config::problems::{Place, Problem, Problems};
use crate::config::values::parse_boolean;
use crate::model::cloud_name::CloudName;

/// Fills the gaps in `[Global]` from clouds.yaml, if that is asked for. After an error the credentials are not known.
pub fn apply(
    global: &mut Global,
    cloud: &CloudName,
    sources: &FileSources,
    problems: &mut Problems,
) -> Result<(), Problem> {
    let uses_clouds = search::uses_clouds(global, sources);
    if !uses_clouds {
        if let Some(clouds_file) = global.get("clouds-file") {
            problems.warn(&clouds_file.place, "ignored without use-clouds=true");
        }
        if !global.has("cloud") {
            return Ok(());
        }
    }
    let Some(file) = search::find_clouds_yaml(global, sources, problems)? else { return Ok(()) };
    let clouds = Document::clouds(file)?;
    let namesake = Some(cloud.as_str()).filter(|name| !cloud.is_default() && clouds.names().contains(name));
    let name = global.text("cloud").or(sources.environment.variable("OS_CLOUD")).or(namesake);
    let mut entry = merged_entry(&clouds, name, sources, problems)?;
    if let Some(verify) = entry.remove("verify")
        && parse_boolean(verify.text()) == Some(false)
    {
        if sources.environment.is_a_shell {
            entry.set("tls-insecure", Setting { value: "true".into(), ..verify });
        } else {
            let message = "ignored, so certificates are verified; set cacert, or tls-insecure=true in cloud.conf";
            problems.warn(&verify.place, message);
        }
    }

    if let Some(cloud_key) = global.place_of("cloud")
        && entry.has_secret()
    {
        let overruled_keys = remove_login_keys(global, &entry).join(", ");
        if !overruled_keys.is_empty() {
            let file = &clouds.place.file;
            let message = format!("the entry in {file} decides the login, so these are ignored: {overruled_keys}");
            problems.warn(&cloud_key, message);
        }
    }
    // Without use-clouds, a cloud.conf that names Keystone keeps the region and the TLS settings to itself.
    if !uses_clouds && global.has("auth-url") {
        entry.retain(|key| LOGIN_KEYS.contains(&key) || key == "default-domain-id");
    }
    global.fill_gaps_from(entry);
    Ok(())
}

/// With `cloud` set, the login comes from the entry alone. Returns the keys in which cloud.conf differed from it.
fn remove_login_keys(global: &mut Global, entry: &Global) -> Vec<&'static str> {
    let mut differing_keys = Vec::new();
    for key in LOGIN_KEYS {
        let Some(removed) = global.remove(key) else { continue };
        if entry.text(key) != Some(removed.text()) {
            differing_keys.push(*key);
        }
    }
    differing_keys
}

/// secure.yaml wins over clouds.yaml, and that over the profile. `given_name` is from `cloud` or `$OS_CLOUD`.
fn merged_entry(
    clouds: &Document,
    given_name: Option<&str>,
    sources: &FileSources,
    problems: &mut Problems,
) -> Result<Global, Problem> {
    let secure = search::in_usual_directories("secure", sources)?.map(Document::clouds).transpose()?;
    let (document, name) = choose_entry(given_name, clouds, secure.as_ref())?;
    let Some(mut entry) = document.entry(name, problems) else {
        return Err(document.place.problem(format!("no entry {name:?}; {}", describe_entries(document))));
    };

    if let Some(secure) = &secure
        && (given_name.is_some() || !entry.has_secret())
        && let Some(secrets) = secure.entry(name, problems)
    {
        entry.override_with(secrets);
    }
    if !entry.has_secret()
        && let Some(file) = search::near(&clouds.place, "secure", sources)?
        && let Some(secrets) = Document::clouds(file)?.entry(name, problems)
    {
        entry.override_with(secrets);
    }
    if let Some(profile) = entry.remove("profile") {
        entry.fill_gaps_from(read_profile(&profile, &clouds.place, sources, problems)?);
    }
    let asks_for_token = entry.remove("auth-type").is_some_and(|auth_type| auth_type.text().contains("token"));
    if asks_for_token && entry.has("token") {
        entry.remove("password");
    }
    Ok(entry)
}

/// The document to start from, and the entry's name: the given one, else the only one of either document.
fn choose_entry<'a>(
    given_name: Option<&'a str>,
    clouds: &'a Document,
    secure: Option<&'a Document>,
) -> Result<(&'a Document, &'a str), Problem> {
    if let Some(name) = given_name.or(clouds.only_name()) {
        return Ok((clouds, name));
    }
    if let Some(secure) = secure
        && let Some(name) = secure.only_name()
    {
        return Ok((secure, name));
    }
    let advice = if clouds.names().is_empty() { "" } else { "; set cloud in cloud.conf" };
    Err(clouds.place.problem(format!("{}{advice}", describe_entries(clouds))))
}

fn describe_entries(document: &Document) -> String {
    let names = document.names();
    if names.is_empty() {
        return "it has no entries under clouds:".to_owned();
    }
    format!("its entries are {}", names.join(", "))
}

/// The defaults that clouds-public.yaml has under the profile's name.
fn read_profile(
    profile: &Setting,
    clouds_yaml: &Place,
    sources: &FileSources,
    problems: &mut Problems,
) -> Result<Global, Problem> {
    let file = match search::in_usual_directories("clouds-public", sources)? {
        Some(file) => Some(file),
        None => search::near(clouds_yaml, "clouds-public", sources)?,
    };
    if let Some(file) = file
        && let Some(defaults) = Document::profiles(file)?.entry(profile.text(), problems)
    {
        return Ok(defaults);
    }
    Err(profile.place.problem(format!("no clouds-public.yaml defines the profile {:?}", profile.text())))
}
