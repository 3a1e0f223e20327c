//! The operator's commands.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::cluster::ClusterFlags;
use super::election::LeaseFlags;
use super::values;
use crate::commands::output;
use crate::model::change::Object;

const STATUS_EXAMPLE: &str = "\
Exits with 0 if all is well, 2 if something is wrong and 1 for an error.

Example:
  openstack-cloud-controller-manager status";

const EXPLAIN_EXAMPLE: &str = "\
Exits with 0 if all is well with the object, 2 if something is wrong and 1 for an error.

Examples:
  openstack-cloud-controller-manager explain service/shop/front
  openstack-cloud-controller-manager explain node/worker-1";

const INIT_EXAMPLE: &str = "\
Logs in as the openstack client does, with OS_CLOUD or the variables of an openrc file.

Examples:
  openstack-cloud-controller-manager init --create-credential --output-file=cloud.conf
  openstack-cloud-controller-manager init --cluster-cidr=10.244.0.0/16 --helm-values --output-file=values.yaml";

const CHECK_EXAMPLE: &str = "\
Exits with 0 if all is well or there are only warnings, and with 1 otherwise.

Examples:
  openstack-cloud-controller-manager check
  openstack-cloud-controller-manager check --cloud-config=cloud.conf --cluster-cidr=10.244.0.0/16";

const PLAN_EXAMPLE: &str = "\
Exits with 0 for no changes, 2 for changes and 1 for an error.

Examples:
  openstack-cloud-controller-manager plan
  openstack-cloud-controller-manager plan --cloud-config=edited.conf --ignore-bookkeeping";

const ORPHANS_EXAMPLE: &str = "\
Exits with 1 if a search or a deletion failed, or you declined, and otherwise with 0.

Examples:
  openstack-cloud-controller-manager orphans
  openstack-cloud-controller-manager orphans --delete --include=ID
  openstack-cloud-controller-manager orphans --cloud-config=cloud.conf --teardown --cluster-id=ID";

const COMPLETIONS_EXAMPLE: &str = "\
Example:
  source <(openstack-cloud-controller-manager completions bash)";

#[derive(Debug, Subcommand)]
pub enum Command {
    /// What is wrong? Shows the leader, the clouds, the Nodes and the Services, with their problems first
    #[command(after_help = STATUS_EXAMPLE, args_override_self = true)]
    Status(StatusFlags),

    /// Why is it so? Shows all that the controller knows of one Service or Node
    #[command(after_help = EXPLAIN_EXAMPLE, args_override_self = true)]
    Explain(ExplainFlags),

    /// How do I start? Writes a cloud.conf, or Helm values, from your OpenStack login
    #[command(after_help = INIT_EXAMPLE, args_override_self = true)]
    Init(InitFlags),

    /// Will it work here? Checks cloud.conf, the cloud and the cluster, and changes nothing
    #[command(after_help = CHECK_EXAMPLE, args_override_self = true)]
    Check(CommandFlags),

    /// What would it change? Shows the daemon's next steps, and takes none
    #[command(after_help = PLAN_EXAMPLE, args_override_self = true)]
    Plan(PlanFlags),

    /// What was left behind? Lists cloud resources that nothing needs, and deletes them if told to
    #[command(after_help = ORPHANS_EXAMPLE, args_override_self = true)]
    Orphans(OrphansFlags),

    /// Print a script that completes commands and flags
    #[command(after_help = COMPLETIONS_EXAMPLE)]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// `None` for one that needs no cloud.
    pub fn flags_mut(&mut self) -> Option<&mut CommandFlags> {
        match self {
            Self::Status(StatusFlags { common, .. })
            | Self::Explain(ExplainFlags { common, .. })
            | Self::Init(InitFlags { common, .. })
            | Self::Check(common)
            | Self::Plan(PlanFlags { common, .. })
            | Self::Orphans(OrphansFlags { common, .. }) => Some(common),
            Self::Completions { .. } => None,
        }
    }
}

#[derive(Clone, Debug, Args)]
pub struct CommandFlags {
    /// Aligned text, or one JSON document
    #[arg(short, long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    pub output: output::Format,

    /// Verbosity of the log on stderr: 4 adds the calls to OpenStack, 6 those to Kubernetes
    #[arg(short = 'v', long = "v", value_name = "N", value_parser = values::integer, help_heading = "Output")]
    pub verbosity: Option<i32>,

    /// The controller's DaemonSet or Deployment, whose flags and Secret are used; found by itself, or none
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = values::workload, help_heading = "Cluster and cloud")]
    pub workload: Option<values::WorkloadChoice>,

    #[command(flatten)]
    pub cluster: ClusterFlags,
}

#[derive(Debug, Args)]
pub struct StatusFlags {
    /// Show every problem, Node and Service, and not only what fits a screen
    #[arg(long, help_heading = "Output")]
    pub all: bool,

    #[command(flatten)]
    pub common: CommandFlags,

    #[command(flatten)]
    pub lease: LeaseFlags,
}

#[derive(Debug, Args)]
pub struct ExplainFlags {
    /// service/NAMESPACE/NAME or node/NAME
    #[arg(value_parser = values::service_or_node)]
    pub object: Object,

    /// Show every member, Node and Service, and not only the first of each list
    #[arg(long, help_heading = "Output")]
    pub all: bool,

    #[command(flatten)]
    pub common: CommandFlags,
}

#[derive(Debug, Args)]
pub struct InitFlags {
    /// Write to this new file, which only you can read, and not to standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub output_file: Option<PathBuf>,

    /// Overwrite the file if it exists, without asking
    #[arg(long, requires = "output_file", help_heading = "Output")]
    pub force: bool,

    /// Write values for the Helm chart, and not a cloud.conf
    #[arg(long, help_heading = "Output")]
    pub helm_values: bool,

    /// Create an application credential with the least rights that work, and write that in place of your login
    #[arg(long, help_heading = "Choices")]
    pub create_credential: bool,

    /// Its name; by default the cluster's name followed by -cloud-controller-manager
    #[arg(long, value_name = "NAME", requires = "create_credential", help_heading = "Choices")]
    pub credential_name: Option<String>,

    /// The Nodes' subnet, by name or id
    #[arg(long, value_name = "SUBNET", help_heading = "Choices")]
    pub subnet: Option<String>,

    /// The router of that subnet, by name or id
    #[arg(long, value_name = "ROUTER", help_heading = "Choices")]
    pub router: Option<String>,

    /// The network of the floating IPs, by name or id
    #[arg(long, value_name = "NETWORK", help_heading = "Choices")]
    pub external_network: Option<String>,

    /// Octavia's provider, such as amphora or ovn
    #[arg(long, value_name = "NAME", help_heading = "Choices")]
    pub provider: Option<String>,

    #[command(flatten)]
    pub common: CommandFlags,
}

#[derive(Debug, Args)]
pub struct PlanFlags {
    /// Exit with 0 if only ownership tags and our own conditions and annotations would change, and nothing is blocked
    #[arg(long, help_heading = "Output")]
    pub ignore_bookkeeping: bool,

    #[command(flatten)]
    pub common: CommandFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Deleting")]
pub struct OrphansFlags {
    /// Delete the orphans, after asking
    #[arg(long)]
    pub delete: bool,
    /// Do not ask
    #[arg(long, requires = "delete")]
    pub yes: bool,
    /// Also delete this lookalike, or this kept or protected resource; repeatable
    #[arg(long, value_name = "ID", requires = "delete")]
    pub include: Vec<String>,
    /// The cluster and its servers are gone: everything of --cluster-id is an orphan
    #[arg(long)]
    pub teardown: bool,
    #[command(flatten)]
    pub common: CommandFlags,
}
