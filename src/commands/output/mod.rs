//! How the commands print: a report as a `page` of text or as JSON on stdout, and progress on stderr.

mod page;
mod print;
mod terminal;

pub use page::{BAD, Cell, DOUBTFUL, FAINT, GOOD, HEADING, Limit, PLAIN, Page, Report, column_names, plain};
pub use print::{Format, PrintError, as_json, print, print_bytes};
pub use terminal::{Counter, is_attended, printable, progress};
