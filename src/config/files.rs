//! Finding cloud.conf and the files that it names.
//!
//! A Secret made with `--from-file` keeps the names that its files had on the operator's workstation, so a file that
//! is missing is looked for nearby. Using another file than the one named is always a warning.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::environment::Environment;
use super::file_system::FileSystem;
use super::kubernetes_secret::SecretData;
use super::problems::{Place, Problem, Problems};
use super::text::RawFile;

const MOST_LISTED: usize = 20;

/// The directory that holds cloud.conf, which is the path itself if `--cloud-config` names a directory.
pub(super) fn directory_of_cloud_conf(files: &FileSystem, path: &Path) -> PathBuf {
    if files.is_directory(path) {
        return path.to_owned();
    }
    match path.parent() {
        Some(parent) if parent != Path::new("") => parent.to_owned(),
        _ => PathBuf::from("."),
    }
}

/// If there is no file at `path`, the only `*.conf` in `directory` is taken for it.
pub(super) fn read_cloud_conf(
    files: &FileSystem,
    path: &Path,
    directory: &Path,
    problems: &mut Problems,
) -> Result<RawFile, Problem> {
    let error = match RawFile::read(files, path) {
        Ok(file) => return Ok(file),
        Err(error) => error,
    };
    let place = Place::file(path.display());
    let unusable = |why: String| place.problem(format!("{why}; point --cloud-config at a readable cloud.conf"));
    if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::IsADirectory) {
        return Err(unusable(format!("cannot be read: {error}")));
    }

    let names = visible_names_in(files, directory);
    let conf_files: Vec<&String> = names.iter().filter(|name| name.ends_with(".conf")).collect();
    let [only_conf_file] = conf_files[..] else {
        let contents = describe_contents(files, directory, &names);
        return Err(unusable(format!("cannot be read: {error}; {} {contents}", directory.display())));
    };
    let substitute = directory.join(only_conf_file);
    let file = RawFile::read(files, &substitute)
        .map_err(|error| unusable(format!("is missing, and {} cannot be read: {error}", substitute.display())))?;
    problems.warn(&place, format!("no such file; using {}, the only *.conf there", substitute.display()));
    Ok(file)
}

/// Sorted, and without hidden ones such as the kubelet's `..data`.
fn visible_names_in(files: &FileSystem, directory: &Path) -> Vec<String> {
    files.names_in(directory).into_iter().filter(|name| !name.starts_with('.')).collect()
}

fn describe_contents(files: &FileSystem, directory: &Path, names: &[String]) -> String {
    if !files.is_directory(directory) {
        "does not exist".to_owned()
    } else if names.is_empty() {
        "is empty".to_owned()
    } else if names.len() > MOST_LISTED {
        format!("holds {} and more", names[..MOST_LISTED].join(", "))
    } else {
        format!("holds {}", names.join(", "))
    }
}

/// Where the files that cloud.conf refers to may be.
pub(super) struct FileSources<'a> {
    pub environment: &'a Environment,
    pub cloud_conf_directory: &'a Path,
    pub secret: Option<&'a SecretData>,
}

impl FileSources<'_> {
    /// The file at `path`, or else the one of its base name beside cloud.conf or in the Secret.
    pub fn read(&self, path: &str, named_at: &Place, problems: &mut Problems) -> Result<RawFile, Problem> {
        let error = match RawFile::read(&self.environment.files, Path::new(path)) {
            Ok(file) => return Ok(file),
            Err(error) => error,
        };
        // The workstation may have run Windows.
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied)
            && let Some(substitute) = self.find_by_name(name)
        {
            problems.warn(named_at, format!("cannot read {path}: {error}; using {}", substitute.place.file));
            return Ok(substitute);
        }
        let read_only_way = match self.environment.files {
            FileSystem::Pod(_) => {
                "copy it and cloud.conf into one directory of this machine and pass --cloud-config, or run the command \
                 in the controller's pod with kubectl exec, or "
            }
            FileSystem::Disk => "",
        };
        Err(named_at.problem(format!(
            "cannot read {path}: {error}, and {} has no usable {name}; {read_only_way}add it to the Secret that holds \
             cloud.conf, with kubectl create secret generic ... --from-file={name}={path}",
            self.cloud_conf_directory.display()
        )))
    }

    fn find_by_name(&self, name: &str) -> Option<RawFile> {
        match RawFile::read(&self.environment.files, &self.cloud_conf_directory.join(name)) {
            Ok(file) => Some(file),
            Err(_) => self.in_secret(name),
        }
    }

    pub fn in_secret(&self, key: &str) -> Option<RawFile> {
        self.secret?.file(key)
    }
}
