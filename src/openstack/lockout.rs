//! Keeps a wrong password from locking its account.
//!
//! Keystone can lock a user after a few refused passwords in a row, and then refuses the right one too, whoever sends
//! it. One record serves the whole process, so that trying out changed credentials does not start the count again.

use std::time::Duration;

use reqwest::Url;
use tokio::time::Instant;

use super::Error;
use crate::config::{Credential, InDomain, Login, Scope};

/// One refusal may be a hiccup of Keystone's directory server.
const SECOND_TRY_AFTER: Duration = Duration::from_secs(20);
/// As long as Keystone's locks last by default.
const LONG_PAUSE: Duration = Duration::from_secs(30 * 60);
/// Keystone's count does not fade with time, so the pauses grow.
const LONGEST_PAUSE: Duration = Duration::from_secs(8 * 3600);
const MOST_REMEMBERED: usize = 32;

/// The password logins that Keystone has refused, and not accepted since.
#[derive(Default)]
pub(super) struct Refusals(Vec<Refusal>);

struct Refusal {
    keystone: Url,
    login: Login,
    count: u32,
    /// `None` if there is reason to try it again now.
    at: Option<Instant>,
    error: Error,
}

impl Refusals {
    /// The earlier refusal, if this login must not be sent now. Of several replicas, only one `has_second_try`.
    pub fn holding_back(&self, keystone: &Url, login: &Login, has_second_try: bool) -> Option<Error> {
        let of_user = || self.0.iter().filter(|refusal| refusal.is_of_user(keystone, login));
        let refusals_of_user = of_user().map(|refusal| refusal.count).sum();
        for refusal in of_user().filter(|refusal| refusal.applies_to(login)) {
            let pause = pause(refusal.count, refusals_of_user, has_second_try);
            if refusal.at.is_some_and(|at| at.elapsed() < pause) {
                return Some(refusal.error.clone());
            }
        }
        None
    }

    pub fn note_refused(&mut self, keystone: &Url, login: &Login, error: Error) {
        let count = self.remove(keystone, login).saturating_add(1);
        if self.0.len() == MOST_REMEMBERED {
            self.0.remove(0);
        }
        let at = Some(Instant::now());
        self.0.push(Refusal { keystone: keystone.clone(), login: login.clone(), count, at, error });
    }

    pub fn note_accepted(&mut self, keystone: &Url, login: &Login) {
        self.remove(keystone, login);
    }

    /// A password that worked has been refused. One that was refused before may only have come too early.
    pub fn note_changed(&mut self, keystone: &Url, old: &Login) {
        if self.0.iter().any(|refusal| refusal.is_of(keystone, old)) {
            return;
        }
        for refusal in &mut self.0 {
            if refusal.is_of_user(keystone, old) && refusal.login.credential != old.credential {
                refusal.at = None;
            }
        }
    }

    /// Returns how often it had been refused.
    fn remove(&mut self, keystone: &Url, login: &Login) -> u32 {
        match self.0.iter().position(|refusal| refusal.is_of(keystone, login)) {
            Some(position) => self.0.remove(position).count,
            None => 0,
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
fn pause(refusals: u32, refusals_of_user: u32, has_second_try: bool) -> Duration {
    if has_second_try && refusals_of_user == 1 {
        return SECOND_TRY_AFTER;
    }
    let long_pauses_so_far = refusals.saturating_sub(if has_second_try { 2 } else { 1 });
    LONG_PAUSE.saturating_mul(2u32.saturating_pow(long_pauses_so_far)).min(LONGEST_PAUSE)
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
        refusals.note_refused(&keystone(), login, Error::unsent("logging in", "refused"));
        refusals
    }

    #[test]
    fn one_replica_has_one_early_second_try_for_each_user_and_then_the_pauses_grow() {
        for (refusals, refusals_of_user, has_second_try, seconds) in [
            (1, 1, true, 20),
            (1, 2, true, 1800),
            (2, 2, true, 1800),
            (3, 3, true, 3600),
            (1, 1, false, 1800),
            (2, 2, false, 3600),
            (u32::MAX, u32::MAX, true, 8 * 3600),
        ] {
            assert_eq!(pause(refusals, refusals_of_user, has_second_try).as_secs(), seconds);
        }
    }

    #[test]
    fn a_refusal_holds_back_only_the_logins_that_it_is_about() {
        let (for_shop, for_none) = (login("ann", "typo", Some("shop")), login("ann", "typo", None));
        for (earlier, next, is_held_back) in [
            (&for_shop, for_shop.clone(), true),
            (&for_none, for_shop.clone(), true),
            (&for_shop, for_none.clone(), false),
            (&for_shop, login("ann", "typo", Some("other")), false),
            (&for_none, login("ann", "corrected", None), false),
            (&for_none, login("bob", "typo", None), false),
        ] {
            let outcome = refused(earlier).holding_back(&keystone(), &next, true);
            assert_eq!(outcome.is_some(), is_held_back, "{earlier}, then {next}");
        }
    }

    #[test]
    fn a_password_that_came_too_early_is_tried_once_more_when_the_old_one_stops_working() {
        let (old, new) = (login("ann", "old", None), login("ann", "new", None));
        let error = Error::unsent("logging in", "refused");
        let mut refusals = refused(&new);
        refusals.note_changed(&keystone(), &old);
        refusals.note_refused(&keystone(), &old, error.clone());
        assert!(refusals.holding_back(&keystone(), &new, false).is_none());

        refusals.note_refused(&keystone(), &new, error);
        refusals.note_changed(&keystone(), &old);
        assert!(refusals.holding_back(&keystone(), &new, false).is_some());
    }
}
