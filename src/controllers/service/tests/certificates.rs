//! Storing, renewing and deleting the copies of TLS Secrets.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::json;

use super::fixture::*;
use crate::balancer::certificate::Certificate;
use crate::balancer::observed::StoredCertificates;
use crate::balancer::stored_certificate::StoredCertificate;
use crate::openstack::barbican::Secret;
use crate::openstack::octavia::Status;

const STORE: &str = "store the certificate of Secret shop in Barbican";
const DELETE_THE_FIRST: &str = "delete the copy a1 of Secret shop from Barbican";

fn put_into_secret(fixture: &mut Fixture, digest: &str, not_after: Timestamp) {
    let certificate =
        Certificate { digest: digest.into(), not_before: Timestamp::UNIX_EPOCH, not_after, bundle: Vec::new().into() };
    fixture.observed.tls_secrets.insert("shop".into(), Ok(Arc::new(certificate)));
}

fn renew(fixture: &mut Fixture) {
    put_into_secret(fixture, "a2", Timestamp::MAX);
}

/// The copy's id is its digest. Returns its reference.
fn store(fixture: &mut Fixture, digest: &str) -> String {
    let reference = format!("https://barbican.example/v1/secrets/{digest}");
    let secret = Secret::new(reference.clone(), format!("occm.certificate=uid/{digest}/shop/us"), None);
    fixture.observed.stored_certificates.own.extend(StoredCertificate::of(&secret));
    reference
}

fn serving() -> Fixture {
    let mut fixture = Fixture::new(json!({"tls-secret": "shop", "stored-certificates": "true"}), json!({}));
    put_into_secret(&mut fixture, "a1", Timestamp::MAX);
    store(&mut fixture, "a1");
    fixture.observed.stored_certificates.in_use.insert("a1".into());
    fixture.built()
}

#[test]
fn a_renewal_is_stored_then_used_and_only_then_is_the_old_copy_deleted() {
    let mut fixture = serving();
    assert_eq!(fixture.steps(), NOTHING);
    renew(&mut fixture);
    assert_eq!(fixture.steps(), [STORE]);
    let renewed = store(&mut fixture, "a2");
    assert_eq!(fixture.steps(), ["update listener TCP/80"]);

    fixture.listener().settings.default_tls_container_ref = Some(renewed);
    fixture.observed.stored_certificates.in_use = ["a2".into()].into();
    assert_eq!(fixture.steps(), [DELETE_THE_FIRST]);
    fixture.listener().status = Status::Error;
    assert!(!fixture.has_step(DELETE_THE_FIRST), "the update may have failed");
    fixture.lock();
    assert!(!fixture.has_step(DELETE_THE_FIRST), "an amphora may still be loading it");
}

#[test]
fn a_secret_that_cannot_be_used_changes_nothing() {
    let rows: [(Edit, &str); 5] = [
        (|it| it.observed.tls_secrets = [("shop".into(), Err("it does not exist".into()))].into(), "stays in use"),
        (|it| put_into_secret(it, "a2", Timestamp::UNIX_EPOCH), "expired at 1970"),
        (|it| it.annotate("tls-secret", "mistyped"), "Secret mistyped cannot be used"),
        (|it| it.annotate("tls-secret", "bank/shop"), "tls-secret"),
        (|it| it.annotate("default-tls-container-ref", CERTIFICATE), "exclude each other"),
    ];
    for (edit, message) in rows {
        let mut fixture = serving();
        edit(&mut fixture);
        assert_eq!(fixture.steps(), NOTHING, "{message}");
        fixture.assert_says(message);
    }
}

#[test]
fn no_port_opens_before_its_certificate_is_stored() {
    for has_secret in [true, false] {
        let new = Fixture::new(json!({"tls-secret": "shop"}), json!({}));
        let mut with_a_new_port = Fixture::plain().built();
        with_a_new_port.add_port_22();
        with_a_new_port.annotate("port.22.tls-secret", "shop");

        for mut fixture in [new, with_a_new_port] {
            if has_secret {
                renew(&mut fixture);
            }
            let steps = fixture.plan().steps.into_iter().filter(|step| step.action.is_some());
            let writes: Vec<String> = steps.map(|step| step.change.summary).collect();
            assert_eq!(writes, if has_secret { &[STORE] } else { NOTHING });
        }
    }
}

#[test]
fn a_deleted_service_keeps_its_finalizer_until_its_copies_are_gone() {
    let mut fixture = serving();
    fixture.service.deleting = true;
    fixture.observed.usable.clear();
    fixture.observed.floating_ips.clear();
    fixture.observed.stored_certificates.in_use.clear();
    assert_eq!(fixture.steps(), [DELETE_THE_FIRST]);
    assert!(!fixture.removes_the_finalizer());

    fixture.observed.stored_certificates.own.clear();
    assert!(fixture.removes_the_finalizer());
}

#[test]
fn a_missing_secret_for_sni_takes_no_certificate_away_and_holds_no_renewal_up() {
    let mut fixture = serving();
    fixture.listener().settings.sni_container_refs = vec![CERTIFICATE.into()];
    fixture.annotate("tls-secret", "shop,mistyped");
    renew(&mut fixture);
    let renewed = store(&mut fixture, "a2");

    let update = fixture.plan().steps.iter().find_map(body_of).unwrap();
    assert_eq!(update["default_tls_container_ref"], renewed);
    assert!(update.get("sni_container_refs").is_none_or(|sni| *sni == json!([CERTIFICATE])), "{update}");
}

#[test]
fn while_barbican_is_down_a_deleted_service_loses_all_but_its_finalizer() {
    let mut fixture = serving();
    fixture.service.deleting = true;
    fixture.observed.stored_certificates = StoredCertificates { unknown: Some("503".into()), ..Default::default() };
    assert!(fixture.has_step("delete load balancer N (ID)"));

    fixture.observed.usable.clear();
    fixture.observed.floating_ips.clear();
    assert!(!fixture.removes_the_finalizer());
    fixture.assert_says("503");
}
