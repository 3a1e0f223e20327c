//! Whether a pod may pass the readiness gate.

use std::time::Duration;

use crate::balancer::plan::PodMembership;
use crate::controllers::service::annotations::{self, Reader};
use crate::controllers::service::spec;
use crate::kubernetes::pod::GatedPod;
use crate::kubernetes::service::ServiceInfo;

/// Why a pod passes.
#[derive(Debug, PartialEq)]
pub enum Passage {
    Member,
    NoService,
    /// With the name of a Service of which it is no working member.
    TimedOut(String),
}

impl Passage {
    /// That of the pod's condition.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Member => "MemberReady",
            Self::NoService => "NoLoadBalancer",
            Self::TimedOut(_) => "MemberReadyTimeout",
        }
    }

    pub fn message(&self) -> String {
        match self {
            Self::Member => "the pod is a working member of its load balancers".to_owned(),
            Self::NoService => "no Service with pods as members selects the pod".to_owned(),
            Self::TimedOut(service) => format!(
                "the pod has not become a working member of Service {service} in time, and is held no longer; the \
                 Service's conditions say what is wrong"
            ),
        }
    }
}

/// Whether the Service asks for pods as members, and selects this one.
pub fn has_as_a_member(service: &ServiceInfo, pod: &GatedPod) -> bool {
    let Some(selector) = service.spec.selector.as_ref().filter(|selector| !selector.is_empty()) else { return false };
    service.id.namespace == pod.id.namespace
        && annotations::MEMBER_TYPE.on(service) == Some("pod")
        && selector.iter().all(|(key, value)| pod.labels.get(key) == Some(value))
}

/// `None` while the pod is held. `served` are the Services that this process serves.
pub fn decide(
    pod: &GatedPod,
    served: &[&ServiceInfo],
    membership_of: impl Fn(&ServiceInfo) -> PodMembership,
    waited: Duration,
) -> Option<Passage> {
    let mut selecting: Vec<&ServiceInfo> = served.iter().copied().filter(|it| has_as_a_member(it, pod)).collect();
    // A pod that no load balancer takes is held, or a rollout would quickly replace all members with such pods.
    if selecting.iter().any(|service| membership_of(service) == PodMembership::Working) {
        selecting.retain(|service| membership_of(service) != PodMembership::LeftOut);
    }

    let mut passage = Passage::NoService;
    for service in selecting {
        if membership_of(service) == PodMembership::Working {
            if passage == Passage::NoService {
                passage = Passage::Member;
            }
        } else if waited >= spec::member_ready_timeout(&mut Reader::new(&service.annotations)) {
            passage = Passage::TimedOut(service.id.name.clone());
        } else {
            return None;
        }
    }
    Some(passage)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::controllers::service::tests::fixture::another;

    #[test]
    fn a_pod_is_held_until_it_works_for_each_of_its_services_or_their_time_is_up() {
        let service = |namespace, name, member_type, app| {
            let annotations = json!({"member-type": member_type, "member-ready-timeout": "10"});
            another(namespace, name, annotations, json!({"selector": {"app": app}}))
        };
        let (working, broken) = (service("shop", "working", "pod", "web"), service("shop", "broken", "pod", "web"));
        let elsewhere = service("shop", "elsewhere", "pod", "web");
        let membership_of = |service: &ServiceInfo| match service.id.name.as_str() {
            "working" => PodMembership::Working,
            "elsewhere" => PodMembership::LeftOut,
            _ => PodMembership::Awaited,
        };
        let unrelated = [
            service("shop", "a", "node", "web"),
            service("shop", "b", "pod", "db"),
            service("bank", "c", "pod", "web"),
        ];
        let mut pod = GatedPod { labels: [("app".into(), "web".into())].into(), ..GatedPod::default() };
        pod.id.namespace = "shop".into();

        for (served, seconds, expected) in [
            (unrelated.iter().collect(), 0, Some(Passage::NoService)),
            (vec![&working], 0, Some(Passage::Member)),
            (vec![&working, &broken], 9, None),
            (vec![&elsewhere, &working], 0, Some(Passage::Member)),
            (vec![&elsewhere], 9, None),
            (vec![&broken, &working], 10, Some(Passage::TimedOut("broken".into()))),
        ] {
            let passage = decide(&pod, &served, membership_of, Duration::from_secs(seconds));
            assert_eq!(passage, expected);
        }
    }
}
