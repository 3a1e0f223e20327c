//! What is wrong with the files, and where.

use std::fmt;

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

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { place: self.clone(), message: message.into() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    place: Place,
    message: String,
}

impl Problem {
    pub(super) fn is_about(&self, key: &str) -> bool {
        self.place.key.as_deref() == Some(key)
    }

    pub(super) fn position(&self) -> (String, u64) {
        (self.place.file.clone(), self.place.line.unwrap_or(u64::MAX))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { file, line, key } = &self.place;
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let key = key.as_ref().map(|key| format!(" {key}:")).unwrap_or_default();
        let text = format!("{file}{line}:{key} {}", self.message);
        f.write_str(&text.replace(char::is_control, " "))
    }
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
    /// A line is reported once: what follows from its first error would only confuse.
    pub(super) fn error(&mut self, place: &Place, message: impl Into<String>) {
        if place.line.is_none() || !self.errors.iter().any(|known| known.place == *place) {
            push(&mut self.errors, place.problem(message));
        }
    }

    pub(super) fn warn(&mut self, place: &Place, message: impl Into<String>) {
        push(&mut self.warnings, place.problem(message));
    }
}

fn push(list: &mut Vec<Problem>, problem: Problem) {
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
        if let ([only], []) = (&*self.errors, &*self.warnings) {
            return write!(f, "{only}");
        }
        f.write_str("the cloud configuration cannot be used:")?;
        self.errors.iter().try_for_each(|error| write!(f, "\n  {error}"))?;
        self.warnings.iter().try_for_each(|warning| write!(f, "\n  warning: {warning}"))
    }
}

impl std::error::Error for Problems {}
