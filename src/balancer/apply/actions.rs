//! Which call each action is.

use super::applied::Applied;
use super::{certificates, floating_ips, octavia, security_groups};
use crate::balancer::plan::{Action, Cause};
use crate::cloud::CloudScope;
use crate::openstack::{Error, Precondition};

/// `only_if` guards the deletion of a load balancer, listener, pool, monitor or address, and no other write.
pub async fn apply(
    cloud: &CloudScope,
    action: &Action,
    cause: &Cause,
    only_if: &Precondition,
) -> Result<Applied, Error> {
    match action {
        Action::CreateLoadBalancer(new) => return octavia::create(cloud, new).await,
        Action::Octavia { balancer, write } => return octavia::write(cloud, balancer, write, cause, only_if).await,

        Action::CreateFloatingIp { candidates, tags } => floating_ips::create(cloud, candidates, tags).await?,
        Action::AttachFloatingIp { id, to } | Action::MoveFloatingIp { id, to, .. } => {
            floating_ips::attach(cloud, id, to).await?
        }
        Action::DetachFloatingIp { id } => floating_ips::detach(cloud, id).await?,
        Action::ExchangeFloatingIp { old, new, to } => {
            floating_ips::detach(cloud, old).await?;
            floating_ips::attach(cloud, new, to).await?;
        }
        Action::DescribeFloatingIp { id, description } => floating_ips::describe(cloud, id, description).await?,
        Action::TagFloatingIp { id, tags } => floating_ips::tag(cloud, id, tags).await?,
        Action::ReleaseFloatingIp { id, .. } => floating_ips::release(cloud, id, only_if).await?,

        Action::CreateSecurityGroup { group, tags } => security_groups::create(cloud, group, tags).await?,
        Action::TagSecurityGroup { id, tags } => security_groups::tag(cloud, id, tags).await?,
        Action::AddRules { group, rules } => security_groups::add_rules(cloud, group, rules).await?,
        Action::RemoveRules { group, ids } => security_groups::remove_rules(cloud, group, ids).await?,
        Action::PutGroupOnPorts { group, ports } => security_groups::put_on_ports(cloud, group, ports).await?,
        Action::TakeGroupOffPorts { group, ports } => security_groups::take_off_ports(cloud, group, ports).await?,
        Action::DeleteSecurityGroup { id } => security_groups::delete(cloud, id).await?,
        Action::StoreCertificate { name, bundle } => certificates::store(cloud, name, bundle).await?,
        Action::DeleteCertificate { id } => certificates::delete(cloud, id).await?,
    }
    Ok(Applied::Written)
}
