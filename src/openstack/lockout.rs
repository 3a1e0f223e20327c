//! Keeps a wrong password from locking its account.
//!
//! Keystone can lock a user after a few refused passwords in a row, and then refuses the right one too, whoever sends
//! it. One record serves the whole process, so that neither changed credentials nor a second cloud with the same user
//! start the count again.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use reqwest::Url;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use super::error::Error;
use crate::config::{Credential, InDomain, Login, Scope};
use crate::model::backoff::Backoff;
use crate::model::write_gate::WriteGate;

/// One refusal may be a hiccup of Keystone's directory server.
const SECOND_TRY_AFTER: Duration = Duration::from_secs(20);
/// The first is as long as Keystone's locks last by default. Its count does not fade with time, so the pauses grow.
const LONG_PAUSES: Backoff = Backoff { first: Duration::from_secs(30 * 60), longest: Duration::from_secs(8 * 3600) };
const MOST_REMEMBERED: usize = 32;

/// What the process knows about refused passwords. Clones share it.
#[derive(Clone, Default)]
pub struct PasswordRecord {
    refusals: Arc<Mutex<Refusals>>,
    users: Arc<Mutex<Vec<UserLoggingIn>>>,
}

/// A user for whom a login is under way or waits.
struct UserLoggingIn {
    keystone: Url,
    user: InDomain,
    lock: Arc<tokio::sync::Mutex<()>>,
}

/// Decides for one cloud whether a password may be sent.
pub(super) struct LockoutGuard {
    record: PasswordRecord,
    is_only_replica: bool,
    /// Open on the leader.
    gate: WriteGate,
}

impl LockoutGuard {
    pub fn new(record: PasswordRecord, is_only_replica: bool, gate: WriteGate) -> Self {
        Self { record, is_only_replica, gate }
    }

    /// Clouds with the same user log in one after the other, so that each knows of the refusals before it.
    pub async fn wait_for_turn(&self, keystone: &Url, login: &Login) -> Option<OwnedMutexGuard<()>> {
        let lock = self.lock_of(keystone, user_of(login)?);
        Some(lock.lock_owned().await)
    }

    fn lock_of(&self, keystone: &Url, user: &InDomain) -> Arc<tokio::sync::Mutex<()>> {
        let mut users = self.record.users.lock();
        users.retain(|known| Arc::strong_count(&known.lock) > 1);
        if let Some(known) = users.iter().find(|known| known.keystone == *keystone && known.user == *user) {
            return known.lock.clone();
        }
        let lock = Arc::default();
        users.push(UserLoggingIn { keystone: keystone.clone(), user: user.clone(), lock: Arc::clone(&lock) });
        lock
    }

    pub fn was_refused_for_another_scope(&self, keystone: &Url, login: &Login) -> bool {
        self.record.refusals.lock().0.iter().any(|refusal| {
            refusal.keystone == *keystone
                && refusal.login.credential == login.credential
                && refusal.login.scope != login.scope
        })
    }

    /// The earlier refusal, if this login must not be sent now.
    pub fn holding_back(&self, keystone: &Url, login: &Login) -> Option<Error> {
        let replica = if self.is_only_replica || self.gate.is_open() { Replica::Leader } else { Replica::Standby };
        self.record.refusals.lock().holding_back(keystone, login, replica, Instant::now())
    }

    pub fn note_accepted(&self, keystone: &Url, login: &Login) {
        self.record.refusals.lock().remove(keystone, login);
    }

    pub fn note_refused(&self, keystone: &Url, login: &Login, error: Error) {
        self.record.refusals.lock().add(keystone, login, error, Instant::now());
    }

    /// The same, for a password that has worked before.
    pub fn note_stopped_working(&self, keystone: &Url, login: &Login, error: Error) {
        let mut refusals = self.record.refusals.lock();
        refusals.release_successors_of(keystone, login);
        refusals.add(keystone, login, error, Instant::now());
    }
}

/// Of several replicas that send the same password, only the leader gives it an early second try.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Replica {
    Leader,
    Standby,
}

/// The password logins that Keystone has refused, and not accepted since. The oldest comes first.
#[derive(Default)]
struct Refusals(Vec<Refusal>);

struct Refusal {
    keystone: Url,
    login: Login,
    count: u32,
    /// `None` if there is reason to try it again now.
    at: Option<Instant>,
    error: Error,
}

impl Refusals {
    fn holding_back(&self, keystone: &Url, login: &Login, replica: Replica, now: Instant) -> Option<Error> {
        let of_user: Vec<&Refusal> = self.0.iter().filter(|refusal| refusal.is_of_user(keystone, login)).collect();
        let refusals_of_user = of_user.iter().map(|refusal| refusal.count).sum();
        for refusal in of_user {
            let Some(refused_at) = refusal.at else { continue };
            if refusal.applies_to(login) && now - refused_at < pause(refusal.count, refusals_of_user, replica) {
                return Some(refusal.error.clone());
            }
        }
        None
    }

    fn add(&mut self, keystone: &Url, login: &Login, error: Error, now: Instant) {
        let earlier_count = self.remove(keystone, login).map_or(0, |earlier| earlier.count);
        if self.0.len() == MOST_REMEMBERED {
            self.0.remove(0);
        }
        let count = earlier_count.saturating_add(1);
        self.0.push(Refusal { keystone: keystone.clone(), login: login.clone(), count, at: Some(now), error });
    }

    fn remove(&mut self, keystone: &Url, login: &Login) -> Option<Refusal> {
        let position = self.0.iter().position(|refusal| refusal.is_of(keystone, login))?;
        Some(self.0.remove(position))
    }

    /// When `old` first stops working, the user's other passwords may be sent again: they may only have come too early.
    fn release_successors_of(&mut self, keystone: &Url, old: &Login) {
        let was_refused_before = self.0.iter().any(|refusal| refusal.is_of(keystone, old));
        if was_refused_before {
            return;
        }
        for refusal in &mut self.0 {
            if refusal.is_of_user(keystone, old) && refusal.login.credential != old.credential {
                refusal.at = None;
            }
        }
    }
}

impl Refusal {
    fn is_of(&self, keystone: &Url, login: &Login) -> bool {
        self.keystone == *keystone && self.login == *login
    }

    fn is_of_user(&self, keystone: &Url, login: &Login) -> bool {
        self.keystone == *keystone && user_of(&self.login) == user_of(login)
    }

    /// A refusal for one project may be about that project. A refusal for none is about the password.
    fn applies_to(&self, login: &Login) -> bool {
        self.login.credential == login.credential
            && (self.login.scope == login.scope || self.login.scope == Scope::Implied)
    }
}

/// `None` for the kinds of credential whose refusals Keystone does not count.
pub(super) fn user_of(login: &Login) -> Option<&InDomain> {
    match &login.credential {
        Credential::Password { user, .. } => Some(user),
        _ => None,
    }
}

/// How long a refused login is not sent again.
fn pause(refusals: u32, refusals_of_user: u32, replica: Replica) -> Duration {
    match replica {
        Replica::Leader if refusals_of_user == 1 => SECOND_TRY_AFTER,
        // The second try does not count towards the long pauses.
        Replica::Leader => LONG_PAUSES.exactly_after(refusals.saturating_sub(1)),
        Replica::Standby => LONG_PAUSES.exactly_after(refusals),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn login(user: &str, password: &str, project: Option<&str>) -> Login {
        Login {
            credential: Credential::Password { user: InDomain::Id(user.into()), password: password.into() },
            scope: project.map_or(Scope::Implied, |id| Scope::Project(InDomain::Id(id.into()))),
        }
    }

    fn keystone() -> Url {
        "https://keystone.test/v3".parse().unwrap()
    }

    fn refused(login: &Login) -> Refusals {
        let mut refusals = Refusals::default();
        refusals.add(&keystone(), login, Error::unsent("logging in", "refused"), Instant::now());
        refusals
    }

    #[test]
    fn one_replica_has_one_early_second_try_for_each_user_and_then_the_pauses_grow() {
        for (refusals, refusals_of_user, replica, seconds) in [
            (1, 1, Replica::Leader, 20),
            (1, 2, Replica::Leader, 1800),
            (2, 2, Replica::Leader, 1800),
            (3, 3, Replica::Leader, 3600),
            (1, 1, Replica::Standby, 1800),
            (2, 2, Replica::Standby, 3600),
            (u32::MAX, u32::MAX, Replica::Leader, 8 * 3600),
        ] {
            assert_eq!(pause(refusals, refusals_of_user, replica).as_secs(), seconds);
        }
    }

    #[test]
    fn a_refusal_holds_back_only_the_logins_that_it_is_about() {
        let for_shop = login("ann", "typo", Some("shop"));
        let for_none = login("ann", "typo", None);
        for (earlier, next, is_held_back) in [
            (&for_shop, for_shop.clone(), true),
            (&for_none, for_shop.clone(), true),
            (&for_shop, for_none.clone(), false),
            (&for_shop, login("ann", "typo", Some("other")), false),
            (&for_none, login("ann", "corrected", None), false),
            (&for_none, login("bob", "typo", None), false),
        ] {
            let outcome = refused(earlier).holding_back(&keystone(), &next, Replica::Leader, Instant::now());
            assert_eq!(outcome.is_some(), is_held_back, "{earlier}, then {next}");
        }
    }

    #[test]
    fn a_password_that_came_too_early_is_tried_once_more_when_the_old_one_stops_working() {
        let old = login("ann", "old", None);
        let new = login("ann", "new", None);
        let error = Error::unsent("logging in", "refused");
        let mut refusals = refused(&new);
        refusals.release_successors_of(&keystone(), &old);
        refusals.add(&keystone(), &old, error.clone(), Instant::now());
        assert!(refusals.holding_back(&keystone(), &new, Replica::Standby, Instant::now()).is_none());

        refusals.add(&keystone(), &new, error, Instant::now());
        refusals.release_successors_of(&keystone(), &old);
        assert!(refusals.holding_back(&keystone(), &new, Replica::Standby, Instant::now()).is_some());
    }
}
