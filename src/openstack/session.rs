//! One set of credentials and its current token. All callers share one login, and one failure to log in.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use reqwest::Url;
use tokio::time::Instant;

use super::call::Call;
use super::catalog::{self, MissingEndpoint};
use super::error::{Error, Kind};
use super::limiter::Limiter;
use super::lockout::LockoutGuard;
use super::login::LoginAttempt;
use super::scope::{self, TokenScope};
use super::service::Service;
use super::token::{Held, Token, TokenState};
use super::transport::Transport;
use crate::config::Access;
use crate::telemetry::CloudLabel;

pub(super) struct Session {
    pub access: Access,
    pub transport: Transport,
    /// Where Nova's API was found, by a catalog URL that names no version.
    pub nova_urls: tokio::sync::Mutex<HashMap<Url, Url>>,
    lockout: Arc<LockoutGuard>,
    state: Mutex<TokenState>,
    /// Keystone accepted a secret as it was meant, and not as it was read.
    prefers_second_reading: AtomicBool,
    logging_in: tokio::sync::Mutex<()>,
}

/// A service's URL, and the token in whose catalog it was found.
pub(super) struct Located {
    pub url: Url,
    pub token: Arc<Token>,
}

impl Session {
    pub fn new(
        access: Access,
        user_agents: &[String],
        cloud: CloudLabel,
        lockout: Arc<LockoutGuard>,
    ) -> Result<Self, Error> {
        Ok(Self {
            transport: Transport::new(&access, user_agents, cloud)?,
            access,
            nova_urls: tokio::sync::Mutex::default(),
            lockout,
            state: Mutex::default(),
            prefers_second_reading: AtomicBool::new(false),
            logging_in: tokio::sync::Mutex::default(),
        })
    }

    /// A valid token, renewed if it is getting old or the latest login failed.
    pub async fn token(&self, keystone: &Limiter) -> Result<Arc<Token>, Error> {
        let held = self.state.lock().held(Instant::now());
        match held {
            Held::Fresh(token) => Ok(token),
            Held::DueForRenewal(token) => {
                // One caller renews. The others need not wait for a Keystone that may hang.
                let is_being_renewed = self.logging_in.try_lock().is_err();
                if is_being_renewed {
                    return Ok(token);
                }
                Ok(self.replace(Some(&token), keystone).await.unwrap_or(token))
            }
            Held::Expired(token) => self.replace(Some(&token), keystone).await,
            Held::Nothing => self.replace(None, keystone).await,
        }
    }

    /// A token other than the one that a service answered with 401, or `None` if a new one has just failed to help.
    pub async fn after_rejection(
        &self,
        rejected: &Arc<Token>,
        keystone: &Limiter,
    ) -> Result<Option<Arc<Token>>, Error> {
        if self.state.lock().was_new_token_just_rejected(Instant::now()) {
            return Ok(None);
        }
        Ok(Some(self.replace(Some(rejected), keystone).await?))
    }

    pub fn note_new_token_rejected(&self) {
        self.state.lock().record_new_token_rejected(Instant::now());
    }

    /// The error of the latest login, if it failed.
    pub fn failure(&self) -> Option<Error> {
        self.state.lock().failure()
    }

    /// Finds the call's service. If the catalog lacks it, a new login may bring one that has it. `region` is that of
    /// a bound handle.
    pub async fn locate(&self, call: &Call, region: Option<&str>, keystone: &Limiter) -> Result<Located, Error> {
        let mut token = self.token(keystone).await?;
        let is_missing = self.endpoint(call.service, region, &token).is_err();
        if is_missing && token.has_old_catalog(Instant::now()) {
            token = self.replace(Some(&token), keystone).await.unwrap_or(token);
        }
        match self.endpoint(call.service, region, &token) {
            Ok(url) => Ok(Located { url, token }),
            Err(missing) => Err(Error::new(Kind::MissingEndpoint, call, &missing).caused_by(missing)),
        }
    }

    /// Where the token leads, in `region` if none is configured.
    pub fn scope(&self, region: Option<&str>, token: &Token) -> TokenScope {
        let mut endpoints = Vec::new();
        for service in scope::SERVICES {
            if let Ok(url) = self.endpoint(service, region, token) {
                endpoints.push((service, url));
            }
        }
        TokenScope {
            keystone: self.access.auth_url.clone(),
            project_id: token.identity.project.id.as_str().into(),
            region: region.unwrap_or(&self.access.region).to_owned(),
            endpoints,
        }
    }

    fn endpoint(&self, service: Service, chosen_region: Option<&str>, token: &Token) -> Result<Url, MissingEndpoint> {
        let access = &self.access;
        if service == Service::Identity {
            return Ok(access.auth_url.clone());
        }
        let listed = &token.identity.catalog;
        match chosen_region {
            Some(chosen) if access.region.is_empty() => catalog::locate_near(listed, service, chosen, access.interface),
            _ => catalog::locate(listed, service, &access.region, access.interface),
        }
    }

    /// Logs in, unless another caller has replaced `stale` or has failed to a moment ago.
    async fn replace(&self, stale: Option<&Arc<Token>>, keystone: &Limiter) -> Result<Arc<Token>, Error> {
        let _one_login_at_a_time = self.logging_in.lock().await;
        if let Some(outcome) = self.state.lock().shared_outcome(stale, Instant::now()) {
            return outcome;
        }
        let previous_identity = self.state.lock().identity();
        let attempt = LoginAttempt {
            access: &self.access,
            transport: &self.transport,
            keystone,
            lockout: &self.lockout,
            last_accepted: previous_identity.as_ref().map(|identity| &identity.login),
            prefers_second_reading: &self.prefers_second_reading,
        };
        // Boxed, or every call's future would carry the room for a login, which is rare.
        let outcome = Box::pin(attempt.run()).await.map(Arc::new);
        self.state.lock().record_login(&outcome, Instant::now());
        outcome
    }
}
