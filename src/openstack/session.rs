//! One set of credentials and its current token. All callers share one login, and one failure to log in.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reqwest::Url;
use tokio::time::Instant;

use super::error::Kind;
use super::limiter::Limiter;
use super::transport::Transport;
use super::{Call, Error, Identity, Service, catalog, keystone, retry};
use crate::config::{Access, Login, Secret};

/// The share of a token's life after which it is renewed. The rest is time in which Keystone may be down unnoticed.
const RENEW_AFTER: f64 = 0.6;
const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const LONGEST_BACKOFF: Duration = Duration::from_secs(15);
/// How old a catalog must be before a missing service is looked for again.
const CATALOG_RECHECK: Duration = Duration::from_secs(30);
/// A service that rejects even new tokens must not cause a login per call.
const REJECTED_RECHECK: Duration = Duration::from_secs(5);

pub(super) struct Token {
    pub value: Secret,
    pub identity: Arc<Identity>,
    obtained: Instant,
    life: Duration,
}

pub(super) struct Session {
    pub access: Access,
    pub transport: Transport,
    state: Mutex<State>,
    logging_in: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct State {
    token: Option<Arc<Token>>,
    /// Logins that failed in a row, the last one's error, and when to try again.
    failure: Option<(u32, Error, Instant)>,
    /// When a service last rejected a token that had just replaced a rejected one.
    futile_login: Option<Instant>,
}

impl Session {
    pub fn new(access: Access, user_agents: &[String]) -> Result<Self, Error> {
        let transport = Transport::new(&access, user_agents)?;
        Ok(Self { access, transport, state: Mutex::default(), logging_in: tokio::sync::Mutex::default() })
    }

    /// A valid token, renewed if it is getting old or the latest login failed.
    pub async fn token(&self, keystone: &Limiter) -> Result<Arc<Token>, Error> {
        let (held, is_sound) = {
            let state = self.state();
            (state.token.clone(), state.failure.is_none())
        };
        match held {
            Some(token) if is_sound && token.obtained.elapsed() < token.life.mul_f64(RENEW_AFTER) => Ok(token),
            Some(token) if token.obtained.elapsed() < token.life => {
                // One caller renews. The others need not wait for a Keystone that may hang.
                if self.logging_in.try_lock().is_err() {
                    return Ok(token);
                }
                Ok(self.replace(Some(&token), keystone).await.unwrap_or(token))
            }
            expired => self.replace(expired.as_ref(), keystone).await,
        }
    }

    /// A token other than the one that a service answered with 401, or `None` if a new one has just failed to help.
    pub async fn after_rejection(
        &self,
        rejected: &Arc<Token>,
        keystone: &Limiter,
    ) -> Result<Option<Arc<Token>>, Error> {
        if self.state().futile_login.is_some_and(|at| at.elapsed() < REJECTED_RECHECK) {
            return Ok(None);
        }
        self.replace(Some(rejected), keystone).await.map(Some)
    }

    pub fn note_futile_login(&self) {
        self.state().futile_login = Some(Instant::now());
    }

    /// The error of the latest login, if it failed.
    pub fn failure(&self) -> Option<Error> {
        self.state().failure.as_ref().map(|(_, error, _)| error.clone())
    }

    /// The catalog's URL for the call's service, and the token that goes with it.
    pub async fn locate(&self, call: &Call, keystone: &Limiter) -> Result<(Url, Arc<Token>), Error> {
        let mut token = self.token(keystone).await?;
        if self.endpoint(call.service, &token).is_err() && token.obtained.elapsed() >= CATALOG_RECHECK {
            token = self.replace(Some(&token), keystone).await.unwrap_or(token);
        }
        let url = self.endpoint(call.service, &token).map_err(|why| Error::new(Kind::MissingEndpoint, call, why))?;
        Ok((url, token))
    }

    fn endpoint(&self, service: Service, token: &Token) -> Result<Url, String> {
        match service {
            Service::Identity => Ok(self.access.auth_url.clone()),
            _ => catalog::locate(&token.identity.catalog, service, &self.access.region, self.access.interface),
        }
    }

    /// Logs in, unless another caller has replaced `stale` or has failed to a moment ago.
    async fn replace(&self, stale: Option<&Arc<Token>>, keystone: &Limiter) -> Result<Arc<Token>, Error> {
        let _turn = self.logging_in.lock().await;
        let failures = {
            let state = self.state();
            match (&state.token, &state.failure) {
                (Some(token), _) if !stale.is_some_and(|stale| Arc::ptr_eq(stale, token)) => return Ok(token.clone()),
                (_, Some((_, error, retry_at))) if Instant::now() < *retry_at => return Err(error.clone()),
                (_, failure) => failure.as_ref().map_or(0, |(count, ..)| *count).saturating_add(1),
            }
        };
        let outcome = self.log_in(keystone).await;
        let mut state = self.state();
        match &outcome {
            Ok(token) => (state.token, state.failure) = (Some(token.clone()), None),
            Err(error) => {
                let retry_at = Instant::now() + retry::backoff(failures, FIRST_BACKOFF, LONGEST_BACKOFF);
                state.failure = Some((failures, error.clone(), retry_at));
            }
        }
        outcome
    }

    /// The first login that Keystone accepts. Only a refusal moves on to the next: an outage says nothing about them.
    async fn log_in(&self, keystone: &Limiter) -> Result<Arc<Token>, Error> {
        let mut refusals: Vec<Error> = Vec::new();
        for login in &self.access.logins {
            match self.log_in_with(login, keystone).await {
                Ok(token) => {
                    let is_change = self.state().token.as_ref().is_none_or(|old| old.identity.login != *login);
                    if let Some(refusal) = refusals.first().filter(|_| is_change) {
                        tracing::warn!("{refusal}; using {login} in its place");
                    }
                    return Ok(token);
                }
                Err(error) if error.is_refused_login() => refusals.push(error),
                Err(error) => return Err(error),
            }
        }
        let mut refusals = refusals.into_iter();
        let first = refusals.next().ok_or_else(|| Error::unsent("logging in", "no credentials are configured"))?;
        Err(match refusals.next() {
            Some(second) => first.followed_by(&second),
            None => first,
        })
    }

    async fn log_in_with(&self, login: &Login, keystone: &Limiter) -> Result<Arc<Token>, Error> {
        let call = keystone::request(login);
        let url = call.url(&self.access.auth_url)?;
        let _permit = keystone.admit(true).await;
        let obtained = Instant::now();
        let reply = self.transport.exchange(&call, url, None, keystone).await;
        let grant = reply.and_then(|reply| keystone::grant(login, &call, &reply)).map_err(|error| {
            let tried = format!("logging in to Keystone at {} with {login}", self.access.auth_url);
            error.into_failed_login(tried, &self.access.refusal_hints)
        })?;
        Ok(Arc::new(Token { value: grant.token, identity: Arc::new(grant.identity), obtained, life: grant.life }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
