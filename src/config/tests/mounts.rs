//! Files under other names than cloud.conf gives them, and credentials in a Secret.

use super::clouds_yaml;
use super::support::*;
use crate::config::*;

const FROM_RKE: &str = "[Global]
cloud=openstack
auth-url=https://keystone.example:5000
username=NAME
user-id=ID
password=SECRET
tenant-id=ID
tenant-name=NAME
region=RegionOne
ca-file=/home/operator/site.ca.chain
application-credential-id=ID
application-credential-secret=SECRET

[LoadBalancer]
use-octavia=true
floating-network-id=ID
subnet-id=ID
";

/// A certificate and its key.
fn certificate() -> (String, String) {
    let made = rcgen::generate_simple_self_signed(["keystone.example".to_owned()]).unwrap();
    (made.cert.pem(), made.signing_key.serialize_pem())
}

#[test]
fn an_rke_operators_secret_works_as_it_was_made() {
    let machine = Machine::new();
    machine.write("mount/openstack.conf", FROM_RKE);
    machine.write("mount/..data/ignored.conf", "");
    let problems = machine.draft().unwrap().finish(None).unwrap_err();
    assert_problems(&problems.errors, &["--from-file=site.ca.chain=/home/operator/site.ca.chain"]);

    machine.write("mount/site.ca.chain", certificate().0 + &certificate().0);
    let loaded = machine.draft().unwrap().finish(None).unwrap();
    let warnings =
        ["openstack.conf, the only *.conf there", ":2: [Global] cloud: there is no clouds.yaml", "mount/site.ca.chain"];
    assert_problems(&loaded.warnings, &warnings);
    assert_eq!(logins_of(&loaded)[0], "application credential ID");
    let tls = loaded.config.access.tls;
    assert_eq!((tls.authorities.unwrap().len(), tls.insecure), (2, false));
}

#[test]
fn a_missing_file_is_not_guessed_between_two_and_the_error_lists_what_is_there() {
    let machine = Machine::new();
    assert_problems(&machine.draft().unwrap_err().errors, &["mount does not exist; point --cloud-config at"]);
    for name in ["a.conf", "b.conf", "ca.pem"] {
        machine.write(&format!("mount/{name}"), MINIMAL);
    }
    assert_problems(&machine.draft().unwrap_err().errors, &["mount holds a.conf, b.conf, ca.pem;"]);
}

#[test]
fn a_file_over_one_mebibyte_is_refused_without_being_read_to_its_end() {
    let padded = |size: usize| format!("{MINIMAL}{}", "#".repeat(size - MINIMAL.len()));
    assert!(Machine::new().load(padded(1 << 20)).is_ok());
    assert_problems(&Machine::new().load(padded((1 << 20) + 1)).unwrap_err().errors, &["larger than 1 MiB"]);
    let endless = Draft::read("/dev/zero".as_ref(), &Environment::default(), &"default".into());
    assert_problems(&endless.unwrap_err().errors, &["larger than 1 MiB"]);
}

#[test]
fn certificates_read_the_same_however_they_were_saved_and_a_cut_one_is_an_error() {
    let (machine, (pem, key)) = (Machine::new(), certificate());
    let inline = minimal_and(&format!("cafilecontents={pem:?}")).unwrap().config.access.tls;
    assert_eq!(inline.authorities.as_ref().map(Vec::len), Some(1));
    let with_ca = |bytes: &[u8]| machine.load(format!("{MINIMAL}ca-file={}", machine.write("ca", bytes).display()));
    for (name, bytes) in resaved(&pem) {
        assert_eq!(with_ca(&bytes).unwrap_or_else(|problems| panic!("{name}: {problems}")).config.access.tls, inline);
    }
    for broken in ["", &pem[..pem.len() / 2], &key] {
        assert_problems(&with_ca(broken.as_bytes()).unwrap_err().errors, &["ca-file: it holds no whole certificate"]);
    }
}

#[test]
fn a_client_certificate_needs_its_key() {
    let (machine, (pem, key)) = (Machine::new(), certificate());
    let (pem, key) = (machine.write("cert", pem), machine.write("key", key));
    let load = |keys: String| machine.load(format!("{MINIMAL}cert-file={}\n{keys}", pem.display()));
    assert!(load(format!("key-file={}", key.display())).unwrap().config.access.tls.client_identity.is_some());
    assert_problems(&load(String::new()).unwrap().warnings, &["needs both cert-file and key-file"]);
    let swapped = load(format!("key-file={}", pem.display())).unwrap_err();
    assert_problems(&swapped.errors, &["key-file: it holds no unencrypted private key"]);
}

const NAMES_A_SECRET: &str = "[Global]\nsecret-name=login\nsecret-namespace=ns\nregion=file\n[Route]\nrouter-id=file\n";

#[test]
fn the_secret_is_named_by_the_file_or_the_environment() {
    let mut machine = Machine::new();
    machine.write("mount/cloud.conf", "[Global]\nsecret-name=login\n");
    assert_eq!(machine.draft().unwrap().secret(), None);
    machine.environment.variables.extend([("SECRET_NAME", "other".into()), ("SECRET_NAMESPACE", "ns".into())]);
    assert_eq!(machine.draft().unwrap().secret().unwrap().to_string(), "ns/login");
    machine.write("mount/cloud.conf", "[Global]\nsecret-name=a,metadata.name=b\n");
    assert_problems(&machine.draft().unwrap().problems().errors, &["secret-name: a Kubernetes name has only"]);
}

#[test]
fn the_secrets_clouds_conf_is_laid_over_the_file() {
    let conf = format!("{MINIMAL}region=secret\nca-file=/etc/elsewhere/ca.pem\n[LoadBalancer]\nenabled=no\n");
    let (pem, _) = certificate();
    let secret = secret(&[("clouds.conf", conf.as_bytes()), ("clouds.yaml", b"unread: ["), ("ca.pem", pem.as_bytes())]);
    let config = load_with(NAMES_A_SECRET, Some(&secret)).unwrap().config;
    assert_eq!((config.access.region.as_str(), config.route.router_id), ("secret", Some("file".into())));
    assert!(!config.load_balancer.enabled && config.access.tls.authorities.is_some());
}

#[test]
fn the_secret_may_hold_a_clouds_yaml_instead() {
    let secret = secret(&[("clouds.yaml", clouds_yaml::FROM_HORIZON.as_bytes())]);
    let loaded = load_with(NAMES_A_SECRET, Some(&secret)).unwrap();
    assert_eq!((first_secret(&loaded), loaded.config.access.region.as_str()), ("s3cr#t", "file"));
}

#[test]
fn a_fault_in_the_secret_is_located_there() {
    let error = |keys| load_with(NAMES_A_SECRET, Some(&secret(keys))).unwrap_err().errors;
    assert_problems(
        &error(&[("cloud.conf", b"")]),
        &["Secret ns/login: it needs the key clouds.conf or clouds.yaml, and has [cloud.conf]"],
    );
    let conf = format!("{MINIMAL}region\n");
    assert_problems(
        &error(&[("clouds.conf", conf.as_bytes())]),
        &["Secret ns/login, key clouds.conf:5: [Global] region:"],
    );
}
