//! A line of the JSON log: one flat object, with the fields of the event and of all the spans that it is in.

use std::fmt;

use serde_json::{Map, Value};
use tracing::{Event, Subscriber};
use tracing_subscriber::fmt::format::{JsonFields, Writer};
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, FormattedFields};
use tracing_subscriber::registry::{LookupSpan, Scope};

use super::cloud_label;

pub struct JsonLine {
    /// Otherwise there is no span for the cloud, and every line is about the default one.
    pub has_several_clouds: bool,
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> FormatEvent<S, JsonFields> for JsonLine {
    fn format_event(&self, context: &FmtContext<S, JsonFields>, mut writer: Writer, event: &Event) -> fmt::Result {
        let mut line = Map::new();
        if !self.has_several_clouds {
            line.insert("cloud".into(), "default".into());
        }
        for span in context.event_scope().into_iter().flat_map(Scope::from_root) {
            let mut fields =
                span.extensions().get::<FormattedFields<JsonFields>>().map(|it| parse(it)).unwrap_or_default();
            if span.name() == cloud_label::SPAN {
                line.extend(fields.remove("name").map(|name| ("cloud".to_owned(), name)));
            }
            line.extend(fields);
        }

        let mut own_fields = String::new();
        context.format_fields(Writer::new(&mut own_fields), event)?;
        line.extend(parse(&own_fields));
        if let Some(id) = line.get("message").and_then(Value::as_str).and_then(request_id_in) {
            line.insert("request_id".into(), id.into());
        }

        let mut timestamp = String::new();
        SystemTime.format_time(&mut Writer::new(&mut timestamp))?;
        line.insert("timestamp".into(), timestamp.into());
        line.insert("level".into(), event.metadata().level().as_str().into());
        writeln!(writer, "{}", Value::Object(line))
    }
}

fn parse(fields: &str) -> Map<String, Value> {
    serde_json::from_str(fields).unwrap_or_default()
}

/// An error of OpenStack's travels as text, through conditions and Events, and always quotes its id in this form.
fn request_id_in(message: &str) -> Option<String> {
    let (_, rest) = message.rsplit_once("(request id ")?;
    Some(rest.split_once(')')?.0.to_owned())
}
