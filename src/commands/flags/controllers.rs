//! The four controllers, which of them `--controllers` selects, and the flags that tune them.

use std::time::Duration;

use clap::Args;

use super::values::{self, List};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Controller {
    Node,
    NodeLifecycle,
    Service,
    Route,
}

impl Controller {
    pub const ALL: [Self; 4] = [Self::Node, Self::NodeLifecycle, Self::Service, Self::Route];

    /// For the Service's annotations, which the role of `service-controller` may not write.
    pub const PROVIDER_ACCOUNT: &str = "cloud-controller-manager";

    /// The name that charts and the `running_managed_controllers` metric use.
    pub fn alias(self) -> &'static str {
        match self {
            Self::Node => "cloud-node",
            Self::NodeLifecycle => "cloud-node-lifecycle",
            Self::Service => "service",
            Self::Route => "route",
        }
    }

    /// The longer name, which `--controllers` accepts too.
    fn full_name(self) -> &'static str {
        match self {
            Self::Node => "cloud-node-controller",
            Self::NodeLifecycle => "cloud-node-lifecycle-controller",
            Self::Service => "service-lb-controller",
            Self::Route => "node-route-controller",
        }
    }

    /// Whom it acts as with `--use-service-account-credentials`.
    pub fn account(self) -> &'static str {
        match self {
            Self::Node | Self::NodeLifecycle => "node-controller",
            Self::Service => "service-controller",
            Self::Route => "route-controller",
        }
    }

    /// Whether an entry of `--controllers` enables or disables this one.
    fn is_named_by(self, entry: &str) -> bool {
        let name = entry.strip_prefix('-').unwrap_or(entry);
        name == self.alias() || name == self.full_name()
    }
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Controllers")]
pub struct ControllerFlags {
    /// How often to list the OpenStack resources, to find changes made by others
    #[arg(long, value_name = "DURATION", value_parser = values::period, default_value = "50s")]
    pub cloud_resync_period: Duration,
    /// How often to check the server of a Node that is not Ready
    #[arg(long, value_name = "DURATION", value_parser = values::period, default_value = "5s")]
    pub node_monitor_period: Duration,
    /// Longest pause between updates of a Node's addresses
    #[arg(long, value_name = "DURATION", value_parser = values::period, default_value = "5m")]
    pub node_status_update_frequency: Duration,
    /// Longest pause between reconciles of the routes
    #[arg(long, value_name = "DURATION", value_parser = values::period, default_value = "50s")]
    pub route_reconciliation_period: Duration,
    /// Services handled at once
    #[arg(long, value_name = "N", value_parser = values::workers, default_value = "32")]
    pub concurrent_service_syncs: usize,
    /// Nodes initialised at once
    #[arg(long, value_name = "N", value_parser = values::workers, default_value = "16")]
    pub concurrent_node_syncs: usize,
    /// Initialised Nodes updated at once; 0 means the value of --concurrent-node-syncs
    #[arg(long, value_name = "N", value_parser = values::count, default_value = "0", hide = true)]
    concurrent_node_status_updates: usize,
    /// The same as --concurrent-node-status-updates; the larger of the two applies
    #[arg(long, value_name = "N", value_parser = values::workers, default_value = "1", hide = true)]
    concurrent_node_lifecycle_syncs: usize,
}

impl ControllerFlags {
    /// One reconcile of an initialised Node does what two controllers do in Go, so it gets the larger of their numbers.
    pub fn node_update_workers(&self) -> usize {
        let for_addresses = match self.concurrent_node_status_updates {
            0 => self.concurrent_node_syncs,
            count => count,
        };
        for_addresses.max(self.concurrent_node_lifecycle_syncs)
    }
}

/// The commands take it too, so that they plan nothing for a controller that does not run.
#[derive(Clone, Debug, Args)]
#[command(about = None)]
pub struct Selection {
    /// Which to run: *, or any of cloud-node, cloud-node-lifecycle, service and route; -NAME disables one
    #[arg(long, value_name = "LIST", value_parser = values::list, default_value = "*", help_heading = "Controllers")]
    controllers: Vec<List>,
}

impl Selection {
    /// The first entry that names the controller decides; without one, `*` does.
    pub(super) fn selects(&self, controller: Controller) -> bool {
        match values::items(&self.controllers).find(|entry| controller.is_named_by(entry)) {
            Some(entry) => !entry.starts_with('-'),
            None => values::items(&self.controllers).any(|entry| entry == "*"),
        }
    }

    pub(super) fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for entry in values::items(&self.controllers) {
            let names_a_controller = Controller::ALL.iter().any(|controller| controller.is_named_by(entry));
            if entry != "*" && !names_a_controller {
                let known = Controller::ALL.map(Controller::alias).join(", ");
                problems.push(format!("--controllers: {entry:?} is none of *, {known}"));
            }
        }
        problems
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chart_knows_every_name_of_a_controller() {
        let template = include_str!("../../../charts/openstack-cloud-controller-manager/templates/_rbac.tpl");
        let lines =
            Controller::ALL.map(|controller| format!("- [{}, {}]\n", controller.alias(), controller.full_name()));
        let list = format!("-}}}}\n{}{{{{- end", lines.concat());
        assert!(template.contains(&list), "{list}");
    }
}
