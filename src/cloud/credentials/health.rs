//! Keeps the token fresh, and tells the operator how the login fares.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};

use crate::config::{Access, Credential, Login};
use crate::openstack::{Error, Identity, Named, OpenStackClient};
use crate::telemetry::{metrics, readiness};

pub(super) const READINESS_PART: &str = "openstack";
/// Looking costs no call while the token is fresh, and the session has its own backoff.
const CHECK_PERIOD: Duration = Duration::from_millis(500);
const FAILURE_REMINDER: Duration = Duration::from_secs(300);
const EXPIRY_REMINDER: Duration = Duration::from_secs(6 * 3600);
const WARN_BEFORE_EXPIRY: SignedDuration = SignedDuration::from_hours(14 * 24);

fn readiness_part(client: &OpenStackClient) -> String {
    client.label().readiness_part(READINESS_PART)
}

pub(super) fn report_first_login_pending(client: &OpenStackClient, access: &Access) {
    // Beside the series of other clouds, a missing one would raise no alert.
    if client.label().is_one_of_several() {
        metrics::login_works(client.label(), false);
    }
    readiness::waiting(&readiness_part(client), format!("logging in to Keystone at {}", access.auth_url));
}

/// Never returns. New credentials are reported on afresh; only the project that the last ones led to is remembered.
pub(super) async fn follow(client: &OpenStackClient, mut in_use: watch::Receiver<Access>) {
    let mut project = None;
    loop {
        let access = in_use.borrow_and_update().clone();
        let reporter = Reporter {
            client,
            access: &access,
            project: &mut project,
            login: None,
            failure: None,
            next_expiry_check: Instant::now(),
        };
        tokio::select! {
            () = reporter.run() => {}
            _ = in_use.changed() => {}
        }
    }
}

/// What has been reported about one set of credentials.
struct Reporter<'a> {
    client: &'a OpenStackClient,
    access: &'a Access,
    project: &'a mut Option<Named>,
    /// The one that last worked.
    login: Option<Login>,
    /// Set while logins fail.
    failure: Option<LoggedFailure>,
    next_expiry_check: Instant,
}

struct LoggedFailure {
    detail: String,
    at: Instant,
}

impl LoggedFailure {
    /// Whether a failure that is seen now needs no log entry of its own.
    fn covers(&self, detail: &str, now: Instant) -> bool {
        self.detail == detail && now - self.at < FAILURE_REMINDER
    }
}

impl Reporter<'_> {
    async fn run(mut self) {
        loop {
            let outcome = check_login(self.client).await;
            metrics::login_works(self.client.label(), outcome.is_ok());
            match outcome {
                Ok(identity) => self.report_success(&identity).await,
                Err(error) => self.report_failure(&error),
            }
            sleep(CHECK_PERIOD).await;
        }
    }

    async fn report_success(&mut self, identity: &Identity) {
        readiness::ready(&readiness_part(self.client));
        let is_new_login = self.login.as_ref() != Some(&identity.login);
        if is_new_login || self.failure.is_some() {
            log_login(self.access, identity);
        }
        if let Some(old) = self.project.as_ref()
            && old.id != identity.project.id
        {
            tracing::warn!("the login has moved from project {old} to project {}", identity.project);
        }
        self.login = Some(identity.login.clone());
        self.failure = None;
        *self.project = Some(identity.project.clone());

        if is_new_login {
            metrics::credential_expiry(self.client.label(), None);
        }
        if is_new_login || self.next_expiry_check <= Instant::now() {
            self.next_expiry_check = Instant::now() + EXPIRY_REMINDER;
            if !report_expiry(self.client, identity).await {
                self.next_expiry_check = Instant::now() + FAILURE_REMINDER;
            }
        }
    }

    fn report_failure(&mut self, error: &Error) {
        readiness::waiting(&readiness_part(self.client), public_summary(self.access, error));
        let now = Instant::now();
        if self.failure.as_ref().is_some_and(|logged| logged.covers(error.detail(), now)) {
            return;
        }
        tracing::error!("{error}; will retry");
        self.failure = Some(LoggedFailure { detail: error.detail().into(), at: now });
    }
}

/// A renewal that failed is a failure, although the old token may still work.
async fn check_login(client: &OpenStackClient) -> Result<Arc<Identity>, Error> {
    let identity = client.identity().await?;
    match client.login_failure() {
        Some(error) => Err(error),
        None => Ok(identity),
    }
}

/// `/readyz` is open to all, so it does not name the user or the credential.
fn public_summary(access: &Access, error: &Error) -> String {
    if error.is_refused_login() {
        format!("Keystone at {} refuses the login; the log has the reason", access.auth_url)
    } else {
        format!("cannot log in to Keystone at {}: {}", access.auth_url, error.detail())
    }
}

fn log_login(access: &Access, identity: &Identity) {
    let is_password = |login: &Login| matches!(login.credential, Credential::Password { .. });
    let has_unused_password = !is_password(&identity.login) && access.logins.iter().any(is_password);
    let note = if has_unused_password { "; the password that is also given is only a fallback" } else { "" };
    tracing::info!("logged in to project {} with {}{note}", identity.project, identity.login);
    if let Some(warning) = project_warning(access, identity) {
        tracing::warn!("{warning}");
    }
}

/// Says so if Keystone granted another project than the files name.
pub fn project_warning(access: &Access, identity: &Identity) -> Option<String> {
    let granted = &identity.project;
    let others: Vec<String> =
        access.project.iter().filter(|named| !granted.is(named)).map(ToString::to_string).collect();
    let others = others.join(", ");
    if others.is_empty() {
        return None;
    }
    Some(format!("the token is for project {granted}, but the configuration names project {others}"))
}

/// Returns false if Keystone may answer later. A credential that may not ask never will.
async fn report_expiry(client: &OpenStackClient, identity: &Identity) -> bool {
    match client.credential_expiry().await {
        Ok(expiry) => {
            metrics::credential_expiry(client.label(), expiry);
            if let Some(warning) = expiry.and_then(|expiry| expiry_warning(&identity.login, expiry, Timestamp::now())) {
                tracing::warn!("{warning}");
            }
            true
        }
        Err(error) => {
            tracing::debug!("cannot learn when {} expires: {error}", identity.login);
            error.is_forbidden()
        }
    }
}

/// Says so if the credential expires within two weeks.
pub fn expiry_warning(login: &Login, expiry: Timestamp, now: Timestamp) -> Option<String> {
    let left = expiry.duration_since(now);
    if left >= WARN_BEFORE_EXPIRY {
        return None;
    }
    let within = match left.as_hours() {
        ..2 => format!("{} minutes", left.as_mins().max(0)),
        hours @ 2..48 => format!("{hours} hours"),
        hours => format!("{} days", hours / 24),
    };
    Some(format!("{login} expires at {expiry:.0}, in {within}; replace it, which needs no restart"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Scope;

    #[test]
    fn expiry_is_announced_from_two_weeks_before() {
        let credential = Credential::ApplicationById { id: "abc".into(), secret: "hidden".into() };
        let login = Login { credential, scope: Scope::Implied };
        let expiry = "2027-01-20T00:00:00Z".parse().unwrap();
        let warning = |now: &str| expiry_warning(&login, expiry, now.parse().unwrap());
        assert_eq!(warning("2027-01-05T00:00:00Z"), None);
        assert_eq!(
            warning("2027-01-07T00:00:00Z").unwrap(),
            "application credential abc expires at 2027-01-20T00:00:00Z, in 13 days; replace it, which needs no restart"
        );
        assert!(warning("2027-01-19T23:30:00Z").unwrap().contains("in 30 minutes"));
    }

    #[test]
    fn a_failure_is_logged_again_when_it_changes_or_after_five_minutes() {
        let logged = LoggedFailure { detail: "refused".into(), at: Instant::now() };
        for (detail, seconds, expected) in [("refused", 299, true), ("refused", 300, false), ("timed out", 0, false)] {
            assert_eq!(logged.covers(detail, logged.at + Duration::from_secs(seconds)), expected, "{detail} {seconds}");
        }
    }
}
