//! What is and is not done for the Go controller's load balancer while its adoption is put off.

use super::fixture::*;
use crate::model::change::Place;

fn put_off(mut fixture: Fixture) -> Fixture {
    fixture.observed.adoption_is_put_off = true;
    fixture
}

#[test]
fn outside_the_window_the_load_balancer_is_not_tagged_but_is_still_kept_in_order() {
    let in_the_window = Fixture::plain().built_by_go();
    assert!(!in_the_window.plan().status.awaits_adoption);

    let mut outside = put_off(Fixture::plain().built_by_go());
    assert!(outside.plan().status.awaits_adoption);
    assert_eq!(outside.steps().len() + 1, in_the_window.steps().len(), "{:?}", outside.steps());

    outside.observed.hosts.push(host(3));
    assert_eq!(outside.after_batch(), "node-1=1 node-2=1 node-3=1");
}

#[test]
fn a_new_load_balancer_is_ours_from_the_start_whatever_the_window() {
    assert!(put_off(Fixture::plain()).create_body().to_string().contains("occm.owner="));
    assert!(!put_off(Fixture::plain().built()).plan().status.awaits_adoption);
}

fn without_its_user_tag() -> Fixture {
    let mut fixture = Fixture::plain().built_by_go();
    fixture.balancer().tags.clear();
    fixture
}

/// The place and the description of the write of the load balancer's tags.
fn tagging(fixture: &Fixture) -> Option<(Place, String)> {
    let step = fixture.plan().steps.into_iter().find(|step| step.change.summary.starts_with("tag load balancer"))?;
    Some((step.change.place, step.change.to_string()))
}

#[test]
fn a_missing_user_tag_comes_with_the_adoption_unless_a_sharer_counts_by_it() {
    let (place, change) = tagging(&without_its_user_tag()).unwrap();
    assert_eq!(place, Place::OwnershipTags);
    assert!(change.contains("kube_service_") && change.contains("occm.owner="), "{change}");

    let mut outside = put_off(without_its_user_tag());
    assert!(outside.plan().status.awaits_adoption && tagging(&outside).is_none());

    outside.share_with(public_peer("shop"));
    assert_eq!(tagging(&outside).unwrap().0, Place::Cloud);
}

#[test]
fn an_untagged_listener_is_tagged_only_after_the_adoption() {
    let updates_the_listener = |fixture: &Fixture| fixture.steps().iter().any(|step| step == "update listener TCP/80");
    let mut fixture = put_off(Fixture::plain().built_by_go());
    fixture.listener().settings.tags.clear();
    assert!(!updates_the_listener(&fixture));
    fixture.balancer().tags = Fixture::plain().built().balancer().tags.clone();
    assert!(updates_the_listener(&fixture));
}
