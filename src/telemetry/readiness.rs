//! What `/readyz` reports: each part of the process says for itself whether it is waiting, and for what.

use std::collections::BTreeMap;

use parking_lot::Mutex;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    Ready,
    Waiting { why: String },
}

/// By the part's name, such as `kubernetes` or `west/openstack`.
pub type Parts = BTreeMap<String, State>;

static PARTS: Mutex<Parts> = Mutex::new(BTreeMap::new());

pub fn ready(part: &str) {
    PARTS.lock().insert(part.to_owned(), State::Ready);
}

/// `why` is shown to callers who have not logged in.
pub fn waiting(part: &str, why: String) {
    PARTS.lock().insert(part.to_owned(), State::Waiting { why });
}

pub fn forget(part: &str) {
    PARTS.lock().remove(part);
}

/// Forgets the parts that have stopped, which are neither ready nor awaited.
pub fn retain(still_runs: impl Fn(&str) -> bool) {
    PARTS.lock().retain(|part, _| still_runs(part));
}

pub fn report() -> Parts {
    PARTS.lock().clone()
}
