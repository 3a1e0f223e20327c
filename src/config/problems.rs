//! What is wrong with the files, and where. A problem is always one line of text.

use std::fmt;

use crate::telemetry::is_unprintable;

/// A file, and the line and key where they are known.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Place {
    pub file: String,
    pub line: Option<u64>,
    pub key: Option<String>,
}

impl Place {
    pub fn file(file: impl fmt::Display) -> Self {
        Self { file: file.to_string(), line: None, key: None }
    }

    pub fn at_line(&self, line: u64) -> Self {
        Self { line: Some(line), ..self.clone() }
    }

    pub fn at_key(&self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self.clone() }
    }

    pub fn problem(&self, message: impl fmt::Display) -> Problem {
        Problem { place: self.clone(), message: message.to_string() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    place: Place,
    message: String,
}

/// Such as `cloud.conf:3: [Global] auth-url: expected a URL`.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.place.file.clone();
        if let Some(line) = self.place.line {
            text += &format!(":{line}");
        }
        if let Some(key) = &self.place.key {
            text += &format!(": {key}");
        }
        text += &format!(": {}", self.message);
        f.write_str(&text.replace(is_unprintable, " "))
    }
}

/// A value for a message. One that may have swallowed the next key, and so a secret, is not shown.
pub(super) fn shown(value: &str) -> String {
    const LONGEST_SHOWN: usize = 48;
    if value.len() > LONGEST_SHOWN || value.contains('=') {
        return "the value".to_owned();
    }
    format!("{value:?}")
}

/// The warnings travel with the errors because they often explain them: a misspelt key, and then a missing one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Problems {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

/// Bounds the report on a file that is not a cloud.conf at all.
const MOST_OF_A_KIND: usize = 100;

impl Problems {
    pub(super) fn error(&mut self, place: &Place, message: impl fmt::Display) {
        self.add_error(place.problem(message));
    }

    /// A line is reported once: what follows from its first error would only confuse.
    pub(super) fn add_error(&mut self, error: Problem) {
        let is_reported = error.place.line.is_some() && self.errors.iter().any(|known| known.place == error.place);
        if !is_reported {
            push_bounded(&mut self.errors, error);
        }
    }

    /// Takes in those of another cloud. What is wrong with a line that both read is reported once.
    pub fn merge(&mut self, other: Self) {
        for (own, others) in [(&mut self.errors, other.errors), (&mut self.warnings, other.warnings)] {
            for problem in others {
                if !own.contains(&problem) {
                    push_bounded(own, problem);
                }
            }
        }
        self.sort_errors();
    }

    pub(super) fn warn(&mut self, place: &Place, message: impl fmt::Display) {
        push_bounded(&mut self.warnings, place.problem(message));
    }

    /// `key` is with its section, such as `[Global] region`.
    pub(super) fn drop_errors_about(&mut self, key: &str) {
        self.errors.retain(|error| error.place.key.as_deref() != Some(key));
    }

    /// By file and line. Those without a line come last in their file.
    pub(super) fn sort_errors(&mut self) {
        self.errors.sort_by_key(|error| (error.place.file.clone(), error.place.line.unwrap_or(u64::MAX)));
    }
}

fn push_bounded(list: &mut Vec<Problem>, problem: Problem) {
    if list.len() < MOST_OF_A_KIND {
        list.push(problem);
    } else if list.len() == MOST_OF_A_KIND {
        list.push(Place::file(problem.place.file).problem("there are more like these"));
    }
}

impl From<Problem> for Problems {
    fn from(error: Problem) -> Self {
        Self { errors: vec![error], warnings: Vec::new() }
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only_error] = &self.errors[..]
            && self.warnings.is_empty()
        {
            return write!(f, "{only_error}");
        }
        f.write_str("the cloud configuration cannot be used:")?;
        for error in &self.errors {
            write!(f, "\n  {error}")?;
        }
        for warning in &self.warnings {
            write!(f, "\n  warning: {warning}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Problems {}
