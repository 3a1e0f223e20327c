//! The writes to ports.

use std::time::{Duration, Instant};

use futures::{StreamExt, stream};
use ipnet::IpNet;

use super::batches::{PortBatch, Replacement};
use super::many_ports::Patience;
use crate::controllers::route::failed_write::FailedWrite;
use crate::controllers::route::plan::step::{AllowCidr, PortTag, RevokeCidr, TagPort};
use crate::controllers::route::router_client::{RouterClient, Written};
use crate::kubernetes::node::NodeInfo;
use crate::model::change::Change;
use crate::openstack::Error;
use crate::openstack::neutron::Port;

/// One batch's tags overlap with another's pairs.
const BATCHES_AT_ONCE: usize = 2;
/// No batch is begun after this, so that a huge burst neither keeps all its Nodes waiting for the last, nor holds up
/// other work.
const TIME_FOR_BATCHES: Duration = Duration::from_secs(10);

/// What is left undone of a batch.
#[derive(Default)]
pub struct Undone<'a> {
    pub failed_tags: Vec<(&'a TagPort, Error)>,
    pub failed_pairs: Vec<(&'a AllowCidr, FailedPair)>,
    /// The pod CIDRs that are left to the next reconcile, with their routes.
    pub postponed: Vec<IpNet>,
}

pub async fn send_batches<'a>(client: &RouterClient<'_>, batches: Vec<PortBatch<'a>>) -> Vec<Undone<'a>> {
    let deadline = Instant::now() + TIME_FOR_BATCHES;
    let patience = Patience::default();
    let sends: Vec<_> = batches.into_iter().map(|batch| send_batch(client, batch, deadline, &patience)).collect();
    stream::iter(sends).buffer_unordered(BATCHES_AT_ONCE).collect().await
}

async fn send_batch<'a>(
    client: &RouterClient<'_>,
    mut batch: PortBatch<'a>,
    deadline: Instant,
    patience: &Patience,
) -> Undone<'a> {
    if Instant::now() > deadline {
        return Undone { postponed: batch.cidrs, ..Undone::default() };
    }
    let tags = patience.for_each_port(&batch.tags, |step| tag_port_of_node(client, step)).await;
    let mut postponed: Vec<IpNet> = tags.unanswered.iter().map(|step| step.tag.cidr).collect();
    warn_of_unanswered(tags.unanswered.iter().map(|step| &*step.tag.port).collect());
    batch.pairs.retain(|step| !postponed.contains(&step.route.destination));
    // A tag moves a port's revision on. If this read fails, the revision checks still make up for it.
    let tagged: Vec<&Port> = batch.pairs.iter().filter(|step| step.follows_tag).map(|step| &*step.port).collect();
    if let Err(error) = client.compute.reread_all(&tagged).await {
        tracing::debug!("cannot read the ports that were tagged: {error}");
    }
    let pairs = patience.for_each_port(&batch.pairs, |step| add_pair(client, step)).await;
    postponed.extend(pairs.unanswered.iter().map(|step| step.route.destination));
    // Only the reply may be missing, and a pair that the inventory lacks would outlive its tag.
    let in_doubt: Vec<&Port> = pairs.unanswered.iter().map(|step| &*step.port).collect();
    if let Err(error) = client.compute.reread_all(&in_doubt).await {
        tracing::debug!("cannot read the ports whose writes had no answer: {error}");
    }
    warn_of_unanswered(in_doubt);
    Undone { failed_tags: tags.failed, failed_pairs: pairs.failed, postponed }
}

fn warn_of_unanswered(ports: Vec<&Port>) {
    if let Some(first) = ports.first() {
        let (count, id) = (ports.len(), &first.id);
        tracing::warn!("the routes through {count} of the ports wait, as their writes have no answer yet; one is {id}");
    }
}

pub async fn tag_port(client: &RouterClient<'_>, tag: &PortTag, router_name: &str) -> Result<(), Error> {
    client.tag_port(&tag.port, &tag.tag).await?;
    tracing::info!("{router_name}: {}", tag.addition());
    Ok(())
}

async fn tag_port_of_node(client: &RouterClient<'_>, step: &TagPort) -> Result<(), Error> {
    client.tag_port(&step.tag.port, &step.tag.tag).await?;
    log_change(&step.node, &step.tag.addition());
    Ok(())
}

async fn untag_port(client: &RouterClient<'_>, tag: &PortTag, router_name: &str) -> Result<(), Error> {
    client.untag_port(&tag.port, &tag.tag).await?;
    tracing::info!("{router_name}: {}", tag.removal());
    Ok(())
}

/// Stops at the first tag that cannot be removed, and returns that with the error.
pub async fn untag_port_in_order<'a>(
    client: &RouterClient<'_>,
    tags: &[&'a PortTag],
    router_name: &str,
) -> Result<(), (&'a PortTag, Error)> {
    for tag in tags {
        untag_port(client, tag, router_name).await.map_err(|error| (*tag, error))?;
    }
    Ok(())
}

/// The old tag goes only once ours is there.
pub async fn replace_tag(
    client: &RouterClient<'_>,
    replacement: Replacement<'_>,
    router_name: &str,
) -> Result<(), Error> {
    if let Some(new) = replacement.new {
        tag_port(client, new, router_name).await?;
    }
    untag_port(client, replacement.old, router_name).await
}

pub async fn remove_pair(client: &RouterClient<'_>, step: &RevokeCidr, router_name: &str) -> Result<(), Error> {
    // The tag has moved the port's revision on.
    if step.follows_tag {
        client.compute.reread(&step.port).await?;
    }
    if client.remove_pair(&step.port, step.cidr).await? == Written::Yes {
        tracing::info!("{router_name}: {}", step.change());
    }
    Ok(())
}

pub struct FailedPair {
    pub failure: FailedWrite,
    pub pairs_held: usize,
}

async fn add_pair(client: &RouterClient<'_>, step: &AllowCidr) -> Result<(), FailedPair> {
    match client.add_pair(&step.port, step.route.destination).await {
        Ok(Written::NotNeeded) => return Ok(()),
        Ok(Written::Yes) => {}
        Err(error) => {
            // The write may have been made, and only its reply lost.
            let current = client.compute.reread(&step.port).await.ok().flatten();
            let was_made = current.as_ref().is_some_and(|port| port.has_pair(step.route.destination));
            if !was_made {
                let pairs_held = current.map_or(0, |port| port.allowed_address_pairs.len());
                return Err(FailedPair { failure: error.into(), pairs_held });
            }
        }
    }
    log_change(&step.node, &step.change());
    Ok(())
}

pub fn log_change(node: &NodeInfo, change: &Change) {
    node.id.span().in_scope(|| tracing::info!("{}: {change}", node.id));
}
