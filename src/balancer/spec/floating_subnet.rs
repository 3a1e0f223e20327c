//! How an owner chooses the subnet of a new floating IP: by id, by name or by tags.

use globset::GlobBuilder;
use regex::bytes::{Regex, RegexBuilder};

use crate::model::ids::SubnetId;
use crate::openstack::neutron::Subnet;

/// These are far above any honest pattern. A pattern is compiled by recursion, on the thread that all reconciles share.
const PATTERN_SIZE_LIMIT: usize = 1 << 18;
const LONGEST_PATTERN: usize = 256;
const DEEPEST_NESTING: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum FloatingSubnet {
    #[default]
    Any,
    Id(SubnetId),
    Matching(Option<NamePattern>, Option<TagFilter>),
}

impl FloatingSubnet {
    pub fn accepts(&self, subnet: &Subnet) -> bool {
        match self {
            Self::Any => true,
            Self::Id(id) => subnet.id == *id,
            Self::Matching(pattern, tags) => {
                pattern.as_ref().is_none_or(|pattern| pattern.matches(&subnet.name))
                    && tags.as_ref().is_none_or(|tags| tags.matches(&subnet.tags))
            }
        }
    }
}

/// It is compiled for each use, as a spec is kept for as long as its owner exists and a compiled pattern can be large.
#[derive(Clone, Debug, PartialEq)]
pub struct NamePattern {
    /// As it was written.
    pub text: String,
    is_negated: bool,
    /// A regular expression that is known to compile, for the whole name.
    expression: String,
}

impl NamePattern {
    /// A glob, or `~` and a regular expression. `!` in front negates either.
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > LONGEST_PATTERN || nesting(text) > DEEPEST_NESTING {
            return None;
        }
        let pattern = text.strip_prefix('!').unwrap_or(text);
        let expression = match pattern.strip_prefix('~') {
            Some(expression) => {
                // Compiled alone first, so that a stray bracket cannot break out of the anchors.
                compile(expression)?;
                format!("^(?:{expression})$")
            }
            None => GlobBuilder::new(pattern).literal_separator(true).build().ok()?.regex().to_owned(),
        };
        compile(&expression)?;
        Some(Self { text: text.to_owned(), is_negated: text.starts_with('!'), expression })
    }

    fn matches(&self, name: &str) -> bool {
        let is_match = compile(&self.expression).is_some_and(|regex| regex.is_match(name.as_bytes()));
        is_match != self.is_negated
    }
}

fn compile(expression: &str) -> Option<Regex> {
    RegexBuilder::new(expression).size_limit(PATTERN_SIZE_LIMIT).build().ok()
}

fn nesting(pattern: &str) -> usize {
    let mut depth = 0_usize;
    let mut deepest = 0;
    for character in pattern.chars() {
        match character {
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

#[derive(Clone, Debug, PartialEq)]
pub struct TagFilter {
    pub is_negated: bool,
    /// Otherwise any of the tags will do.
    pub needs_all: bool,
    pub tags: Vec<String>,
}

impl TagFilter {
    fn matches(&self, subnet_tags: &[String]) -> bool {
        let is_present = |tag: &String| subnet_tags.contains(tag);
        let is_match = if self.needs_all { self.tags.iter().all(is_present) } else { self.tags.iter().any(is_present) };
        is_match != self.is_negated
    }
}
