//! Sends one call until it has an outcome: again after a passing failure, and with a new token after a 401.
//!
//! A 401 for a call outside the credential's access rules is followed by no login, which could not help.
//!
//! The write gate and the call's precondition are checked just before each attempt, and no call is repeated in another
//! scope than it began in.

use std::time::Duration;

use reqwest::Url;
use tokio::time::Instant;

use super::call::Call;
use super::client::OpenStackClient;
use super::error::{Error, Kind};
use super::reply::Reply;
use super::service::Service;
use super::session::{Located, Session};
use super::token::Token;
use super::{access_rules, nova_path, retry};
use crate::model::backoff::Backoff;

const BACKOFF: Backoff = Backoff { first: Duration::from_millis(250), longest: Duration::from_secs(2) };

impl OpenStackClient {
    pub(super) async fn perform(&self, session: &Session, call: &Call) -> Result<Reply, Error> {
        let started = Instant::now();
        let mut failures = 0;
        loop {
            // Boxed, as the future is large: nested in a reconcile's, it can overflow the stack of a debug build.
            let error = match Box::pin(self.attempt_with_fresh_token(session, call)).await {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            failures += 1;
            let has_attempts_left =
                retry::has_attempts_left(failures, started.elapsed(), session.access.request_timeout);
            if !has_attempts_left || !retry::may_repeat(call, &error) {
                return Err(error);
            }
            tokio::time::sleep(BACKOFF.after(failures)).await;
        }
    }

    async fn attempt_with_fresh_token(&self, session: &Session, call: &Call) -> Result<Reply, Error> {
        self.check_gate(call)?;
        let Located { url: endpoint, token } = self.locate(session, call).await?;
        let url = call.url(&self.api_url(session, call, endpoint, &token).await?)?;
        let rejection = match self.attempt(session, call, &url, &token).await {
            Err(error) if error.status() == Some(401) => error,
            outcome => return outcome,
        };

        let rules = &token.identity.access_rules;
        let service_type = call.service.catalog_type();
        if !access_rules::allow(rules, service_type, call.method.as_str(), url.path()) {
            return Err(rejection.outside_access_rules(format!(
                "the application credential has no access rule for {} {} on the service {service_type}; \
                 docs/reference/access-rules.md lists the rules that are needed",
                call.method,
                url.path()
            )));
        }

        let keystone = self.limiter(Service::Identity);
        let Some(new_token) = session.after_rejection(&token, keystone).await? else { return Err(rejection) };
        // The new login may lead elsewhere, where this call would mean something else.
        self.check_scope(session, &new_token)?;
        let old_scope = session.scope(self.bound_region(), &token);
        let new_scope = session.scope(self.bound_region(), &new_token);
        if old_scope.difference(&new_scope).is_some() {
            return Err(rejection);
        }

        let outcome = self.attempt(session, call, &url, &new_token).await;
        if outcome.as_ref().is_err_and(|error| error.status() == Some(401)) {
            session.note_new_token_rejected();
        }
        outcome
    }

    /// The catalog's URL, with Nova's version added if that turns out to be needed.
    async fn api_url(&self, session: &Session, call: &Call, catalog_url: Url, token: &Token) -> Result<Url, Error> {
        if call.is_version_document() || !call.service.may_lack_its_version(&catalog_url) {
            return Ok(catalog_url);
        }
        let mut found = session.nova_urls.lock().await;
        if let Some(url) = found.get(&catalog_url) {
            return Ok(url.clone());
        }
        let send = |probe: Call, url: Url| async move { self.attempt(session, &probe, &url, token).await.map(drop) };
        let url = Box::pin(nova_path::find(&catalog_url, send)).await?;
        found.insert(catalog_url, url.clone());
        Ok(url)
    }

    async fn attempt(&self, session: &Session, call: &Call, url: &Url, token: &Token) -> Result<Reply, Error> {
        let limiter = self.limiter(call.service);
        let permit = limiter.admit(call.queue, call.metric).await;
        // Leadership may have been lost during the wait.
        self.check_gate(call)?;
        if !call.precondition.holds() {
            return Err(Error::new(Kind::Outdated, call, "not sent, because what it rested on has changed"));
        }
        let began = Instant::now();
        let outcome = session.transport.exchange(call, url.clone(), Some(&token.value), &permit).await;
        if !call.is_write() {
            limiter.record_read_time(began.elapsed());
        }
        outcome
    }
}
