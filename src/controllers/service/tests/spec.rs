//! How annotations, classes and cloud.conf are read.

use ipnet::IpNet;
use serde_json::{Value, json};

use super::fixture::service;

use crate::balancer::spec::*;
use crate::config::LoadBalancerConfig;
use crate::config::Placement;
use crate::controllers::service::annotations as keys;
use crate::controllers::service::parse_spec;
use crate::model::problem::Problem;
use crate::openstack::neutron::Subnet;

const INTERNAL: &str = "service.beta.kubernetes.io/openstack-internal-load-balancer";
const CERTIFICATE: &str = "https://barbican.example/v1/secrets/abc";

fn parse(annotations: Value) -> LoadBalancerSpec {
    parse_spec(&service(annotations, json!({})), &LoadBalancerConfig::default())
}

#[test]
fn a_malformed_value_is_named_with_its_forms_and_blocks_only_if_it_is_a_restriction() {
    for (key, value, blocks) in [
        (INTERNAL, "True", true),
        ("service.beta.kubernetes.io/load-balancer-source-ranges", "10.0.0.0/8, 10.1", true),
        ("service.beta.kubernetes.io/load-balancer-source-ranges", ",", true),
        ("default-tls-container-ref", "https://barbican.example/v1/orders/abc", true),
        ("default-tls-container-ref", "secrets/..", true),
        ("port.80.tls-versions", "SSLv3", true),
        ("connection-limit", " 5", false),
        ("timeout-client-data", "-1", false),
        ("timeout-member-data", "99999999999", false),
        ("health-monitor-delay", "5s", false),
        ("health-monitor-max-retries", "11", false),
        ("health-monitor-path", "healthz", false),
        ("health-monitor-expected-codes", "204-200", false),
        ("proxy-protocol", "v3", false),
        ("lb-method", "round_robin", false),
        ("hostname", "Web.example.org", false),
        ("share-group", "a/b/c", false),
    ] {
        let problems = parse(json!({key: value})).problems;
        let problem = problems.first().unwrap_or_else(|| panic!("{key}={value} passed"));
        assert!(problem.message.contains(&format!("{key} is {value:?}, but takes ")), "{problem:?}");
        assert_eq!(problem.blocks(), blocks, "{key}={value}");
    }
}

#[test]
fn a_near_miss_of_a_restriction_blocks_under_either_prefix() {
    for (key, nearest, blocks) in [
        ("openstack-internal-load-balancer", INTERNAL, true),
        ("internal", INTERNAL, true),
        ("service.beta.kubernetes.io/openstack-internal-loadbalancer", INTERNAL, true),
        ("service.beta.kubernetes.io/Openstack_Internal_Load_Balancer", INTERNAL, true),
        ("service.kubernetes.io/openstack-internal-load-balancer", INTERNAL, true),
        ("service.beta.kubernetes.io/openstack-internal-lb", INTERNAL, true),
        ("service.beta.kubernetes.io/openstack-internal", INTERNAL, true),
        ("service.beta.k8s.io/openstack-internal-load-balancer", INTERNAL, true),
        ("load-balancer-source-range", "load-balancer-source-ranges", true),
        ("service.beta.kubernetes.io/default-tls-container-ref", "org/default-tls-container-ref", true),
        ("loadbalancer.openstack.com/default-tls-container-ref", "org/default-tls-container-ref", true),
        ("port.80.default-tls-container", "port.80.default-tls-container-ref", true),
        ("keep-floating-ip", "keep-floatingip", false),
        ("timeout-client", "timeout-client-data", false),
    ] {
        let problems = parse(json!({key: "x"})).problems;
        assert!(problems.len() == 1 && problems[0].message.contains(nearest), "{key}: {problems:?}");
        assert_eq!(problems[0].blocks(), blocks, "{key}");
    }
}

#[test]
fn other_controllers_annotations_draw_no_warning() {
    let foreign = json!({
        "service.beta.kubernetes.io/aws-load-balancer-internal": "true",
        "service.beta.kubernetes.io/azure-load-balancer-internal": "true",
        "service.kubernetes.io/topology-mode": "Auto",
        "external-dns.alpha.kubernetes.io/hostname": "web.example.org",
    });
    assert_eq!(parse(foreign).problems, []);
}

#[test]
fn a_tls_annotation_that_reaches_no_tls_port_blocks() {
    for key in ["sni-container-refs", "port.8443.default-tls-container-ref", "port.http.sni-container-refs"] {
        assert!(parse(json!({key: CERTIFICATE})).problems.iter().any(Problem::blocks), "{key}");
    }
    let udp = json!({"ports": [{"port": 53, "protocol": "UDP", "nodePort": 30053}]});
    let on_udp = service(json!({"port.53.default-tls-container-ref": CERTIFICATE}), udp);
    assert!(parse_spec(&on_udp, &LoadBalancerConfig::default()).problems[0].blocks());
}

#[test]
fn a_leftover_tls_annotation_freezes_only_the_ports_that_it_may_be_meant_for() {
    for (own, leftover, is_frozen) in [
        ("port.80.tls-secret", "port.gone.tls-secret", false),
        ("port.http.tls-secret", "port.gone.default-tls-container-ref", false),
        ("port.80.tls-secret", "tls-secert", false),
        ("tls-secret", "port.gone.tls-secret", true),
        ("port.80.tls-secret", "port.gone.tls-versions", true),
    ] {
        let spec = parse(json!({own: "shop", leftover: "blog"}));
        assert_eq!(spec.ports[0].tls.is_frozen(), is_frozen, "{own} beside {leftover}");
        assert_eq!(spec.problems[0].message.contains("renewed certificate"), is_frozen, "{own} beside {leftover}");
    }
}

#[test]
fn a_ports_name_wins_over_its_number_and_both_over_the_service() {
    let limit = |annotations| parse(annotations).ports[0].connection_limit.clone();
    assert_eq!(limit(json!({"connection-limit": "+1"})), Setting::Is(1));
    assert_eq!(limit(json!({"connection-limit": "1", "port.80.connection-limit": "2"})), Setting::Is(2));
    assert_eq!(limit(json!({"port.http.connection-limit": "3", "port.80.connection-limit": "2"})), Setting::Is(3));
}

#[test]
fn an_empty_annotation_cancels_cloud_conf_for_five_keys_only() {
    let set = Some("conf".to_owned());
    let config = LoadBalancerConfig {
        flavor_id: Some("conf".into()),
        availability_zone: set.clone(),
        node_selector: set.clone(),
        default_tls_container_ref: Some(CERTIFICATE.into()),
        placement: Placement {
            floating_network_id: Some("conf".into()),
            subnet_id: Some("conf".into()),
            ..Placement::default()
        },
        ..LoadBalancerConfig::default()
    };
    let keys = "flavor-id availability-zone node-selector default-tls-container-ref floating-network-id subnet-id";
    let read = |annotations| {
        let it = parse_spec(&service(annotations, json!({})), &config);
        let (tls, selects) = (it.ports[0].tls != Setting::Is(None), it.selector != Selector::default());
        let networks = it.networks;
        [
            it.flavor.is_some(),
            it.zone.is_some(),
            selects,
            tls,
            networks.floating_network.is_some(),
            networks.vip_subnet == Some("conf".into()),
        ]
    };
    assert_eq!(read(json!({})), [true; 6]);
    assert_eq!(read(keys.split(' ').map(|key| (key, "")).collect()), [false, false, false, false, false, true]);
}

#[test]
fn annotation_class_and_cloud_conf_rank_as_in_the_go_controller() {
    let all = |value: &str| Placement {
        subnet_id: Some(value.into()),
        floating_network_id: Some(value.into()),
        floating_subnet_id: Some(value.into()),
        ..Placement::default()
    };
    let classes = [("edge".to_owned(), all("class"))].into();
    let config = LoadBalancerConfig { placement: all("conf"), classes, ..LoadBalancerConfig::default() };
    for (mut annotations, expected) in [
        (json!({}), ["note", "conf", "note", "note"]),
        (json!({"class": "edge"}), ["class", "conf", "class", "class"]),
        (json!({"class": "edge", INTERNAL: "true", "member-subnet-id": "own"}), ["note", "own", "class", "class"]),
    ] {
        for key in ["subnet-id", "floating-network-id", "floating-subnet-id"] {
            annotations[key] = json!("note");
        }
        let it = parse_spec(&service(annotations, json!({})), &config).networks;
        let Setting::Is(FloatingSubnet::Id(floating)) = it.floating_subnet else { panic!() };
        let vip_subnet = it.vip_subnet.unwrap();
        let member_subnet = it.member_subnet.unwrap();
        let floating_network = it.floating_network.unwrap();
        assert_eq!(
            [vip_subnet.as_str(), member_subnet.as_str(), floating_network.as_str(), floating.as_str()],
            expected
        );
    }
    assert!(parse(json!({"class": "edge"})).problems[0].blocks());
}

#[test]
fn floating_subnets_are_chosen_by_whole_name_and_by_tags() {
    let accepts = |key: &str, value: &str, name: &str, tags: &[&str]| {
        let subnet =
            Subnet { name: name.into(), tags: tags.iter().map(|tag| tag.to_string()).collect(), ..Subnet::default() };
        parse(json!({key: value})).networks.floating_subnet.known().unwrap().accepts(&subnet)
    };
    for (pattern, name, expected) in [
        ("dmz-*", "dmz-é", true),
        ("dmz-*", "dmz-a/b", false),
        ("dmz-*", "", false),
        ("!dmz-?", "dmz-a", false),
        ("{a,b}[0-9]", "b7", true),
        ("a.c", "abc", false),
        ("~dmz|x", "dmz-a", false),
        (r"~dmz-\d+", "dmz-12", true),
        ("!~dmz.*", "", true),
    ] {
        assert_eq!(accepts("floating-subnet", pattern, name, &[]), expected, "{pattern} on {name:?}");
    }
    for (filter, expected) in [
        ("a,b", [false, true, true]),
        ("&a b", [false, false, true]),
        ("!a,b", [true, false, false]),
        ("!&a,b", [true, true, false]),
    ] {
        let subnets: [&[&str]; 3] = [&[], &["a"], &["a", "b"]];
        assert_eq!(subnets.map(|tags| accepts("floating-subnet-tags", filter, "", tags)), expected, "{filter}");
    }
    for malformed in ["[a", "{a", "~(", "~a)|(b", "~(a{1000}){1000}"] {
        assert!(parse(json!({"floating-subnet": malformed})).networks.floating_subnet.is_frozen(), "{malformed}");
    }
}

#[test]
fn a_selector_needs_every_term_and_an_empty_value_only_the_label() {
    let labels = [("zone".to_owned(), "a".to_owned()), ("edge".to_owned(), "yes".to_owned())].into();
    for (text, expected) in [
        ("", true),
        (" zone=a , edge", true),
        ("edge=", true),
        ("zone=b,zone=a", true),
        ("zone = a", false),
        ("zone=a,gpu", false),
    ] {
        assert_eq!(Selector::parse(text).matches(&labels), expected, "{text}");
    }
}

#[test]
fn the_spec_wins_and_ranges_lose_their_host_bits_and_repeats() {
    let annotated = json!({"service.beta.kubernetes.io/load-balancer-source-ranges": "10.0.0.1/8 10.0.0.0/8,::1/64"});
    let texts = |wanted: LoadBalancerSpec| wanted.ranges.resolve(None).iter().map(IpNet::to_string).collect::<Vec<_>>();
    assert_eq!(texts(parse(annotated.clone())), ["10.0.0.0/8", "::/64"]);
    let both = service(annotated, json!({"loadBalancerSourceRanges": [" 192.0.2.0/24 "]}));
    assert_eq!(texts(parse_spec(&both, &LoadBalancerConfig::default())), ["192.0.2.0/24"]);
}

/// `FUZZ_ROUNDS` makes it a long run.
#[test]
fn no_annotation_panics_and_a_restriction_is_never_dropped_in_silence() {
    let pieces = "true v2 , / . ! ~ & * [ ] { } ( ) \\ - 0 10 65536 99999999999999999999 :: /24 é \u{0} \n port. 80 http secrets/";
    let pieces: Vec<&str> = pieces.split(' ').chain([" ", "10.0.0.0/8", CERTIFICATE]).collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap()) {
        let mut text =
            |most| (0..random.usize(..most)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let (value, noise) = (text(5), text(3));
        let annotation = keys::ALL[random.usize(..keys::ALL.len())];
        let wanted = parse(json!({annotation.key: value}));
        let in_effect = wanted.internal == Setting::Is(true)
            || wanted.restricts_sources()
            || wanted.ports[0].tls != Setting::Is(None);
        if annotation.is_restriction() && !value.trim().is_empty() {
            assert!(in_effect || wanted.problems.iter().any(Problem::blocks), "{}={value:?}", annotation.key);
        }
        parse(json!({format!("{noise}{}", annotation.name()): value}));
    }
}

#[test]
fn a_subnet_pattern_past_its_limits_is_refused() {
    let nested = |depth| format!("~{}a{}", "(".repeat(depth), ")".repeat(depth));
    for (pattern, is_refused) in
        [(nested(8), false), (nested(9), true), ("a".repeat(256), false), ("a".repeat(257), true)]
    {
        let wanted = parse(json!({"floating-subnet": pattern}));
        assert_eq!(wanted.networks.floating_subnet.is_frozen(), is_refused, "{pattern}");
    }
}

#[test]
fn a_key_without_its_slash_or_under_another_word_still_restricts_or_keeps() {
    let with = |key: &str, value: &str| {
        let mut service = service(json!({}), json!({}));
        service.annotations.insert(key.into(), value.into());
        parse_spec(&service, &LoadBalancerConfig::default())
    };
    for key in ["openstack-internal-load-balancer", "service.beta.kubernetes.io.openstack-internal-load-balancer"] {
        assert!(with(key, "true").internal.is_frozen(), "{key}");
    }
    for (key, value, keeps) in [
        ("keep-floatingip", "true", true),
        ("loadbalancer.openstack.org.keep-floatingip", "true", true),
        ("service.beta.kubernetes.io/openstack-keep-floatingip", "true", true),
        ("loadbalancer.openstack.org/release-floatingip", "false", true),
        ("loadbalancer.openstack.org/release-floatingip", "true", false),
        ("loadbalancer.openstack.org/keep-floatingip-after-release", "true", true),
        ("loadbalancer.openstack.org/do-not-release", "true", true),
        ("loadbalancer.openstack.org/auto-release", "false", true),
        ("loadbalancer.openstack.org/keep-floating-ip", "false", false),
    ] {
        assert_eq!(with(key, value).keeps_address(), keeps, "{key}={value}");
    }
    for key in ["internal", "hostname", "class"] {
        assert_eq!(with(key, "true").problems, [], "{key}");
    }
}
