//! Where clouds.yaml, secure.yaml and clouds-public.yaml are looked for.

use std::path::{Path, PathBuf};

use crate::config::files::FileSources;
use crate::config::global::Global;
use crate::config::kubernetes_secret::{CLOUDS_CONF, CLOUDS_YAML};
use crate::config::problems::{Place, Problem, Problems};
use crate::config::text::RawFile;

const FILE_VARIABLE: &str = "OS_CLIENT_CONFIG_FILE";

/// `use-clouds` is set, or implied by a Secret whose credentials can only be in its clouds.yaml.
pub(super) fn uses_clouds(global: &Global, sources: &FileSources) -> bool {
    let secret_has_only_yaml = sources.secret.is_some_and(|secret| !secret.keys.contains_key(CLOUDS_CONF));
    global.has("use-clouds") || secret_has_only_yaml
}

/// `None` when there is no clouds.yaml and none is needed.
pub(super) fn find_clouds_yaml(
    global: &Global,
    sources: &FileSources,
    problems: &mut Problems,
) -> Result<Option<RawFile>, Problem> {
    if let Some(file) = sources.in_secret(CLOUDS_YAML) {
        return Ok(Some(file));
    }
    // A path that was given and is missing is an error: going on would log in with someone else's credentials.
    let uses_clouds = uses_clouds(global, sources);
    if uses_clouds && let Some(clouds_file) = global.get("clouds-file") {
        return sources.read(clouds_file.text(), &clouds_file.place, problems).map(Some);
    }
    if let Some(path) = sources.environment.variable(FILE_VARIABLE)
        && (uses_clouds || sources.environment.files.is_file(Path::new(path)))
    {
        return sources.read(path, &Place::file(FILE_VARIABLE), problems).map(Some);
    }
    if let Some(file) = in_usual_directories("clouds", sources)? {
        return Ok(Some(file));
    }
    if let Some(file) = read_first("clouds", &[sources.cloud_conf_directory.to_owned()], sources)? {
        return Ok(Some(file));
    }

    let mut searched: Vec<String> =
        sources.environment.directories.iter().map(|directory| directory.display().to_string()).collect();
    searched.push(sources.cloud_conf_directory.display().to_string());
    let not_found = format!("there is no clouds.yaml in {}", searched.join(", "));
    if let Some(use_clouds) = global.get("use-clouds") {
        let setting = if sources.environment.is_a_shell { FILE_VARIABLE } else { "clouds-file" };
        return Err(use_clouds.place.problem(format!("{not_found}; set {setting}")));
    }
    if let Some(cloud) = global.get("cloud") {
        problems.warn(&cloud.place, format!("{not_found}, so the key is ignored"));
    }
    Ok(None)
}

/// `stem` is the file's name without `.yaml`.
pub(super) fn in_usual_directories(stem: &str, sources: &FileSources) -> Result<Option<RawFile>, Problem> {
    read_first(stem, &sources.environment.directories, sources)
}

/// In the Secret, beside clouds.yaml or beside cloud.conf.
pub(super) fn near(clouds_yaml: &Place, stem: &str, sources: &FileSources) -> Result<Option<RawFile>, Problem> {
    if let Some(file) = sources.in_secret(&format!("{stem}.yaml")) {
        return Ok(Some(file));
    }
    let mut directories = Vec::new();
    if let Some(directory) = Path::new(&clouds_yaml.file).parent() {
        directories.push(directory.to_owned());
    }
    directories.push(sources.cloud_conf_directory.to_owned());
    read_first(stem, &directories, sources)
}

/// A `.yaml` in any of the directories wins over a `.yml`.
fn read_first(stem: &str, directories: &[PathBuf], sources: &FileSources) -> Result<Option<RawFile>, Problem> {
    let files = &sources.environment.files;
    for extension in ["yaml", "yml"] {
        for directory in directories {
            let path = directory.join(stem).with_extension(extension);
            if !files.is_file(&path) {
                continue;
            }
            return match RawFile::read(files, &path) {
                Ok(file) => Ok(Some(file)),
                Err(error) => Err(Place::file(path.display()).problem(format!("cannot be read: {error}"))),
            };
        }
    }
    Ok(None)
}
