//! Sorts the lines of cloud.conf into the sections and keys of one cloud.
//!
//! An unknown section or key is only a warning, because the Go controller starts with it.

use super::gcfg::{self, Comment, Entry, Header, Item, Line, Value};
use super::global::{Global, SECRET_KEYS, Setting};
use super::keys::{Section, Sections};
use super::named_clouds::GlobalSections;
use super::near_miss::NearMisses;
use super::problems::{Place, Problems};
use super::text::{self, Text};
use super::typos;
use super::values::{Input, ValueError};
use crate::model::cloud_name::CloudName;

/// What has been read so far, from cloud.conf and then from the Secret.
#[derive(Clone, Debug, Default)]
pub(super) struct Entries {
    cloud: CloudName,
    pub global: Global,
    pub sections: Sections,
    pub near_misses: NearMisses,
}

/// Where in a file the next entry is.
enum Position {
    BeforeFirstHeader,
    In(Section),
    InIgnoredSection,
    /// Nothing in it is even checked.
    InAnotherCloud,
}

/// Which sections of a text are read.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Unnamed,
    /// Those of the unnamed ones from which a named cloud takes its behaviour.
    Inherited,
    /// Those with the cloud's name.
    Named,
}

impl Entries {
    pub fn of_cloud_conf(text: &Text, cloud: &CloudName, problems: &mut Problems) -> Self {
        let lines = gcfg::parse(text, problems);
        let mut entries = Self { cloud: cloud.clone(), ..Self::default() };
        if cloud.is_default() {
            entries.global.set_header(text.place.at_key("[Global]"));
            entries.add_lines(&lines, Reading::Unnamed, problems);
            return entries;
        }

        match GlobalSections::of(&lines).place_of(cloud) {
            Some(header) => entries.global.set_header(header.clone()),
            None => entries.global.set_header(text.place.at_key(cloud.header("Global"))),
        }
        entries.add_lines(&lines, Reading::Inherited, problems);
        let has_a_certificate = entries.sections.load_balancer.default_tls_container_ref.is_some();
        entries.sections.keep_only_behaviour();
        entries.near_misses.begin_named_cloud(cloud, has_a_certificate);
        entries.add_lines(&lines, Reading::Named, problems);
        entries
    }

    /// Later entries win, so the Secret is laid over cloud.conf. A named cloud reads its unnamed sections only if it
    /// has the Secret to itself, as they would otherwise be another cloud's.
    pub fn add_secret(&mut self, text: &Text, is_also_the_defaults: bool, problems: &mut Problems) {
        let lines = gcfg::parse(text, problems);
        let named = GlobalSections::of(&lines);
        if self.cloud.is_default() || (named.is_empty() && !is_also_the_defaults) {
            self.add_lines(&lines, Reading::Unnamed, problems);
        } else if named.place_of(&self.cloud).is_some() {
            self.add_lines(&lines, Reading::Named, problems);
        } else {
            let header = self.cloud.header("Global");
            problems.error(&text.place, format!("it is for other clouds too, and has no {header}"));
        }
    }

    fn add_lines(&mut self, lines: &[Line], reading: Reading, problems: &mut Problems) {
        let clouds = GlobalSections::of(lines);
        let mut named_so_far = Vec::new();
        let mut position = Position::BeforeFirstHeader;
        let mut last_header_name = "";
        for Line { place, item } in lines {
            match item {
                Item::Header(header) => {
                    position = match clouds.owner_of(header) {
                        Some((cloud, section)) if reading == Reading::Named && cloud == self.cloud => {
                            report_repetition(place, header, &section, &mut named_so_far, problems);
                            self.open(section)
                        }
                        Some(_) => Position::InAnotherCloud,
                        None => self.open_unnamed(place, header, reading, problems),
                    };
                    last_header_name = &header.name;
                }
                Item::BrokenHeader => position = Position::InIgnoredSection,
                Item::Entry(entry) => match &position {
                    Position::BeforeFirstHeader => problems.error(place, "a key must follow a header such as [Global]"),
                    Position::In(section) => {
                        let cloud = if reading == Reading::Named { self.cloud.clone() } else { CloudName::default() };
                        self.add_entry(place, section, &cloud.header(section.name()), entry, problems);
                    }
                    Position::InIgnoredSection => match &entry.value {
                        Value::Broken(error) => problems.error(place, error),
                        _ => self.near_misses.note_ignored(place, last_header_name, None, entry),
                    },
                    Position::InAnotherCloud => {}
                },
            }
        }
        // The API's version does not matter where Octavia is not used.
        if !self.sections.load_balancer.enabled {
            problems.drop_errors_about("[LoadBalancer] lb-version");
            problems.drop_errors_about(&format!("{} lb-version", self.cloud.header("LoadBalancer")));
        }
        problems.sort_errors();
    }

    fn open(&mut self, section: Section) -> Position {
        // A class exists even if it has no keys.
        if let Section::Class(class) = &section {
            self.sections.load_balancer.classes.entry(class.clone()).or_default();
        }
        Position::In(section)
    }

    /// For a header that names no cloud.
    fn open_unnamed(&mut self, line: &Place, header: &Header, reading: Reading, problems: &mut Problems) -> Position {
        let name = &header.name;
        let section = Section::named(name);
        let is_not_inherited = matches!(section, Some(Section::Global | Section::Route | Section::Class(_)));
        if reading == Reading::Named || (reading == Reading::Inherited && is_not_inherited) {
            return Position::InAnotherCloud;
        }
        let warning = match (section, &header.subsection) {
            (Some(Section::Class(_)), Some(class)) => return self.open(Section::Class(class.clone())),
            (Some(Section::Class(_)), None) => "ignored, because it has no name: [LoadBalancerClass \"name\"]".into(),
            (Some(section), None) => return self.open(section),
            // The Cinder plugin often shares the file.
            (None, _) if name.eq_ignore_ascii_case("BlockStorage") => return Position::InIgnoredSection,
            (Some(_), Some(_)) => "ignored, because no [Global] section has the same name".into(),
            (None, _) => match Section::nearest_name(name) {
                Some(nearest) => format!("unknown section, ignored; the nearest known one is [{nearest}]"),
                None => "unknown section, ignored".into(),
            },
        };
        problems.warn(&line.at_key(format!("[{name}]")), warning);
        Position::InIgnoredSection
    }

    /// `header` is how messages name the section.
    fn add_entry(&mut self, line: &Place, section: &Section, header: &str, entry: &Entry, problems: &mut Problems) {
        let normalised_key = entry.key.to_lowercase().replace('_', "-");
        let Some(key) = section.keys().into_iter().find(|key| *key == normalised_key) else {
            self.near_misses.note_ignored(line, section.name(), Some(section), entry);
            report_unknown_key(line, section, header, entry, &normalised_key, problems);
            return;
        };
        let place = line.at_key(format!("{header} {key}"));
        self.near_misses.note_read(&place, section, key);
        if entry.key.contains('_') {
            problems.warn(&place, format!("read from {}; write it with hyphens", entry.key));
        }
        self.set_key(&place, section, key, entry, problems);
    }

    fn set_key(&mut self, place: &Place, section: &Section, key: &'static str, entry: &Entry, problems: &mut Problems) {
        let value = match &entry.value {
            Value::Bare => None,
            Value::Text(text) => Some(typos::clean_if_identifier(key, text)),
            Value::Broken(error) => {
                problems.error(place, error);
                // A stand-in, so that the key is not also reported as missing.
                Some("?".to_owned())
            }
        };
        let mut refusal_hint = None;
        if let Some(value) = &value {
            if let Err(error) = text::check_value(value) {
                problems.error(place, error);
            }
            if let Some(typo) = typos::find(value, &entry.comment, value_kind(key)) {
                if typo.is_likely() {
                    problems.warn(place, typo);
                }
                refusal_hint = Some(place.problem(typo));
            }
        }

        let mut input = Input { written: value.as_deref(), warnings: Vec::new() };
        if *section == Section::Global {
            match global_text(key, &input) {
                Ok(text) => {
                    let cut_off = match &entry.comment {
                        Comment::Touching(rest_of_line) => Some(rest_of_line.clone()),
                        Comment::Harmless | Comment::AfterSpace => None,
                    };
                    self.global.set(key, Setting { value: text.into(), place: place.clone(), refusal_hint, cut_off });
                }
                Err(error) => problems.error(place, error),
            }
        } else if let Err(error) = self.sections.set(section, key, &mut input) {
            problems.error(place, error);
        }
        for warning in input.warnings {
            problems.warn(place, warning);
        }
    }
}

/// A section that was copied for another cloud and not renamed would otherwise be laid over the first.
fn report_repetition(
    line: &Place,
    header: &Header,
    section: &Section,
    so_far: &mut Vec<(Section, u64)>,
    problems: &mut Problems,
) {
    match so_far.iter().find(|(earlier, _)| earlier == section) {
        Some((_, first)) => {
            problems.error(&line.at_key(header.to_string()), format!("repeated; it is in line {first} too"))
        }
        None => so_far.push((section.clone(), line.line.unwrap_or_default())),
    }
}

fn value_kind(key: &str) -> typos::ValueKind {
    if SECRET_KEYS.contains(&key) { typos::ValueKind::Secret } else { typos::ValueKind::Plain }
}

/// `use-clouds` is the one boolean of `[Global]`, and is kept as set or unset.
fn global_text<'a>(key: &str, input: &Input<'a>) -> Result<&'a str, ValueError> {
    if key != "use-clouds" {
        return input.text();
    }
    if input.boolean()? { Ok("true") } else { Ok("") }
}

fn report_unknown_key(
    line: &Place,
    section: &Section,
    header: &str,
    entry: &Entry,
    normalised_key: &str,
    problems: &mut Problems,
) {
    // A word that stands alone, or with base64's padding, may be the wrapped tail of a secret, and is not shown.
    let has_value = matches!(&entry.value, Value::Text(text) if !text.trim_matches('=').is_empty());
    let place = if has_value { line.at_key(format!("{header} {}", entry.key)) } else { line.at_key(header) };

    if let Value::Broken(error) = &entry.value {
        problems.error(&place, error);
        return;
    }
    if section.is_retired(normalised_key) {
        return;
    }
    match section.suggest(normalised_key) {
        Some(suggestion) => problems.warn(&place, format!("unknown key, ignored; {suggestion}")),
        None => problems.warn(&place, "unknown key, ignored"),
    }
}
