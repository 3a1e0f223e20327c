//! Checks the value of one cloud.conf key or annotation against all that it could name, and suggests what would do instead.

use super::findings::Finding;
use crate::model::words::short_list;

/// Something that a key could name.
pub struct Choice {
    /// What the key would hold.
    value: String,
    /// The resource's name, if the value is its id.
    name: String,
    /// Why it would not do, as the end of a sentence.
    flaw: Option<&'static str>,
}

impl Choice {
    pub fn new(value: &str, name: &str) -> Self {
        Self { value: value.to_owned(), name: name.to_owned(), flaw: None }
    }

    /// The first flaw is the one that is reported.
    pub fn flawed_if(mut self, is_flawed: bool, flaw: &'static str) -> Self {
        if is_flawed && self.flaw.is_none() {
            self.flaw = Some(flaw);
        }
        self
    }

    pub fn text(&self) -> String {
        if self.name.is_empty() || self.name == self.value {
            return self.value.clone();
        }
        format!("{} ({})", self.value, self.name)
    }
}

/// `kind` is what the choices are, such as "subnet".
pub fn check_value(key: &str, value: &str, kind: &str, choices: &[Choice]) -> Finding {
    let message = if let Some(chosen) = choices.iter().find(|choice| choice.value == value) {
        let Some(flaw) = chosen.flaw else { return Finding::ok(key, chosen.text()) };
        format!("{kind} {} {flaw}", chosen.text())
    } else if choices.iter().any(|choice| choice.name == value) {
        format!("{value} is a name, not an id")
    } else {
        format!("this project sees no {kind} {value}")
    };
    Finding::problem(key, message).fix(suggestion(value, kind, choices))
}

/// Those whose names contain the wrong value come first.
fn suggestion(wrong_value: &str, kind: &str, choices: &[Choice]) -> String {
    let mut usable: Vec<&Choice> = choices.iter().filter(|choice| choice.flaw.is_none()).collect();
    usable.sort_by_key(|choice| (!choice.name.contains(wrong_value), &choice.name, &choice.value));
    match usable.as_slice() {
        [] => format!("no {kind} here would do; create one, or remove the key"),
        [only] => format!("use {}", only.text()),
        several => format!("use one of {}", short_list(several.iter().map(|choice| choice.text()))),
    }
}
