//! One attempt to get a token: the configured logins are sent in their order, until Keystone accepts one.
//!
//! Only a refusal moves on to the next login, as an outage says nothing about them. No password is sent that the
//! lockout guard holds back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::time::Instant;

use super::error::Error;
use super::keystone::{self, Grant};
use super::limiter::{Limiter, Queue};
use super::lockout::{self, LockoutGuard};
use super::token::Token;
use super::transport::Transport;
use crate::config::{Access, Login, Scope};

const LOCKOUT_NOTE: &str = "so that the account is not locked, this password is tried again only after long pauses; a \
                            changed one, or a restart, is tried at once";

pub(super) struct LoginAttempt<'a> {
    pub access: &'a Access,
    pub transport: &'a Transport,
    pub keystone: &'a Limiter,
    pub lockout: &'a LockoutGuard,
    /// The login that the session's present token came from.
    pub last_accepted: Option<&'a Login>,
    /// Keystone accepted a secret as it was meant, and not as it was read.
    pub prefers_second_reading: &'a AtomicBool,
}

impl LoginAttempt<'_> {
    pub async fn run(&self) -> Result<Token, Error> {
        let mut refusals: Vec<Error> = Vec::new();
        for login in &self.access.logins {
            match self.try_login(login).await {
                Ok(token) => {
                    if let Some(refusal) = refusals.first()
                        && self.last_accepted != Some(login)
                    {
                        tracing::warn!("{refusal}; using {login} in its place");
                    }
                    return Ok(token);
                }
                Err(error) if error.is_refused_login() => refusals.push(error),
                Err(error) => return Err(error),
            }
        }
        Err(match refusals.as_slice() {
            [] => Error::unsent("logging in", "no credentials are configured"),
            [only] => only.clone(),
            [first, second, ..] => first.clone().followed_by(second),
        })
    }

    /// A password that may be sent for several projects is first sent for none. If it is wrong, that costs one refusal
    /// and not one for each.
    async fn try_login(&self, login: &Login) -> Result<Token, Error> {
        let auth_url = &self.access.auth_url;
        let _turn = self.lockout.wait_for_turn(auth_url, login).await;
        let for_no_project = Login { credential: login.credential.clone(), scope: Scope::Implied };
        let has_other_scopes =
            self.access.logins.contains(&for_no_project) || self.lockout.was_refused_for_another_scope(auth_url, login);
        if *login != for_no_project && has_other_scopes {
            match self.try_both_readings(&for_no_project).await {
                Err(error) if !error.is_refused_login() => return Err(error),
                // A refusal is now on record, and the lockout guard answers the next login with it.
                Err(_) | Ok(_) => {}
            }
        }
        self.try_both_readings(login).await
    }

    /// Sends the secret as the Go controller reads it, and after a refusal as it was probably meant. The reading that
    /// was last accepted goes first.
    async fn try_both_readings(&self, login: &Login) -> Result<Token, Error> {
        let Some(as_meant) = self.access.second_reading(login) else { return self.send(login, login).await };
        let prefers_as_meant = self.prefers_second_reading.load(Ordering::Relaxed);
        let preferred = if prefers_as_meant { &as_meant } else { login };
        let other = if prefers_as_meant { login } else { &as_meant };

        let first_refusal = match self.send(login, preferred).await {
            Err(error) if error.is_refused_login() => error,
            outcome => return outcome,
        };
        match self.send(login, other).await {
            Ok(token) => {
                self.prefers_second_reading.store(!prefers_as_meant, Ordering::Relaxed);
                Ok(token)
            }
            Err(error) if error.is_refused_login() => Err(first_refusal),
            Err(error) => Err(error),
        }
    }

    /// `sent` is `login`, or its second reading.
    async fn send(&self, login: &Login, sent: &Login) -> Result<Token, Error> {
        let auth_url = &self.access.auth_url;
        let call = keystone::login_call(sent);
        let url = call.url(auth_url)?;
        let permit = self.keystone.admit(Queue::Urgent, call.metric).await;
        if let Some(earlier_refusal) = self.lockout.holding_back(auth_url, sent) {
            return Err(earlier_refusal);
        }
        let obtained = Instant::now();
        let reply = match self.transport.exchange(&call, url, None, &permit).await {
            Ok(reply) => reply,
            Err(error) if error.status() == Some(401) && lockout::user_of(sent).is_some() => {
                return Err(self.record_refused_password(login, sent, error));
            }
            Err(error) => return Err(self.failed_login(login, error, &self.access.refusal_hints)),
        };
        self.lockout.note_accepted(auth_url, sent);
        match Grant::read(login, &call, &reply) {
            Ok(grant) => {
                Ok(Token { value: grant.token, identity: Arc::new(grant.identity), obtained, life: grant.life })
            }
            Err(error) => Err(self.failed_login(login, error, &self.access.refusal_hints)),
        }
    }

    /// Returns the error to report, which says that the password will now be held back.
    fn record_refused_password(&self, login: &Login, sent: &Login, refusal: Error) -> Error {
        let mut hints = self.access.refusal_hints.clone();
        hints.push(LOCKOUT_NOTE.to_owned());
        let error = self.failed_login(login, refusal, &hints);
        let used_to_work = self.last_accepted == Some(login) && login == sent;
        if used_to_work {
            self.lockout.note_stopped_working(&self.access.auth_url, sent, error.clone());
        } else {
            self.lockout.note_refused(&self.access.auth_url, sent, error.clone());
        }
        error
    }

    fn failed_login(&self, login: &Login, cause: Error, hints: &[String]) -> Error {
        cause.into_failed_login(&format!("logging in to Keystone at {} with {login}", self.access.auth_url), hints)
    }
}
