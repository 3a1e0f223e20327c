//! Puts a report on stdout, as text or as JSON.

use std::io::{self, Write};

use super::page::{Page, Report};
use super::terminal::wants_colour;
use crate::telemetry::is_unprintable;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Debug, thiserror::Error)]
pub enum PrintError {
    #[error(transparent)]
    Json(serde_json::Error),
    #[error("cannot print: {0}")]
    Write(#[source] io::Error),
}

pub fn print(report: &impl Report, format: Format) -> Result<(), PrintError> {
    let text = match format {
        Format::Json => as_json(report)?,
        Format::Text => Page::render(report, wants_colour()),
    };
    print_bytes(text.as_bytes())
}

pub fn as_json(report: &impl Report) -> Result<String, PrintError> {
    Ok(escape_controls(&serde_json::to_string_pretty(report).map_err(PrintError::Json)?) + "\n")
}

/// JSON allows the control characters from DEL on and the marks of direction in a string, and terminals obey them.
fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if is_unprintable(character) && character != '\n' {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

pub fn print_bytes(bytes: &[u8]) -> Result<(), PrintError> {
    match io::stdout().write_all(bytes) {
        Ok(()) => Ok(()),
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(PrintError::Write(error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_holds_no_character_that_a_terminal_obeys_and_means_the_same() {
        let text = "a\u{9b}2J\u{7f}\u{202e}\x1b\n\u{e9}";
        let json = escape_controls(&serde_json::to_string(text).unwrap());
        assert!(!json.contains(is_unprintable), "{json:?}");
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
