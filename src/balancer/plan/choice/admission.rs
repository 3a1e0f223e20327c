//! Whether a Service may join the load balancer that it requests. A newcomer is refused before any write.

use crate::balancer::capabilities::Feature;
use crate::balancer::names::Qualified;
use crate::balancer::observed::Observed;
use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::Owner;
use crate::balancer::spec::{Family, PortKey};
use crate::balancer::{keys, ownership, reasons, tags};
use crate::config::LoadBalancerConfig;
use crate::model::problem::Problem;

pub enum Admission {
    Granted,
    HiddenByALock,
    Refused(Problem),
    /// The Service has begun to move there, and has to leave again.
    Revoked(Problem),
}

#[derive(Debug, thiserror::Error)]
enum CannotJoin<'a> {
    /// With why the load balancer has none.
    #[error("sharing uses tags: {0}")]
    NoTags(String),
    #[error("it is namespace {namespace}'s; its Service there must list {asking} in {}", keys::SHARE_WITH)]
    NoConsent { namespace: &'a str, asking: &'a str },
    #[error("it has {users} Services already; max-shared-lb is {limit}")]
    Full { users: usize, limit: usize },
    #[error("it has no {} address", .0.as_str())]
    LacksFamily(Family),
    #[error("it is public, and this Service is internal")]
    Public,
    #[error("its Services are internal, and this one is not")]
    Internal,
    #[error("it has no floating IP; attach one, or make this Service internal")]
    NoFloatingIp,
    #[error("port {port} is taken by listener {listener}")]
    PortTaken { port: PortKey, listener: &'a str },
}

pub fn decide(
    owner: &Owner,
    config: &LoadBalancerConfig,
    observed: &Observed,
    requested: &ObservedLoadBalancer,
) -> Admission {
    let id = &requested.balancer.id;
    let cannot_join =
        |why: CannotJoin| Problem::blocker(reasons::SHARING_REFUSED, format!("cannot join load balancer {id}: {why}"));

    if requested.is_used_by(owner) {
        return match check_move_can_go_on(owner, observed, requested) {
            Ok(()) => Admission::Granted,
            Err(why) => Admission::Revoked(cannot_join(why)),
        };
    }
    if owner.spec.protected && has_a_load_balancer(owner, observed) {
        let key = keys::DELETION_PROTECTION;
        let message = format!("moving to load balancer {id} would give up the present address; first remove {key}");
        return Admission::Refused(Problem::blocker(reasons::DELETION_PROTECTED, message));
    }
    if requested.children.is_none() {
        return Admission::HiddenByALock;
    }
    match check_newcomer(owner, config, observed, requested) {
        Ok(()) => Admission::Granted,
        Err(why) => Admission::Refused(cannot_join(why)),
    }
}

fn has_a_load_balancer(owner: &Owner, observed: &Observed) -> bool {
    observed.usable.iter().any(|usable| usable.is_used_by(owner))
}

/// A Service that turns internal or public before it has a listener on `new` would wait there for ever.
fn check_move_can_go_on(
    owner: &Owner,
    observed: &Observed,
    new: &ObservedLoadBalancer,
) -> Result<(), CannotJoin<'static>> {
    // A lock hides the listeners. The recorded id changes only when the move is made.
    let has_only_joined =
        !new.other_users.is_empty() && new.own_listeners(owner).is_empty() && !owner.records(&new.balancer.id);
    let may_still_serve = |old: &ObservedLoadBalancer| {
        old.is_used_by(owner) && (old.children.is_none() || !old.own_listeners(owner).is_empty())
    };
    let can_go_back = observed.usable.iter().any(|old| old.balancer.id != new.balancer.id && may_still_serve(old));
    if has_only_joined && can_go_back {
        check_same_exposure(owner, observed, new)?;
    }
    Ok(())
}

fn check_newcomer<'a>(
    owner: &'a Owner,
    config: &LoadBalancerConfig,
    observed: &Observed,
    requested: &'a ObservedLoadBalancer,
) -> Result<(), CannotJoin<'a>> {
    let balancer = requested.balancer.as_ref();
    if let Some(why) = observed.capabilities(&balancer.provider).lacks(Feature::Tags) {
        return Err(CannotJoin::NoTags(why));
    }
    // Whoever was on the load balancer that this one replaces was admitted then. A Service that still has a
    // load balancer was not on it, whichever id it names.
    let is_returning =
        ownership::is_replacement(owner, balancer) && owner.is_published() && !has_a_load_balancer(owner, observed);
    if !is_returning && !owner.is_first_user_of(balancer) {
        check_consent(owner, requested)?;
        let users = requested.other_users.len();
        let limit = config.max_shared as usize;
        if users >= limit {
            return Err(CannotJoin::Full { users, limit });
        }
    }
    if !balancer.vips().any(|(vip, _)| Family::of(vip) == owner.spec.family) {
        return Err(CannotJoin::LacksFamily(owner.spec.family));
    }
    check_same_exposure(owner, observed, requested)?;
    for listener in requested.listeners() {
        let port = PortKey::of(listener);
        if owner.spec.ports.iter().any(|wanted| wanted.key == port) {
            return Err(CannotJoin::PortTaken { port, listener: &listener.settings.name });
        }
    }
    Ok(())
}

/// A Service of another namespace needs the consent of one in the load balancer's own. A hand-made load balancer has
/// no namespace, so nobody is asked if the Service names its id. A share group on it does have one.
fn check_consent<'a>(owner: &'a Owner, requested: &'a ObservedLoadBalancer) -> Result<(), CannotJoin<'a>> {
    let asking = owner.id.namespace.as_str();
    let Some(namespace) = namespace_of(requested) else { return Ok(()) };
    let names_a_hand_made_one = !requested.owned && ownership::is_asked_for_by_id(owner, &requested.balancer);
    if names_a_hand_made_one || namespace == asking {
        return Ok(());
    }
    let consents = |sharer: &Owner| sharer.spec.share_with.iter().any(|listed| listed == "*" || listed == asking);
    if requested.sharers().any(|sharer| sharer.id.namespace == namespace && consents(sharer)) {
        return Ok(());
    }
    Err(CannotJoin::NoConsent { namespace, asking })
}

fn namespace_of(requested: &ObservedLoadBalancer) -> Option<&str> {
    // The group comes first, as a Service of another namespace that replaces its load balancer gives that its own name.
    if let Some(group) = tags::GROUP.first(&requested.balancer.tags) {
        return group.split('/').next();
    }
    if let Some(name) = Qualified::parse(&requested.balancer.name) {
        return Some(name.namespace);
    }
    let first_user = requested.sharers().next()?;
    Some(&first_user.id.namespace)
}

/// The Services of one load balancer are all public or all internal, as they have one IPv4 address.
fn check_same_exposure(
    owner: &Owner,
    observed: &Observed,
    requested: &ObservedLoadBalancer,
) -> Result<(), CannotJoin<'static>> {
    let spec = &owner.spec;
    let is_ipv6_only = spec.family == Family::V6 && spec.second_family.is_none();
    if is_ipv6_only {
        return Ok(());
    }
    let has_floating_ip = observed.floating_ip_on(&requested.balancer).is_some();
    let service_is_internal = spec.internal.resolve(None);
    if service_is_internal {
        if has_floating_ip || requested.sharers().any(Owner::may_be_external) {
            return Err(CannotJoin::Public);
        }
    } else if !has_floating_ip {
        if requested.sharers().any(Owner::may_be_internal) {
            return Err(CannotJoin::Internal);
        }
        let has_ipv4 = requested.balancer.vips().any(|(vip, _)| vip.is_ipv4());
        if has_ipv4 && !requested.owned {
            return Err(CannotJoin::NoFloatingIp);
        }
    }
    Ok(())
}
