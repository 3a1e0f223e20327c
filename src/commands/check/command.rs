//! The order of the checks.

use std::process::ExitCode;

use futures::future::join_all;

use super::cloud::{CheckedCloud, Config};
use super::cluster::ClusterObjects;
use super::demand::Demand;
use super::findings::{Findings, Verdict};
use super::{cloud, cluster, quotas};
use crate::commands::exit::exit_code;
use crate::commands::flags::{ClusterFlags, CommandFlags, Controller};
use crate::commands::output::{self, PrintError, progress};

pub async fn run(flags: &CommandFlags) -> Result<ExitCode, PrintError> {
    let cluster_flags = &flags.cluster;
    let mut findings = Findings::default();
    // The cluster comes first, as the credentials may be in a Secret.
    let kubernetes = cluster::find(cluster_flags, &mut findings.cluster).await;
    let Config { mut enabled, opened } = cloud::read_config(cluster_flags, kubernetes.as_ref(), &mut findings).await;

    progress("Checking the cloud...");
    let mut clouds = join_all(opened.iter().map(|opened| cloud::check(cluster_flags, opened))).await;
    for checked in &mut clouds {
        checked.enter_into(&mut enabled).await;
        findings.add_of_cloud(&checked.config.name, std::mem::take(&mut checked.findings));
    }

    let mut objects = ClusterObjects::default();
    if let Some(kubernetes) = &kubernetes {
        progress(&format!("Checking the cluster at {}...", kubernetes.server));
        objects = cluster::check(cluster_flags, kubernetes, &mut enabled, &clouds, &mut findings.cluster).await;
    }
    for checked in &clouds {
        check_quotas(cluster_flags, checked, &objects, &mut findings).await;
    }

    output::print(&findings, flags.output)?;
    Ok(exit_code(findings.count(Verdict::Problem) == 0))
}

async fn check_quotas(
    flags: &ClusterFlags,
    checked: &CheckedCloud<'_>,
    objects: &ClusterObjects,
    findings: &mut Findings,
) {
    let Some(cloud) = &checked.logged_in else { return };
    let config = cloud.config;
    let nodes = objects.nodes.get(&config.name).map_or(&[][..], Vec::as_slice);
    let services = objects.services.get(&config.name).map_or(&[][..], Vec::as_slice);
    let demand = Demand::of(services, nodes, &config.load_balancer);
    let router_id = if flags.runs(Controller::Route) { config.route.router_id.as_ref() } else { None };
    findings.add_of_cloud(&config.name, quotas::check(cloud, &demand, router_id, nodes).await);
}
