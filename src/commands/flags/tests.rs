//! The command line as a whole: Go's flags and spellings, the refusals, and the reference page.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::time::Duration;

use clap::error::ErrorKind;
use jiff::Timestamp;

use super::command_line::{Invocation, definition, parse};
use super::controllers::Controller;
use super::daemon::DaemonFlags;

/// The Go controller's flags, each with a value that it takes. Booleans have none.
const GO_FLAGS: &str = "
    allocate-node-cidrs allow-untagged-cloud authentication-kubeconfig=/a authentication-skip-lookup
    authentication-token-webhook-cache-ttl=10s authentication-tolerate-lookup-failure
    authorization-always-allow-paths=/metrics authorization-kubeconfig=/a
    authorization-webhook-cache-authorized-ttl=10s authorization-webhook-cache-unauthorized-ttl=0 bind-address=::1
    cert-dir=/c cidr-allocator-type=RangeAllocator client-ca-file=/c cloud-config=/c cloud-provider=openstack
    cluster-cidr=10.0.0.0/8 cluster-name=k concurrent-node-status-updates=0 concurrent-node-syncs=1
    concurrent-node-lifecycle-syncs=1
    concurrent-service-syncs=1 configure-cloud-routes contention-profiling controller-start-interval=0s
    controllers=-route,* disable-http2-serving enable-leader-migration external-cloud-volume-plugin=openstack
    feature-gates=A=true,B=false help http2-max-streams-per-connection=0 kube-api-burst=30
    kube-api-content-type=application/json kube-api-qps=20.5 kubeconfig=/k leader-elect
    leader-elect-lease-duration=137s leader-elect-renew-deadline=12s leader-elect-resource-lock=leases
    leader-elect-resource-name=l leader-elect-resource-namespace=n leader-elect-retry-period=1.5s
    leader-migration-config=/m log-flush-frequency=5s log-text-info-buffer-size=1Ki log-text-split-stream
    logging-format=text master=https://m min-resync-period=12h0m0s node-monitor-period=5s
    node-status-update-frequency=5m node-sync-period=0 permit-address-sharing permit-port-sharing profiling
    requestheader-allowed-names=a,b requestheader-client-ca-file=/c requestheader-extra-headers-prefix=x-
    requestheader-group-headers=x-g requestheader-uid-headers=x-i requestheader-username-headers=x-u
    route-reconciliation-period=10s secure-port=0 tls-cert-file=/c tls-cipher-suites=TLS_RSA_WITH_AES_128_CBC_SHA
    tls-curve-preferences=29,23 tls-min-version=VersionTLS12 tls-private-key-file=/k tls-sni-cert-key=/c,/k:*.a,b
    use-service-account-credentials user-agent=a,b v=2 version vmodule=a=1 webhook-bind-address=0.0.0.0
    webhook-cert-dir=/c webhook-disable-http2-serving webhook-secure-port=0 webhook-tls-cert-file=/c
    webhook-tls-cipher-suites=a webhook-tls-curve-preferences=29 webhook-tls-min-version=VersionTLS13
    webhook-tls-private-key-file=/k webhook-tls-sni-cert-key=/c,/k webhooks=*";

fn invoke<S: AsRef<str>>(arguments: &[S]) -> Result<Invocation, clap::Error> {
    parse(["occm"].into_iter().chain(arguments.iter().map(AsRef::as_ref)).map(OsString::from))
}

/// Arguments are separated by single spaces, so two in a row make an empty one.
fn try_daemon(line: &str) -> Result<DaemonFlags, String> {
    match invoke(&format!("--cloud-provider=openstack {line}").split(' ').collect::<Vec<_>>()) {
        Ok(Invocation::Daemon(mut flags)) => {
            // So that two parses can be compared.
            flags.cluster.process_started = Timestamp::UNIX_EPOCH;
            Ok(*flags)
        }
        Ok(other) => panic!("{line}: {other:?}"),
        Err(error) => Err(error.to_string()),
    }
}

fn daemon(line: &str) -> DaemonFlags {
    try_daemon(line).unwrap_or_else(|error| panic!("{line}: {error}"))
}

#[test]
fn what_installers_pass_is_accepted() {
    for line in [
        "--configure-cloud-routes=false --use-service-account-credentials=true --leader-elect-lease-duration=137s \
         --leader-elect-renew-deadline=107s --leader-elect-retry-period=26s --feature-gates=CloudDualStackNodeIPs=true \
         --leader-elect-resource-namespace=openshift-cloud-controller-manager",
        "--allocate-node-cidrs=true --cluster-name=shoot--garden--a --cluster-cidr=100.96.0.0/11,fd00::/56 \
         --tls-cipher-suites=TLS_AES_128_GCM_SHA256,TLS_CHACHA20_POLY1305_SHA256,TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA,\
         TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305,TLS_RSA_WITH_3DES_EDE_CBC_SHA --use-service-account-credentials",
        // A template with nothing to fill in.
        "--feature-gates= --tls-cipher-suites= --tls-min-version= --kubeconfig= --master= --cluster-cidr= \
         --cluster-name= --bind-address= --cert-dir= --client-ca-file= --authentication-kubeconfig= --vmodule= \
         --authorization-always-allow-paths= --controllers= --user-agent= --webhooks=",
        "--leader-elect=false --leader-elect-resource-name= --leader-elect-resource-namespace= \
         --leader-elect-resource-lock=endpoints --leader-elect-retry-period=0",
        "--leader-elect-resource-name=ccm-eu.example.com --bind-address=:: --kube-api-qps=-1 --kube-api-burst=0",
        "--http2-max-streams-per-connection=1000 --node-monitor-period=0s --v=10",
    ] {
        daemon(line);
    }
}

#[test]
fn initialised_nodes_get_the_most_workers_that_either_flag_asks_for() {
    for (line, expected) in [
        ("--concurrent-node-lifecycle-syncs=5", 16),
        ("--concurrent-node-lifecycle-syncs=50", 50),
        ("--concurrent-node-lifecycle-syncs=5 --concurrent-node-status-updates=2", 5),
    ] {
        assert_eq!(daemon(line).controllers.node_update_workers(), expected, "{line}");
    }
}

#[test]
fn every_go_flag_parses_with_an_equals_sign_or_a_space() {
    let flags: BTreeSet<_> = GO_FLAGS.split_whitespace().collect();
    assert_eq!(flags.len(), 86);
    let ends_the_run = |flag: &&str| ["help", "version", "enable-leader-migration"].contains(flag);
    let joined: Vec<_> = flags.into_iter().filter(|flag| !ends_the_run(flag)).map(|flag| format!("--{flag}")).collect();
    let spaced: Vec<_> = joined.iter().map(|flag| flag.replacen('=', " ", 1)).collect();
    assert_eq!(format!("{:?}", daemon(&joined.join(" "))), format!("{:?}", daemon(&spaced.join(" "))));

    for boolean in joined.iter().filter(|flag| !flag.contains('=')) {
        daemon(&format!("{boolean}=F"));
        assert!(try_daemon(&format!("{boolean} false")).is_err(), "{boolean} must not take the next argument");
    }
    assert_eq!(invoke(&["--help"]).unwrap_err().kind(), ErrorKind::DisplayHelp);
    assert_eq!(invoke(&["-h"]).unwrap_err().kind(), ErrorKind::DisplayHelp);
    assert!(matches!(invoke(&["--version"]), Ok(Invocation::Version)));
    assert!(matches!(invoke(&["--version=raw"]), Ok(Invocation::Version)));
}

#[test]
fn the_first_argument_may_be_the_programs_own_path() {
    for path in ["/bin/openstack-cloud-controller-manager", "/usr/bin/openstack-cloud-controller-manager"] {
        assert!(matches!(invoke(&[path, "--v=2", "--cloud-provider=openstack"]), Ok(Invocation::Daemon(_))));
        assert!(invoke(&["--cloud-provider=openstack", path]).is_err());
    }
    assert!(invoke(&["/bin/sh", "--cloud-provider=openstack"]).is_err());
}

#[test]
fn spellings_that_go_treats_alike_are_alike() {
    for (spelling, equivalent) in [
        ("-v 2", "--v=2"),
        ("-v2", "--v=2"),
        ("-v=2", "--v=2"),
        ("--v=0x10", "--v=16"),
        ("--v=010", "--v=8"),
        ("--v=+1_000", "--v=1000"),
        ("--cluster_name=a_b", "--cluster-name a_b"),
        ("--cluster-name=a --cluster-name=b", "--cluster-name=b"),
        ("--cluster-name --v", "--cluster-name=--v"),
        ("--cluster-name  --v=1", "--cluster-name= --v=1"),
        ("--kubeconfig=/k --kubeconfig=", ""),
        ("--feature-gates= --cluster-cidr= --tls-min-version= --version=false", ""),
        ("  --v=1  -- ", "--v=1"),
        ("--leader-elect=0 --leader-elect", "--leader-elect=True"),
        ("--node-monitor-period=1m30s", "--node-monitor-period=1.5m"),
        ("--min-resync-period=-1h", ""),
        ("--controllers=\"route\",service", "--controllers=route,service"),
    ] {
        assert_eq!(format!("{:?}", daemon(spelling)), format!("{:?}", daemon(equivalent)), "{spelling}");
    }
    assert_eq!(daemon("--user-agent=a,b --user-agent c").cluster.user_agent, ["a,b", "c"]);
}

#[test]
fn a_refusal_names_the_flag_and_the_reason() {
    for (line, expected) in [
        ("--cloud-confg=x", "--cloud-config"),
        ("stray", "stray"),
        ("-- --v=1", "--v=1"),
        ("--cluster-name", "--cluster-name"),
        ("--cloud-provider=external", "must be openstack"),
        ("--cloud-provider=", "--cloud-provider=openstack is required"),
        ("--leader-elect=yes", "true or false"),
        ("--adopt-after=2030-01-02T00:00:00Z --adopt-until=2030-01-01T00:00:00Z", "must be later than --adopt-after"),
        ("--adopt-after=2030-01-01T00:00:00Z --adopt-until=2030-01-01T00:00:00Z", "must be later than --adopt-after"),
        ("--leader-elect=", "--leader-elect"),
        ("--node-monitor-period=5", "--node-monitor-period"),
        ("--min-resync-period=soon", "--min-resync-period"),
        ("--v=2147483648", "32-bit"),
        ("--v=--1", "32-bit"),
        ("--v=09", "32-bit"),
        ("--secure-port=65536", "0 to 65535"),
        ("--bind-address=localhost", "IP address"),
        ("--feature-gates=A", "NAME=true"),
        ("--controllers=nodes", "\"nodes\" is none of"),
        ("--controllers=\"route", "quote"),
        ("--enable-leader-migration", "--cloud-provider=external"),
        ("--leader-elect-resource-lock=endpoints", "only \"leases\""),
        ("--leader-elect-lease-duration=10s", "must exceed"),
        ("--leader-elect-retry-period=9s", "must exceed"),
        ("--leader-elect-retry-period=0", "above 0"),
        ("--leader-elect-resource-name=../nodes", "lower-case"),
        ("--load-balancer-class-only --leader-elect-resource-name=cloud-controller-manager", "main controller"),
        ("--tls-cert-file=/c", "together"),
        ("--tls-cipher-suites=TLS_NULL", "TLS_NULL"),
        ("--tls-min-version=1.2", "VersionTLS12"),
        ("--authorization-always-allow-paths=/*/x", "only at its end"),
        ("--cluster-id=a,b", "letters"),
        ("--user-agent=a\nb", "control characters"),
    ] {
        let error = try_daemon(line).expect_err(line);
        assert!(error.contains(expected), "{line}: {error}");
    }
    assert!(parse([OsString::new(), std::os::unix::ffi::OsStringExt::from_vec(vec![0xff])]).is_err());
}

#[test]
fn the_first_mention_of_a_controller_decides() {
    for (line, expected) in [
        ("", "cloud-node cloud-node-lifecycle service route"),
        ("--controllers=-route", ""),
        ("--controllers=", ""),
        ("--controllers=*,-node-route-controller", "cloud-node cloud-node-lifecycle service"),
        ("--controllers=route,-route,-service,service", "route"),
        ("--controllers=service-lb-controller --controllers cloud-node", "cloud-node service"),
        ("--configure-cloud-routes=false", "cloud-node cloud-node-lifecycle service"),
        ("--load-balancer-class-only --controllers=*,route", "service"),
    ] {
        let flags = daemon(line);
        let running: Vec<_> = Controller::ALL
            .into_iter()
            .filter(|controller| flags.cluster.runs(*controller))
            .map(Controller::alias)
            .collect();
        assert_eq!(running.join(" "), expected, "{line}");
    }
}

#[test]
fn the_lease_is_the_go_controllers_unless_we_run_beside_it() {
    let lease = daemon("").lease().unwrap();
    assert_eq!((lease.namespace.as_str(), lease.name.as_str()), ("kube-system", "cloud-controller-manager"));
    assert_eq!(lease.timings.lease_duration, Duration::from_secs(15));
    assert_eq!(daemon("--load-balancer-class-only").lease().unwrap().name, "openstack-load-balancer-class");
    assert_eq!(daemon("--leader-elect=false --leader-elect-lease-duration=0").lease(), None);
}

#[test]
fn help_shows_the_flags_that_matter_under_headings() {
    let help = definition().render_long_help().to_string();
    for shown in ["Leader election:", "--cluster-name", "--secure-port", "Example:"] {
        assert!(help.contains(shown), "{shown}");
    }
    assert!(!help.contains("webhook") && !help.contains("profiling"));
}

/// `FUZZ_ROUNDS` makes it run for longer.
#[test]
fn no_mutated_command_line_panics() {
    const NOISE: &[&str] = &[
        "-",
        "--",
        "=",
        ",",
        "\"",
        ":",
        "*",
        "_",
        " ",
        "",
        "0x",
        "0",
        "-1",
        "1e999",
        "nan",
        "é",
        "µs",
        "\0",
        ".",
        "+",
        "9223372036854775807",
        "2562047h",
        "0.000000001ns",
        "-v",
        "-h",
        "check",
        "plan",
        "orphans",
    ];
    let flags: Vec<_> = GO_FLAGS.split_whitespace().collect();
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut line = "--cloud-provider=openstack".to_owned();
        for _ in 0..random.usize(1..4) {
            let mut flag = format!(" --{}", flags[random.usize(..flags.len())]);
            for _ in 0..random.usize(..3) {
                let from = if random.u8(..4) > 0 { flag.find('=').map_or(0, |at| at + 1) } else { 0 };
                let start = flag.floor_char_boundary(random.usize(from..=flag.len()));
                let end = flag.floor_char_boundary(random.usize(start..=flag.len()));
                flag.replace_range(start..end, NOISE[random.usize(..NOISE.len())]);
            }
            line += &flag;
        }
        let outcome = std::panic::catch_unwind(|| match invoke(&line.split(' ').collect::<Vec<_>>()) {
            Ok(Invocation::Daemon(flags)) => Ok((flags.lease(), flags.serving.settings())),
            other => Err(other.map_err(|error| error.to_string())),
        });
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}: {line:?}")).is_ok());
    }
    assert!(accepted > rounds / 10 && accepted < rounds, "{accepted} of {rounds} lines were accepted");
}

#[test]
fn the_reference_lists_every_flag_with_its_default_and_its_help() {
    let page = include_str!("../../../docs/reference/flags.md");
    let definition = definition();
    let rows: BTreeSet<_> = definition.get_arguments().map(reference_row).collect();
    let listed: BTreeSet<_> = page.lines().filter(|line| line.starts_with("| `--")).map(str::to_owned).collect();
    let missing: Vec<_> = rows.difference(&listed).cloned().collect();
    assert!(missing.is_empty(), "docs/reference/flags.md lacks:\n{}", missing.join("\n"));
    assert_eq!(listed, rows);
}

fn reference_row(flag: &clap::Arg) -> String {
    let name = flag.get_long().unwrap();
    let help = flag.get_help().unwrap().to_string().replace('*', "\\*");
    match (flag.get_help_heading(), flag.get_default_values()) {
        (Some("Ignored"), _) => format!("| `--{name}` | {help} |"),
        (_, [default]) => format!("| `--{name}` | `{}` | {help} |", default.display()),
        _ => format!("| `--{name}` | | {help} |"),
    }
}

#[test]
fn the_cluster_name_is_limited_in_bytes_for_the_daemon_and_the_commands() {
    for (name, fits) in [("c".repeat(100), true), ("c".repeat(101), false), ("é".repeat(51), false)] {
        let flag = format!("--cluster-name={name}");
        assert_eq!(try_daemon(&flag).is_ok(), fits, "{name}");
        assert_eq!(invoke(&["plan", &flag]).is_ok(), fits, "{name}");
    }
}
