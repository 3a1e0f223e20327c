//! Sections with a cloud's name, and the flag that enables them.

use std::time::Duration;

use super::support::*;
use crate::config::*;
use crate::model::cloud_name::CloudName;

/// It follows [`MINIMAL`] in lines 5 to 8.
const WEST: &str = "[Global \"west\"]\nauth-url=https://west.test/v3\napplication-credential-id=west-id\n\
                    application-credential-secret=west-secret\n";

fn machine_with(cloud_conf: impl AsRef<[u8]>) -> Machine {
    let machine = Machine::new();
    machine.write("mount/cloud.conf", cloud_conf);
    machine
}

fn cloud(name: &str, more: &str) -> Result<Loaded, Problems> {
    machine_with(format!("{MINIMAL}{WEST}{more}")).draft_of(name)?.finish(None)
}

fn enabled(cloud_conf: &str, flags: &[&str]) -> Result<EnabledClouds, Problems> {
    let machine = machine_with(cloud_conf);
    let flags: Vec<CloudName> = flags.iter().map(|name| CloudName::from(*name)).collect();
    EnabledClouds::read(&machine.root.path().join("mount/cloud.conf"), &machine.environment, &flags)
}

#[test]
fn the_flags_enable_clouds_and_an_unnamed_section_with_keys_is_the_default() {
    let both = format!("{MINIMAL}{WEST}");
    let three = format!("{both}{}", WEST.replace("west", "east"));
    for (cloud_conf, flags, names, unused) in [
        (both.as_str(), &[][..], "default", &[":5: [Global \"west\"]: not used"][..]),
        (&both, &["west"], "default west", &[]),
        (&three, &["east", "west"], "default east west", &[]),
        (&three, &["west"], "default west", &["there is no --cloud-name=east"]),
        (WEST, &["west"], "west", &[]),
        (&format!("[Global]\n{WEST}"), &["west"], "west", &[]),
    ] {
        let found = enabled(cloud_conf, flags).unwrap();
        assert_eq!(found.names.iter().map(CloudName::as_str).collect::<Vec<_>>().join(" "), names);
        assert_problems(&found.unused_sections, unused);
    }
}

#[test]
fn a_wrong_name_is_an_error_with_its_line_but_only_with_the_flag() {
    for (more, flags, expected) in [
        (
            "",
            &["wets"][..],
            "cloud.conf: --cloud-name=wets, but the file has no [Global \"wets\"]; it names west in line 5",
        ),
        ("", &["west", "west"], "cloud.conf:5: [Global \"west\"]: --cloud-name=west is given more than once"),
        ("[LoadBalancerClass \"wets/a\"]\n", &["west"], "cloud.conf:9: [LoadBalancerClass \"wets/a\"]: there is no"),
        ("", &["default"], "--cloud-name=default is not needed"),
        ("[Global \"default\"]\n", &["default"], "cloud.conf:9: [Global \"default\"]: this is the name of the unnamed"),
        ("[Global \"far east\"]\n", &["far east"], "cloud.conf:9: [Global \"far east\"]: the name becomes a label"),
        ("[Route \"wets\"]\n", &["west"], "cloud.conf:9: [Route \"wets\"]: there is no [Global] section of this name"),
    ] {
        let cloud_conf = format!("{MINIMAL}{WEST}{more}");
        assert_problems(&enabled(&cloud_conf, flags).unwrap_err().errors, &[expected]);
        assert!(enabled(&cloud_conf, &[]).is_ok() && load(&cloud_conf).is_ok(), "{more}");
    }
}

#[test]
fn a_mistake_in_a_named_section_is_an_error_of_that_cloud_alone() {
    for (name, more, expected) in [
        (
            "west",
            "[Global \"west\"]\nregion=Two\n",
            &["cloud.conf:9: [Global \"west\"]: repeated; it is in line 5"][..],
        ),
        ("west", "[Route \"west\"]\n[route \"west\"]\n", &["cloud.conf:10: [route \"west\"]: repeated"]),
        ("west", "[LoadBalancer \"west\"]\nmonitor-delay=soon\n", &[":10: [LoadBalancer \"west\"] monitor-delay"]),
        (
            "east",
            "[Global \"east\"]\nauth-url=https://east.test\n",
            &["cloud.conf:9: [Global \"east\"]: no credentials"],
        ),
        (
            "east",
            "[Global \"east\"]\nregion=Three\n",
            &[":9: [Global \"east\"] auth-url: missing", ":9: [Global \"east\"]: no cred"],
        ),
    ] {
        assert_problems(&cloud(name, more).unwrap_err().errors, expected);
        assert_problems(&cloud("default", more).unwrap().warnings, &[]);
    }
}

#[test]
fn a_named_cloud_takes_behaviour_from_the_unnamed_sections_and_nothing_else() {
    let behaviour = "[LoadBalancer]\nlb-method=SOURCE_IP\ncreate-monitor=true\nmonitor-delay=9s\ninternal-lb=true\n\
                     [Networking]\nipv6-support-disabled=true\naddress-sort-order=10.0.0.0/8\n";
    let ids = "[Global]\nregion=One\ntls-insecure=true\n[Route]\nrouter-id=a\n\
               [Networking]\npublic-network-name=b\ninternal-network-name=c\n\
               [LoadBalancer]\nsubnet-id=d\nnetwork-id=e\nmember-subnet-id=f\nfloating-network-id=g\n\
               floating-subnet-id=h\nfloating-subnet=i\nfloating-subnet-tags=j\nflavor-id=k\navailability-zone=l\n\
               [LoadBalancerClass \"office\"]\nsubnet-id=m\n";
    let west = in_effect(cloud("west", &format!("{behaviour}{ids}")).unwrap());
    let without_ids = in_effect(cloud("default", behaviour).unwrap());
    assert_eq!(west.load_balancer, without_ids.load_balancer);
    assert_eq!(west.networking, without_ids.networking);
    assert_eq!(west.route, RouteConfig::default());
    assert_eq!(west.access, load(WEST.replace(" \"west\"", "")).unwrap().config.access);
}

#[test]
fn a_named_section_wins_wherever_it_stands_and_leaves_the_default_cloud_alone() {
    let named = "[LoadBalancer \"west\"]\nmonitor-delay=7s\nsubnet-id=w\n[Route \"west\"]\nrouter-id=r\n\
                 [LoadBalancerClass \"west/office\"]\nsubnet-id=o\n";
    let unnamed = "[LoadBalancer]\nmonitor-delay=9s\n";
    for more in [format!("{named}{unnamed}"), format!("{unnamed}{named}")] {
        let west = cloud("west", &more).unwrap().config;
        assert_eq!(west.load_balancer.monitor_delay, Duration::from_secs(7));
        assert_eq!(west.load_balancer.placement.subnet_id, Some("w".into()));
        assert_eq!(west.load_balancer.classes["office"].subnet_id, Some("o".into()));
        assert_eq!(west.route.router_id, Some("r".into()));
        assert_eq!(cloud("default", &more).unwrap().config, minimal_and(unnamed).unwrap().config);
    }
}

#[test]
fn a_certificate_is_not_inherited_and_not_silently_dropped() {
    let unnamed = "[LoadBalancer]\ndefault-tls-container-ref=https://barbican.test/1\n";
    for (named, certificate, is_held) in [
        ("", None, true),
        ("default-tls-container-ref=", None, false),
        ("default-tls-container-ref=https://west.test/2", Some("https://west.test/2"), false),
    ] {
        let config = cloud("west", &format!("{unnamed}[LoadBalancer \"west\"]\n{named}")).unwrap().config.load_balancer;
        assert_eq!(config.default_tls_container_ref.as_deref(), certificate);
        assert_eq!(config.near_miss.is_some_and(|message| message.contains(":10: ")), is_held, "{named}");
    }
}

#[test]
fn a_named_cloud_takes_its_namesake_in_clouds_yaml_and_not_the_one_in_the_environment() {
    let entry = |name| {
        let auth = format!("application_credential_id: {name}, application_credential_secret: of-{name}");
        format!("  {name}:\n    auth: {{auth_url: 'https://{name}.test', {auth}}}\n")
    };
    for (key, expected) in [("", "of-west"), ("cloud=third", "of-third")] {
        let mut machine = machine_with(format!("[Global]\nuse-clouds=true\n[Global \"west\"]\nuse-clouds=true\n{key}"));
        machine.write("usual/clouds.yaml", format!("clouds:\n{}{}{}", entry("first"), entry("west"), entry("third")));
        machine.environment.variables.insert("OS_CLOUD", "first".into());
        let secret_of = |name| first_secret(&machine.draft_of(name).unwrap().finish(None).unwrap()).to_owned();
        assert_eq!([secret_of("default"), secret_of("west")], ["of-first", expected]);
    }
}

#[test]
fn a_clouds_secret_may_name_it_or_be_all_its_own() {
    let machine = machine_with("[Global \"west\"]\nsecret-name=login\nsecret-namespace=ns\n");
    for (clouds_conf, expected) in [(MINIMAL.to_owned(), "hidden"), (format!("{WEST}{MINIMAL}"), "west-secret")] {
        let data = secret(&[("clouds.conf", clouds_conf.as_bytes())]);
        assert_eq!(first_secret(&machine.draft_of("west").unwrap().finish(Some(&data)).unwrap()), expected);
    }
}

#[test]
fn a_named_cloud_takes_no_credential_from_a_secret_that_is_for_others() {
    let keys = "secret-name=login\nsecret-namespace=ns\n";
    let only_west = format!("[Global \"west\"]\n{keys}");
    for (cloud_conf, clouds_conf) in [
        (format!("[Global]\n{keys}{only_west}"), MINIMAL.to_owned()),
        (only_west, format!("{MINIMAL}{}", WEST.replace("west", "wets"))),
    ] {
        let data = secret(&[("clouds.conf", clouds_conf.as_bytes())]);
        let errors = lines(&machine_with(cloud_conf).draft_of("west").unwrap().finish(Some(&data)).unwrap_err().errors);
        assert!(errors.iter().any(|error| error.contains("has no [Global \"west\"]")), "{errors:?}");
    }
}

#[test]
fn a_broken_header_is_named_beside_the_cloud_that_it_hides() {
    let errors = enabled(&format!("{MINIMAL}[Global west]\n"), &["west"]).unwrap_err().errors;
    assert_problems(&errors, &["cloud.conf:5: ", "the file has no [Global \"west\"]"]);
}

#[test]
fn named_sections_read_the_same_however_the_file_was_saved() {
    let text = format!("{MINIMAL}{WEST}[LoadBalancer \"west\"]\nsubnet-id=w\n");
    let west = |bytes: &[u8]| machine_with(bytes).draft_of("west").unwrap().finish(None).unwrap().config;
    for (how, bytes) in resaved(&text) {
        assert_eq!(west(&bytes), west(text.as_bytes()), "{how}");
    }
}
