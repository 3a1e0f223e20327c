//! Turns annotation text into values, and a malformed value into a problem and a frozen setting.

use std::collections::BTreeMap;

use super::annotation::{Annotation, LONGEST_VALUE, Level, PREFIX};
use super::table::METHOD;
use crate::balancer::reasons;
use crate::balancer::spec::Setting;
use crate::model::problem::{Problem, add_once};

/// In characters. A message shows no more of a malformed value.
const LONGEST_QUOTE: usize = 200;

/// It collects the problems of one Service.
pub struct Reader<'a> {
    annotations: &'a BTreeMap<String, String>,
    /// What the port being read can be called, the more specific first.
    port_names: Vec<String>,
    pub problems: Vec<Problem>,
}

impl<'a> Reader<'a> {
    pub fn new(annotations: &'a BTreeMap<String, String>) -> Self {
        Self { annotations, port_names: Vec::new(), problems: Vec::new() }
    }

    /// From now on, annotations for this port win over those for the Service.
    pub fn enter_port(&mut self, port_names: Vec<String>) {
        self.port_names = port_names;
    }

    pub fn leave_port(&mut self) {
        self.port_names.clear();
    }

    /// The text, even if empty.
    pub fn raw(&self, annotation: &Annotation) -> Option<&'a str> {
        self.entry(annotation).map(|(_, value)| value)
    }

    /// How many of the port's names are more specific than the key that applies. `None` if no key does.
    pub fn distance(&self, annotation: &Annotation) -> Option<usize> {
        let (key, _) = self.entry(annotation)?;
        Some(self.port_names.iter().take_while(|name| annotation.key_for_port(name) != key).count())
    }

    /// The text, unless it is empty.
    pub fn text(&self, annotation: &Annotation) -> Option<String> {
        self.raw(annotation).filter(|text| !text.is_empty()).map(str::to_owned)
    }

    pub fn id<Id: From<String>>(&self, annotation: &Annotation) -> Option<Id> {
        self.text(annotation).map(Id::from)
    }

    /// For annotations that cancel cloud.conf's value by being present and empty.
    pub fn text_or<T: Clone + From<String>>(&self, annotation: &Annotation, configured: &Option<T>) -> Option<T> {
        if self.raw(annotation).is_some() { self.text(annotation).map(T::from) } else { configured.clone() }
    }

    /// An empty value is the same as none.
    pub fn value<T>(&mut self, annotation: &Annotation, default: T, parse: impl Fn(&str) -> Option<T>) -> Setting<T> {
        let Some((key, text)) = self.entry(annotation).filter(|(_, text)| !text.is_empty()) else {
            return Setting::Is(default);
        };
        if key.starts_with(PREFIX) && text.len() > LONGEST_VALUE {
            // It is reported once for the Service, with the limit.
            return Setting::Frozen(default);
        }
        match parse(text) {
            Some(value) => Setting::Is(value),
            None => {
                self.malformed(annotation, key, text);
                Setting::Frozen(default)
            }
        }
    }

    pub fn optional<T>(&mut self, annotation: &Annotation, parse: impl Fn(&str) -> Option<T>) -> Setting<Option<T>> {
        self.value(annotation, None, |text| parse(text).map(Some))
    }

    /// `source` names where the text came from.
    pub fn malformed(&mut self, annotation: &Annotation, source: &str, text: &str) {
        let shown: String = text.chars().take(LONGEST_QUOTE).collect();
        let message = format!("{source} is {shown:?}, but takes {}", annotation.forms);
        let problem = if annotation.is_restriction() {
            Problem::blocker(reasons::INVALID_ANNOTATION, message)
        } else if *annotation == METHOD {
            Problem::warning(reasons::UNKNOWN_METHOD, message)
        } else {
            Problem::warning(reasons::INVALID_ANNOTATION, message)
        };
        self.add_problem(problem);
    }

    pub fn add_problem(&mut self, problem: Problem) {
        add_once(&mut self.problems, problem);
    }

    /// The key that applies, and its text.
    fn entry(&self, annotation: &Annotation) -> Option<(&'a str, &'a str)> {
        if annotation.level == Level::Port {
            for port_name in &self.port_names {
                if let Some((key, text)) = self.annotations.get_key_value(&annotation.key_for_port(port_name)) {
                    return Some((key, text));
                }
            }
        }
        let (key, text) = self.annotations.get_key_value(annotation.key)?;
        Some((key, text))
    }
}
