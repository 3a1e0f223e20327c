//! Each cloud's part of the report: cloud.conf, the login, OpenStack's services and what cloud.conf names in them.

use futures::future::join_all;

use super::access::{self, ServiceCheck};
use super::findings::{Finding, Findings};
use super::references;
use crate::cloud::credentials::{self, CloudSource, CloudSources, Opened};
use crate::cloud::failure;
use crate::commands::command_clouds::{self, CommandClouds};
use crate::commands::flags::ClusterFlags;
use crate::commands::operator::Kubernetes;
use crate::config::{CloudConfig, ConfigSource, Problems};
use crate::model::cloud_name::CloudName;
use crate::model::write_gate::WriteGate;
use crate::openstack::{OpenStackClient, Service};

const FILE: &str = "cloud.conf";

/// A cloud that has accepted the credentials.
pub struct LoggedInCloud<'a> {
    pub client: &'a OpenStackClient,
    pub config: &'a CloudConfig,
    /// Those that the configuration needs and that answer.
    pub answering: Vec<Service>,
}

impl LoggedInCloud<'_> {
    pub fn answers(&self, service: Service) -> bool {
        self.answering.contains(&service)
    }
}

pub struct Config {
    /// None of them is open yet.
    pub enabled: CommandClouds,
    /// Those that have a usable configuration.
    pub opened: Vec<Opened>,
}

pub async fn read_config(flags: &ClusterFlags, kubernetes: Option<&Kubernetes>, findings: &mut Findings) -> Config {
    let unusable = || Config { enabled: CommandClouds::not_yet_open([CloudName::default()]), opened: Vec::new() };
    let config_source = match flags.config_source() {
        Ok(source) => source,
        Err(error) => {
            findings.cloud.push(Finding::problem(FILE, error));
            return unusable();
        }
    };
    let sources = match CloudSources::load(&config_source, &flags.cloud_names()) {
        Ok(sources) => sources,
        Err(problems) => {
            findings.cloud.extend(of_unusable_config(problems.into()));
            return unusable();
        }
    };

    let names = sources.enabled.iter().map(|source| source.name.clone());
    let mut config = Config { enabled: CommandClouds::not_yet_open(names), opened: Vec::new() };
    let read_only = WriteGate::default();
    let open = |source: CloudSource| async {
        (source.name.clone(), command_clouds::open(source, flags, kubernetes, &read_only).await)
    };
    for (name, outcome) in join_all(sources.enabled.into_iter().map(open)).await {
        match outcome {
            Ok(opened) => {
                findings.add_of_cloud(&name, of_usable_config(&config_source, &opened));
                config.opened.push(opened);
            }
            Err(error) => {
                findings.add_of_cloud(&name, of_unusable_config(error));
                config.enabled.clouds.set_unavailable(&name, failure::NOT_CONFIGURED.to_owned());
            }
        }
    }
    findings.cloud.extend(sources.unused_sections.iter().map(|section| Finding::warning(FILE, section)));
    config
}

fn of_usable_config(source: &ConfigSource, opened: &Opened) -> Vec<Finding> {
    let mut findings = vec![Finding::ok(FILE, source)];
    findings.extend(opened.warnings.iter().map(|warning| Finding::warning(FILE, warning)));
    if let Some(near_miss) = &opened.config.load_balancer.near_miss {
        let fix = "correct or remove the line; until then no Service gets a new public address";
        findings.push(Finding::problem(FILE, near_miss).fix(fix));
    }
    findings
}

fn of_unusable_config(error: credentials::Error) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let credentials::Error::Files(Problems { errors, warnings }) = &error {
        findings.extend(errors.iter().map(|error| Finding::problem(FILE, error)));
        findings.extend(warnings.iter().map(|warning| Finding::warning(FILE, warning)));
    } else {
        findings.push(Finding::problem(FILE, error));
    }
    findings.push(Finding::skipped("OpenStack", "not checked, for want of a usable configuration"));
    findings
}

pub struct CheckedCloud<'a> {
    opened: &'a Opened,
    pub config: &'a CloudConfig,
    /// `None` if the login fails, or another cloud does this one's work.
    pub logged_in: Option<LoggedInCloud<'a>>,
    pub findings: Vec<Finding>,
}

impl CheckedCloud<'_> {
    /// Opens it if the Nodes can be looked for in it. Call it in the order of the clouds.
    pub async fn enter_into(&mut self, enabled: &mut CommandClouds) {
        let clouds = enabled.clouds.clone();
        let name = &self.config.name;
        let Some(cloud) = &self.logged_in else { return clouds.set_unavailable(name, "has no login".to_owned()) };
        if !cloud.answers(Service::Compute) || !cloud.answers(Service::Network) {
            return clouds.set_unavailable(name, failure::NO_ANSWER.to_owned());
        }
        match command_clouds::log_in(self.opened).await {
            Ok(scope) => {
                if let Some(first) = enabled.register(scope.clone()) {
                    let message = format!("{}, as for cloud {first}, so only one of them works", scope.location);
                    let fix = format!("correct the credentials, or drop --cloud-name={name}");
                    self.findings.push(Finding::warning("project", message).fix(fix));
                    self.logged_in = None;
                }
            }
            Err(error) => {
                self.findings.push(Finding::problem("region", error));
                clouds.set_unavailable(name, failure::NOT_CONFIGURED.to_owned());
            }
        }
    }
}

pub async fn check<'a>(flags: &ClusterFlags, opened: &'a Opened) -> CheckedCloud<'a> {
    let mut findings = Vec::new();
    let logged_in = check_services(flags, opened, &mut findings).await;
    CheckedCloud { opened, config: &opened.config, logged_in, findings }
}

/// `None` if the login fails.
async fn check_services<'a>(
    flags: &ClusterFlags,
    opened: &'a Opened,
    findings: &mut Vec<Finding>,
) -> Option<LoggedInCloud<'a>> {
    let client = &opened.client;
    let config = &opened.config;
    if let Err(error) = flags.route_settings(&config.route) {
        findings.push(Finding::problem("--cluster-cidr", error));
    }
    match client.identity().await {
        Ok(identity) => findings.extend(access::check_login(client, &config.access, &identity).await),
        Err(error) => {
            findings.extend(access::of_failed_login(&config.access, &error));
            findings.push(Finding::skipped("OpenStack", "not checked further, for want of a login"));
            return None;
        }
    }

    let mut cloud = LoggedInCloud { client, config, answering: Vec::new() };
    let needed = Service::ALL.into_iter().filter(|service| access::is_needed(*service, &config.load_balancer));
    let checks = needed.map(|service| access::check_service(client, service));
    for ServiceCheck { service, answers, finding } in join_all(checks).await {
        findings.push(finding);
        if answers {
            cloud.answering.push(service);
        }
    }
    if cloud.answers(Service::Network) {
        findings.extend(references::check_in_neutron(client, config).await);
    }
    if cloud.answers(Service::LoadBalancer) {
        findings.extend(references::check_in_octavia(client, &config.load_balancer).await);
    }
    Some(cloud)
}
