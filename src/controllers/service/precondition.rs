//! Stops a deletion if somebody has changed their mind while it waited to be sent.

use std::net::IpAddr;
use std::sync::Arc;

use super::observe::ObservedService;
use super::shared::Shared;
use super::translate;
use super::watches::Watches;
use crate::balancer::plan::Action;
use crate::kubernetes::service::ServiceInfo;
use crate::openstack::Precondition;

/// It holds while the Service is not edited, and nobody has come to want the address that the action would release.
pub fn of(shared: &Shared, observed: &ObservedService, action: &Action) -> Precondition {
    let watches = shared.watches.clone();
    let key = observed.service.id.key();
    let planned_for = if observed.owner.is_gone() {
        // A namesake that we serve takes over what is left, so it counts as an edit.
        watches.services.get(&key).filter(|namesake| !shared.handles(namesake))
    } else {
        Some(observed.service.clone())
    };
    let release = Release::of(&watches, observed, action);
    Precondition::new(move || {
        !was_edited(planned_for.as_deref(), watches.services.get(&key).as_deref())
            && !release.as_ref().is_some_and(|release| release.is_in_doubt(&watches.services.all()))
    })
}

struct Release {
    address: IpAddr,
    /// As the plan saw them. An edit may make one of them keep the address, or stay.
    publishers: Vec<Arc<ServiceInfo>>,
}

impl Release {
    fn of(watches: &Watches, observed: &ObservedService, action: &Action) -> Option<Self> {
        let Action::ReleaseFloatingIp { id, .. } = action else { return None };
        let address = observed.cloud.floating_ips.iter().find(|ip| ip.id == *id)?.address;
        let mut publishers = watches.services.all();
        publishers.retain(|service| publishes(service, address));
        Some(Self { address, publishers })
    }

    fn is_in_doubt(&self, services: &[Arc<ServiceInfo>]) -> bool {
        let is_as_planned = |now: &ServiceInfo| self.publishers.iter().any(|then| !was_edited(Some(then), Some(now)));
        services.iter().any(|it| names(it, self.address) || (publishes(it, self.address) && !is_as_planned(it)))
    }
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

fn publishes(service: &ServiceInfo, address: IpAddr) -> bool {
    translate::recorded(service).published_addresses().any(|published| published == address)
}

fn names(service: &ServiceInfo, address: IpAddr) -> bool {
    translate::requested_address(service) == Some(address) || translate::external_addresses(service).contains(&address)
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::LoadBalancerIngress;

    use super::*;

    fn edited(edit: fn(&mut ServiceInfo)) -> Option<ServiceInfo> {
        let mut service = ServiceInfo::default();
        edit(&mut service);
        Some(service)
    }

    #[test]
    fn a_release_is_in_doubt_once_the_address_is_named_or_one_of_its_publishers_is_edited_or_new() {
        let mut sharer = ServiceInfo::default();
        sharer.ingress.push(LoadBalancerIngress { ip: Some("192.0.2.1".into()), ..Default::default() });
        let release = Release { address: "192.0.2.1".parse().unwrap(), publishers: vec![Arc::new(sharer.clone())] };
        let keeping = ServiceInfo { annotations: [("keep".into(), "true".into())].into(), ..sharer.clone() };
        let mut new_sharer = sharer.clone();
        new_sharer.id.uid = "another".into();
        for (service, expected) in [
            (None, false),
            (Some(sharer), false),
            (Some(keeping), true),
            (Some(new_sharer), true),
            (edited(|it| it.spec.load_balancer_ip = Some("192.0.2.2".into())), false),
            (edited(|it| it.spec.load_balancer_ip = Some("192.0.2.1".into())), true),
            (edited(|it| it.spec.external_ips = Some(vec!["192.0.2.1".into()])), true),
        ] {
            let services = Vec::from_iter(service.map(Arc::new));
            assert_eq!(release.is_in_doubt(&services), expected, "{services:?}");
        }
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
