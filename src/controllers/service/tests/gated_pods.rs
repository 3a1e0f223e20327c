//! When a pod behind the readiness gate counts as a working member.

use serde_json::json;

use super::fixture::*;
use crate::balancer::endpoints::{Endpoint, EndpointSlice, EndpointState};
use crate::balancer::plan::PodMembership;
use crate::openstack::octavia::{OperatingStatus, Status};

#[test]
fn a_pod_works_once_it_is_an_active_member_that_answers_the_probes() {
    let rows: [(&str, Edit, bool); 7] = [
        ("it answers", |_| {}, true),
        ("it is no member yet", |it| it.members().clear(), false),
        ("it has not been probed", |it| it.members()[0].operating_status = OperatingStatus::Unknown, false),
        ("it fails the probes", |it| it.members()[0].operating_status = OperatingStatus::Error, false),
        ("Octavia failed to add it", |it| it.members()[0].status = Status::Error, false),
        ("it is switched off", |it| it.members()[0].admin_state_up = Some(false), false),
        (
            "there is no monitor",
            |it| {
                it.members()[0].operating_status = OperatingStatus::Unknown;
                it.children().monitors.clear();
            },
            true,
        ),
    ];
    for (case, edit, expected) in rows {
        let state = EndpointState::Gated("pod-uid".into());
        let endpoint = Endpoint { is_pod: true, node: None, pod: "pod".into(), address: [10, 128, 0, 1].into(), state };
        let ports = [("http".into(), 8080)].into();
        let mut fixture = Fixture::new(json!({"member-type": "pod"}), json!({}));
        fixture.observed.slices =
            Some(Ok(vec![EndpointSlice { ports, endpoints: vec![endpoint], ..Default::default() }]));
        fixture = fixture.built();
        fixture.members()[0].operating_status = OperatingStatus::Online;

        edit(&mut fixture);
        let works: Vec<bool> =
            fixture.plan().status.gated_pods.iter().map(|pod| pod.membership == PodMembership::Working).collect();
        assert_eq!(works, [expected], "{case}");
    }
}
