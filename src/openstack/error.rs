//! What was tried, what OpenStack answered and its request id, on one line.
//!
//! The message is whole, and free of secrets. Its source is what a library said, unmasked: it is there to be matched
//! on, and neither `Display` nor `Debug` shows it.

use std::fmt;
use std::sync::Arc;

use reqwest::StatusCode;

use super::fault::Fault;
use crate::telemetry::redact;

const LONGEST_DETAIL: usize = 600;

/// Cheap to clone, as all callers who waited for one login or one list share its failure.
#[derive(Clone)]
pub struct Error(Arc<Details>);

#[derive(Clone)]
struct Details {
    tried: String,
    kind: Kind,
    fault: String,
    detail: String,
    request_id: Option<String>,
    /// Any other 401 says nothing about what the credentials may do.
    is_outside_access_rules: bool,
    cause: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Stopped on our side.
    Unsent,
    /// Not sent, because its precondition no longer holds.
    Outdated,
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
        /// The body is in the service's own error format, and so is no proxy's.
        by_service: bool,
    },
}

impl Error {
    pub(super) fn new(kind: Kind, tried: impl fmt::Display, detail: impl fmt::Display) -> Self {
        Self(Arc::new(Details {
            tried: one_line(&tried.to_string()),
            kind,
            fault: String::new(),
            detail: one_line(&detail.to_string()),
            request_id: None,
            is_outside_access_rules: false,
            cause: None,
        }))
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

    /// `detail` replaces the service's own message, which speaks of authentication.
    pub(super) fn outside_access_rules(mut self, detail: impl fmt::Display) -> Self {
        let details = Arc::make_mut(&mut self.0);
        details.detail = one_line(&detail.to_string());
        details.is_outside_access_rules = true;
        self
    }

    pub(super) fn caused_by(mut self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Arc::make_mut(&mut self.0).cause = Some(Arc::new(cause));
        self
    }

    /// This error from Keystone, as the reason why nothing else can be sent. `hints` are added only to a refusal.
    pub(super) fn into_failed_login(self, tried: &str, hints: &[String]) -> Self {
        let refused = match self.0.kind {
            Kind::NoLogin { refused } => refused,
            Kind::Answered { status, by_service } => by_service && matches!(status.as_u16(), 400 | 401 | 403 | 404),
            _ => false,
        };
        let mut detail = self.outcome();
        if refused {
            for hint in hints {
                detail = format!("{detail} Note: {hint}.");
            }
        }
        Self(Arc::new(Details {
            tried: one_line(tried),
            kind: Kind::NoLogin { refused },
            fault: String::new(),
            detail,
            request_id: self.0.request_id.clone(),
            is_outside_access_rules: false,
            cause: Some(Arc::new(self)),
        }))
    }

    /// Adds what became of the next login that was tried.
    pub(super) fn followed_by(mut self, next: &Self) -> Self {
        let details = Arc::make_mut(&mut self.0);
        details.detail = format!("{} Then {}: {}", details.detail, next.0.tried, next.outcome());
        self
    }

    /// For a call that sends a key, which a service's validation or a proxy may quote.
    pub(super) fn without_encoded_text(mut self) -> Self {
        const LONGEST_WORD: usize = 40;
        let is_base64 = |character: char| character.is_ascii_alphanumeric() || "+/=\\".contains(character);
        let is_encoded = |word: &str| word.split(|character| !is_base64(character)).any(|run| run.len() > LONGEST_WORD);

        let details = Arc::make_mut(&mut self.0);
        let words = details.detail.split(' ').map(|word| if is_encoded(word) { "…" } else { word });
        details.detail = words.collect::<Vec<_>>().join(" ");
        details.cause = None;
        self
    }

    /// Adds what the operator can do about it.
    pub fn with_advice(mut self, advice: &str) -> Self {
        let details = Arc::make_mut(&mut self.0);
        details.detail = format!("{} Note: {}.", details.detail, one_line(advice));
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

    /// A policy, or an application credential's access rules, do not allow this call. Others may still work.
    pub fn is_forbidden(&self) -> bool {
        self.status() == Some(403) || self.0.is_outside_access_rules
    }

    /// The call was sent, and the service's answer did not arrive.
    pub fn is_a_lost_reply(&self) -> bool {
        let is_from_a_gateway = matches!(self.status(), Some(502 | 504));
        is_from_a_gateway || self.0.kind == Kind::Interrupted
    }

    /// The service is down or overloaded, as opposed to refusing this one request.
    pub(super) fn is_a_failure_of_the_service(&self) -> bool {
        match self.0.kind {
            Kind::Unreachable | Kind::Interrupted | Kind::Unreadable => true,
            Kind::Answered { status, by_service } => {
                let is_a_proxys_not_found = status == StatusCode::NOT_FOUND && !by_service;
                status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS || is_a_proxys_not_found
            }
            Kind::Unsent | Kind::Outdated | Kind::MissingEndpoint | Kind::NoLogin { .. } => false,
        }
    }

    pub fn is_outdated(&self) -> bool {
        self.0.kind == Kind::Outdated
    }

    pub(super) fn is_unreadable(&self) -> bool {
        self.0.kind == Kind::Unreadable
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

    /// The message without what was tried and without the request id.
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
        if let Some(id) = self.request_id() {
            write!(f, " (request id {id})")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error").field("kind", &self.0.kind).field("message", &self.to_string()).finish_non_exhaustive()
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let cause = self.0.cause.as_deref()?;
        Some(cause)
    }
}

/// Foreign text ends up in logs and Events, where it must not start a line, fill a page or show a password.
fn one_line(text: &str) -> String {
    let text = redact::url_credentials(text);
    let is_separator = |character: char| character.is_whitespace() || character.is_control();
    // No more words than this can fit, however long the text.
    let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).take(LONGEST_DETAIL).collect();
    let line = words.join(" ");
    if line.chars().count() <= LONGEST_DETAIL {
        return line;
    }
    let beginning: String = line.chars().take(LONGEST_DETAIL).collect();
    format!("{beginning}…")
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn the_cause_is_kept_and_never_printed() {
        let error = Error::unsent("calling", "it failed").caused_by(std::io::Error::other("hunter2"));
        assert!(error.source().is_some_and(|cause| cause.is::<std::io::Error>()));
        assert_eq!(error.to_string(), "calling: it failed");
        assert!(!format!("{error:?} {:?}", error.clone().into_failed_login("logging in", &[])).contains("hunter2"));
    }

    #[test]
    fn a_payload_that_a_reply_quotes_is_left_out() {
        let quoted = format!("'{}' is too long", "MIIE/vQ+".repeat(10));
        assert_eq!(Error::unsent("storing", &quoted).without_encoded_text().to_string(), "storing: … is too long");
    }

    #[test]
    fn a_401_forbids_a_call_only_if_the_access_rules_explain_it() {
        let answered =
            |status| Error::answered("calling", status, Fault::read(crate::openstack::Service::Network, 0, b""));
        assert!(answered(StatusCode::FORBIDDEN).is_forbidden());
        assert!(!answered(StatusCode::UNAUTHORIZED).is_forbidden());
        assert!(answered(StatusCode::UNAUTHORIZED).outside_access_rules("no rule").is_forbidden());
    }

    #[test]
    fn foreign_text_becomes_one_short_line_without_passwords() {
        for (text, expected) in [
            (" a\r\n\tb\u{1b}c ".to_owned(), "a b c".to_owned()),
            ("via http://ann:hunter2@proxy".to_owned(), "via http://***@proxy".to_owned()),
            ("é".repeat(600), "é".repeat(600)),
            ("é".repeat(601), "é".repeat(600) + "…"),
            ("a ".repeat(900), "a ".repeat(300) + "…"),
        ] {
            assert_eq!(one_line(&text), expected);
        }
    }
}
