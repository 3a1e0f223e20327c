//! What this term of leadership has learnt. It saves writes that would be refused, and is evidence where the cloud
//! has no tags; nothing is harmed by losing it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::kubernetes::queue::backoff;
use crate::openstack::Error;
use crate::openstack::neutron::Route;

/// How long before a limit is tried again, in case an administrator has raised it.
const LIMIT_RETRY: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct History {
    /// The routes seen to serve a Node, each with the port of its next hop.
    pub served: HashMap<Route, Option<String>>,
    pub refusals: HashMap<Route, Refusal>,
    /// Ports and routers that refused a tag, and until when to leave them be.
    pub untaggable: HashMap<String, Instant>,
    /// A limit on routes that Neutron named in a refusal, and when.
    named_limit: Option<(usize, Instant)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Route,
    Pair,
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub part: Part,
    /// Without a request id, so that a repeated refusal does not rewrite the Node's condition.
    pub message: String,
    /// The whole error, for the Event.
    pub answer: String,
    /// How many routes the router, or pairs the port, held. With fewer there may be room.
    pub load: usize,
    pub until: Instant,
    pub count: u32,
}

impl History {
    pub fn refuse(&mut self, route: Route, part: Part, load: usize, error: &Error) {
        let count = self.refusals.get(&route).map_or(0, |earlier| earlier.count).saturating_add(1);
        let (what, limit) = match part {
            Part::Route => (format!("route {route}"), "its limit on a router's routes"),
            Part::Pair => (format!("address pair {}", route.destination), "its limit max_allowed_address_pair"),
        };
        let (message, pause) = match error.detail() {
            detail if is_limit(error) => (format!("Neutron refused {what} under {limit}: {detail}"), LIMIT_RETRY),
            detail if is_refusal(error) => (format!("Neutron refused {what}: {detail}"), backoff(count + 3)),
            detail => (format!("cannot add {what}: {detail}"), Duration::ZERO),
        };
        let until = Instant::now() + pause;
        self.refusals.insert(route, Refusal { part, message, answer: error.to_string(), load, until, count });
    }

    pub fn refuse_tag(&mut self, resource_id: &str) {
        self.untaggable.insert(resource_id.to_owned(), Instant::now() + LIMIT_RETRY * 12);
    }

    /// Older Neutron has no quota to read, and says "exceeds the maximum 30" instead. Returns the limit.
    pub fn learn_limit(&mut self, error: &Error) -> Option<usize> {
        let (_, rest) = error.detail().rsplit_once("maximum ").filter(|_| error.fault() == "RoutesExhausted")?;
        let limit = rest.trim_end_matches('.').parse().ok()?;
        self.named_limit = Some((limit, Instant::now()));
        Some(limit)
    }

    /// Now and then it leaves room for one more Node, to find out whether the limit still holds.
    pub fn named_limit(&self, routes_held: usize) -> Option<usize> {
        let (limit, since) = self.named_limit?;
        if since.elapsed() < LIMIT_RETRY {
            return Some(limit);
        }
        (routes_held <= limit).then(|| limit.saturating_add(2))
    }
}

/// Neutron read the request and said no, so sending it again at once would be no use.
pub fn is_refusal(error: &Error) -> bool {
    matches!(error.status(), Some(400 | 403 | 404 | 409))
}

fn is_limit(error: &Error) -> bool {
    matches!(error.fault(), "OverQuota" | "RoutesExhausted" | "AllowedAddressPairExhausted")
}
