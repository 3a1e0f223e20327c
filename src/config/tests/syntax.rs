//! cloud.conf's syntax, and what is said about mistakes in it.

use std::time::Duration;

use super::support::*;
use crate::config::*;

pub(super) const FULL: &str = r#"# Production
[Global]
auth-url=https://keystone.test:5000/v3
username=jörg
password="p#ss;\"w\\rd "
domain-name=Default
tenant-name=shop
region=RegionOne

[LoadBalancer]
lb-provider=ovn
internal-lb=true
monitor-delay=1m30s
floating-subnet-tags=a,\
b

[LoadBalancerClass "Front End"]
floating-network-id=net-1

[Networking]
public-network-name=Public One
public-network-name=two
address-sort-order=10.0.0.7/8, fd00::/8

[Route]
router-id=router-1
"#;

#[test]
fn a_full_file_is_read_into_types() {
    let loaded = load(FULL).unwrap();
    assert_problems(&loaded.warnings, &[]);
    assert_eq!(logins_of(&loaded), ["the password of user jörg in domain Default for project shop in domain Default"]);
    assert_eq!(first_secret(&loaded), r#"p#ss;"w\rd "#);
    let CloudConfig { name: _, access, load_balancer, networking, route } = loaded.config;
    assert_eq!((access.region.as_str(), access.request_timeout), ("RegionOne", Duration::from_secs(60)));
    let class = Placement { floating_network_id: Some("net-1".into()), ..Default::default() };
    let expected = LoadBalancerConfig {
        provider: Some("ovn".into()),
        internal: true,
        monitor_delay: Duration::from_secs(90),
        placement: Placement { floating_subnet_tags: Some("a,b".into()), ..Default::default() },
        classes: [("Front End".into(), class)].into(),
        keys_in_the_file: ["floating-subnet-tags", "internal-lb", "lb-provider", "monitor-delay"].into(),
        ..Default::default()
    };
    assert_eq!(load_balancer, expected);
    assert_eq!(networking.public_networks, ["Public One", "two"]);
    assert_eq!(format!("{:?}", networking.address_sort_order), "[10.0.0.0/8, fd00::/8]");
    assert_eq!(route.router_id, Some("router-1".into()));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = load(FULL).unwrap().config;
    let mut variants = resaved(FULL);
    variants.retain(|(name, _)| *name != "empty lines");
    variants.extend([
        ("tabs", FULL.replace('=', "\t=\t").replace("\n[", "\n\t[").replace("\nre", "\n\tre").into()),
        (
            "letter case",
            FULL.replace("[Global]", "[ GLOBAL ]").replace("auth-url", "Auth-URL").replace("true", "TRUE").into(),
        ),
        ("comments", FULL.replace("]\n", "] ; why\n  # indented \"\n").replace("ovn", "ovn # for now").into()),
        ("repeated sections", FULL.replace("region=", "region=old\n[Route]\n[global]\nregion=").into()),
    ]);
    for (name, bytes) in variants {
        let loaded = load(bytes).unwrap_or_else(|problems| panic!("{name}: {problems}"));
        assert_eq!((&loaded.config, lines(&loaded.warnings)), (&clean, vec![]), "{name}");
    }
}

#[test]
fn values_are_unquoted_as_gcfg_does() {
    for (written, value) in [
        (r#"a" b "c"#, "a b c"),
        ("  a  b  ", "a  b"),
        (r#"" a ""#, " a "),
        (r#"a\"b"#, "a\"b"),
        (r#""a\tb\nc\\""#, "a\tb\nc\\"),
        (r#""a\\" # "b"#, "a\\"),
        ("it's", "it's"),
        ("a=b:c[d]", "a=b:c[d]"),
        ("$HOME", "$HOME"),
        ("a\\\n  b", "a  b"),
        ("a # b \\\nlb-method=c", "c"),
        (r"a\#b", "a"),
    ] {
        let loaded = minimal_and(&format!("[LoadBalancer]\nlb-method={written}\n")).unwrap();
        assert_eq!(loaded.config.load_balancer.method.as_deref(), Some(value), "{written}");
    }
}

#[test]
fn bare_and_empty_keys_have_gcfgs_meanings() {
    let loaded = minimal_and(
        "[LoadBalancer]\ninternal-lb\nlb-provider=\nmonitor-max-retries=0x10\nmonitor-max-retries-down=\"010\"\n\
         cascade-delete=Off\nmonitor-timeout=2999ms\n[LoadBalancerClass \"empty\"]\n[Networking]\n\
         public-network-name=old\npublic-network-name\npublic-network-name=a,b\ninternal-network-name=\n\
         [Metadata]\nrequest-timeout=0\n",
    );
    let CloudConfig { load_balancer: balancer, networking, access, .. } = loaded.unwrap().config;
    assert!(balancer.internal && !balancer.cascade_delete && balancer.classes.contains_key("empty"));
    assert_eq!((balancer.provider, balancer.monitor_max_retries, balancer.monitor_max_retries_down), (None, 16, 10));
    assert_eq!((balancer.monitor_timeout.as_millis(), access.request_timeout.as_secs()), (2000, 60));
    assert_eq!((networking.public_networks, networking.internal_networks), (vec!["a,b".to_owned()], vec![]));
}

#[test]
fn durations_follow_gos_syntax() {
    for (text, milliseconds) in
        [("0", 0), ("90s", 90_000), ("1m30s", 90_000), ("+1.5h", 5_400_000), (".5s", 500), ("2000µs", 2)]
    {
        assert_eq!(parse_duration(text), Ok(Duration::from_millis(milliseconds)), "{text}");
    }
    for text in ["", "5", "s", "1d", "-1s", "1 s", "1..2s", "1s2", "1e3s", "9999999h"] {
        assert!(parse_duration(text).is_err(), "{text}");
    }
}

#[test]
fn all_errors_are_reported_together_with_file_line_and_key() {
    let problems = load(
        "region=early\n[Global]\nauth-url=keystone.test\nuser-id=u\npassword=\"hunter2\nos-endpoint-type=private\n\
         username: me\n[LoadBalancer] x\nignored=1\n[LoadBalancer]\nenabled=maybe\nmonitor-max-retries=-1\n\
         monitor-delay=soon\nsubnet-id\nflavor-id=a\\\\b\nlb-version=v1\ninternal-lb=\n",
    )
    .unwrap_err();
    let expected = [
        "cloud.conf:1: a key must follow a header",
        "cloud.conf:3: [Global] auth-url: expected a URL",
        "cloud.conf:5: [Global] password: a double quote is not closed",
        "cloud.conf:6: [Global] os-endpoint-type: \"private\" is not public",
        "cloud.conf:7: only = separates",
        "cloud.conf:8: a section header is",
        "cloud.conf:11: [LoadBalancer] enabled: \"maybe\" is not true or false",
        "cloud.conf:12: [LoadBalancer] monitor-max-retries: -1 is not between",
        "cloud.conf:13: [LoadBalancer] monitor-delay: \"soon\" is not a duration",
        "cloud.conf:14: [LoadBalancer] subnet-id: expected = and a value",
        "cloud.conf:15: [LoadBalancer] flavor-id: for a backslash",
        "cloud.conf:16: [LoadBalancer] lb-version: \"v1\" is not supported",
        "cloud.conf:17: [LoadBalancer] internal-lb: \"\" is not true or false",
    ];
    assert_problems(&problems.errors, &expected);
    assert!(!problems.to_string().contains("hunter2"));
    assert!(minimal_and("[LoadBalancer]\nlb-version=v1\nenabled=false\n").is_ok());
}

#[test]
fn a_value_in_another_encoding_is_refused_rather_than_misread() {
    let problems = load([MINIMAL.as_bytes(), b"region=Z\xFCrich\n"].concat()).unwrap_err();
    assert_problems(&problems.errors, &["cloud.conf:5: [Global] region: the value holds bytes that are not text"]);
}

#[test]
fn unknown_names_are_warnings_that_name_the_nearest_known_one() {
    let loaded = minimal_and(
        "regoin=one\nproject-id=p\nrouter-id=r\nzzzz=1\n[Load-Balancer]\nenabled=false\n[Route \"a\"]\nrouter-id=r\n\
         [LoadBalancerClass]\n[LoadBalancer]\ninternal_lb=true\nmonitor-delay=7\nlb-provider=other\n",
    )
    .unwrap();
    let expected = [
        ":5: [Global] regoin: unknown key, ignored; the nearest known key is region",
        ":6: [Global] project-id: unknown key, ignored; the nearest known key is tenant-id",
        ":7: [Global] router-id: unknown key, ignored; it belongs in [Route]",
        ":8: [Global] zzzz: unknown key, ignored",
        ":9: [Load-Balancer]: unknown section, ignored; the nearest known one is [LoadBalancer]",
        ":11: [Route]: ignored",
        ":13: [LoadBalancerClass]: ignored",
        ":15: [LoadBalancer] internal-lb: read from internal_lb",
        ":16: [LoadBalancer] monitor-delay: 7 has no unit and is read as 7s",
        ":17: [LoadBalancer] lb-provider: \"other\" is not one of",
    ];
    assert_problems(&loaded.warnings, &expected);
    let CloudConfig { load_balancer, route, access, .. } = loaded.config;
    assert!(load_balancer.enabled && load_balancer.internal && route.router_id.is_none() && access.project.is_empty());
}

#[test]
fn retired_keys_and_the_cinder_plugins_sections_change_nothing() {
    let loaded = minimal_and(
        "[LoadBalancer]\nuse-octavia=false\nnode-security-group=a\n[BlockStorage]\nbs-version=v3\n\
         [Global \"second\"]\nregion=other\n[Metadata]\nsearch-order=configDrive, metadataService\n",
    )
    .unwrap();
    assert_problems(&loaded.warnings, &[]);
    assert_eq!(loaded.config, load(MINIMAL).unwrap().config);
}

#[test]
fn a_password_cut_by_a_comment_is_warned_about_and_kept_for_a_refusal() {
    for (written, value, warnings, hints) in [
        ("tea$pot#42", "tea$pot", 1, 1),
        ("tea$pot;", "tea$pot", 1, 1),
        ("tea$pot #42", "tea$pot", 0, 1),
        ("'tea$pot'", "'tea$pot'", 1, 1),
        ("\"tea$pot#42\"", "tea$pot#42", 0, 0),
        ("\"tea$pot\"# rotated", "tea$pot", 0, 0),
    ] {
        let loaded = load(format!("[Global]\nauth-url=http://k.test\nuser-id=u\npassword={written}\n")).unwrap();
        let messages = [lines(&loaded.warnings), loaded.config.access.refusal_hints.clone()];
        assert_eq!(
            (first_secret(&loaded), messages[0].len(), messages[1].len()),
            (value, warnings, hints),
            "{written}"
        );
        for line in messages.concat() {
            assert!(line.starts_with("cloud.conf:4: [Global] password: ") && line.contains("double quotes"), "{line}");
            assert!(!line.contains("pot") && !line.contains("42"), "{line}");
        }
    }
}

#[test]
fn a_secret_that_strayed_from_its_line_is_not_shown() {
    for stray in [
        "hunter2",
        "hunter2==",
        "hunter2 is it",
        "password hunter2",
        "pasword=hunter2",
        "os-endpoint-type=public password=hunter2",
        "use-clouds=no password=hunter2",
        "auth-url=https://me:hunter2@keystone.test",
        "auth-url=https://me:/hunter2@keystone.test",
        "auth-url=https://me:12#hunter2@keystone.test",
        "auth-url=https://keystone.test password=hunter2",
    ] {
        let messages =
            minimal_and(stray).map_or_else(|problems| problems.to_string(), |loaded| lines(&loaded.warnings).concat());
        assert!(messages.contains("cloud.conf:5") && !messages.contains("hunter2"), "{stray}: {messages}");
    }
    assert!(!format!("{:?}", load(MINIMAL)).contains("hidden"));
}
