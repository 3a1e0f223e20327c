//! The operator's terminal: whether there is one, what text is safe on it, and progress.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crate::model::words::count;
use crate::telemetry::is_unprintable;

const PROGRESS_PERIOD: Duration = Duration::from_secs(3);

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

pub(super) fn wants_colour() -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    io::stdout().is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

/// Names and descriptions are anyone's text, and must not be able to forge a line or drive the terminal.
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, " ")
}
