//! The INI dialect of Go's gcfg, in which cloud.conf is written.
//!
//! INI libraries differ from it in comments, continued lines, quoting and keys without a value, and would change
//! passwords silently. Here each line is parsed by itself, so that one error does not hide the next.

use std::fmt;

use super::access::Secret;
use super::problems::{Place, Problems};
use super::text::Text;

pub(super) struct Line {
    pub place: Place,
    pub item: Item,
}

pub(super) enum Item {
    Header(Header),
    /// A header that could not be read. Its keys belong to no section that we know.
    BrokenHeader,
    Entry(Entry),
}

/// `[name]` or `[name "subsection"]`.
pub(super) struct Header {
    pub name: String,
    pub subsection: Option<String>,
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subsection {
            Some(subsection) => write!(f, "[{} {subsection:?}]", self.name),
            None => write!(f, "[{}]", self.name),
        }
    }
}

/// `key = value # comment`.
pub(super) struct Entry {
    pub key: String,
    pub value: Value,
    pub comment: Comment,
}

pub(super) enum Value {
    /// A key with no `=`.
    Bare,
    Text(String),
    Broken(SyntaxError),
}

#[derive(PartialEq)]
pub(super) enum Comment {
    /// There is none, or it follows a closing quote.
    Harmless,
    AfterSpace,
    /// `#` or `;` touches the value, and so was probably meant as a part of it. Holds the rest of the line.
    Touching(Secret),
}

/// The messages quote nothing, since a line that makes no sense may be the tail of a password.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum SyntaxError {
    #[error("a section header is [Name] or [Name \"subsection\"], and only a comment may follow it")]
    Header,
    #[error("expected key=value, a [Section] or a comment that starts with # or ;")]
    Entry,
    #[error("only = separates a key from its value")]
    Colon,
    #[error(r#"for a backslash, put the value in double quotes and write \\"#)]
    Backslash,
    #[error(r#"a double quote is not closed; write \" for one that is part of the value"#)]
    UnclosedQuote,
}

pub(super) fn parse(text: &Text, problems: &mut Problems) -> Vec<Line> {
    let mut lines = Vec::new();
    for logical_line in logical_lines(&text.content) {
        let place = text.place.at_line(logical_line.number);
        let content = logical_line.content.trim();
        if content.starts_with('[') {
            match parse_header(content) {
                Ok(header) => lines.push(Line { place, item: Item::Header(header) }),
                Err(error) => {
                    problems.error(&place, error);
                    lines.push(Line { place, item: Item::BrokenHeader });
                }
            }
        } else if !content.is_empty() {
            match parse_entry(content, logical_line.comment) {
                Ok(entry) => lines.push(Line { place, item: Item::Entry(entry) }),
                Err(error) => problems.error(&place, error),
            }
        }
    }
    lines
}

/// A line together with those that continue it.
struct LogicalLine {
    /// Of its first line.
    number: u64,
    /// Without the comment. Quotes and escapes are as written.
    content: String,
    comment: Comment,
}

fn logical_lines(text: &str) -> Vec<LogicalLine> {
    let mut logical_lines = Vec::new();
    let mut lines = (1..).zip(text.split('\n'));
    while let Some((number, mut line)) = lines.next() {
        let mut content = String::new();
        let comment = loop {
            match append_line(line, &mut content) {
                LineEnd::Finished(comment) => break comment,
                LineEnd::Continued => line = lines.next().map_or("", |(_number, next_line)| next_line),
            }
        };
        logical_lines.push(LogicalLine { number, content, comment });
    }
    logical_lines
}

enum LineEnd {
    Finished(Comment),
    /// By a backslash outside quotes.
    Continued,
}

/// Appends what comes before the line's comment, or before the backslash that continues it.
fn append_line(line: &str, content: &mut String) -> LineEnd {
    let mut in_quotes = false;
    let mut after_backslash = false;
    let mut after_quote = false;
    for (position, character) in line.trim_end().char_indices() {
        if matches!(character, '#' | ';') && !in_quotes {
            let comment = if after_quote {
                Comment::Harmless
            } else if content.ends_with(char::is_whitespace) {
                Comment::AfterSpace
            } else {
                Comment::Touching(line[position..].into())
            };
            return LineEnd::Finished(comment);
        }
        if character == '"' && !after_backslash {
            in_quotes = !in_quotes;
            after_quote = true;
        } else if !character.is_whitespace() {
            after_quote = false;
        }
        after_backslash = character == '\\' && !after_backslash;
        content.push(character);
    }
    if after_backslash && !in_quotes {
        content.pop();
        return LineEnd::Continued;
    }
    LineEnd::Finished(Comment::Harmless)
}

fn parse_header(line: &str) -> Result<Header, SyntaxError> {
    let inside = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).ok_or(SyntaxError::Header)?.trim();
    let (name, subsection) = match inside.find('"') {
        Some(quote) => (inside[..quote].trim_end(), Some(parse_subsection(&inside[quote..])?)),
        None => (inside, None),
    };
    if !is_name(name) {
        return Err(SyntaxError::Header);
    }
    Ok(Header { name: name.to_owned(), subsection })
}

fn parse_subsection(quoted: &str) -> Result<String, SyntaxError> {
    match unquote(quoted) {
        Ok(subsection) if quoted.ends_with('"') && !subsection.is_empty() => Ok(subsection),
        _ => Err(SyntaxError::Header),
    }
}

fn parse_entry(line: &str, comment: Comment) -> Result<Entry, SyntaxError> {
    if is_name(line) {
        return Ok(Entry { key: line.to_owned(), value: Value::Bare, comment });
    }
    // A colon is looked for too, to tell those who are used to YAML what is wrong.
    let separator = line.find(['=', ':']).ok_or(SyntaxError::Entry)?;
    let key = line[..separator].trim_end();
    if !is_name(key) {
        return Err(SyntaxError::Entry);
    }
    let written_value = line[separator..].strip_prefix('=').ok_or(SyntaxError::Colon)?;
    let value = match unquote(without_dangling_backslash(written_value).trim()) {
        Ok(text) => Value::Text(text),
        Err(error) => Value::Broken(error),
    };
    Ok(Entry { key: key.to_owned(), value, comment })
}

/// Cutting the comment off `password=ab\#cd` leaves a backslash that escapes nothing.
fn without_dangling_backslash(value: &str) -> &str {
    let backslashes_at_end = value.len() - value.trim_end_matches('\\').len();
    if backslashes_at_end % 2 == 1 { &value[..value.len() - 1] } else { value }
}

/// gcfg allows neither `_` nor `.`; we let them through, to say which name was meant.
fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|character| character.is_alphanumeric() || matches!(character, '-' | '_' | '.'))
}

/// Quotes may enclose any part of a value. Outside them, the only escape is `\"`.
fn unquote(written: &str) -> Result<String, SyntaxError> {
    let mut value = String::new();
    let mut in_quotes = false;
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => in_quotes = !in_quotes,
            '\\' => match characters.next() {
                Some('"') => value.push('"'),
                Some('\\') if in_quotes => value.push('\\'),
                Some('n') if in_quotes => value.push('\n'),
                Some('t') if in_quotes => value.push('\t'),
                _ => return Err(SyntaxError::Backslash),
            },
            other => value.push(other),
        }
    }
    if in_quotes {
        return Err(SyntaxError::UnclosedQuote);
    }
    Ok(value)
}
