//! Stops the deletion of a load balancer or an address if somebody has changed their mind while it waited to be sent.

use std::net::IpAddr;
use std::sync::Arc;

use super::observe::ObservedService;
use super::translate;
use super::watches::Watches;
use crate::balancer::plan::Action;
use crate::kubernetes::service::ServiceInfo;
use crate::openstack::Precondition;

/// It holds while the Service is not edited, and no Service names the address that the action would release.
pub fn of(watches: &Arc<Watches>, observed: &ObservedService, action: &Action) -> Precondition {
    let watches = watches.clone();
    let key = observed.service.id.key();
    // The name of a Service that is gone may be free, or have passed to one that we do not serve.
    let planned_for =
        if observed.owner.is_gone() { watches.services.get(&key) } else { Some(observed.service.clone()) };
    let released = match action {
        Action::ReleaseFloatingIp { id, .. } => observed.cloud.floating_ips.iter().find(|ip| ip.id == *id),
        _ => None,
    };
    let address = released.map(|ip| ip.address);
    Precondition::new(move || {
        let is_named = |address| watches.services.all().iter().any(|service| names(service, address));
        !was_edited(planned_for.as_deref(), watches.services.get(&key).as_deref()) && !address.is_some_and(is_named)
    })
}

fn was_edited(before: Option<&ServiceInfo>, now: Option<&ServiceInfo>) -> bool {
    match (before, now) {
        (Some(before), Some(now)) => {
            before.id.uid != now.id.uid || before.spec != now.spec || before.annotations != now.annotations
        }
        (None, None) => false,
        _ => true,
    }
}

fn names(service: &ServiceInfo, address: IpAddr) -> bool {
    translate::requested_address(service) == Some(address) || translate::external_addresses(service).contains(&address)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(edit: fn(&mut ServiceInfo)) -> Option<ServiceInfo> {
        let mut service = ServiceInfo::default();
        edit(&mut service);
        Some(service)
    }

    #[test]
    fn an_edit_is_a_change_to_what_the_user_asks_for_or_to_who_has_the_name() {
        for (before, now, expected) in [
            (None, None, false),
            (None, edited(|_| {}), true),
            (edited(|_| {}), None, true),
            (edited(|_| {}), edited(|it| it.ingress.push(Default::default())), false),
            (edited(|_| {}), edited(|it| it.id.uid = "another".into()), true),
            (edited(|_| {}), edited(|it| it.spec.type_ = Some("LoadBalancer".into())), true),
            (edited(|_| {}), edited(|it| it.annotations = [("keep".into(), "true".into())].into()), true),
        ] {
            assert_eq!(was_edited(before.as_ref(), now.as_ref()), expected, "{now:?}");
        }
    }
}
