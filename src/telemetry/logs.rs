//! Logs go to stderr, as text or as one JSON object a line.

use std::io;

use tracing::{Level, Metadata};
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::fmt::format::JsonFields;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::{Layer, fmt};

use super::json_log::JsonLine;
use super::unprintable::is_unprintable;
use super::{cloud_label, redact};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// The level for klog's `--v`. Manifests commonly pass 1 to 3 as a matter of course, so those add nothing.
pub fn level(verbosity: i32) -> Level {
    match verbosity {
        ..=3 => Level::INFO,
        4..=5 => Level::DEBUG,
        6.. => Level::TRACE,
    }
}

pub fn init(level: Level, format: Format, has_several_clouds: bool) {
    // Libraries stay silent at every level: kube logs a reply that it cannot decode, and that may be a Secret.
    let only_ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    let lines = fmt::layer().with_writer(|| Printable).with_target(false).log_internal_errors(false);
    let lines = match format {
        Format::Text => {
            // Messages name their object themselves, except those of the debug levels, such as each call to OpenStack.
            let shows_spans = level > Level::INFO;
            let is_shown =
                move |metadata: &Metadata| metadata.is_event() || shows_spans || metadata.name() == cloud_label::SPAN;
            lines.with_filter(filter_fn(is_shown)).boxed()
        }
        Format::Json => lines.fmt_fields(JsonFields::new()).event_format(JsonLine { has_several_clouds }).boxed(),
    };
    // Fails only if logging is set up already, and then there is nothing to do.
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(only_ours).with(lines));
}

/// Standard error, without the control characters by which foreign text could move a terminal's cursor.
struct Printable;

impl io::Write for Printable {
    /// Each call brings one whole entry.
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(entry).replace(|it: char| is_unprintable(it) && it != '\n', " ");
        io::stderr().write_all(text.as_bytes())?;
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An error and its causes on one line, without the causes that a message already quotes, and without the
/// credentials in any URL.
pub fn error_chain(error: &dyn std::error::Error) -> String {
    let mut line = error.to_string();
    let mut next_cause = error.source();
    while let Some(cause) = next_cause {
        let message = cause.to_string();
        if !line.contains(&message) {
            line = format!("{line}: {message}");
        }
        next_cause = cause.source();
    }
    redact::url_credentials(&line)
}
