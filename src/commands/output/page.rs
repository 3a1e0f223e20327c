//! Lays a report out as text: styles, headings and aligned tables.

use std::io::Write;

use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use tabwriter::TabWriter;

use super::terminal::printable;

pub const PLAIN: Style = Style::new();
pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

const COLUMN_GAP: usize = 2;

/// What a command found.
pub trait Report: Serialize {
    fn write(&self, page: &mut Page);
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
        Self::render(report, false)
    }

    pub(super) fn render(report: &impl Report, colour: bool) -> String {
        let mut page = Self { text: String::new(), colour };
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
}
