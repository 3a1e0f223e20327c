//! The flags that the daemon and the commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgAction, Args};
use ipnet::IpNet;
use jiff::Timestamp;
use serde::Serialize;

use super::controllers::{Controller, Selection};
use super::values;
use crate::config::{ConfigSource, RouteConfig};
use crate::controllers::cluster::ClusterSettings;
use crate::controllers::service::ClassFilter;
use crate::controllers::{node, route};
use crate::model::cloud_name::CloudName;
use crate::model::ids::ClusterId;
use crate::openstack::ClientOptions;

#[derive(Debug, thiserror::Error)]
#[error(
    "no cloud configuration: pass --cloud-config=FILE with the path of cloud.conf; a command can also take it from the \
     controller in the cluster of your kubeconfig, or log in with OS_CLOUD or the variables of an openrc file"
)]
pub struct NoCloudConfig;

/// Which cluster, in which cloud.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Cluster and cloud", about = None)]
pub struct ClusterFlags {
    /// Path of cloud.conf
    #[arg(long, value_name = "FILE")]
    cloud_config: Option<PathBuf>,
    /// Also work in the cloud of the section [Global "NAME"] of cloud.conf; repeatable
    #[arg(long, value_name = "NAME", value_parser = values::list)]
    cloud_name: Vec<values::List>,
    /// Path of a kubeconfig; not needed in a pod
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// Part of every load balancer's name, at most 100 bytes; keep it when taking over from the Go controller
    #[arg(long, value_name = "NAME", value_parser = values::cluster_name, default_value = "kubernetes")]
    pub cluster_name: String,
    /// The pods' range, or an IPv4 and an IPv6 one joined by a comma; needed for routes
    #[arg(long, value_name = "CIDR")]
    pub cluster_cidr: Option<String>,
    /// The id that marks resources as this cluster's; set it to the old cluster's id after a restore from backup
    #[arg(long, value_name = "ID", value_parser = values::cluster_id)]
    pub cluster_id: Option<ClusterId>,
    /// Until this time, at most a day ahead, take over a dead cluster's resources even if its servers still run
    #[arg(long, value_name = "TIME", value_parser = values::time_within_a_day)]
    pub take_over_until: Option<Timestamp>,
    /// Wait until this time to tag the Go controller's load balancers, which reloads their amphorae
    #[arg(long, value_name = "TIME", value_parser = values::time)]
    adopt_after: Option<Timestamp>,

    /// Stop tagging the Go controller's load balancers at this time
    #[arg(long, value_name = "TIME", value_parser = values::time)]
    adopt_until: Option<Timestamp>,

    /// Handle only Services of class openstack.org/octavia, and no Nodes or routes, beside another controller
    #[arg(long, action = ArgAction::Set, value_parser = values::boolean, default_value = "false")]
    pub load_balancer_class_only: bool,
    /// Manage pod routes, if cloud.conf names a router
    #[arg(long, action = ArgAction::Set, value_parser = values::boolean, default_value = "true")]
    pub configure_cloud_routes: bool,
    /// Text to put in front of the User-Agent sent to OpenStack; repeatable
    #[arg(long, value_name = "TEXT", value_parser = values::header_text)]
    pub user_agent: Vec<String>,
    /// Most calls a second to each OpenStack service of each cloud; 0 is no limit
    #[arg(long, value_name = "RATE", value_parser = values::rate, default_value = "0")]
    pub openstack_api_qps: f64,
    /// Most concurrent calls to each OpenStack service of each cloud
    #[arg(long, value_name = "N", value_parser = values::workers)]
    pub openstack_api_concurrency: Option<usize>,
    #[command(flatten)]
    selection: Selection,

    #[arg(skip = Timestamp::now())]
    pub(super) process_started: Timestamp,

    #[arg(skip)]
    pub found: Found,
}

/// What a command has found out by itself. It is empty for the daemon.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub workload: Option<FoundWorkload>,
    /// Stands in for `--cloud-config`.
    pub config_source: Option<ConfigSource>,
    /// The controller's `OS_CCM_REGIONAL`.
    pub is_regional: bool,
    pub has_no_ready_pod: bool,
    /// `--load-balancer-class-only` comes from a controller that the operator has not named.
    pub is_class_only_unasked: bool,
}

/// The controller in the cluster. Under `kubectl exec`, only its description is known.
#[derive(Clone, Debug, Default, Serialize)]
pub struct FoundWorkload {
    pub description: String,
    pub kind: Option<&'static str>,
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub image: Option<String>,
}

impl ClusterFlags {
    pub fn class_filter(&self) -> ClassFilter {
        if self.load_balancer_class_only { ClassFilter::OurClassOnly } else { ClassFilter::OurClassAndNoClass }
    }

    pub fn config_source(&self) -> Result<ConfigSource, NoCloudConfig> {
        let given = self.cloud_config.as_deref().map(ConfigSource::file);
        given.or_else(|| self.found.config_source.clone()).ok_or(NoCloudConfig)
    }

    pub fn runs(&self, controller: Controller) -> bool {
        let allowed = match controller {
            Controller::Service => true,
            Controller::Route => self.configure_cloud_routes && !self.load_balancer_class_only,
            Controller::Node | Controller::NodeLifecycle => !self.load_balancer_class_only,
        };
        allowed && self.selection.selects(controller)
    }

    pub fn runs_a_node_controller(&self) -> bool {
        self.runs(Controller::Node) || self.runs(Controller::NodeLifecycle)
    }

    pub fn node_settings(&self) -> node::Settings {
        let defaults = node::Settings::from_environment();
        node::Settings {
            initialise: self.runs(Controller::Node),
            lifecycle: self.runs(Controller::NodeLifecycle),
            regional: defaults.regional || self.found.is_regional,
            ..defaults
        }
    }

    /// What is wrong with values that each parsed.
    pub(super) fn problems(&self) -> Vec<String> {
        let mut problems = self.selection.problems();
        if let (Some(after), Some(until)) = (self.adopt_after, self.adopt_until)
            && until <= after
        {
            problems.push(format!("--adopt-until ({until}) must be later than --adopt-after ({after})"));
        }
        problems
    }

    /// `None` if it is at any time.
    pub fn describe_adoption_window(&self) -> Option<String> {
        let after = self.adopt_after.map(|time| format!(" after {time:.0}"));
        let until = self.adopt_until.map(|time| format!(" until {time:.0}"));
        Some(after.into_iter().chain(until).collect::<String>()).filter(|window| !window.is_empty())
    }

    /// An empty name is how cinder-csi's flag means the default cloud, which needs none here.
    pub fn cloud_names(&self) -> Vec<CloudName> {
        values::items(&self.cloud_name).filter(|name| !name.is_empty()).map(CloudName::from).collect()
    }

    /// `None` if routes are not managed.
    pub fn route_settings(&self, config: &RouteConfig) -> Result<Option<route::Settings>, route::ClusterCidrError> {
        if !self.runs(Controller::Route) {
            return Ok(None);
        }
        route::Settings::new(config, self.cluster_cidr.as_deref())
    }

    pub fn client_options(&self) -> ClientOptions {
        ClientOptions {
            user_agents: self.user_agent.clone(),
            qps: self.openstack_api_qps.max(0.0),
            concurrency: self.openstack_api_concurrency,
            ..ClientOptions::default()
        }
    }

    /// A range that does not parse matters only to routes, and `route_settings` refuses it.
    pub fn cluster_cidrs(&self) -> Vec<IpNet> {
        let ranges = self.cluster_cidr.iter().flat_map(|text| text.split(','));
        ranges.filter_map(|cidr| cidr.trim().parse().ok()).collect()
    }

    pub fn cluster_settings(&self, resync_period: Duration) -> ClusterSettings {
        ClusterSettings {
            cluster_name: self.cluster_name.clone(),
            cluster_id: self.cluster_id.clone(),
            cluster_cidrs: self.cluster_cidrs(),
            take_over_until: self.take_over_until,
            adoption_window: self.adopt_after.unwrap_or(Timestamp::MIN)..self.adopt_until.unwrap_or(Timestamp::MAX),
            process_started: self.process_started,
            resync_period,
        }
    }
}
