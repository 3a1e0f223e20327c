//! What was tried, what OpenStack answered and its request id, on one line.

use std::fmt;
use std::sync::Arc;

use reqwest::StatusCode;

use super::fault::Fault;
use crate::telemetry::redact;

const LONGEST_DETAIL: usize = 600;

#[derive(Clone, Debug)]
pub struct Error(Arc<Details>);

#[derive(Clone, Debug)]
struct Details {
    tried: String,
    kind: Kind,
    fault: String,
    detail: String,
    request_id: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Stopped on our side.
    Unsent,
    MissingEndpoint,
    /// No token could be had. Keystone's status is not the call's, so it is not passed on.
    NoLogin {
        refused: bool,
    },
    /// No connection, so the request was not applied.
    Unreachable,
    /// Sent, with no whole reply: it may have been applied.
    Interrupted,
    /// A reply that cannot be used.
    Unreadable,
    Answered {
        status: StatusCode,
        by_service: bool,
    },
}

impl Error {
    pub(super) fn new(kind: Kind, tried: impl fmt::Display, detail: impl fmt::Display) -> Self {
        let (tried, detail) = (one_line(&tried.to_string()), one_line(&detail.to_string()));
        Self(Arc::new(Details { tried, kind, fault: String::new(), detail, request_id: None }))
    }

    pub(super) fn unsent(tried: impl fmt::Display, why: impl fmt::Display) -> Self {
        Self::new(Kind::Unsent, tried, why)
    }

    /// A successful reply that does not hold what it should.
    pub fn unreadable(tried: impl fmt::Display, why: impl fmt::Display) -> Self {
        Self::new(Kind::Unreadable, tried, why)
    }

    pub(super) fn answered(tried: impl fmt::Display, status: StatusCode, fault: Fault) -> Self {
        let mut error = Self::new(Kind::Answered { status, by_service: fault.by_service }, tried, fault.message);
        Arc::make_mut(&mut error.0).fault = one_line(&fault.name);
        error
    }

    pub(super) fn with_request_id(mut self, id: Option<&str>) -> Self {
        Arc::make_mut(&mut self.0).request_id = id.map(one_line);
        self
    }

    /// This error from Keystone, as the reason why nothing else can be sent.
    pub(super) fn into_failed_login(self, tried: String, hints: &[String]) -> Self {
        let refused = matches!(self.0.kind, Kind::NoLogin { refused: true })
            || matches!(self.0.kind, Kind::Answered { status, by_service: true }
                if matches!(status.as_u16(), 400 | 401 | 403 | 404));
        let mut detail = self.outcome();
        for hint in hints.iter().filter(|_| refused) {
            detail = format!("{detail} Note: {hint}.");
        }
        let request_id = self.0.request_id.clone();
        let kind = Kind::NoLogin { refused };
        Self(Arc::new(Details { tried: one_line(&tried), kind, fault: String::new(), detail, request_id }))
    }

    pub(super) fn followed_by(mut self, next: &Self) -> Self {
        let details = Arc::make_mut(&mut self.0);
        details.detail = format!("{} Then {}: {}", details.detail, next.0.tried, next.outcome());
        self
    }

    pub(super) fn kind(&self) -> Kind {
        self.0.kind
    }

    /// The HTTP status with which this call was refused.
    pub fn status(&self) -> Option<u16> {
        match self.0.kind {
            Kind::Answered { status, .. } => Some(status.as_u16()),
            _ => None,
        }
    }

    /// True only for a 404 in the service's own error format, never for a proxy's page.
    pub fn is_not_found(&self) -> bool {
        self.0.kind == Kind::Answered { status: StatusCode::NOT_FOUND, by_service: true }
    }

    pub fn is_missing_endpoint(&self) -> bool {
        self.0.kind == Kind::MissingEndpoint
    }

    /// Keystone was reached and did not accept the credentials.
    pub fn is_refused_login(&self) -> bool {
        self.0.kind == Kind::NoLogin { refused: true }
    }

    /// Neutron's error type, such as `OverQuota`; empty for the other services.
    pub fn fault(&self) -> &str {
        &self.0.fault
    }

    /// The service's message.
    pub fn detail(&self) -> &str {
        &self.0.detail
    }

    pub fn request_id(&self) -> Option<&str> {
        self.0.request_id.as_deref()
    }

    fn outcome(&self) -> String {
        let Details { kind, fault, detail, .. } = &*self.0;
        match kind {
            Kind::Answered { status, .. } if fault.is_empty() => format!("{status}: {detail}"),
            Kind::Answered { status, .. } => format!("{} {fault}: {detail}", status.as_u16()),
            _ => detail.clone(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.0.tried, self.outcome())?;
        self.request_id().map_or(Ok(()), |id| write!(f, " (request id {id})"))
    }
}

impl std::error::Error for Error {}

/// Foreign text ends up in logs and Events, where it must not start a line, fill a page or show a password.
fn one_line(text: &str) -> String {
    let text = redact::url_credentials(text);
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut characters = words.flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut line: String = characters.by_ref().take(LONGEST_DETAIL).collect();
    if characters.next().is_some() {
        line.push('…');
    }
    line
}
