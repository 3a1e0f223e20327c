//! Picks one of several things: by a flag, by there being only one, or by asking. It never guesses.

use std::fmt;

use serde::Serialize;

use super::error::Error;
use crate::commands::output::{is_attended, printable};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    pub id: String,
    pub name: String,
    /// What helps to tell it from the others, such as a subnet's range.
    #[serde(skip)]
    pub detail: String,
}

impl Choice {
    pub fn new(id: impl AsRef<str>, name: &str) -> Self {
        Self { id: id.as_ref().to_owned(), name: name.to_owned(), detail: String::new() }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut about = vec![self.name.as_str(), self.detail.as_str()];
        about.retain(|text| !text.is_empty() && *text != self.id);
        let about = if about.is_empty() { String::new() } else { format!(" ({})", about.join(", ")) };
        f.write_str(&printable(&format!("{}{about}", self.id)))
    }
}

pub struct Question<'a> {
    /// Such as `subnet`.
    pub noun: &'static str,
    /// The flag or variable that answers it.
    pub flag: &'static str,
    pub given: Option<&'a str>,
}

impl Question<'_> {
    /// The flag may name any of `all`. Without it, the answer is one of `likely`, or `None` if that is empty.
    pub fn answer(&self, all: &[Choice], likely: &[Choice]) -> Result<Option<Choice>, Error> {
        let candidates = self.candidates(all, likely)?;
        if candidates.len() <= 1 {
            return Ok(candidates.first().cloned());
        }
        if !is_attended() {
            return Err(self.listing(&format!("there is more than one {}; choose with", self.noun), &candidates));
        }
        let select = dialoguer::Select::new().with_prompt(format!("Which {}?", self.noun));
        Ok(candidates.get(select.items(&candidates).default(0).interact()?).cloned())
    }

    fn candidates(&self, all: &[Choice], likely: &[Choice]) -> Result<Vec<Choice>, Error> {
        let Some(given) = self.given else { return Ok(likely.to_vec()) };
        if let Some(by_id) = all.iter().find(|choice| choice.id == given) {
            return Ok(vec![by_id.clone()]);
        }
        let by_name: Vec<Choice> = all.iter().filter(|choice| choice.name == given).cloned().collect();
        if by_name.is_empty() {
            let what = format!("{}={given} names no {} that can be used here", self.flag, self.noun);
            return Err(self.listing(&if all.is_empty() { what } else { format!("{what}; choose with") }, all));
        }
        Ok(by_name)
    }

    fn listing(&self, sentence: &str, choices: &[Choice]) -> Error {
        let lines = choices.iter().map(|choice| format!("\n  {}={choice}", self.flag));
        Error::Undecided(printable(sentence) + &lines.collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_names_an_id_before_a_name_and_a_wrong_one_gets_the_list() {
        let all =
            [Choice::new("a", "nodes"), Choice::new("b", "nodes"), Choice::new("c", "a"), Choice::new("d", "x\ny")];
        let cases = [
            (None, Ok("b")),
            (Some("a"), Ok("a")),
            (Some("nodes"), Ok("ab")),
            (
                Some("z"),
                Err("--subnet=z names no subnet that can be used here; choose with\n  --subnet=a (nodes)\n  \
                     --subnet=b (nodes)\n  --subnet=c (a)\n  --subnet=d (x y)"),
            ),
        ];
        for (given, expected) in cases {
            let found = Question { noun: "subnet", flag: "--subnet", given }.candidates(&all, &all[1..2]);
            let ids = found.map(|found| found.into_iter().map(|choice| choice.id).collect::<String>());
            assert_eq!(ids.map_err(|error| error.to_string()), expected.map(String::from).map_err(String::from));
        }
    }
}
