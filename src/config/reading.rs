//! From a path to its bytes.
//!
//! The configuration is read several times, and a pipe gives its contents only once. So what came from anything but a
//! regular file is kept for the life of the process.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

const LARGEST_FILE: u64 = 1 << 20;
const STDIN: &str = "/dev/stdin";

static READ_FROM_PIPES: Mutex<BTreeMap<PathBuf, Vec<u8>>> = Mutex::new(BTreeMap::new());

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    if let Some(bytes) = READ_FROM_PIPES.lock().get(path) {
        return Ok(bytes.clone());
    }
    let bytes = if path == Path::new(STDIN) {
        // It cannot be opened anew if it is a socket, or another user's pipe, as under `kubectl exec`.
        read_to_end(io::stdin())?
    } else {
        let file = File::open(path)?;
        if file.metadata()?.is_file() {
            return read_to_end(file);
        }
        read_to_end(file)?
    };
    READ_FROM_PIPES.lock().insert(path.to_owned(), bytes.clone());
    Ok(bytes)
}

pub(super) fn read_to_end(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    use super::*;

    #[test]
    fn a_pipe_reads_the_same_each_time_and_a_file_as_it_is_now() {
        let (reader, mut writer) = io::pipe().unwrap();
        writer.write_all(b"piped").unwrap();
        drop(writer);
        let pipe = PathBuf::from(format!("/dev/fd/{}", reader.as_raw_fd()));
        let file = tempfile::NamedTempFile::new().unwrap();
        for contents in ["first", "second"] {
            std::fs::write(file.path(), contents).unwrap();
            assert_eq!(read(file.path()).unwrap(), contents.as_bytes());
            assert_eq!(read(&pipe).unwrap(), b"piped");
        }
    }
}
