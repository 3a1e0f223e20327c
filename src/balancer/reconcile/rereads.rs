//! What must be read afresh, and the plan made again, before a step is taken.
//!
//! A cached answer never justifies a create, a deletion, or a write that replaces a list that others edit too.

use std::time::Instant;

use crate::balancer::error::Error;
use crate::balancer::observe::sources::{DirectReads, Sources};
use crate::balancer::observe::{observer, stored_certificates};
use crate::balancer::owner::Owner;
use crate::balancer::plan::{Action, Write};
use crate::model::ids::{LoadBalancerId, PoolId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reread {
    Owner,
    /// Another owner may have asked for the address a moment ago.
    AllOwners,
    AllLoadBalancers,
    /// With the quota of monitors, as a create that is refused for its monitor leaks a port.
    AllLoadBalancersAndQuota,
    LoadBalancer(LoadBalancerId),
    Children(LoadBalancerId),
    Members(PoolId),
    FloatingIps,
    SecurityGroups,
    /// Those in Barbican. Only for an owner that may have any.
    Certificates,
    /// Every listener of the project, also behind a lock, for the certificates that it has.
    AllListeners,
}

/// Once the finalizer is gone, nothing leads to what the owner has left behind.
pub fn before_finalizing(owner: &Owner) -> Vec<Reread> {
    let mut rereads = vec![Reread::AllLoadBalancers, Reread::FloatingIps, Reread::SecurityGroups];
    if owner.recorded.has_stored_certificates {
        rereads.push(Reread::Certificates);
    }
    rereads
}

pub fn before(action: &Action) -> Vec<Reread> {
    match action {
        Action::CreateLoadBalancer(_) => vec![Reread::AllLoadBalancersAndQuota],
        Action::Octavia { balancer, write } => before_octavia_write(balancer, write),
        Action::ReleaseFloatingIp { balancer, .. } => {
            let its_load_balancer = balancer.iter().cloned().map(Reread::LoadBalancer);
            its_load_balancer.chain([Reread::FloatingIps, Reread::Owner, Reread::AllOwners]).collect()
        }
        Action::CreateFloatingIp { .. }
        | Action::AttachFloatingIp { .. }
        | Action::DetachFloatingIp { .. }
        | Action::ExchangeFloatingIp { .. }
        | Action::TagFloatingIp { .. } => vec![Reread::FloatingIps],
        Action::MoveFloatingIp { balancers, .. } => {
            let of_each =
                balancers.iter().flat_map(|id| [Reread::LoadBalancer(id.clone()), Reread::Children(id.clone())]);
            of_each.chain([Reread::FloatingIps, Reread::Owner]).collect()
        }
        Action::StoreCertificate { .. } => vec![Reread::Certificates],
        // The list also shows, within seconds, a Barbican on which the deletion would hang.
        Action::DeleteCertificate { .. } => vec![Reread::Certificates, Reread::AllListeners, Reread::Owner],
        Action::TagSecurityGroup { .. }
        | Action::CreateSecurityGroup { .. }
        | Action::DeleteSecurityGroup { .. }
        | Action::AddRules { .. }
        | Action::RemoveRules { .. } => vec![Reread::SecurityGroups],
        // Ports are written under a revision check, and a description is replaced whatever it was.
        Action::PutGroupOnPorts { .. } | Action::TakeGroupOffPorts { .. } | Action::DescribeFloatingIp { .. } => {
            Vec::new()
        }
    }
}

fn before_octavia_write(id: &LoadBalancerId, write: &Write) -> Vec<Reread> {
    match write {
        Write::UpdateBalancer { .. } => vec![Reread::LoadBalancer(id.clone()), Reread::Children(id.clone())],
        Write::DeleteBalancer { .. } => {
            vec![Reread::LoadBalancer(id.clone()), Reread::Children(id.clone()), Reread::FloatingIps, Reread::Owner]
        }
        // The copy takes the original's place, with the weights and tags that people have given its members.
        Write::CreatePool { copy_of: Some(original), .. } => {
            vec![Reread::Children(id.clone()), Reread::Members(original.clone())]
        }
        // Adding touches no other member, and Octavia allows none twice.
        Write::NewMembers(..) => Vec::new(),
        _ => match write.pool_of_members() {
            Some(pool) => vec![Reread::Members(pool.clone())],
            None => vec![Reread::Children(id.clone())],
        },
    }
}

/// Makes it as fresh as `since`. What is only dropped from the inventory is read by the next observation.
pub async fn perform(
    sources: Sources<'_>,
    reread: &Reread,
    since: Instant,
    reads: &mut DirectReads,
) -> Result<(), Error> {
    let cloud = sources.cloud;
    match reread {
        Reread::Owner => sources.cluster.confirm_owner().await?,
        Reread::AllOwners => reads.newer_owners = sources.cluster.read_newer_owners(since).await?,
        Reread::AllLoadBalancers => cloud.balancers.refresh_list(since).await?,
        Reread::AllLoadBalancersAndQuota => {
            let balancers = &cloud.balancers;
            let (listed, _) = tokio::join!(balancers.refresh_list(since), balancers.are_monitors_unlimited(since));
            listed?;
        }
        Reread::LoadBalancer(id) => {
            cloud.balancers.read_balancer(id).await?;
        }
        Reread::Children(id) => cloud.balancers.children.remove(id),
        Reread::Members(pool_id) => cloud.balancers.members.remove(pool_id),
        Reread::FloatingIps => cloud.network.refresh_floating_ips(since).await?,
        Reread::SecurityGroups => observer::refresh_security_groups(cloud, since).await?,
        Reread::Certificates => stored_certificates::refresh(cloud, since, false, reads).await,
        Reread::AllListeners => {
            let project = cloud.client.project_id().await?;
            reads.all_listeners = cloud.client.listeners(&[("project_id", project.as_str())]).await?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openstack::octavia::{NewPool, NonDefault, PoolAttributes, PoolProtocol, PoolSettings};

    fn create_pool(copy_of: Option<PoolId>) -> Write {
        let attributes = PoolAttributes { protocol: PoolProtocol::Tcp, settings: NonDefault(PoolSettings::default()) };
        Write::CreatePool { new: NewPool { loadbalancer_id: "a".into(), attributes }, copy_of }
    }

    #[test]
    fn what_cannot_be_undone_rests_on_fresh_reads_and_adding_members_on_none() {
        use Reread::{AllOwners, Children, FloatingIps, LoadBalancer, Members, Owner};
        let id = || LoadBalancerId::from("a");
        let octavia = |write| Action::Octavia { balancer: id(), write };
        for (action, expected) in [
            (
                Action::ReleaseFloatingIp { id: "ip".into(), balancer: Some(id()) },
                vec![LoadBalancer(id()), FloatingIps, Owner, AllOwners],
            ),
            (
                octavia(Write::DeleteBalancer { cascade: true }),
                vec![LoadBalancer(id()), Children(id()), FloatingIps, Owner],
            ),
            (octavia(Write::AllMembers("pool".into(), Vec::new())), vec![Members("pool".into())]),
            (octavia(Write::NewMembers("pool".into(), Vec::new())), vec![]),
            (octavia(create_pool(None)), vec![Children(id())]),
            (octavia(create_pool(Some("pool".into()))), vec![Children(id()), Members("pool".into())]),
        ] {
            assert_eq!(before(&action), expected, "{action:?}");
        }
    }
}
