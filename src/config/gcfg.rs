//! The INI dialect of Go's gcfg, in which cloud.conf is written.
//!
//! rust-ini takes a line apart. Comments, continuation, quoting and bare keys differ from what it knows and are done
//! here. It is given one line at a time, so that each entry has a line number and one error does not hide the next.

use ini::{Ini, ParseOption};

use super::Secret;
use super::files::Text;
use super::problems::{Place, Problems};

#[derive(Debug, PartialEq)]
pub(super) enum Item {
    Section {
        name: String,
        subsection: Option<String>,
    },
    /// A header that could not be read. Its keys belong to no section that we know.
    BrokenSection,
    Entry {
        key: String,
        value: Value,
        comment: Comment,
    },
}

#[derive(Debug, PartialEq)]
pub(super) enum Value {
    /// A key with no `=`.
    Bare,
    Text(String),
    Broken(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Comment {
    /// There is none, or it follows a closing quote.
    Harmless,
    AfterSpace,
    /// `#` or `;` touches the value, and so was probably meant as a part of it. Holds the rest of the line.
    Touching(Secret),
}

pub(super) fn parse(text: &Text, problems: &mut Problems) -> Vec<(Place, Item)> {
    let mut items = Vec::new();
    let mut lines = (1..).zip(text.content.split('\n'));
    while let Some((number, first)) = lines.next() {
        let (line, comment) = logical_line(first, &mut lines.by_ref().map(|(_, line)| line));
        let (line, place) = (line.trim(), text.place.at_line(number));
        if line.is_empty() {
            continue;
        }
        let is_header = line.starts_with('[');
        match if is_header { header(line) } else { entry(line, comment) } {
            Ok(item) => items.push((place, item)),
            Err(message) => {
                problems.error(&place, message);
                items.extend(is_header.then_some((place, Item::BrokenSection)));
            }
        }
    }
    items
}

/// Cuts the comment off and joins continued lines. Quotes and escapes stay as written.
fn logical_line<'a>(mut line: &'a str, following: &mut impl Iterator<Item = &'a str>) -> (String, Comment) {
    let mut joined = String::new();
    loop {
        let (mut quoted, mut escaped, mut just_closed) = (false, false, false);
        for (position, character) in line.trim_end().char_indices() {
            if matches!(character, '#' | ';') && !quoted {
                let comment = match joined.ends_with(char::is_whitespace) {
                    _ if just_closed => Comment::Harmless,
                    true => Comment::AfterSpace,
                    false => Comment::Touching(line[position..].into()),
                };
                return (joined, comment);
            }
            let is_quote = character == '"' && !escaped;
            quoted ^= is_quote;
            just_closed = is_quote || just_closed && character.is_whitespace();
            escaped = character == '\\' && !escaped;
            joined.push(character);
        }
        if quoted || !escaped {
            return (joined, Comment::Harmless);
        }
        joined.pop();
        line = following.next().unwrap_or_default();
    }
}

fn raw_ini(line: &str) -> Option<Ini> {
    let raw = ParseOption { enabled_quote: false, enabled_escape: false, ..Default::default() };
    // It wants a header to be followed by a line end.
    Ini::load_from_str_opt(&format!("{line}\n"), raw).ok()
}

fn header(line: &str) -> Result<Item, &'static str> {
    const FORM: &str = "a section header is [Name] or [Name \"subsection\"], and only a comment may follow it";
    let ini = raw_ini(line).ok_or(FORM)?;
    let inside = ini.sections().flatten().next().ok_or(FORM)?;
    let (name, subsection) = inside.split_at(inside.find('"').unwrap_or(inside.len()));
    let subsection = match subsection {
        "" => None,
        quoted if quoted.ends_with('"') => Some(unquote(quoted).ok().filter(|name| !name.is_empty()).ok_or(FORM)?),
        _ => return Err(FORM),
    };
    let name = name.trim_end();
    is_name(name).then(|| Item::Section { name: name.into(), subsection }).ok_or(FORM)
}

/// The messages quote nothing, since a line that makes no sense may be the tail of a password.
fn entry(line: &str, comment: Comment) -> Result<Item, &'static str> {
    const FORM: &str = "expected key=value, a [Section] or a comment that starts with # or ;";
    if is_name(line) {
        return Ok(Item::Entry { key: line.into(), value: Value::Bare, comment });
    }
    // rust-ini would also split at a colon.
    let (key, rest) = line.split_at(line.find(['=', ':']).ok_or(FORM)?);
    if !is_name(key.trim_end()) {
        return Err(FORM);
    }
    if rest.starts_with(':') {
        return Err("only = separates a key from its value");
    }
    let ini = raw_ini(line).ok_or(FORM)?;
    let (key, raw) = ini.general_section().iter().next().ok_or(FORM)?;
    Ok(Item::Entry { key: key.into(), value: unquote(raw).map_or_else(Value::Broken, Value::Text), comment })
}

/// gcfg allows neither `_` nor `.`; we let them through, to say which name was meant.
fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'))
}

fn unquote(raw: &str) -> Result<String, &'static str> {
    let (mut value, mut quoted) = (String::new(), false);
    let mut characters = raw.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => quoted = !quoted,
            '\\' => value.push(match (characters.next(), quoted) {
                (Some('"'), _) => '"',
                (Some('\\'), true) => '\\',
                (Some('n'), true) => '\n',
                (Some('t'), true) => '\t',
                _ => return Err(r#"for a backslash, put the value in double quotes and write \\"#),
            }),
            other => value.push(other),
        }
    }
    if quoted { Err(r#"a double quote is not closed; write \" for one that is part of the value"#) } else { Ok(value) }
}
