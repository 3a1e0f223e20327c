//! The daemon's flags that have an effect.

use std::time::Duration;

use clap::{ArgAction, Args};

use super::serving::ServingFlags;
use super::values::{self, List};
use super::{ClusterFlags, Controller};
use crate::kubernetes::client::RateLimit;
use crate::kubernetes::lease::{LeaseSettings, Timings};
use crate::telemetry::logs;

pub const SHARED_LEASE: &str = "cloud-controller-manager";
const CLASS_ONLY_LEASE: &str = "openstack-load-balancer-class";

#[derive(Clone, Debug, Args)]
pub struct DaemonFlags {
    /// Must be openstack
    #[arg(long, value_name = "NAME", help_heading = "Cluster and cloud")]
    cloud_provider: Option<String>,
    #[command(flatten)]
    pub cluster: ClusterFlags,
    #[command(flatten)]
    pub controllers: ControllerFlags,
    #[command(flatten)]
    pub kubernetes: KubernetesFlags,
    #[command(flatten)]
    election: ElectionFlags,
    #[command(flatten)]
    pub serving: ServingFlags,
    #[command(flatten)]
    pub logging: LoggingFlags,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Controllers")]
pub struct ControllerFlags {
    /// Which to run: *, or any of cloud-node, cloud-node-lifecycle, service and route; -NAME disables one
    #[arg(long, value_name = "LIST", value_parser = values::list, default_value = "*")]
    controllers: Vec<List>,
    /// Pause between refreshes of the view of the cloud, which is when drift is found
    #[arg(long, value_name = "DURATION", value_parser = values::period, default_value = "50s")]
    pub cloud_resync_period: Duration,
    /// Pause between looks at the server of a Node that is not Ready
    #[arg(long, value_name = "DURATION", value_parser = values::period, default_value = "5s")]
    pub node_monitor_period: Duration,
    /// Longest pause between updates of a Node's addresses
    #[arg(long, value_name = "DURATION", value_parser = values::period, default_value = "5m")]
    pub node_status_update_frequency: Duration,
    /// Longest pause between passes over the routes
    #[arg(long, value_name = "DURATION", value_parser = values::period, default_value = "50s")]
    pub route_reconciliation_period: Duration,
    /// Services handled at once
    #[arg(long, value_name = "N", value_parser = values::workers, default_value = "32")]
    pub concurrent_service_syncs: usize,
    /// Nodes initialised at once
    #[arg(long, value_name = "N", value_parser = values::workers, default_value = "16")]
    pub concurrent_node_syncs: usize,
    /// Nodes whose addresses are updated at once; 0 means as many as are initialised at once
    #[arg(long, value_name = "N", value_parser = values::count, default_value = "0", hide = true)]
    concurrent_node_status_updates: usize,
}

impl ControllerFlags {
    pub fn concurrent_node_status_updates(&self) -> usize {
        Some(self.concurrent_node_status_updates).filter(|count| *count > 0).unwrap_or(self.concurrent_node_syncs)
    }
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Kubernetes API")]
pub struct KubernetesFlags {
    /// The API server's URL, to override the one in the kubeconfig
    #[arg(long, value_name = "URL")]
    pub master: Option<String>,
    /// Most calls a second to the API server, for each controller; 0 is no limit
    #[arg(long, value_name = "RATE", value_parser = values::rate, default_value = "200")]
    kube_api_qps: f64,
    /// Calls that may be made at once before that rate applies
    #[arg(long, value_name = "N", value_parser = values::workers, default_value = "400")]
    kube_api_burst: usize,
    /// Write as each controller's own service account in kube-system
    #[arg(long, action = ArgAction::Set, value_parser = values::boolean, default_value = "false")]
    pub use_service_account_credentials: bool,
}

impl KubernetesFlags {
    pub fn rate_limit(&self) -> RateLimit {
        RateLimit { per_second: self.kube_api_qps, burst: self.kube_api_burst.try_into().unwrap_or(u32::MAX) }
    }
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Leader election")]
struct ElectionFlags {
    /// Work only while holding the Lease
    #[arg(long, action = ArgAction::Set, value_parser = values::boolean, default_value = "true")]
    leader_elect: bool,
    /// How long a standby waits for a leader that has gone silent
    #[arg(long, value_name = "DURATION", value_parser = values::duration, default_value = "15s")]
    leader_elect_lease_duration: Duration,
    /// How long the leader tries to renew before it becomes a standby
    #[arg(long, value_name = "DURATION", value_parser = values::duration, default_value = "10s")]
    leader_elect_renew_deadline: Duration,
    /// Pause between renewals
    #[arg(long, value_name = "DURATION", value_parser = values::duration, default_value = "2s")]
    leader_elect_retry_period: Duration,
    /// The Lease's name: cloud-controller-manager, or openstack-load-balancer-class with --load-balancer-class-only
    #[arg(long, value_name = "NAME", value_parser = object_name)]
    leader_elect_resource_name: Option<String>,
    /// The Lease's namespace
    #[arg(long, value_name = "NAME", value_parser = object_name, default_value = "kube-system")]
    leader_elect_resource_namespace: String,
    /// Must be leases
    #[arg(long, value_name = "KIND", default_value = "leases", hide = true)]
    leader_elect_resource_lock: String,
    /// Refused if true: the second Lease, shared with kube-controller-manager, is not taken
    #[arg(long, action = ArgAction::Set, value_parser = values::boolean, default_value = "false", hide = true)]
    enable_leader_migration: bool,
}

fn object_name(text: &str) -> Result<String, String> {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '.';
    let fits = text.len() <= 253 && text.starts_with(char::is_alphanumeric) && text.chars().all(allowed);
    fits.then(|| text.to_owned()).ok_or_else(|| "expected lower-case letters, digits, '-' and '.'".to_owned())
}

impl ElectionFlags {
    fn timings(&self) -> Timings {
        Timings {
            lease_duration: self.leader_elect_lease_duration,
            renew_deadline: self.leader_elect_renew_deadline,
            retry_period: self.leader_elect_retry_period,
        }
    }

    fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        if self.enable_leader_migration {
            problems.push(
                "--enable-leader-migration is not supported, and ignoring it would let kube-controller-manager's \
                 cloud controllers run beside ours: start kube-controller-manager with --cloud-provider=external \
                 first, then drop this flag"
                    .to_owned(),
            );
        }
        if !self.leader_elect {
            return problems;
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

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Logs")]
pub struct LoggingFlags {
    /// Verbosity: up to 3 logs changes and problems, 4 adds OpenStack calls, 6 adds Kubernetes calls
    #[arg(short = 'v', long = "v", value_name = "N", value_parser = values::integer, default_value = "0")]
    pub verbosity: i32,
    /// Lines of text, or one JSON object a line
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub logging_format: logs::Format,
}

impl DaemonFlags {
    pub fn runs(&self, controller: Controller) -> bool {
        let allowed = match controller {
            Controller::Service => true,
            _ if self.cluster.load_balancer_class_only => false,
            Controller::Route => self.cluster.configure_cloud_routes,
            Controller::Node | Controller::NodeLifecycle => true,
        };
        allowed && controller.is_selected_by(values::items(&self.controllers.controllers))
    }

    /// `None` without leader election.
    pub fn lease(&self) -> Option<LeaseSettings> {
        let election = &self.election;
        let default_name = if self.cluster.load_balancer_class_only { CLASS_ONLY_LEASE } else { SHARED_LEASE };
        election.leader_elect.then(|| LeaseSettings {
            namespace: election.leader_elect_resource_namespace.clone(),
            name: election.leader_elect_resource_name.clone().unwrap_or_else(|| default_name.to_owned()),
            timings: election.timings(),
        })
    }

    /// What is wrong with values that each parsed.
    pub(super) fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        match self.cloud_provider.as_deref() {
            Some("openstack") => {}
            Some(other) => problems.push(format!("--cloud-provider must be openstack, not {other:?}")),
            None => problems.push("--cloud-provider=openstack is required".to_owned()),
        }
        for entry in values::items(&self.controllers.controllers) {
            if entry != "*" && Controller::mentioned_by(entry).is_none() {
                let known = Controller::ALL.map(Controller::alias).join(", ");
                problems.push(format!("--controllers: {entry:?} is none of *, {known}"));
            }
        }
        if self.cluster.load_balancer_class_only && self.lease().is_some_and(|lease| lease.name == SHARED_LEASE) {
            problems.push(format!(
                "--load-balancer-class-only with the Lease {SHARED_LEASE} would keep the main controller from \
                 leading: drop --leader-elect-resource-name or give another name"
            ));
        }
        problems.extend(self.election.problems());
        problems.extend(self.serving.problems());
        problems
    }
}
