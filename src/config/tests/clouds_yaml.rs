//! clouds.yaml, secure.yaml and profiles: which is read, and which wins.

use super::support::*;
use crate::config::*;

pub(super) const FROM_HORIZON: &str = r#"# Downloaded from the dashboard.
clouds:
  openstack:
    auth:
      auth_url: https://keystone.test:5000
      application_credential_id: "0123"
      application_credential_secret: "s3cr#t"
    region_name: "RegionOne"
    interface: "internal"
    identity_api_version: 3
    auth_type: "v3applicationcredential"
"#;

const USE_CLOUDS: &str = "[Global]\nuse-clouds=true\n";

fn entry(name: &str, auth: &str) -> String {
    format!("  {name}:\n    region_name: {name}\n    auth: {{auth_url: 'https://{name}.test', {auth}}}\n")
}

fn with_clouds(yaml: impl AsRef<[u8]>, cloud_conf: &str) -> Result<Loaded, Problems> {
    let machine = Machine::new();
    machine.write("usual/clouds.yaml", yaml);
    machine.load(cloud_conf)
}

#[test]
fn horizons_file_reads_the_same_however_it_was_saved() {
    let clean = with_clouds(FROM_HORIZON, USE_CLOUDS).unwrap();
    assert_eq!((logins_of(&clean), first_secret(&clean)), (vec!["application credential 0123".to_owned()], "s3cr#t"));
    let Access { auth_url, region, interface, .. } = &clean.config.access;
    assert_eq!(
        (auth_url.as_str(), &**region, *interface),
        ("https://keystone.test:5000/v3", "RegionOne", Interface::Internal)
    );

    let mut variants = resaved(FROM_HORIZON);
    variants.extend([
        ("document markers", format!("---\n{FROM_HORIZON}...\n").into()),
        ("no quotes", FROM_HORIZON.replace('"', "").into()),
        ("wider indentation", FROM_HORIZON.replace("  ", "    ").into()),
        ("indented with tabs", FROM_HORIZON.replace("  ", "\t").into()),
        ("indented with tabs and spaces", FROM_HORIZON.replace("    ", "\t").into()),
        ("pasted from a web page", FROM_HORIZON.replace(' ', "\u{A0}").into()),
        ("a tab after the colon", FROM_HORIZON.replace(": ", ":\t").into()),
        ("a repeated key", FROM_HORIZON.replace("    region_name", "    region_name: old\n    region_name").into()),
        ("settings of other programs", format!("cache:\n  expiration: {{server: 5}}\n{FROM_HORIZON}").into()),
    ]);
    for (name, bytes) in variants {
        let loaded = with_clouds(bytes, USE_CLOUDS).unwrap_or_else(|problems| panic!("{name}: {problems}"));
        assert_eq!((&loaded.config, lines(&loaded.warnings)), (&clean.config, vec![]), "{name}");
    }
}

#[test]
fn a_password_that_looks_like_another_type_stays_as_written() {
    for password in ["0123", "1e5", "0x1F", "1_000", "1.50", "no", "2026-01-02"] {
        let yaml = format!("clouds:\n{}", entry("a", &format!("user_id: u, password: {password}")));
        assert_eq!(first_secret(&with_clouds(yaml, USE_CLOUDS).unwrap()), password);
    }
}

#[test]
fn anchors_and_merge_keys_are_followed() {
    let yaml = "base: &base {auth_url: 'https://a.test', user_id: u}\nclouds:\n  a:\n    auth:\n      <<: *base\n      password: s\n";
    assert_eq!(logins_of(&with_clouds(yaml, USE_CLOUDS).unwrap()), ["the password of user u"]);
}

#[test]
fn a_syntax_error_gives_the_line_and_never_the_text() {
    for line in [
        "password: \"hunter2",
        "password: *hunter2",
        "password: !hunter2 x",
        "password: [hunter2]",
        "password: hunter2: x",
    ] {
        let yaml = format!("clouds:\n  a:\n    auth:\n      {line}\n");
        let messages = with_clouds(yaml, USE_CLOUDS).unwrap_err().to_string();
        assert!(messages.contains("clouds.yaml:4: ") && !messages.contains("hunter2"), "{line}: {messages}");
    }
}

#[test]
fn a_lone_tab_among_spaces_is_named_as_the_cause() {
    let problems = with_clouds(FROM_HORIZON.replace("      auth_url", "\tauth_url"), USE_CLOUDS).unwrap_err();
    assert_problems(&problems.errors, &["indent every line with spaces"]);
}

#[test]
fn the_entry_is_the_named_one_or_the_only_one() {
    let mut machine = Machine::new();
    let login = "user_id: u, password: s";
    machine.write("usual/clouds.yaml", format!("clouds:\n{}{}  bare:\n", entry("a", login), entry("b", login)));
    assert_problems(&machine.load(USE_CLOUDS).unwrap_err().errors, &["its entries are a, b, bare; set cloud"]);
    machine.environment.variables.insert("OS_CLOUD", "b".into());
    let region = |more: &str| machine.load(format!("{USE_CLOUDS}{more}")).map(|loaded| loaded.config.access.region);
    assert_eq!((region("").unwrap(), region("cloud=a").unwrap()), ("b".into(), "a".into()));
    assert_problems(&region("cloud=c").unwrap_err().errors, &["no entry \"c\"; its entries are a, b, bare"]);
    assert_problems(&region("cloud=bare").unwrap_err().errors, &["auth-url: missing", "no credentials"]);
}

#[test]
fn a_clouds_file_that_is_missing_does_not_fall_through_to_other_credentials() {
    let missing = with_clouds(FROM_HORIZON, &format!("{USE_CLOUDS}clouds-file=/nonexistent/mine.yaml"));
    assert_problems(&missing.unwrap_err().errors, &[":3: [Global] clouds-file: cannot read /nonexistent/mine.yaml"]);
    assert_problems(&load(USE_CLOUDS).unwrap_err().errors, &["use-clouds: there is no clouds.yaml"]);
}

#[test]
fn secure_yaml_wins_over_clouds_yaml_and_that_over_the_profile() {
    let machine = Machine::new();
    let clouds = "clouds:\n  a:\n    profile: vendor\n    region_name: mine\n    auth: {username: me, password: old, project_name: p}\n";
    machine.write("usual/clouds.yml", clouds);
    machine.write("usual/secure.yaml", "clouds:\n  a:\n    auth: {username: '', password: new}\n");
    let conf = format!("{USE_CLOUDS}cloud=a");
    assert_problems(
        &machine.load(&conf).unwrap_err().errors,
        &["clouds.yml:3: profile: no clouds-public.yaml defines"],
    );

    let profile = entry("vendor", "default_domain: d");
    machine.write("usual/clouds-public.yaml", format!("public-clouds:\n{profile}"));
    let loaded = machine.load(&conf).unwrap();
    assert_eq!(logins_of(&loaded), ["the password of user me in domain d for project p in domain d"]);
    let Access { auth_url, region, .. } = &loaded.config.access;
    assert_eq!((first_secret(&loaded), auth_url.as_str(), &**region), ("new", "https://vendor.test/v3", "mine"));
    assert_eq!(first_secret(&machine.load(USE_CLOUDS).unwrap()), "old", "an entry that was not named is not overlaid");
}

#[test]
fn a_secure_yaml_beside_clouds_file_counts_only_where_the_secret_is_otherwise_missing() {
    let machine = Machine::new();
    machine.write("other/secure.yaml", "clouds:\n  a:\n    auth: {password: beside}\n");
    for (auth, expected) in [("user_id: u, password: own", "own"), ("user_id: u", "beside")] {
        let path = machine.write("other/clouds.yaml", format!("clouds:\n{}", entry("a", auth)));
        let loaded = machine.load(format!("{USE_CLOUDS}cloud=a\nclouds-file={}", path.display())).unwrap();
        assert_eq!(first_secret(&loaded), expected);
    }
}

#[test]
fn cloud_conf_wins_key_by_key_unless_it_names_the_entry() {
    let yaml = format!("clouds:\n{}", entry("a", "user_id: theirs, password: theirs, project_id: p"));
    let own = "[Global]\nauth-url=https://own.test\npassword=own\ntenant-id=p\n";

    let mixed = with_clouds(&yaml, &format!("{own}use-clouds")).unwrap();
    assert_eq!((first_secret(&mixed), &*mixed.config.access.region), ("own", "a"));

    let named = with_clouds(&yaml, &format!("{own}cloud=a")).unwrap();
    assert_eq!((first_secret(&named), &*named.config.access.region), ("theirs", ""));
    assert_eq!(named.config.access.auth_url.as_str(), "https://own.test/v3");
    assert!(lines(&named.warnings).concat().ends_with("decides the login, so these are ignored: password"));
}

#[test]
fn fields_that_have_no_effect_are_warned_about_and_verification_stays_on() {
    let yaml = format!("clouds:\n{}    verify: false\n", entry("a", "user_id: u, password: s, trust_id: t"));
    let loaded = with_clouds(yaml, USE_CLOUDS).unwrap();
    assert_problems(&loaded.warnings, &["clouds.yaml:4: auth.trust_id: ignored", "clouds.yaml:5: verify: ignored"]);
    assert!(!loaded.config.access.tls.insecure);
}

#[test]
fn a_character_that_cannot_be_seen_is_kept_and_pointed_out_in_either_file() {
    for (region, warning) in [("a\u{A0}b", "no-break space"), ("a\u{200B}", "invisible"), ("Re\u{301}gion", "accent")] {
        let yaml = with_clouds(FROM_HORIZON.replace("RegionOne", region), USE_CLOUDS);
        for loaded in [yaml.unwrap(), minimal_and(&format!("region={region}")).unwrap()] {
            assert_eq!(loaded.config.access.region, region);
            assert_problems(&loaded.warnings, &[warning]);
        }
    }
}
