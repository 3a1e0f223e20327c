//! The daemon's flags that have an effect, and the checks that span several groups of them.

use clap::{ArgAction, Args};

use super::cluster::ClusterFlags;
use super::controllers::ControllerFlags;
use super::election::{ElectionFlags, SHARED_LEASE};
use super::serving::ServingFlags;
use super::values;
use crate::kubernetes::client::RateLimit;
use crate::kubernetes::lease::LeaseSettings;
use crate::telemetry::logs;

#[derive(Clone, Debug, Args)]
pub struct DaemonFlags {
    /// Must be openstack
    #[arg(long, value_name = "NAME", help_heading = "Cluster and cloud")]
    cloud_provider: Option<String>,
    /// Take no Lease and write nothing, but log and count what would be done
    #[arg(long, action = ArgAction::Set, value_parser = values::boolean, default_value = "false")]
    #[arg(help_heading = "Cluster and cloud")]
    pub dry_run: bool,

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

impl DaemonFlags {
    /// `None` without leader election, and in a dry run.
    pub fn lease(&self) -> Option<LeaseSettings> {
        if self.dry_run {
            return None;
        }
        self.election.lease(&self.cluster)
    }

    /// What is wrong with values that each parsed.
    pub(super) fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        match self.cloud_provider.as_deref() {
            Some("openstack") => {}
            Some(other) => problems.push(format!("--cloud-provider must be openstack, not {other:?}")),
            None => problems.push("--cloud-provider=openstack is required".to_owned()),
        }
        problems.extend(self.cluster.problems());
        let uses_shared_lease = self.lease().is_some_and(|lease| lease.name == SHARED_LEASE);
        if self.cluster.load_balancer_class_only && uses_shared_lease {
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

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Kubernetes API")]
pub struct KubernetesFlags {
    /// The API server's URL, to override the one in the kubeconfig
    #[arg(long, value_name = "URL")]
    pub master: Option<String>,
    /// Most calls a second to the API server, for each controller; 0 is no limit
    #[arg(long, value_name = "RATE", value_parser = values::rate, default_value = "0")]
    kube_api_qps: f64,
    /// Calls allowed in a burst before --kube-api-qps applies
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
#[command(next_help_heading = "Logs")]
pub struct LoggingFlags {
    /// Verbosity: up to 3 logs changes and problems, 4 adds OpenStack calls, 6 adds Kubernetes calls
    #[arg(short = 'v', long = "v", value_name = "N", value_parser = values::integer, default_value = "0")]
    pub verbosity: i32,
    /// Lines of text, or one JSON object a line
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub logging_format: logs::Format,
}
