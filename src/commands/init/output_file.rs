//! `--output-file`: only its owner can read it, it appears whole or not at all, and it replaces no file unasked.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::error::Error;
use crate::commands::output::{is_attended, printable};

pub struct OutputFile {
    path: PathBuf,
    may_overwrite: bool,
}

impl OutputFile {
    /// Fails now if writing would fail, so that no credential is created in vain.
    pub fn prepare(path: &Path, force: bool) -> Result<Self, Error> {
        // A symbolic link stays, and leads to the new contents.
        let mut file = Self { path: path.canonicalize().unwrap_or_else(|_| path.to_owned()), may_overwrite: force };
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::NotAFile(file.path));
        }
        if path.symlink_metadata().is_ok() && !force {
            let question = printable(&format!("{} exists. Overwrite it?", path.display()));
            if !is_attended() || !dialoguer::Confirm::new().with_prompt(question).default(false).interact()? {
                return Err(Error::Exists(file.path));
            }
            file.may_overwrite = true;
        }
        file.temporary().map_err(|source| file.failure(source))?;
        Ok(file)
    }

    pub fn write(&self, text: &str) -> Result<(), Error> {
        let write = || {
            let mut temporary = self.temporary()?;
            temporary.write_all(text.as_bytes())?;
            temporary.as_file().sync_all()?;
            match self.may_overwrite {
                true => temporary.persist(&self.path)?,
                false => temporary.persist_noclobber(&self.path)?,
            };
            Ok(())
        };
        write().map_err(|source| self.failure(source))
    }

    /// It has mode 0600, and is deleted when it is dropped.
    fn temporary(&self) -> io::Result<NamedTempFile> {
        NamedTempFile::new_in(std::path::absolute(&self.path)?.parent().unwrap_or(Path::new("/")))
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::Write { path: self.path.clone(), source }
    }
}
