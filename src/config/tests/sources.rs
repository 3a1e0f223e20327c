//! The configurations that only the commands read: a shell's login, and the files of the controller's pod.

use super::support::*;
use crate::config::{ConfigSource, Environment, Loaded, PodFiles, Problems, ShellLogin};

const CLOUDS_YAML: &str = "\
clouds:
  lab:
    auth: {auth_url: 'https://yaml.test', username: ann, password: from-yaml, project_name: shop}
    region_name: One
";

fn finish(source: &ConfigSource) -> Result<Loaded, Problems> {
    source.read_draft(&"default".into())?.finish(None)
}

/// `variables` are such as `A=1 B=2`.
fn of_shell(variables: &str) -> Result<Loaded, Problems> {
    let variable = |name: &str| {
        let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
        pairs.find(|(known, _)| *known == name).map(|(_, value)| value.to_owned())
    };
    let mut machine = Machine::new();
    machine.write("usual/clouds.yaml", CLOUDS_YAML);
    machine.environment.variables.extend(variable("OS_CLOUD").map(|name| ("OS_CLOUD", name)));
    finish(&ConfigSource::Shell {
        login: ShellLogin::read(variable).unwrap(),
        environment: machine.environment.clone(),
    })
}

#[test]
fn a_shell_logs_in_as_the_openstack_client_does() {
    let openrc = "OS_AUTH_URL=https://rc.test/v3 OS_USERNAME=bob OS_PASSWORD=from-rc OS_PROJECT_ID=p1";
    let with_both = format!("{openrc} OS_APPLICATION_CREDENTIAL_ID=c1 OS_APPLICATION_CREDENTIAL_SECRET=of-c1");
    let ann = "the password of user ann in domain default for project shop in domain default";
    let bob = "the password of user bob in domain default for project p1";
    let cases = [
        ("OS_CLOUD=lab".to_owned(), ann, "from-yaml", "One"),
        ("OS_CLOUD=lab OS_PASSWORD=typed OS_REGION_NAME=Two".to_owned(), ann, "typed", "Two"),
        (openrc.to_owned(), bob, "from-rc", ""),
        (format!("{with_both} OS_AUTH_TYPE=password"), bob, "from-rc", ""),
        (format!("{with_both} OS_AUTH_TYPE=v3applicationcredential"), "application credential c1", "of-c1", ""),
    ];
    for (variables, login, secret, region) in cases {
        let loaded = of_shell(&variables).unwrap();
        assert_eq!(logins_of(&loaded), [login], "{variables}");
        assert_eq!((first_secret(&loaded), loaded.config.access.region.as_str()), (secret, region), "{variables}");
    }
}

#[test]
fn a_shell_that_cannot_log_in_is_told_why() {
    assert!(ShellLogin::read(|name| (name == "OS_USERNAME").then(|| "bob".to_owned())).is_none());
    for (variables, complaint) in
        [("OS_CLOUD=typo", "typo"), ("OS_CLOUD=lab OS_AUTH_TYPE=v3oidcpassword", "OS_AUTH_TYPE")]
    {
        let errors = lines(&of_shell(variables).unwrap_err().errors).join("\n");
        assert!(errors.contains(complaint), "{errors}");
    }
}

#[test]
fn a_pods_configuration_reads_the_pods_files_and_no_login_from_this_machine() {
    let machine = Machine::new();
    let on_this_machine = machine.write("clouds.yaml", CLOUDS_YAML);
    let cloud_conf = format!("[Global]\nuse-clouds=true\ncloud=lab\nclouds-file={}", on_this_machine.display());
    let in_the_pod = CLOUDS_YAML.replace("from-yaml", "from-the-pod, domain_id: d");
    let contents = [("/etc/config/cloud.conf", cloud_conf), ("/etc/config/clouds.yaml", in_the_pod)];
    let files =
        PodFiles { contents: contents.map(|(path, text)| (path.into(), text.into())).into(), ..PodFiles::default() };

    let environment = Environment::of_pod(files, "/", |_| None);
    let loaded = finish(&ConfigSource::CloudConf { path: "/etc/config/cloud.conf".into(), environment });
    assert_eq!(first_secret(&loaded.unwrap()), "from-the-pod");
}

#[test]
fn a_pod_that_anybody_may_have_made_cannot_have_another_namespaces_secret_or_a_local_kubeconfig_read() {
    let cloud_conf = "[Global]\nsecret-name=login\nsecret-namespace=kube-system\nkubeconfig-path=/root/.kube/config";
    for (confined_to, is_read) in [(None, true), (Some("kube-system"), true), (Some("tenant"), false)] {
        let contents = [("/cloud.conf".into(), cloud_conf.into())].into();
        let files = PodFiles { contents, confined_to: confined_to.map(String::from), ..PodFiles::default() };
        let environment = Environment::of_pod(files, "/", |_| None);
        let source = ConfigSource::CloudConf { path: "/cloud.conf".into(), environment };

        let draft = source.read_draft(&"default".into()).unwrap();
        assert_eq!(draft.secret().map(|secret| secret.kubeconfig.clone()), is_read.then_some(None), "{confined_to:?}");
        assert_eq!(draft.problems().errors.is_empty(), is_read);
    }
}
