//! Flag values, spelled as Go spells them. clap puts the flag's name in front of each error.

use std::net::AddrParseError;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use crate::config;
use crate::model::change::Object;
use crate::model::ids::ClusterId;

const SHORTEST_PERIOD: Duration = Duration::from_millis(100);
const LONGEST_CLUSTER_NAME: usize = 100;
const LONGEST_CLUSTER_ID: usize = 40;
const LONGEST_OBJECT_NAME: usize = 253;

#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    #[error("expected true or false")]
    Boolean,
    #[error("expected a 32-bit whole number")]
    Integer,
    #[error("expected a port from 0 to 65535")]
    Port,
    #[error("expected a number")]
    Number,
    #[error(transparent)]
    Duration(config::DurationError),
    #[error("a quote is not closed")]
    UnclosedQuote,
    #[error("quotes must enclose a whole item")]
    StrayQuote,
    #[error("expected NAME=true or NAME=false, not {0:?}")]
    FeatureGate(String),
    #[error("a header cannot hold control characters")]
    HeaderText,
    #[error(
        "it has {0} bytes, and at most {LONGEST_CLUSTER_NAME} leave room to tell the names of load balancers apart"
    )]
    ClusterNameTooLong(usize),
    #[error("expected up to {LONGEST_CLUSTER_ID} letters, digits, '-', '_' or '.'")]
    ClusterId,
    #[error("expected lower-case letters, digits, '-' and '.'")]
    ObjectName,
    #[error("expected a time such as 2027-01-31T18:00:00Z")]
    Time(#[source] jiff::Error),
    #[error("expected a time that is at most 24 hours ahead")]
    TimeTooFarAhead,
    #[error("expected an IP address")]
    IpAddress(#[source] AddrParseError),
    #[error("{0} is no TLS group's number")]
    TlsGroup(String),
    #[error("expected CERT,KEY or CERT,KEY:NAME,NAME")]
    NamedKeyFiles,
    #[error("expected NAMESPACE/NAME, or none")]
    Workload,
    #[error("expected service/NAMESPACE/NAME or node/NAME")]
    ServiceOrNode,
}

pub fn boolean(text: &str) -> Result<bool, ValueError> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Ok(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Ok(false),
        _ => Err(ValueError::Boolean),
    }
}

/// Go's integer literals: a sign, a base prefix (a bare leading zero is octal) and underscores between digits.
pub fn integer(text: &str) -> Result<i32, ValueError> {
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).to_ascii_lowercase();
    let (radix, digits) = split_radix(&unsigned);
    for group in digits.split('_') {
        if group.is_empty() || !group.chars().all(|character| character.is_digit(radix)) {
            return Err(ValueError::Integer);
        }
    }
    let magnitude = i64::from_str_radix(&digits.replace('_', ""), radix).map_err(|_| ValueError::Integer)?;
    i32::try_from(sign * magnitude).map_err(|_| ValueError::Integer)
}

/// The radix that the prefix stands for, and the digits after it. An underscore may follow the prefix.
fn split_radix(literal: &str) -> (u32, &str) {
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8)] {
        if let Some(digits) = literal.strip_prefix(prefix)
            && !digits.is_empty()
        {
            return (radix, digits.strip_prefix('_').unwrap_or(digits));
        }
    }
    (10, literal)
}

/// A negative count is 0.
pub fn count(text: &str) -> Result<usize, ValueError> {
    Ok(usize::try_from(integer(text)?).unwrap_or(0))
}

/// At least one, since no workers would mean silently doing nothing.
pub fn workers(text: &str) -> Result<usize, ValueError> {
    Ok(count(text)?.max(1))
}

pub fn port(text: &str) -> Result<u16, ValueError> {
    u16::try_from(integer(text)?).map_err(|_| ValueError::Port)
}

pub fn rate(text: &str) -> Result<f64, ValueError> {
    match text.parse::<f64>() {
        Ok(rate) if !rate.is_nan() => Ok(rate),
        _ => Err(ValueError::Number),
    }
}

/// A negative duration is 0.
pub fn duration(text: &str) -> Result<Duration, ValueError> {
    if let Some(magnitude) = text.strip_prefix('-')
        && !magnitude.starts_with(['+', '-'])
    {
        config::parse_duration(magnitude).map_err(ValueError::Duration)?;
        return Ok(Duration::ZERO);
    }
    config::parse_duration(text).map_err(ValueError::Duration)
}

/// The pause in a loop. Go takes 0 to mean no pause at all, which would only flood the cloud.
pub fn period(text: &str) -> Result<Duration, ValueError> {
    Ok(duration(text)?.max(SHORTEST_PERIOD))
}

/// The items given in one use of a list flag.
#[derive(Clone, Debug, PartialEq)]
pub struct List(Vec<String>);

/// The items of all the uses of a list flag.
pub fn items(uses: &[List]) -> impl Iterator<Item = &str> {
    uses.iter().flat_map(|list| &list.0).map(String::as_str)
}

/// One line of CSV, which is how pflag reads a list.
pub fn list(text: &str) -> Result<List, ValueError> {
    let mut items = Vec::new();
    if text.is_empty() {
        return Ok(List(items));
    }
    let mut pieces = text.split(',');
    while let Some(piece) = pieces.next() {
        let mut item = piece.to_owned();
        // A comma inside quotes separates nothing.
        while item.matches('"').count() % 2 == 1 {
            item.push(',');
            item.push_str(pieces.next().ok_or(ValueError::UnclosedQuote)?);
        }
        items.push(unquote_item(&item)?);
    }
    Ok(List(items))
}

/// Inside quotes, two quotes stand for one.
fn unquote_item(item: &str) -> Result<String, ValueError> {
    if !item.contains('"') {
        return Ok(item.to_owned());
    }
    let inside = item.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).ok_or(ValueError::StrayQuote)?;
    let has_single_quote_mark = inside.replace("\"\"", "").contains('"');
    if has_single_quote_mark {
        return Err(ValueError::StrayQuote);
    }
    Ok(inside.replace("\"\"", "\""))
}

/// Any gate's name is accepted.
pub fn feature_gates(text: &str) -> Result<(), ValueError> {
    for gate in text.split(',').filter(|gate| !gate.is_empty()) {
        let (_name, value) = gate.split_once('=').unwrap_or_default();
        if boolean(value.trim()).is_err() {
            return Err(ValueError::FeatureGate(gate.to_owned()));
        }
    }
    Ok(())
}

pub fn header_text(text: &str) -> Result<String, ValueError> {
    if text.contains(char::is_control) {
        return Err(ValueError::HeaderText);
    }
    Ok(text.to_owned())
}

/// Octavia's names are cut at 255 bytes, and what tells one Service's from another's comes after the cluster's name.
pub fn cluster_name(text: &str) -> Result<String, ValueError> {
    if text.len() > LONGEST_CLUSTER_NAME {
        return Err(ValueError::ClusterNameTooLong(text.len()));
    }
    Ok(text.to_owned())
}

/// It goes into tags, which Neutron limits in length and splits at commas in queries.
pub fn cluster_id(text: &str) -> Result<ClusterId, ValueError> {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
    if text.is_empty() || text.len() > LONGEST_CLUSTER_ID || !text.chars().all(is_allowed) {
        return Err(ValueError::ClusterId);
    }
    Ok(text.into())
}

/// The name of a Kubernetes object or namespace.
pub fn object_name(text: &str) -> Result<String, ValueError> {
    let is_allowed = |character: char| matches!(character, 'a'..='z' | '0'..='9' | '-' | '.');
    if text.len() > LONGEST_OBJECT_NAME || !text.starts_with(char::is_alphanumeric) || !text.chars().all(is_allowed) {
        return Err(ValueError::ObjectName);
    }
    Ok(text.to_owned())
}

/// A flag ends up in backups. With a near end, it does nothing when one of those is restored for a drill.
pub fn time_within_a_day(text: &str) -> Result<Timestamp, ValueError> {
    time_within_a_day_of(text, Timestamp::now())
}

fn time_within_a_day_of(text: &str, now: Timestamp) -> Result<Timestamp, ValueError> {
    let time = time(text)?;
    if time.duration_since(now) > SignedDuration::from_hours(24) {
        return Err(ValueError::TimeTooFarAhead);
    }
    Ok(time)
}

pub fn time(text: &str) -> Result<Timestamp, ValueError> {
    text.parse().map_err(ValueError::Time)
}

#[derive(Clone, Debug, PartialEq)]
pub enum WorkloadChoice {
    None,
    Named { namespace: String, name: String },
}

pub fn workload(text: &str) -> Result<WorkloadChoice, ValueError> {
    if text == "none" {
        return Ok(WorkloadChoice::None);
    }
    let (namespace, name) = text.split_once('/').ok_or(ValueError::Workload)?;
    Ok(WorkloadChoice::Named { namespace: object_name(namespace)?, name: object_name(name)? })
}

/// The kinds may be spelt as kubectl takes them.
pub fn service_or_node(text: &str) -> Result<Object, ValueError> {
    let parts: Vec<&str> = text.split('/').collect();
    let kind = parts.first().map(|kind| kind.to_ascii_lowercase()).unwrap_or_default();
    match (kind.as_str(), parts.as_slice()) {
        ("service" | "services" | "svc", [_, namespace, name]) => {
            Ok(Object::Service { namespace: object_name(namespace)?, name: object_name(name)? })
        }
        ("node" | "nodes" | "no", [_, name]) => Ok(Object::Node { name: object_name(name)? }),
        _ => Err(ValueError::ServiceOrNode),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_may_be_past_but_at_most_a_day_ahead() {
        let now = "2027-01-30T18:00:00Z".parse().unwrap();
        for (text, is_accepted) in [
            ("2020-01-01T00:00:00Z", true),
            ("2027-01-31T18:00:00Z", true),
            ("2027-01-31T18:00:01Z", false),
            ("tomorrow", false),
        ] {
            assert_eq!(time_within_a_day_of(text, now).is_ok(), is_accepted, "{text}");
        }
    }
}
