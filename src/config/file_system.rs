//! Where the configuration's files are: on this machine, or in a copy of a pod's volumes that is only in memory.
//!
//! Apart from its `ca-file`, a cloud.conf from the cluster cannot name a file of this machine, or it could send the
//! operator's own credentials to a Keystone of its choice.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::reading;

#[derive(Clone, Debug, Default)]
pub enum FileSystem {
    #[default]
    Disk,
    Pod(Arc<PodFiles>),
}

/// The files of a container's Secrets and ConfigMaps, by their paths in it.
#[derive(Default)]
pub struct PodFiles {
    pub contents: BTreeMap<PathBuf, Vec<u8>>,
    /// Why the files under each of these mount paths cannot be had.
    pub unreadable: BTreeMap<PathBuf, String>,
    /// Set for a pod that anybody may have made. The Secrets of other namespaces are not read on its word.
    pub confined_to: Option<String>,
}

/// The contents are secret.
impl fmt::Debug for PodFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.contents.keys()).finish()
    }
}

impl PodFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(bytes) = self.contents.get(path) {
            return reading::read_to_end(bytes.as_slice());
        }
        match path.ancestors().find_map(|mount| self.unreadable.get(mount)) {
            Some(why) => Err(io::Error::other(why.clone())),
            None => Err(io::Error::new(ErrorKind::NotFound, "none of the controller's Secrets and ConfigMaps has it")),
        }
    }

    fn names_in(&self, directory: &Path) -> BTreeSet<String> {
        let below = self.contents.keys().filter_map(|path| path.strip_prefix(directory).ok()?.iter().next());
        below.map(|name| name.to_string_lossy().into_owned()).collect()
    }
}

impl FileSystem {
    pub(super) fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self {
            Self::Disk => reading::read(path),
            Self::Pod(files) => files.read(path),
        }
    }

    pub(super) fn is_file(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_file(),
            Self::Pod(files) => files.contents.contains_key(path),
        }
    }

    pub(super) fn is_directory(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_dir(),
            Self::Pod(files) => !files.names_in(path).is_empty(),
        }
    }

    /// Empty for a directory that cannot be read.
    pub(super) fn names_in(&self, directory: &Path) -> BTreeSet<String> {
        match self {
            Self::Disk => {
                let entries = std::fs::read_dir(directory).into_iter().flatten().flatten();
                entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
            }
            Self::Pod(files) => files.names_in(directory),
        }
    }
}
