//! From a file's bytes to its text.
//!
//! A file is UTF-8, unless a byte-order mark says that it is UTF-16. Nothing is guessed. Bytes that are not text
//! become U+FFFD, which is an error only in a value, so that a comment may be in Latin-1.

use std::io;
use std::path::Path;

use super::file_system::FileSystem;
use super::problems::{Place, Problem};

/// A file, or a key of the Secret, before it is decoded.
pub(super) struct RawFile {
    pub place: Place,
    pub bytes: Vec<u8>,
}

/// Its lines end in `\n`.
pub(super) struct Text {
    pub place: Place,
    pub content: String,
}

impl RawFile {
    pub fn read(files: &FileSystem, path: &Path) -> io::Result<Self> {
        let bytes = files.read(path)?;
        Ok(Self { place: Place::file(path.display()), bytes })
    }

    pub fn decode(self) -> Result<Text, Problem> {
        let (content, _encoding, _had_errors) = encoding_rs::UTF_8.decode(&self.bytes);
        if content.contains('\0') {
            let message = "it holds a NUL character, as UTF-16 without a byte-order mark does; save it as UTF-8";
            return Err(self.place.problem(message));
        }
        Ok(Text { place: self.place, content: with_plain_line_ends(&content) })
    }
}

fn with_plain_line_ends(text: &str) -> String {
    // As in Go's gcfg, a carriage return means nothing, except in a file that has no other line ends.
    let text = if text.contains('\n') { text.replace('\r', "") } else { text.replace('\r', "\n") };
    // `echo >> FILE` leaves half a character at the end of UTF-16.
    let text = text.strip_suffix("\n\u{FFFD}").unwrap_or(&text);
    // Files that were joined end to end have a byte-order mark at the start of each part.
    text.trim_start_matches('\u{FEFF}').replace("\n\u{FEFF}", "\n")
}

#[derive(Debug, thiserror::Error)]
#[error("the value holds bytes that are not text; save the file as UTF-8")]
pub(super) struct NotText;

/// Refuses a value with bytes that could not be decoded, or with a NUL that an escape of YAML made.
pub(super) fn check_value(value: &str) -> Result<(), NotText> {
    if value.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        return Err(NotText);
    }
    Ok(())
}
