//! `orphans`: cloud resources that are this cluster's and that nothing needs.
//!
//! `search` reads, `classify` decides, and `removal` deletes. Routes and address pairs are judged by the route
//! planner. The cloud's write gate opens only once the operator has agreed.

mod classify;
mod item;
mod needs;
mod removal;
mod search;

use std::collections::{BTreeSet, HashSet};
use std::process::ExitCode;
use std::sync::Arc;

use futures::{StreamExt, stream};
use jiff::Timestamp;

use super::cloud_source::Opened;
use super::flags::{ClusterFlags, OrphansFlags};
use super::operator::{self, Kubernetes};
use super::output::{self, Format, count, progress, some_of};
use crate::config::CloudConfig;
use crate::context::Context;
use crate::inventory::compute::Compute;
use crate::kubernetes::identity;
use crate::load_balancers::ownership::{self as tag, Cluster};
use crate::nodes::{self, Match};
use crate::openstack::Cloud;
use crate::openstack::neutron::Port;
use crate::routes::{self, Leftover, Remnant, Sweeper};
use crate::write_gate::WriteGate;
use item::{Class, Item, Kind, Listing, Outcome, Results};
use needs::Needs;
use search::{Living, Search};

/// Octavia takes its time over each load balancer.
const DELETIONS_AT_ONCE: usize = 8;

pub async fn run(flags: &OrphansFlags) -> Result<ExitCode, String> {
    let given = &flags.common.cluster;
    let kubernetes = match Kubernetes::find(given).await {
        Ok(kubernetes) => Some(kubernetes),
        Err(_) if flags.teardown => None,
        Err(error) => return Err(format!("{error}; if the cluster is gone, use --teardown")),
    };
    let gate = WriteGate::default();
    let Opened { config, cloud, .. } = operator::open_cloud(given, kubernetes.as_ref(), &gate).await?;
    let route_settings = route_settings(given, &config, flags.teardown);
    let routed = route_settings.as_ref().ok().and_then(Option::as_ref);
    let cluster = |id: &str| Cluster {
        id: id.to_owned(),
        name: given.cluster_name.clone(),
        id_is_given: given.cluster_id.is_some(),
    };

    let (context, compute);
    let (cluster, living, sweeper) = match kubernetes.as_ref().filter(|_| !flags.teardown) {
        Some(kubernetes) => {
            progress(&format!("Reading the cluster at {} and the cloud...", kubernetes.server));
            context = kubernetes.context(&cloud, given);
            let living = Living { kubernetes, outside_ports: outside_ports(&context).await? };
            let sweeper = routed.map(async |settings| Sweeper::of_cluster(&context, settings).await);
            (cluster(context.cluster_id().await?), Some(living), futures::future::OptionFuture::from(sweeper).await)
        }
        None => {
            let Some(id) = &given.cluster_id else { return Err(ask_for_identity(&cloud).await) };
            progress("Reading the cloud...");
            refuse_if_alive(kubernetes.as_ref(), &cloud, &config, &cluster(id)).await?;
            compute = Compute::new(cloud.clone());
            let sweeper = routed.map(|settings| Sweeper::of_teardown(&cloud, &compute, id, settings));
            (cluster(id), None, futures::future::OptionFuture::from(sweeper).await)
        }
    };
    let search = Search { cloud: &cloud, config: &config.load_balancer, cluster, living };

    let mut listing =
        Listing { cluster_id: search.cluster.id.clone(), items: Vec::new(), errors: Vec::new(), now: Timestamp::now() };
    match search.survey(None).await {
        Ok(survey) => listing.items = search.judge(&survey).items(),
        Err(error) => listing.errors.push(format!("load balancers, floating IPs and security groups: {error}")),
    }
    let routes = async {
        route_settings.as_ref().map_err(String::clone)?;
        let Some(mut sweeper) = sweeper.transpose()? else { return Ok(None) };
        sweeper.list().await.map(|leftovers| Some((sweeper, leftovers)))
    };
    let routes = routes.await.inspect_err(|error| listing.errors.push(format!("routes: {error}"))).ok().flatten();
    listing.items.extend(routes.iter().flat_map(|(_, leftovers)| leftovers).map(route_item));

    let format = flags.common.output;
    if !flags.delete || format == Format::Text {
        output::print(&listing, format)?;
    }
    if flags.delete {
        confirm(&listing, flags)?;
        gate.open();
        delete(&mut listing.items, &flags.include, &search, routes).await;
        output::print(&Results(&listing), format)?;
    }
    let failed = listing.items.iter().any(|item| matches!(item.outcome, Some(Outcome::Failed(_))));
    Ok(super::exit_code(listing.errors.is_empty() && !failed))
}

/// A teardown can do without `--cluster-cidr`, and then goes by the tags alone.
fn route_settings(
    flags: &ClusterFlags,
    config: &CloudConfig,
    teardown: bool,
) -> Result<Option<routes::Settings>, String> {
    match &config.route.router_id {
        Some(router_id) if teardown && flags.cluster_cidr.is_none() => {
            progress("Without --cluster-cidr, routes to servers that are gone cannot be recognised.");
            Ok(Some(routes::Settings {
                router_id: router_id.clone(),
                cluster_cidrs: Vec::new(),
                period: std::time::Duration::MAX,
            }))
        }
        _ => flags.route_settings(config),
    }
}

/// The ports of the servers that are no Node of this cluster.
async fn outside_ports(context: &Arc<Context>) -> Result<Vec<Port>, String> {
    context.load().await?;
    if !context.is_right_project().await.map_err(|error| error.to_string())? {
        return Err("these credentials see none of the servers behind this cluster's Nodes, so the kubeconfig and \
                    cloud.conf may be of different clusters; nothing was searched"
            .to_owned());
    }
    let server_id = |found: nodes::NodeMatch| match found.outcome {
        Match::Server { server, .. } => Some(server.id.clone()),
        _ => None,
    };
    let inside: HashSet<_> = nodes::matches(context).await.into_iter().filter_map(server_id).collect();
    let outside = context.compute.ports.matching(|server| !inside.contains(&server.server_id));
    Ok(outside.iter().flat_map(|server| server.ports.clone()).collect())
}

async fn ask_for_identity(cloud: &Cloud) -> String {
    let balancers = cloud.load_balancers(&[]).await.unwrap_or_default();
    let owners: BTreeSet<_> =
        balancers.iter().filter_map(|it| tag::OWNER.first(&tag::tags_of(it)).map(str::to_owned)).collect();
    let seen = if owners.is_empty() { "none".to_owned() } else { some_of(owners) };
    format!(
        "--teardown needs --cluster-id=ID, the value of the occm.owner tags; on this project's load balancers: {seen}"
    )
}

/// A cluster that does not answer is taken to be gone, since that is what the operator has said.
async fn refuse_if_alive(
    kubernetes: Option<&Kubernetes>,
    cloud: &Cloud,
    config: &CloudConfig,
    cluster: &Cluster,
) -> Result<(), String> {
    let Some(kubernetes) = kubernetes else { return Ok(()) };
    let own_id = identity::cluster_id(&kubernetes.client).await;
    let Ok(own_id) = own_id.inspect_err(|why| progress(&format!("Taking the cluster to be gone: {why}"))) else {
        return Ok(());
    };
    // A cluster that runs with --cluster-id is known by its Services.
    let needs = Needs::of(&kubernetes.services().await?, cluster, &config.load_balancer);
    let balancers = cloud.load_balancers(&[]).await.unwrap_or_default();
    let mut tags = balancers.iter().map(tag::tags_of);
    if own_id == cluster.id || tags.any(|tags| tag::OWNER.has(&tags, &cluster.id) && needs.by_uid(&tags)) {
        return Err(format!(
            "cluster {} is not gone: it answers at {}; leave out --teardown",
            cluster.id, kubernetes.server
        ));
    }
    Ok(())
}

fn route_item(leftover: &Leftover) -> Item {
    let (kind, name) = match &leftover.remnant {
        Remnant::AddressPair { cidr, .. } => (Kind::AddressPair, cidr.to_string()),
        Remnant::Route { route, .. } => (Kind::Route, route.destination.to_string()),
        Remnant::PortTag { .. } => (Kind::Tag, "on a port".to_owned()),
        Remnant::RouterTag { .. } => (Kind::Tag, "on the router".to_owned()),
    };
    let class = if leftover.certain { Class::Orphan } else { Class::Lookalike };
    Item {
        class,
        kind,
        id: leftover.remnant.id(),
        name,
        created: None,
        evidence: leftover.evidence.clone(),
        outcome: None,
    }
}

fn is_doomed(item: &Item, named: &[String]) -> bool {
    item.class == Class::Orphan || named.contains(&item.id)
}

fn confirm(listing: &Listing, flags: &OrphansFlags) -> Result<(), String> {
    if let Some(id) = flags.include.iter().find(|id| listing.items.iter().all(|item| item.id != **id)) {
        return Err(format!(
            "--include={id} is not in the list, so it is in use or not this cluster's; nothing was deleted"
        ));
    }
    let doomed: Vec<_> = listing.items.iter().filter(|item| is_doomed(item, &flags.include)).collect();
    if flags.yes || doomed.is_empty() {
        return Ok(());
    }
    doomed.iter().for_each(|item| progress(&format!("  {} ({})", item.title(), item.name)));
    progress(&format!("Delete {} of cluster {}? Type yes:", count(doomed.len(), "resource"), listing.cluster_id));
    let mut answer = String::new();
    match std::io::stdin().read_line(&mut answer) {
        Ok(_) if answer.trim().eq_ignore_ascii_case("yes") => Ok(()),
        _ => Err("nothing was deleted; answer yes, or pass --yes".to_owned()),
    }
}

async fn delete(
    items: &mut [Item],
    named: &[String],
    search: &Search<'_>,
    routes: Option<(Sweeper<'_>, Vec<Leftover>)>,
) {
    for kind in [Kind::Listeners, Kind::LoadBalancer, Kind::FloatingIp, Kind::SecurityGroup] {
        // Groups share the Nodes' ports, so their removals would only fail each other's revision checks.
        let at_once = if kind == Kind::SecurityGroup { 1 } else { DELETIONS_AT_ONCE };
        let doomed = items.iter_mut().filter(|item| item.kind == kind && is_doomed(item, named));
        let removals = doomed.map(|item| async {
            progress(&format!("Deleting {}...", item.title()));
            item.outcome = Some(removal::remove(search, item, named.contains(&item.id)).await);
        });
        stream::iter(removals).buffer_unordered(at_once).collect::<()>().await;
    }
    let Some((mut sweeper, leftovers)) = routes else { return };
    let route_items = items.iter_mut().filter(|item| item.kind >= Kind::AddressPair);
    for (item, leftover) in route_items.zip(&leftovers).filter(|(item, _)| is_doomed(item, named)) {
        progress(&format!("Deleting {}...", item.title()));
        item.outcome = Some(match sweeper.remove(leftover).await {
            Ok(true) => Outcome::Deleted,
            Ok(false) => Outcome::Spared,
            Err(why) => Outcome::Failed(why),
        });
    }
}
