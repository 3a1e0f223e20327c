//! The value of one key of cloud.conf, read as the type that the key has.

use std::num::ParseIntError;
use std::time::Duration;

use ipnet::IpNet;

use super::drain_taint::DrainTaint;
use super::duration::{DurationError, parse_duration};
use super::problems::shown;

#[derive(Debug, thiserror::Error)]
pub(super) enum ValueError {
    #[error("expected = and a value")]
    Missing,
    #[error("{} is not true or false", shown(.0))]
    NotBoolean(String),
    #[error("{} is not a whole number", shown(.0))]
    NotInteger(String, #[source] ParseIntError),
    #[error("{0} is not between 0 and {max}", max = u32::MAX)]
    OutOfRange(i64),
    #[error(transparent)]
    Duration(DurationError),
    #[error("{} is not supported; remove the key, as Octavia's API is v2", shown(.0))]
    UnsupportedOctaviaVersion(String),
    #[error("{} is not a taint in the form KEY[=VALUE][:EFFECT]", shown(.0))]
    NotATaint(String),
}

/// A key's value as written, and the warnings that reading it gave rise to.
pub(super) struct Input<'a> {
    /// `None` for a key with no `=`.
    pub written: Option<&'a str>,
    pub warnings: Vec<String>,
}

impl<'a> Input<'a> {
    pub fn text(&self) -> Result<&'a str, ValueError> {
        self.written.ok_or(ValueError::Missing)
    }

    /// A name or an id. An empty value is `None`.
    pub fn optional<T: From<String>>(&self) -> Result<Option<T>, ValueError> {
        match self.text()? {
            "" => Ok(None),
            text => Ok(Some(T::from(text.to_owned()))),
        }
    }

    /// Warns of a value that is not among `known`, and accepts it.
    pub fn usually_one_of(&mut self, known: &[&str]) -> Result<Option<String>, ValueError> {
        let value: Option<String> = self.optional()?;
        if let Some(text) = value.as_deref()
            && !known.contains(&text)
        {
            self.warnings.push(format!("{} is not one of {}", shown(text), known.join(", ")));
        }
        Ok(value)
    }

    /// A key with no `=` is true.
    pub fn boolean(&self) -> Result<bool, ValueError> {
        let Some(text) = self.written else { return Ok(true) };
        parse_boolean(text).ok_or_else(|| ValueError::NotBoolean(text.to_owned()))
    }

    /// Decimal or hexadecimal. Unlike in a flag, a leading zero does not make it octal.
    fn integer(&self) -> Result<i64, ValueError> {
        let text = self.text()?.trim();
        let number = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            Some(hex) => i64::from_str_radix(hex, 16),
            None => text.parse(),
        };
        number.map_err(|error| ValueError::NotInteger(text.to_owned(), error))
    }

    pub fn count(&self) -> Result<u32, ValueError> {
        let number = self.integer()?;
        u32::try_from(number).map_err(|_| ValueError::OutOfRange(number))
    }

    /// A number that is out of range is read as the nearest that is not.
    pub fn clamped_count(&self) -> Result<u32, ValueError> {
        Ok(u32::try_from(self.integer()?.max(0)).unwrap_or(u32::MAX))
    }

    /// A bare number is seconds: the Go controller's manual shows that form, although it refuses it.
    pub fn duration(&mut self) -> Result<Duration, ValueError> {
        let text = self.text()?;
        if let Ok(seconds) = text.parse::<u32>()
            && seconds > 0
        {
            self.warnings.push(format!("{seconds} has no unit and is read as {seconds}s"));
            return Ok(Duration::from_secs(seconds.into()));
        }
        parse_duration(text).map_err(ValueError::Duration)
    }

    pub fn whole_seconds(&mut self) -> Result<Duration, ValueError> {
        Ok(Duration::from_secs(self.duration()?.as_secs()))
    }

    /// Separated by commas or spaces. What is not a CIDR is skipped, with a warning.
    pub fn cidrs(&mut self) -> Result<Vec<IpNet>, ValueError> {
        let mut cidrs = Vec::new();
        for word in words(self.text()?) {
            match word.parse::<IpNet>() {
                Ok(cidr) => cidrs.push(cidr.trunc()),
                Err(_) => self.warnings.push(format!("{} is not a CIDR and is skipped", shown(word))),
            }
        }
        Ok(cidrs)
    }

    /// A bare key empties the list. An empty value adds nothing: as a name, it would filter out every real one.
    pub fn append_to(&self, list: &mut Vec<String>) {
        match self.written {
            None => list.clear(),
            Some("") => {}
            Some(item) => list.push(item.into()),
        }
    }

    /// The same, with commas or spaces between the taints of one line.
    pub fn append_taints_to(&self, list: &mut Vec<DrainTaint>) -> Result<(), ValueError> {
        let Some(text) = self.written else {
            list.clear();
            return Ok(());
        };
        for word in words(text) {
            list.push(DrainTaint::parse(word).ok_or_else(|| ValueError::NotATaint(word.to_owned()))?);
        }
        Ok(())
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| character == ',' || character.is_whitespace()).filter(|word| !word.is_empty())
}

/// gcfg's spellings, which are not those of a flag.
pub(super) fn parse_boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}
