//! How the commands print: aligned text or JSON on stdout, and progress on stderr.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use tabwriter::TabWriter;

pub const PLAIN: Style = Style::new();
pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

const COLUMN_GAP: usize = 2;
const PROGRESS_PERIOD: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// What a command found.
pub trait Report: Serialize {
    fn write(&self, page: &mut Page);
}

#[derive(Debug, thiserror::Error)]
pub enum PrintError {
    #[error(transparent)]
    Json(serde_json::Error),
    #[error("cannot print: {0}")]
    Write(#[source] io::Error),
}

pub fn print(report: &impl Report, format: Format) -> Result<(), PrintError> {
    let text = match format {
        Format::Json => as_json(report)?,
        Format::Text => {
            let mut page = Page { text: String::new(), colour: wants_colour() };
            report.write(&mut page);
            page.text
        }
    };
    print_bytes(text.as_bytes())
}

pub fn as_json(report: &impl Report) -> Result<String, PrintError> {
    Ok(escape_controls(&serde_json::to_string_pretty(report).map_err(PrintError::Json)?) + "\n")
}

/// JSON allows the control characters from DEL on in a string, and some terminals obey them.
fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_control() && character != '\n' {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

pub fn print_bytes(bytes: &[u8]) -> Result<(), PrintError> {
    match io::stdout().write_all(bytes) {
        Ok(()) => Ok(()),
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(PrintError::Write(error)),
    }
}

/// A line on stderr, so that stdout holds only the report.
pub fn progress(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Says every few seconds how far a long piece of work has come.
pub struct Counter {
    noun: &'static str,
    done: usize,
    total: usize,
    last_said: Instant,
}

impl Counter {
    pub fn new(total: usize, noun: &'static str) -> Self {
        Self { noun, done: 0, total, last_said: Instant::now() }
    }

    pub fn advance(&mut self) {
        self.done += 1;
        if self.last_said.elapsed() >= PROGRESS_PERIOD {
            progress(&format!("  {} of {}", self.done, count(self.total, self.noun)));
            self.last_said = Instant::now();
        }
    }
}

/// Whether somebody is there to answer a question.
pub fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn wants_colour() -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    io::stdout().is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

/// Names and descriptions are anyone's text, and must not be able to forge a line or drive the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// `1 Node`, `2 Nodes`.
pub fn count(number: usize, noun: &str) -> String {
    let plural_ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural_ending}")
}

/// Up to ten, joined by commas.
pub fn some_of(items: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 10;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

pub type Cell = (Style, String);

pub fn plain(text: impl Into<String>) -> Cell {
    (PLAIN, text.into())
}

/// The first row of a table.
pub fn column_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Cell> {
    names.into_iter().map(|name| (FAINT, name.to_owned())).collect()
}

/// How many rows of a long list are shown.
#[derive(Clone, Copy)]
pub struct Limit(usize);

impl Limit {
    pub const NONE: Self = Self(usize::MAX);

    /// `all` is the flag.
    pub fn new(rows: usize, all: bool) -> Self {
        if all { Self::NONE } else { Self(rows) }
    }

    /// Returns the line that stands for what was cut off.
    pub fn cut<T>(self, rows: &mut Vec<T>) -> Option<String> {
        let hidden = rows.len().saturating_sub(self.0);
        rows.truncate(self.0);
        (hidden > 0).then(|| format!("and {hidden} more, which --all shows"))
    }
}

/// A report as text, while it is being written.
#[derive(Default)]
pub struct Page {
    text: String,
    colour: bool,
}

impl Page {
    pub fn line(&mut self, style: Style, text: impl Into<String>) {
        self.table("", [vec![(style, text.into())]]);
    }

    /// Starts a paragraph.
    pub fn heading(&mut self, text: impl Into<String>) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.line(HEADING, text);
    }

    /// Aligns the columns. A row's last cell runs on, and widens no column.
    pub fn table(&mut self, indent: &str, rows: impl IntoIterator<Item = Vec<Cell>>) {
        let mut aligned = TabWriter::new(Vec::new()).minwidth(0).padding(COLUMN_GAP).ansi(true);
        for row in rows {
            let cells: Vec<String> = row.iter().map(|cell| self.styled(cell)).collect();
            // It writes to memory, which cannot fail.
            let _ = writeln!(aligned, "{indent}{}", cells.join("\t"));
        }
        for line in String::from_utf8_lossy(&aligned.into_inner().unwrap_or_default()).lines() {
            self.text += line.trim_end();
            self.text.push('\n');
        }
    }

    /// An indented table with a first row of names, and at most `limit` others.
    pub fn list(&mut self, columns: &[&str], mut rows: Vec<Vec<Cell>>, limit: Limit) {
        let hidden = limit.cut(&mut rows);
        if !columns.is_empty() && !rows.is_empty() {
            rows.insert(0, column_names(columns.iter().copied()));
        }
        rows.extend(hidden.map(|line| vec![(FAINT, line)]));
        self.table("  ", rows);
    }

    fn styled(&self, (style, text): &Cell) -> String {
        let style = if self.colour && !text.is_empty() { *style } else { PLAIN };
        // The alternate form of a style ends it.
        format!("{style}{}{style:#}", printable(text))
    }

    /// Without colour.
    pub fn of(report: &impl Report) -> String {
        let mut page = Self::default();
        report.write(&mut page);
        page.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_align_by_characters_and_foreign_text_cannot_drive_the_terminal() {
        let row = |cells: &[&str]| cells.iter().map(|text| (BAD, (*text).to_owned())).collect();
        let mut page = Page::default();
        page.table(" ", [row(&["née", "a"]), row(&["longer", "b\n\x1b[2J"]), row(&["one cell that runs on"])]);
        assert_eq!(page.text, " née     a\n longer  b  [2J\n one cell that runs on\n");
    }

    #[test]
    fn json_holds_no_character_that_a_terminal_obeys_and_means_the_same() {
        let text = "a\u{9b}2J\u{7f}\x1b\n\u{e9}";
        let json = escape_controls(&serde_json::to_string(text).unwrap());
        assert!(!json.contains(char::is_control), "{json:?}");
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
