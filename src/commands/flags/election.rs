//! The flags of leader election.

use std::time::Duration;

use clap::{ArgAction, Args};

use super::cluster::ClusterFlags;
use super::values;
use crate::kubernetes::lease::{LeaseSettings, Timings};

/// The Go controller's Lease, so that it and ours never lead at the same time.
pub const SHARED_LEASE: &str = "cloud-controller-manager";
pub const CLASS_ONLY_LEASE: &str = "openstack-load-balancer-class";

/// Which Lease the leader holds. `status` takes these too.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Leader election", about = None)]
pub struct LeaseFlags {
    /// Work only while holding the Lease
    #[arg(long, action = ArgAction::Set, value_parser = values::boolean, default_value = "true")]
    pub leader_elect: bool,

    /// The Lease's name: cloud-controller-manager, or openstack-load-balancer-class with --load-balancer-class-only
    #[arg(long, value_name = "NAME", value_parser = values::object_name)]
    leader_elect_resource_name: Option<String>,

    /// The Lease's namespace
    #[arg(long, value_name = "NAME", default_value = "kube-system")]
    pub leader_elect_resource_namespace: String,
}

impl LeaseFlags {
    pub fn name(&self, cluster: &ClusterFlags) -> &str {
        let default_name = if cluster.load_balancer_class_only { CLASS_ONLY_LEASE } else { SHARED_LEASE };
        self.leader_elect_resource_name.as_deref().unwrap_or(default_name)
    }
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Leader election")]
pub struct ElectionFlags {
    #[command(flatten)]
    lease: LeaseFlags,

    /// How long a standby waits for a leader that has gone silent
    #[arg(long, value_name = "DURATION", value_parser = values::duration, default_value = "15s")]
    leader_elect_lease_duration: Duration,
    /// How long the leader tries to renew before it becomes a standby
    #[arg(long, value_name = "DURATION", value_parser = values::duration, default_value = "10s")]
    leader_elect_renew_deadline: Duration,
    /// Pause between renewals
    #[arg(long, value_name = "DURATION", value_parser = values::duration, default_value = "2s")]
    leader_elect_retry_period: Duration,
    /// Must be leases
    #[arg(long, value_name = "KIND", default_value = "leases", hide = true)]
    leader_elect_resource_lock: String,
    /// Not supported; true is an error
    #[arg(long, action = ArgAction::Set, value_parser = values::boolean, default_value = "false", hide = true)]
    enable_leader_migration: bool,
}

impl ElectionFlags {
    /// `None` without leader election.
    pub fn lease(&self, cluster: &ClusterFlags) -> Option<LeaseSettings> {
        if !self.lease.leader_elect {
            return None;
        }
        Some(LeaseSettings {
            namespace: self.lease.leader_elect_resource_namespace.clone(),
            name: self.lease.name(cluster).to_owned(),
            timings: self.timings(),
        })
    }

    fn timings(&self) -> Timings {
        Timings {
            lease_duration: self.leader_elect_lease_duration,
            renew_deadline: self.leader_elect_renew_deadline,
            retry_period: self.leader_elect_retry_period,
        }
    }

    pub fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        if self.enable_leader_migration {
            problems.push(
                "--enable-leader-migration is not supported, and ignoring it would let kube-controller-manager's \
                 cloud controllers run beside ours: start kube-controller-manager with --cloud-provider=external \
                 first, then drop this flag"
                    .to_owned(),
            );
        }
        if !self.lease.leader_elect {
            return problems;
        }
        if let Err(error) = values::object_name(&self.lease.leader_elect_resource_namespace) {
            problems.push(format!("--leader-elect-resource-namespace: {error}"));
        }
        if self.leader_elect_resource_lock != "leases" {
            let lock = &self.leader_elect_resource_lock;
            problems.push(format!("--leader-elect-resource-lock={lock}: only \"leases\" is supported"));
        }
        let Timings { lease_duration, renew_deadline, retry_period } = self.timings();
        if retry_period.is_zero() || renew_deadline <= retry_period.mul_f64(1.2) || lease_duration <= renew_deadline {
            problems.push(format!(
                "--leader-elect-lease-duration ({lease_duration:?}) must exceed --leader-elect-renew-deadline \
                 ({renew_deadline:?}), which must exceed 1.2 times --leader-elect-retry-period ({retry_period:?}), \
                 which must be above 0"
            ));
        }
        problems
    }
}
