//! Decides whether a floating IP is released. No other part of the planner does, and a released address never comes
//! back.
//!
//! # Who asks
//!
//! | When | About | From |
//! | --- | --- | --- |
//! | The Service turns internal | The attached address | `address/attached.rs` |
//! | The Service is internal | Its detached addresses | `address/published.rs` |
//! | The address in `spec.loadBalancerIP` is attached | The earlier ones | `address/exchange.rs` |
//! | The Service was edited again after an exchange | Those tagged `occm.exchanged` | `address/exchange.rs` |
//! | Services wait for each other's addresses | The attached one, which is then kept | `address/exchange.rs` |
//! | Its load balancer is to be deleted, also after a move | The addresses on that | `removal.rs` |
//! | The Service is deleted or changes type | Its detached ones, and those on its `port-id` | `removal.rs` |
//!
//! # The answer
//!
//! The address is released only if all of these are true:
//!
//! 1. It is ours, and the user did not bring it: see [`super::ownership`].
//! 2. It is not tagged `occm.kept`.
//! 3. Neither the Service, nor a sharer of its load balancer, nor any Service that publishes the address has
//!    `keep-floatingip` or `deletion-protection`.
//! 4. No Service, this one included, names it in `spec.loadBalancerIP` or `spec.externalIPs`.
//! 5. No other Service publishes it, apart from those that are being deleted or have changed their type.
//!
//! Where 1 fails it is at most detached. Where 2, 3 or 4 fails it is tagged as kept, and where 5 fails it is tagged as
//! that other Service's.
//!
//! # What follows
//!
//! `plan/deletion.rs` makes the step, and `plan/planner.rs` drops it if the load balancer may be another cluster's.
//! `reconcile/rereads.rs` has the floating IPs and all Services read afresh and the plan made again. Only then does
//! `apply/floating_ips.rs` send the call, unless the Service was edited or the address named while that waited.
//!
//! The `orphans` command releases addresses too, after checks and a prompt of its own.

use std::fmt;

use super::tagging::{self, Retention};
use super::{ownership, steps, users};
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::{Owner, OwnerId};
use crate::balancer::plan::action::Action;
use crate::balancer::plan::deletion;
use crate::balancer::plan::input::PlanInput;
use crate::balancer::plan::step::{Cause, Stage, Step};
use crate::balancer::tags;
use crate::openstack::neutron::FloatingIp;

/// What becomes of a floating IP that the Service no longer uses.
#[derive(Debug, PartialEq)]
enum Decision<'a> {
    NotOurs,
    Keep(WhyKept<'a>),
    /// This Service still publishes it, and decides when it no longer uses it.
    HandOver(&'a OwnerId),
    Release,
}

#[derive(Debug, PartialEq)]
enum WhyKept<'a> {
    KeptBefore,
    Annotation,
    AskedForBy(&'a OwnerId),
}

impl fmt::Display for WhyKept<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::KeptBefore => f.write_str("it was kept before"),
            Self::Annotation => f.write_str("an annotation asks for that"),
            Self::AskedForBy(service) => write!(f, "{service} asks for it"),
        }
    }
}

/// `target` is the Service's load balancer, if it has one.
fn decide<'a>(input: PlanInput<'a>, target: Option<&ObservedLoadBalancer>, ip: &FloatingIp) -> Decision<'a> {
    if !ownership::is_ours(input, target, ip) {
        return Decision::NotOurs;
    }
    if tags::is_kept(ip) {
        return Decision::Keep(WhyKept::KeptBefore);
    }
    if is_kept_by_an_annotation(input, target, ip) {
        return Decision::Keep(WhyKept::Annotation);
    }
    let mut all_services = input.other_owners().chain([input.owner]);
    if let Some(asking) = all_services.find(|service| service.asks_for(ip.address)) {
        return Decision::Keep(WhyKept::AskedForBy(&asking.id));
    }
    // Two that are both on their way out would hand it to each other for ever.
    if let Some(staying) = users::other_publishers(input, ip.address).find(|other| !other.is_leaving()) {
        return Decision::HandOver(&staying.id);
    }
    Decision::Release
}

fn is_kept_by_an_annotation(input: PlanInput, target: Option<&ObservedLoadBalancer>, ip: &FloatingIp) -> bool {
    let keeps_it = |service: &Owner| service.spec.keeps_address();
    input.spec.keeps_address()
        || target.is_some_and(|target| target.sharers().any(keeps_it))
        || users::other_publishers(input, ip.address).any(keeps_it)
}

/// The step that releases it, tags it as kept, or tags it as another Service's. `None` if no step is needed.
pub fn release_or_keep(
    input: PlanInput,
    target: Option<&ObservedLoadBalancer>,
    ip: &FloatingIp,
    stage: Stage,
) -> Option<Step> {
    match decide(input, target, ip) {
        Decision::NotOurs => None,
        Decision::Keep(WhyKept::KeptBefore) => tag_kept_address_as_own(input, target, ip, stage),
        Decision::Keep(why) => {
            let step = tagging::tag(input, ip, input.owner.uid(), Retention::Kept, stage)?;
            let event = format!("floating IP {} is not released, as {why}", ip.address);
            Some(step.cause(Cause::Keeping(event)))
        }
        Decision::HandOver(other) => tagging::tag(input, ip, &other.uid, Retention::Releasable, stage),
        Decision::Release => {
            let balancer_id = target.map(|target| target.balancer.id.clone());
            Some(deletion::floating_ip(ip, balancer_id, stage))
        }
    }
}

/// An address that is kept already gets this Service's UID only if this one asks to keep it, and it is no sharer's.
fn tag_kept_address_as_own(
    input: PlanInput,
    target: Option<&ObservedLoadBalancer>,
    ip: &FloatingIp,
    stage: Stage,
) -> Option<Step> {
    if !input.spec.keeps_address() {
        return None;
    }
    if let Some(target) = target
        && let Some(other) = users::allocated_for_another(input, ip)
        && users::is_sharer(target, other)
    {
        return None;
    }
    tagging::tag(input, ip, input.owner.uid(), Retention::Kept, stage)
}

/// The steps that get an attached one off a load balancer that stays. That restricts, so the detach does not wait for
/// a tag that Neutron refuses.
pub fn release_or_detach(input: PlanInput, target: &ObservedLoadBalancer, ip: &FloatingIp, stage: Stage) -> Vec<Step> {
    match release_or_keep(input, Some(target), ip, stage) {
        Some(release @ Step { action: Some(Action::ReleaseFloatingIp { .. }), .. }) => vec![release],
        Some(tag) => vec![tag, steps::detach(ip, stage)],
        None => vec![steps::detach(ip, stage)],
    }
}

/// The steps for those that are attached to nothing, and were allocated for the Service or are left to it.
pub fn release_or_keep_detached(input: PlanInput, target: Option<&ObservedLoadBalancer>) -> Vec<Step> {
    let owner = input.owner;
    let mut steps = Vec::new();
    for ip in input.observed.unattached_floating_ips() {
        let was_allocated_for_it = tags::SERVICE.has(&ip.tags, owner.uid());
        let is_left_to_it = owner.publishes(ip.address) && users::allocated_for_another(input, ip).is_none();
        if was_allocated_for_it || is_left_to_it {
            steps.extend(release_or_keep(input, target, ip, Stage::Leave));
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::json;

    use super::*;
    use crate::balancer::observed::Observed;
    use crate::balancer::owner::Presence;
    use crate::balancer::testing::{ip, owner, publish, texts};
    use crate::config::LoadBalancerConfig;

    const ADDRESS: &str = "192.0.2.1";

    /// `web` no longer uses the floating IP that was allocated for it.
    struct Case {
        web: Owner,
        other: Owner,
        floating_ip: FloatingIp,
    }

    #[test]
    fn an_address_is_released_only_if_it_is_ours_and_nobody_wants_it() {
        type Edit = fn(&mut Case);
        let web = owner("web").id;
        let other = owner("other").id;
        let rows: [(&str, Edit, Decision); 11] = [
            ("nobody wants it", |_| {}, Decision::Release),
            ("brought", |case| case.floating_ip.tags.clear(), Decision::NotOurs),
            ("another cluster's", |case| case.floating_ip.tags = texts(&["occm.owner=them"]), Decision::NotOurs),
            ("kept", |case| case.floating_ip.tags.push(tags::KEPT.into()), Decision::Keep(WhyKept::KeptBefore)),
            ("keep-floatingip", |case| case.web.spec.keep_floating_ip = true, Decision::Keep(WhyKept::Annotation)),
            (
                "a publisher is protected",
                |case| {
                    publish(&mut case.other, ADDRESS);
                    case.other.spec.protected = true;
                },
                Decision::Keep(WhyKept::Annotation),
            ),
            ("an unrelated Service is protected", |case| case.other.spec.protected = true, Decision::Release),
            (
                "the Service names it",
                |case| case.web.requested_address = Some(ip(ADDRESS)),
                Decision::Keep(WhyKept::AskedForBy(&web)),
            ),
            (
                "another Service's external IP",
                |case| case.other.external_addresses.push(ip(ADDRESS)),
                Decision::Keep(WhyKept::AskedForBy(&other)),
            ),
            ("another publishes it", |case| publish(&mut case.other, ADDRESS), Decision::HandOver(&other)),
            (
                "its other publisher is being deleted",
                |case| {
                    publish(&mut case.other, ADDRESS);
                    case.other.presence = Presence::Deleting;
                },
                Decision::Release,
            ),
        ];
        for (name, edit, expected) in rows {
            let body =
                json!({"id": "ip", "floating_ip_address": ADDRESS, "tags": ["occm.owner=us", "occm.service=web"]});
            let floating_ip = serde_json::from_value(body).unwrap();
            let mut case = Case { web: owner("web"), other: owner("other"), floating_ip };
            edit(&mut case);

            let config = LoadBalancerConfig::default();
            let observed = Observed { other_owners: vec![Arc::new(case.other)], ..Observed::default() };
            let input = PlanInput::new(&case.web, &config, &case.web.spec, &observed, observed.capabilities("amphora"));
            assert_eq!(decide(input, None, &case.floating_ip), expected, "{name}");
        }
    }
}
